# The same room, with a door in a wall 0.2 m thick and the exit 6 m further on.
name: A room with one door
floors: [{name: room, walkable: [-10, -6, 6, 6], obstacles: [[0, -6, 0.2, -0.5], [0, 0.5, 0.2, 6]]}]
doors: [{name: door, line: [[0.1, -0.5], [0.1, 0.5]]}]
exits: [{name: out, area: [5, -30, 6, 30]}]
people: [{name: crowd, count: 100, area: [-30, -30, 0, 30]}]
