# A plain door of 2 m. Measured: 3.87 per s (Nagai 2006).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-200
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -7, -7 -7, -7 7, 0 7, 0 1, 0.4 1, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -1, 0 -1, 0 -7))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 164
  area: POLYGON ((-2.258 -5.45, -4.171 -4.171, -5.45 -2.258, -5.899 0, -5.45 2.258, -4.171 4.171, -2.258 5.45, 0 
    5.899, 0 -5.899, -2.258 -5.45))
  speed:
    normal: {mean: 1.55, sd: 0.18}
