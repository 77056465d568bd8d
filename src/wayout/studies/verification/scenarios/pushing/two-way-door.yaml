# Two crowds change rooms through a door of 0.8 m. The test varies the urgency and the calibration.
name: Two crowds at one door
time_limit: 600
floors: [{name: rooms, walkable: [-8, -4, 8, 4], obstacles: [[0, -4, 0.2, -0.4], [0, 0.4, 0.2, 4]]}]
exits: [{name: west, line: [[-8, -4], [-8, 4]]}, {name: east, line: [[8, -4], [8, 4]]}]
people:
  - {name: eastbound, count: 30, area: [-8, -4, -1, 4], exit: east}
  - {name: westbound, count: 30, area: [1, -4, 8, 4], exit: west}
