# A plain door of 1.1 m. Measured: 2.54 per s (Daamen 2010), 2.12 per s (Seyfried 2009).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-110
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6, -6 -6, -6 6, 0 6, 0 0.55, 0.4 0.55, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.55, 0 -0.55,
    0 -6))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 108
  area: POLYGON ((-1.832 -4.423, -3.385 -3.385, -4.423 -1.832, -4.787 0, -4.423 1.832, -3.385 3.385, -1.832 4.423, 0
    4.787, 0 -4.787, -1.832 -4.423))
  speed:
    normal: {mean: 1.55, sd: 0.18}
