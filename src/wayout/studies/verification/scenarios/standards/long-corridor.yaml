# RiMEA 4, shortened from 1000 m: in 70 s neither end of the crowd comes near the probes at 150, 200 and 250 m.
name: A long corridor
time_limit: 71
floors:
  - {name: corridor, walkable: [0, 0, 400, 10]}
exits:
  - {name: end, line: [[400, 0], [400, 10]]}
people:
  - {name: crowd, density: 1, speed: {uniform: {min: 1.2, max: 1.4}}}
