# ISO 12. Assumed: the rooms at both ends, and that 1 m/s is also the speed along the slope.
name: A stair of 45°
floors:
  - {name: start, elevation: 0, walkable: [0, 0, 10, 10]}
  - {name: finish, elevation: 3, walkable: [13, 0, 16, 10]}
stairs:
  - name: stair
    bottom: {floor: start, line: [[10, 4.5], [10, 5.5]]}
    top: {floor: finish, line: [[13, 4.5], [13, 5.5]]}
    length: 4.24
exits:
  - {name: end, floor: finish, line: [[16, 0], [16, 10]]}
people:
  - {name: crowd, floor: start, count: 100, speed: 1.0, stair_speed: {up: 1.0, down: 1.0}}
