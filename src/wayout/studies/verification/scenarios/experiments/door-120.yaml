# A plain door of 1.2 m. Measured: 2.14 per s (Kretz 2006), 2.75 per s (Müller 1981), 2.58 per s (Nagai 2006), 2.36 per
# s (Seyfried 2009), 2.33 per s (Jülich archive).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-120
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6, -6 -6, -6 6, 0 6, 0 0.6, 0.4 0.6, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.6, 0 -0.6, 0
    -6))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 114
  area: POLYGON ((-1.882 -4.544, -3.478 -3.478, -4.544 -1.882, -4.918 0, -4.544 1.882, -3.478 3.478, -1.882 4.544, 0
    4.918, 0 -4.918, -1.882 -4.544))
  speed:
    normal: {mean: 1.55, sd: 0.18}
