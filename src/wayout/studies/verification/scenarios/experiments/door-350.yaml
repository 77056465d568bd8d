# A plain door of 3.5 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-350
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -8.5, -8.5 -8.5, -8.5 8.5, 0 8.5, 0 1.75, 0.4 1.75, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -1.75,
    0 -1.75, 0 -8.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 257
  area: POLYGON ((-2.826 -6.823, -5.222 -5.222, -6.823 -2.826, -7.385 0, -6.823 2.826, -5.222 5.222, -2.826 6.823, 0
    7.385, 0 -7.385, -2.826 -6.823))
  speed:
    normal: {mean: 1.55, sd: 0.18}
