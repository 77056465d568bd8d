# A plain door of 5 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-500
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -9.5, -9.5 -9.5, -9.5 9.5, 0 9.5, 0 2.5, 0.4 2.5, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -2.5,
    0 -2.5, 0 -9.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 350
  area: POLYGON ((-3.298 -7.962, -6.094 -6.094, -7.962 -3.298, -8.618 0, -7.962 3.298, -6.094 6.094, -3.298 7.962, 0
    8.618, 0 -8.618, -3.298 -7.962))
  speed:
    normal: {mean: 1.55, sd: 0.18}
