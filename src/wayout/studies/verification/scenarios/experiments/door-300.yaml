# A plain door of 3 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-300
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -8, -8 -8, -8 8, 0 8, 0 1.5, 0.4 1.5, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -1.5, 0 -1.5, 0
    -8))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 226
  area: POLYGON ((-2.65 -6.398, -4.897 -4.897, -6.398 -2.65, -6.925 0, -6.398 2.65, -4.897 4.897, -2.65 6.398, 0 
    6.925, 0 -6.925, -2.65 -6.398))
  speed:
    normal: {mean: 1.55, sd: 0.18}
