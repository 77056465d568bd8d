# RiMEA 15. The inner wall is 44 m long, and a quarter circle round the outside makes it 75.4 m.
name: A large crowd round a corner
floors:
  - {name: corridor, walkable: [[0, 0], [54, 0], [54, 30], [34, 30], [34, 20], [0, 20]]}
exits:
  - {name: end, line: [[34, 30], [54, 30]]}
people:
  - {name: crowd, area: [0, 0, 6, 20], count: 500, kind: rimea-adult}
