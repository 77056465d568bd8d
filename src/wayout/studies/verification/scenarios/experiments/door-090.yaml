# A plain door of 0.9 m. Measured: 1.58 per s (Kretz 2006), 2.26 per s (Müller 1981), 1.67 per s (Seyfried 2009).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-090
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5.5, -5.5 -5.5, -5.5 5.5, 0 5.5, 0 0.45, 0.4 0.45, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.45,
    0 -0.45, 0 -5.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 96
  area: POLYGON ((-1.727 -4.17, -3.192 -3.192, -4.17 -1.727, -4.514 0, -4.17 1.727, -3.192 3.192, -1.727 4.17, 0 
    4.514, 0 -4.514, -1.727 -4.17))
  speed:
    normal: {mean: 1.55, sd: 0.18}
