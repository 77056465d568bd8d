# RiMEA 4. In 70 s neither end of the crowd comes near the probes at 450, 500 and 550 m.
name: A long corridor
time_limit: 71
floors:
  - {name: corridor, walkable: [0, 0, 1000, 10]}
exits:
  - {name: end, line: [[1000, 0], [1000, 10]]}
people:
  - {name: crowd, density: 1, speed: {uniform: {min: 1.2, max: 1.4}}}
