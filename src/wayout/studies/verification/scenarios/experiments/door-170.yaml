# A plain door of 1.7 m. Measured: see the other widths.
# Assumed: a wall 0.4 m thick, and a crowd that grows with the width, in a half circle at 3 per m².
name: door-170
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -6.5, -6.5 -6.5, -6.5 6.5, 0 6.5, 0 0.85, 0.4 0.85, 0.4 10, 6.4 10, 6.4 -10, 0.4 -10, 0.4 -0.85,
    0 -0.85, 0 -6.5))'}
exits:
- {name: out, area: 'POLYGON ((6.4 -10, 6.4 10, 5.4 10, 5.4 -10, 6.4 -10))'}
people:
- count: 145
  area: POLYGON ((-2.123 -5.125, -3.922 -3.922, -5.125 -2.123, -5.547 0, -5.125 2.123, -3.922 3.922, -2.123 5.125, 0
    5.547, 0 -5.547, -2.123 -5.125))
  speed:
    normal: {mean: 1.55, sd: 0.18}
