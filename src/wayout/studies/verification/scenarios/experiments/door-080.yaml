# A plain door of 0.8 m. Measured: 1.42 per s (Kretz 2006), 1.74 per s (Nagai 2006), 1.29 per s (Seyfried 2009).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-080
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5.5, -5.5 -5.5, -5.5 5.5, 0 5.5, 0 0.4, 0.4 0.4, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.4,
    0 -0.4, 0 -5.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 90
  area: POLYGON ((-1.672 -4.038, -3.09 -3.09, -4.038 -1.672, -4.37 0, -4.038 1.672, -3.09 3.09, -1.672 4.038, 0 
    4.37, 0 -4.37, -1.672 -4.038))
  speed:
    normal: {mean: 1.55, sd: 0.18}
