# A stair 1.2 m wide, with landings of 2.6 by 1.6 m. Each floor's door is 1 m wide, and faces the middle of its landing.
name: Two streams on a landing
floors:
  - {name: ground, elevation: 0, walkable: [-4, -6, 6, 0]}
  - name: level
    repeat: 2
    height: 3.6
    walkable: POLYGON ((0 0, 0 -1.6, 0.8 -1.6, 0.8 -1.8, -5 -1.8, -5 -12, 8 -12, 8 -1.8, 1.8 -1.8, 1.8 -1.6, 2.6 -1.6, 2.6 0, 0 0))
stairwells: [{name: stair, length: 8, down: [[0, 0], [1.2, 0]], up: [[1.4, 0], [2.6, 0]]}]
exits: [{name: out, floor: ground, line: [[-2, -6], [4, -6]]}]
people:
  - {name: floor, floor: level 1, count: 150, area: [-5, -12, 8, -2]}
  - {name: above, floor: level 2, count: 150, area: [-5, -12, 8, -2]}
