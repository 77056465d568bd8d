name: Pushing at a door
calibration: laboratory
floors: [{name: room, walkable: [-6, -5, 6, 5], obstacles: [[0, -5, 0.2, -0.4], [0, 0.4, 0.2, 5]]}]
doors: [{name: door, line: [[0.1, -0.4], [0.1, 0.4]]}]
exits: [{name: out, area: [5, -5, 6, 5]}]
people: [{name: crowd, count: 90, area: [-6, -5, 0, 5], speed: {normal: {mean: 1.55, sd: 0.18}}, urgency: 1}]
