# A plain door of 1.3 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-130
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6, -6 -6, -6 6, 0 6, 0 0.65, 0.4 0.65, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.65, 0 -0.65,
    0 -6))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 121
  area: POLYGON ((-1.939 -4.682, -3.583 -3.583, -4.682 -1.939, -5.067 0, -4.682 1.939, -3.583 3.583, -1.939 4.682, 0
    5.067, 0 -5.067, -1.939 -4.682))
  speed:
    normal: {mean: 1.55, sd: 0.18}
