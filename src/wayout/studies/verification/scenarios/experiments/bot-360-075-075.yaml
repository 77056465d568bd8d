# Zhang, Klingsch, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 127 people, steady flow 3.10 per s, 1.32 m/s at 0.67 per m². This run was used in the fit.
# Assumed: the bays and side exits at the ends; people shared between the ends as the entrance widths are. Half of each
# stream is sent to either side. People start at 3 per m² in a holding area 5 m wide, pass its entrance and cross 4 m of
# open floor.
name: bot-360-075-075
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-12.367 -2.5, -12.367 2.5, -8.1 2.5, -8.1 0.375, -8 0.375, -8 6, -4 6, -4 1.8, 4 1.8, 4 6, 8 6,
    8 0.375, 8.1 0.375, 8.1 2.5, 12.367 2.5, 12.367 -2.5, 8.1 -2.5, 8.1 -0.375, 8 -0.375, 8 -6, 4 -6, 4 -1.8, -4 -1.8,
    -4 -6, -8 -6, -8 -0.375, -8.1 -0.375, -8.1 -2.5, -12.367 -2.5))'}
exits:
- {name: east left, area: 'POLYGON ((8 4, 8 6, 6 6, 6 4, 8 4))'}
- {name: east right, area: 'POLYGON ((8 -6, 8 -4, 6 -4, 6 -6, 8 -6))'}
- {name: west left, area: 'POLYGON ((-8 4, -8 6, -6 6, -6 4, -8 4))'}
- {name: west right, area: 'POLYGON ((-8 -6, -8 -4, -6 -4, -6 -6, -8 -6))'}
people:
- count: 32
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -12.367 2.5, -12.367 -2.5, -8.1 -2.5))
  exit: east left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 32
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -12.367 2.5, -12.367 -2.5, -8.1 -2.5))
  exit: east right
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 32
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 12.367 -2.5, 12.367 2.5, 8.1 2.5))
  exit: west left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 32
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 12.367 -2.5, 12.367 2.5, 8.1 2.5))
  exit: west right
  speed:
    normal: {mean: 1.55, sd: 0.18}
