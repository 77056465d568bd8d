# ISO 13; and with IMO's people, IMO 12.
name: A full corridor
time_limit: 16
floors:
  - {name: corridor, walkable: [0, 0, 60, 2]}
exits:
  - {name: end, line: [[60, 0], [60, 2]]}
people:
  - {name: crowd, count: 120, speed: 1.0}
