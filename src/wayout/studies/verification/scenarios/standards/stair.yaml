# RiMEA 2 and 3, IMO 2 and 3, NIST 2.2, ISO 3. The level speed differs from the stair speeds, so that a mix-up shows.
name: One walker on a stair
floors:
  - {name: start, elevation: 0, walkable: [0, 0, 2, 2]}
  - {name: finish, elevation: 6, walkable: [10, 0, 12, 2]}
stairs:
  - name: stair
    bottom: {floor: start, line: [[2, 0], [2, 2]]}
    top: {floor: finish, line: [[10, 0], [10, 2]]}
    length: 10
exits:
  - {name: end, floor: finish, line: [[12, 0], [12, 2]]}
people:
  - {name: walker, floor: start, positions: [[1, 1]], speed: 1.33, stair_speed: {up: 1.0, down: 1.0}}
