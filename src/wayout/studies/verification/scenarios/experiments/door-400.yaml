# A plain door of 4 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-400
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -9, -9 -9, -9 9, 0 9, 0 2, 0.4 2, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -2, 0 -2, 0 -9))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 288
  area: POLYGON ((-2.992 -7.223, -5.528 -5.528, -7.223 -2.992, -7.818 0, -7.223 2.992, -5.528 5.528, -2.992 7.223, 0
    7.818, 0 -7.818, -2.992 -7.223))
  speed:
    normal: {mean: 1.55, sd: 0.18}
