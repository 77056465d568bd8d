# A plain door of 0.7 m. Measured: 1.24 per s (Kretz 2006), 1.62 per s (Jülich archive).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-070
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5, -5 -5, -5 5, 0 5, 0 0.35, 0.4 0.35, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.35, 0 -0.35,
    0 -5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 83
  area: POLYGON ((-1.606 -3.877, -2.968 -2.968, -3.877 -1.606, -4.197 0, -3.877 1.606, -2.968 2.968, -1.606 3.877, 0
    4.197, 0 -4.197, -1.606 -3.877))
  speed:
    normal: {mean: 1.55, sd: 0.18}
