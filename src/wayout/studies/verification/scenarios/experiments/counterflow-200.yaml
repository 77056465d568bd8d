# Corridor of 2 m, 30 against 30. Wayout's own case, on which simulators are known to lock. Nothing was measured.
name: counterflow-200
time_limit: 600
calibration: laboratory
floors:
- name: ground
  walkable: [0, 0, 30, 2]
  obstacles: []
exits:
- name: west
  area: [0, 0, 0.5, 2]
- name: east
  area: [29.5, 0, 30, 2]
people:
- speed: 1.2
  radius: 0.2
  count: 30
  area: [1, 0, 11, 2]
  exit: east
- speed: 1.2
  radius: 0.2
  count: 30
  area: [19, 0, 29, 2]
  exit: west
