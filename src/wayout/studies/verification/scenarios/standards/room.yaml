# IMO 4, NIST 5.2, ISO 11; and with 10 people who wait, RiMEA 5, IMO 5, NIST 1.1, ISO 1.
name: A room with a door of 1 m
floors:
  - {name: room, walkable: [0, 0, 8, 5]}
exits:
  - {name: door, line: [[8, 2], [8, 3]]}
people:
  - {name: crowd, count: 100}
