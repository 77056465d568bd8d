# The room of Wang and Liu 2023: 30 x 30 cells of 0.4 m, two exits of one cell, 300 people, threshold 0.1, decay 0.1.
# All else is our choice, made on seeds from 1001 up. `wayout reproduce` varies this file, on seeds from 1 up.
name: Wang and Liu 2023
engine: grid
grid: {stepping: plain, attraction: 10, friction: 0}
floors:
  - walkable: [0, 0, 12, 12]
    obstacles: [[2.8, 2.8, 4.4, 4.4], [7.6, 2.8, 9.2, 4.4], [2.8, 7.6, 4.4, 9.2], [7.6, 7.6, 9.2, 9.2]]
exits:
  - {name: west, line: [[0, 5.6], [0, 6]]}
  - {name: east, line: [[12, 6], [12, 6.4]]}
people: # A body of the usual 0.2 m radius would not fit an exit of one cell.
  - {name: calm, count: 240, radius: 0.19}
  - {name: frightened, count: 60, radius: 0.19, panic: {uniform: {min: 0.1, max: 0.5}}}
panic:
  model: sis
  sis: {threshold: 0.1, decay: 0.1, infection: 0.25, mistakes: 0.05}
