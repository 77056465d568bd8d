# A plain door of 1.4 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-140
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6, -6 -6, -6 6, 0 6, 0 0.7, 0.4 0.7, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.7, 0 -0.7, 0
    -6))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 127
  area: POLYGON ((-1.987 -4.796, -3.671 -3.671, -4.796 -1.987, -5.191 0, -4.796 1.987, -3.671 3.671, -1.987 4.796, 0
    5.191, 0 -5.191, -1.987 -4.796))
  speed:
    normal: {mean: 1.55, sd: 0.18}
