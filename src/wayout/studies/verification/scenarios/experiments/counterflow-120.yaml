# Corridor of 1.2 m, 15 against 15. Wayout's own case, on which simulators are known to lock. Nothing was measured.
name: counterflow-120
time_limit: 600
calibration: laboratory
floors:
- name: ground
  walkable: [0, 0, 30, 1.2]
  obstacles: []
exits:
- name: west
  area: [0, 0, 0.5, 1.2]
- name: east
  area: [29.5, 0, 30, 1.2]
people:
- speed: 1.2
  radius: 0.2
  count: 15
  area: [1, 0, 11, 1.2]
  exit: east
- speed: 1.2
  radius: 0.2
  count: 15
  area: [19, 0, 29, 1.2]
  exit: west
