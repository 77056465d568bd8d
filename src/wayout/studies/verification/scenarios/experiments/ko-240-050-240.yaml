# Zhang, Klingsch, Schadschneider, Seyfried 2011 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 134 people, steady flow 2.28 per s, 1.28 m/s at 0.73 per m². This run was held out.
# Assumed: arms of about 5 m, each fed as the corridors are. People start at 3 per m² in a holding area 5 m wide, pass
# its entrance and cross 4 m of open floor.
name: ko-240-050-240
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-14.567 2.5, -10.1 2.5, -10.1 0.25, -10 0.25, -10 2.5, -6 2.5, -6 1.2, -1.2 1.2, -1.2 7, -3 7,
    -3 10, 3 10, 3 7, 1.2 7, 1.2 1.2, 6 1.2, 6 2.5, 10 2.5, 10 0.25, 10.1 0.25, 10.1 2.5, 14.567 2.5, 14.567 -2.5, 10.1
    -2.5, 10.1 -0.25, 10 -0.25, 10 -2.5, 6 -2.5, 6 -1.2, -6 -1.2, -6 -2.5, -10 -2.5, -10 -0.25, -10.1 -0.25, -10.1 -2.5,
    -14.567 -2.5, -14.567 2.5))'}
exits:
- {name: out, area: 'POLYGON ((3 9.5, 3 10, -3 10, -3 9.5, 3 9.5))'}
people:
- count: 67
  area: POLYGON ((-10.1 -2.5, -10.1 2.5, -14.567 2.5, -14.567 -2.5, -10.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 67
  area: POLYGON ((10.1 2.5, 10.1 -2.5, 14.567 -2.5, 14.567 2.5, 10.1 2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
