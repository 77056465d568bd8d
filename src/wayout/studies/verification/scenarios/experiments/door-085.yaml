# A plain door of 0.85 m. Measured: 2.33 per s (Daamen 2010).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-085
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5.5, -5.5 -5.5, -5.5 5.5, 0 5.5, 0 0.425, 0.4 0.425, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4
    -0.425, 0 -0.425, 0 -5.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 93
  area: POLYGON ((-1.7 -4.104, -3.141 -3.141, -4.104 -1.7, -4.442 0, -4.104 1.7, -3.141 3.141, -1.7 4.104, 0 4.442, 
    0 -4.442, -1.7 -4.104))
  speed:
    normal: {mean: 1.55, sd: 0.18}
