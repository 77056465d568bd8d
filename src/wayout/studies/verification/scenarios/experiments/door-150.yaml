# A plain door of 1.5 m. Measured: 3.57 per s (Müller 1981).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-150
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6.5, -6.5 -6.5, -6.5 6.5, 0 6.5, 0 0.75, 0.4 0.75, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.75,
    0 -0.75, 0 -6.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 133
  area: POLYGON ((-2.033 -4.908, -3.757 -3.757, -4.908 -2.033, -5.313 0, -4.908 2.033, -3.757 3.757, -2.033 4.908, 0
    5.313, 0 -5.313, -2.033 -4.908))
  speed:
    normal: {mean: 1.55, sd: 0.18}
