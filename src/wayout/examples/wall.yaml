# Two rooms, each with its own exit. A few people in the left one are in a panic. It spreads to the right one by sight
# only through an opening, and through the wall only by ear. The alarm comes late, so that there is time to spread.
name: Two rooms
alarm: {at: 40}
floors: [{name: ground, walkable: [0, 0, 12, 8], obstacles: [[5.95, 0, 6.05, 8]]}]
exits: [{name: west, line: [[0, 3.5], [0, 4.5]]}, {name: east, line: [[12, 3.5], [12, 4.5]]}]
people:
  - {name: sources, count: 6, area: [4, 2, 5.9, 6], panic: 1, composure: 0, expressiveness: 2}
  - {name: left, count: 30, area: [0, 0, 5.9, 8]}
  - {name: right, count: 30, area: [6.1, 0, 12, 8]}
panic: {model: emotion, hearing: 0}
variants:
  - name: a wall and no sound
  - {name: an opening and no sound, set: {floors.ground.obstacles: [[5.95, 0, 6.05, 1], [5.95, 7, 6.05, 8]]}}
  - {name: a wall and screams, set: {panic.hearing: 0.06}}
