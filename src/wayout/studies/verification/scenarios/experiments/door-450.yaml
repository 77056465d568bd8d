# A plain door of 4.5 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-450
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -9, -9 -9, -9 9, 0 9, 0 2.25, 0.4 2.25, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -2.25, 0 -2.25,
    0 -9))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 319
  area: POLYGON ((-3.149 -7.601, -5.818 -5.818, -7.601 -3.149, -8.228 0, -7.601 3.149, -5.818 5.818, -3.149 7.601, 0
    8.228, 0 -8.228, -3.149 -7.601))
  speed:
    normal: {mean: 1.55, sd: 0.18}
