# A full room with one exit. The test changes the width of the exit, and with it the size of the room and the crowd.
name: A room with one exit
floors: [{name: room, walkable: [-10, -6, 0, 6]}]
exits: [{name: door, line: [[0, -0.5], [0, 0.5]]}]
people: [{name: crowd, count: 100}]
