# A plain door of 2.5 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-250
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -7.5, -7.5 -7.5, -7.5 7.5, 0 7.5, 0 1.25, 0.4 1.25, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -1.25,
    0 -1.25, 0 -7.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 195
  area: POLYGON ((-2.462 -5.943, -4.549 -4.549, -5.943 -2.462, -6.433 0, -5.943 2.462, -4.549 4.549, -2.462 5.943, 0
    6.433, 0 -6.433, -2.462 -5.943))
  speed:
    normal: {mean: 1.55, sd: 0.18}
