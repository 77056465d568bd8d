# RiMEA 16, and the second part of RiMEA 4. The width is assumed: it is too narrow for overtaking.
name: Single file
time_limit: 61
floors:
  - {name: lane, walkable: [0, 0, 200, 0.5]}
exits:
  - {name: end, line: [[200, 0], [200, 0.5]]}
people:
  - {name: crowd, count: 100, speed: {uniform: {min: 1.2, max: 1.4}}}
