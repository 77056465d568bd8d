# A plain door of 2.75 m. Measured: 6.07 per s (Daamen 2010).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-275
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -7.5, -7.5 -7.5, -7.5 7.5, 0 7.5, 0 1.375, 0.4 1.375, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4
    -1.375, 0 -1.375, 0 -7.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 210
  area: POLYGON ((-2.555 -6.167, -4.72 -4.72, -6.167 -2.555, -6.676 0, -6.167 2.555, -4.72 4.72, -2.555 6.167, 0 
    6.676, 0 -6.676, -2.555 -6.167))
  speed:
    normal: {mean: 1.55, sd: 0.18}
