# A plain door of 1.9 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-190
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -7, -7 -7, -7 7, 0 7, 0 0.95, 0.4 0.95, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.95, 0 -0.95,
    0 -7))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 158
  area: POLYGON ((-2.216 -5.35, -4.094 -4.094, -5.35 -2.216, -5.79 0, -5.35 2.216, -4.094 4.094, -2.216 5.35, 0 
    5.79, 0 -5.79, -2.216 -5.35))
  speed:
    normal: {mean: 1.55, sd: 0.18}
