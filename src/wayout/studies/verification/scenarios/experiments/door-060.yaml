# A plain door of 0.6 m. Measured: 1.12 per s (Kretz 2006), 1.48 per s (Müller 1981).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-060
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -5, -5 -5, -5 5, 0 5, 0 0.3, 0.4 0.3, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.3, 0 -0.3, 0
    -5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 77
  area: POLYGON ((-1.547 -3.735, -2.858 -2.858, -3.735 -1.547, -4.042 0, -3.735 1.547, -2.858 2.858, -1.547 3.735, 0
    4.042, 0 -4.042, -1.547 -3.735))
  speed:
    normal: {mean: 1.55, sd: 0.18}
