# A plain door of 1 m. Measured: 2.65 per s (Daamen 2010), 1.85 per s (Kretz 2006), 1.90 per s (Seyfried 2009).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-100
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5.5, -5.5 -5.5, -5.5 5.5, 0 5.5, 0 0.5, 0.4 0.5, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.5,
    0 -0.5, 0 -5.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 102
  area: POLYGON ((-1.78 -4.298, -3.29 -3.29, -4.298 -1.78, -4.652 0, -4.298 1.78, -3.29 3.29, -1.78 4.298, 0 4.652, 
    0 -4.652, -1.78 -4.298))
  speed:
    normal: {mean: 1.55, sd: 0.18}
