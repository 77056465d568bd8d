# RiMEA 1, IMO 1, NIST 2.1, ISO 2. The walker starts 40 m from the exit.
name: One walker in a corridor
floors:
  - {name: corridor, walkable: [-1, 0, 40, 2]}
exits:
  - {name: end, line: [[40, 0], [40, 2]]}
people:
  - {name: walker, positions: [[0, 1]], speed: 1.0}
