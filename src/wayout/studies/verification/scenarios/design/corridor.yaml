# So long that the middle keeps its first density while it is measured.
name: A full corridor
time_limit: 30
floors: [{name: corridor, walkable: [-60, 0, 100, 3]}]
exits: [{name: end, line: [[100, 0], [100, 3]]}]
people: [{name: crowd, density: 1, area: [-60, 0, 60, 3]}]
