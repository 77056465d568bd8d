# A plain door of 1.65 m. Measured: 3.72 per s (Daamen 2010).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-165
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6.5, -6.5 -6.5, -6.5 6.5, 0 6.5, 0 0.825, 0.4 0.825, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4
    -0.825, 0 -0.825, 0 -6.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 142
  area: POLYGON ((-2.101 -5.072, -3.882 -3.882, -5.072 -2.101, -5.489 0, -5.072 2.101, -3.882 3.882, -2.101 5.072, 0
    5.489, 0 -5.489, -2.101 -5.072))
  speed:
    normal: {mean: 1.55, sd: 0.18}
