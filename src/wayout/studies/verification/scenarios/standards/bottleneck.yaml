# RiMEA 12b; and with another goal, length or width, 12a and 12d. The goal is the whole far wall.
name: Two rooms and a bottleneck
floors:
  - {name: rooms, walkable: [0, 0, 20.2, 10], obstacles: [[10, 0, 10.2, 4.5], [10, 5.5, 10.2, 10]]}
doors:
  - {name: bottleneck, line: [[10, 4.5], [10, 5.5]]}
exits:
  - {name: goal, line: [[20.2, 0], [20.2, 10]]}
people:
  - {name: crowd, area: [0, 0, 5, 10], count: 150, kind: rimea-adult}
