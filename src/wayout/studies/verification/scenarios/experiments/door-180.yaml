# A plain door of 1.8 m. Measured: 3.82 per s (Müller 1981).
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-180
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6.5, -6.5 -6.5, -6.5 6.5, 0 6.5, 0 0.9, 0.4 0.9, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.9,
    0 -0.9, 0 -6.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 152
  area: POLYGON ((-2.173 -5.247, -4.016 -4.016, -5.247 -2.173, -5.679 0, -5.247 2.173, -4.016 4.016, -2.173 5.247, 0
    5.679, 0 -5.679, -2.173 -5.247))
  speed:
    normal: {mean: 1.55, sd: 0.18}
