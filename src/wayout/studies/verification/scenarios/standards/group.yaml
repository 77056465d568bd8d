# NIST 2.9, ISO 14. Assumed: where each starts.
name: A group with a slow member
floors: [{name: room, walkable: [0, 0, 15, 20]}]
exits: [{name: door, line: [[7, 20], [8, 20]]}]
people:
  - {name: fast, count: 4, area: [5, 0, 10, 3], speed: 1.25, family_size: 4}
  - {name: slow, count: 1, area: [5, 0, 10, 3], speed: 0.5, family_of: fast}
  - {name: others, count: 10, area: [3, 8, 12, 12], speed: 0.2}
