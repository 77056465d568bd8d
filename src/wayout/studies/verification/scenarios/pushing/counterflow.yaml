name: Two pushing streams
calibration: laboratory
time_limit: 300
floors: [{name: corridor, walkable: [0, 0, 30, 2]}]
exits: [{name: west, area: [0, 0, 0.5, 2]}, {name: east, area: [29.5, 0, 30, 2]}]
people:
  - {name: eastbound, count: 30, area: [1, 0, 11, 2], exit: east, urgency: 1}
  - {name: westbound, count: 30, area: [19, 0, 29, 2], exit: west, urgency: 1}
