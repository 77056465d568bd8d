# A plain door of 2.25 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-225
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -7, -7 -7, -7 7, 0 7, 0 1.125, 0.4 1.125, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -1.125, 0 -1.125,
    0 -7))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 180
  area: POLYGON ((-2.365 -5.71, -4.37 -4.37, -5.71 -2.365, -6.18 0, -5.71 2.365, -4.37 4.37, -2.365 5.71, 0 6.18, 0 
    -6.18, -2.365 -5.71))
  speed:
    normal: {mean: 1.55, sd: 0.18}
