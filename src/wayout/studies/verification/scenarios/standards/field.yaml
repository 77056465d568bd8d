# NIST 2.4, ISO 5; and with 50 of the standard's people, RiMEA 7 and IMO 7. There is room for all to walk freely.
name: Free speeds
floors:
  - {name: field, walkable: [0, 0, 100, 100]}
exits:
  - {name: east, line: [[100, 0], [100, 100]]}
people:
  - {name: crowd, area: [0, 0, 80, 100], count: 100}
