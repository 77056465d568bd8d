# A plain door of 0.5 m. Measured: 1.09 per s (Daamen 2010), 1.02 per s (Kretz 2006), 1.18 per s (Jülich archive).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-050
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5, -5 -5, -5 5, 0 5, 0 0.25, 0.4 0.25, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.25, 0 -0.25,
    0 -5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 71
  area: POLYGON ((-1.485 -3.586, -2.745 -2.745, -3.586 -1.485, -3.882 0, -3.586 1.485, -2.745 2.745, -1.485 3.586, 0
    3.882, 0 -3.882, -1.485 -3.586))
  speed:
    normal: {mean: 1.55, sd: 0.18}
