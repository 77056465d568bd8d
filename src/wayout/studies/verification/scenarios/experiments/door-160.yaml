# A plain door of 1.6 m. Measured: 3.26 per s (Nagai 2006), 3.09 per s (Jülich archive).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-160
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6.5, -6.5 -6.5, -6.5 6.5, 0 6.5, 0 0.8, 0.4 0.8, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.8,
    0 -0.8, 0 -6.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 139
  area: POLYGON ((-2.078 -5.018, -3.84 -3.84, -5.018 -2.078, -5.431 0, -5.018 2.078, -3.84 3.84, -2.078 5.018, 0 
    5.431, 0 -5.431, -2.078 -5.018))
  speed:
    normal: {mean: 1.55, sd: 0.18}
