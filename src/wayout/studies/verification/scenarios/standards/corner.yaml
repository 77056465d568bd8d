# IMO 6, NIST 2.3, ISO 4; and with the people in the first 6 m, RiMEA 6.
name: A left turn
floors:
  - {name: corridor, walkable: [[0, 0], [12, 0], [12, 12], [10, 12], [10, 2], [0, 2]]}
exits:
  - {name: end, line: [[10, 12], [12, 12]]}
people:
  - {name: crowd, area: [0, 0, 4, 2], count: 20}
