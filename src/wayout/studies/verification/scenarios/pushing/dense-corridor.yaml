name: A dense crowd that pushes along a corridor
calibration: laboratory
time_limit: 120
floors: [{name: corridor, walkable: [-40, 0, 6, 3], obstacles: [[0, 0, 0.2, 0.9], [0, 2.1, 0.2, 3]]}]
exits: [{name: out, area: [5, 0, 6, 3]}]
people: [{name: crowd, density: 5.5, area: [-40, 0, 0, 3], urgency: 1}]
