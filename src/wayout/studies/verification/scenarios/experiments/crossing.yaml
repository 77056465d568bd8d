# Two corridors of 2 m that cross, 20 in each arm. Wayout's own case, on which simulators are known to lock. Nothing was
# measured.
name: crossing
time_limit: 600
calibration: laboratory
floors:
- name: ground
  walkable: POLYGON ((15 1, 15 -1, 1 -1, 1 -15, -1 -15, -1 -1, -15 -1, -15 1, -1 1, -1 15, 1 15, 1 1, 15 1))
  obstacles: []
exits:
- {name: '0', area: 'POLYGON ((15 -1, 15 1, 14.5 1, 14.5 -1, 15 -1))'}
- {name: '1', area: 'POLYGON ((1 15, -1 15, -1 14.5, 1 14.5, 1 15))'}
- {name: '2', area: 'POLYGON ((-15 1, -15 -1, -14.5 -1, -14.5 1, -15 1))'}
- {name: '3', area: 'POLYGON ((-1 -15, 1 -15, 1 -14.5, -1 -14.5, -1 -15))'}
people:
- {speed: 1.2, radius: 0.2, count: 20, area: 'POLYGON ((-4 -1, -4 1, -14 1, -14 -1, -4 -1))', exit: '0'}
- {speed: 1.2, radius: 0.2, count: 20, area: 'POLYGON ((1 -4, -1 -4, -1 -14, 1 -14, 1 -4))', exit: '1'}
- {speed: 1.2, radius: 0.2, count: 20, area: 'POLYGON ((4 1, 4 -1, 14 -1, 14 1, 4 1))', exit: '2'}
- {speed: 1.2, radius: 0.2, count: 20, area: 'POLYGON ((-1 4, 1 4, 1 14, -1 14, -1 4))', exit: '3'}
