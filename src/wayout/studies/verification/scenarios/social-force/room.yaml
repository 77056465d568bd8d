# The room of Helbing, Farkas and Vicsek 2000: 200 people, 15 x 15 m, a door of 1 m, bodies 0.5 to 0.7 m wide.
# Assumed: the wall is 0.2 m thick, and people walk on for 2 m beyond it.
name: Helbing's room
walking: {model: helbing}
floors:
  - name: Room
    walkable: [[0, 0], [15, 0], [15, 7], [15.2, 7], [15.2, 4.5], [17.2, 4.5], [17.2, 10.5], [15.2, 10.5], [15.2, 8], [15, 8], [15, 15], [0, 15]]
doors:
  - {name: Door, line: [[15.1, 7], [15.1, 8]]}
exits:
  - {name: Out, line: [[17.2, 4.5], [17.2, 10.5]]}
people:
  - name: crowd
    area: [0, 0, 15, 15]
    count: 200
    speed: 1.5
    radius: {uniform: {min: 0.25, max: 0.35}}
