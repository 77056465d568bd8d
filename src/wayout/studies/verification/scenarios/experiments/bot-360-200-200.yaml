# Zhang, Klingsch, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 308 people, steady flow 4.52 per s, 0.55 m/s at 2.63 per m². This run was used in the fit.
# Assumed: the bays and side exits at the ends; people shared between the ends as the entrance widths are. Half of each
# stream is sent to either side. People start at 3 per m² in a holding area 5 m wide, pass its entrance and cross 4 m of
# open floor.
name: bot-360-200-200
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-18.367 -2.5, -18.367 2.5, -8.1 2.5, -8.1 1, -8 1, -8 6, -4 6, -4 1.8, 4 1.8, 4 6, 8 6, 8 1, 8.1
    1, 8.1 2.5, 18.367 2.5, 18.367 -2.5, 8.1 -2.5, 8.1 -1, 8 -1, 8 -6, 4 -6, 4 -1.8, -4 -1.8, -4 -6, -8 -6, -8 -1, -8.1
    -1, -8.1 -2.5, -18.367 -2.5))'}
exits:
- {name: east left, area: 'POLYGON ((8 4, 8 6, 6 6, 6 4, 8 4))'}
- {name: east right, area: 'POLYGON ((8 -6, 8 -4, 6 -4, 6 -6, 8 -6))'}
- {name: west left, area: 'POLYGON ((-8 4, -8 6, -6 6, -6 4, -8 4))'}
- {name: west right, area: 'POLYGON ((-8 -6, -8 -4, -6 -4, -6 -6, -8 -6))'}
people:
- count: 77
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -18.367 2.5, -18.367 -2.5, -8.1 -2.5))
  exit: east left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 77
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -18.367 2.5, -18.367 -2.5, -8.1 -2.5))
  exit: east right
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 77
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 18.367 -2.5, 18.367 2.5, 8.1 2.5))
  exit: west left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 77
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 18.367 -2.5, 18.367 2.5, 8.1 2.5))
  exit: west right
  speed:
    normal: {mean: 1.55, sd: 0.18}
