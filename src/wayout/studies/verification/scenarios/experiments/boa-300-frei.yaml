# Zhang, Klingsch, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 50 people, steady flow 0.15 per s, 1.66 m/s at 0.02 per m². This run was held out.
# Assumed: random starts over the 327 s of the run; the bays and side exits at the ends; people shared between the ends
# as the entrance widths are.
name: boa-300-frei
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-9.767 -2.5, -9.767 2.5, -8.1 2.5, -8.1 1, -8 1, -8 6, -4 6, -4 1.5, 4 1.5, 4 6, 8 6, 8 1, 8.1
    1, 8.1 2.5, 9.767 2.5, 9.767 -2.5, 8.1 -2.5, 8.1 -1, 8 -1, 8 -6, 4 -6, 4 -1.5, -4 -1.5, -4 -6, -8 -6, -8 -1, -8.1
    -1, -8.1 -2.5, -9.767 -2.5))'}
exits:
- {name: east left, area: 'POLYGON ((8 4, 8 6, 6 6, 6 4, 8 4))'}
- {name: east right, area: 'POLYGON ((8 -6, 8 -4, 6 -4, 6 -6, 8 -6))'}
- {name: west left, area: 'POLYGON ((-8 4, -8 6, -6 6, -6 4, -8 4))'}
- {name: west right, area: 'POLYGON ((-8 -6, -8 -4, -6 -4, -6 -6, -8 -6))'}
people:
- count: 12
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -9.767 2.5, -9.767 -2.5, -8.1 -2.5))
  exit: east left
  speed:
    normal: {mean: 1.55, sd: 0.18}
  premovement:
    uniform: {min: 0, max: 327}
- count: 13
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -9.767 2.5, -9.767 -2.5, -8.1 -2.5))
  exit: east right
  speed:
    normal: {mean: 1.55, sd: 0.18}
  premovement:
    uniform: {min: 0, max: 327}
- count: 12
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 9.767 -2.5, 9.767 2.5, 8.1 2.5))
  exit: west left
  speed:
    normal: {mean: 1.55, sd: 0.18}
  premovement:
    uniform: {min: 0, max: 327}
- count: 13
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 9.767 -2.5, 9.767 2.5, 8.1 2.5))
  exit: west right
  speed:
    normal: {mean: 1.55, sd: 0.18}
  premovement:
    uniform: {min: 0, max: 327}
