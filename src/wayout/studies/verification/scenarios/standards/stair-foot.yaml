# IMO 11; and with a room of 8 × 5 m, NIST 5.1 and ISO 10. Assumed: the stair is 3 m long, with a slope of 32.5°.
name: A room, a corridor and a stair
floors:
  - name: start
    elevation: 0
    walkable: [[0, 0], [8, 0], [8, 2], [20, 2], [20, 4], [8, 4], [8, 6], [0, 6]]
  - {name: finish, elevation: 1.61, walkable: [22.53, 2, 24.53, 4]}
doors:
  - {name: room, floor: start, line: [[8, 2], [8, 4]]}
  - {name: middle, floor: start, line: [[14, 2], [14, 4]]}
stairs:
  - name: stair
    bottom: {floor: start, line: [[20, 2], [20, 4]]}
    top: {floor: finish, line: [[22.53, 2], [22.53, 4]]}
    length: 3
exits:
  - {name: end, floor: finish, line: [[24.53, 2], [24.53, 4]]}
people:
  - {name: crowd, floor: start, area: [0, 0, 8, 6], count: 150, kind: imo-men-30-50}
