# Zhang, Klingsch, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 136 people, steady flow 2.35 per s, 1.43 m/s at 0.54 per m². This run was held out.
# Assumed: the bays and side exits at the ends; people shared between the ends as the entrance widths are. People leave
# by either side. People start at 3 per m² in a holding area 5 m wide, pass its entrance and cross 4 m of open floor.
name: bo-360-075-075
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-12.633 -2.5, -12.633 2.5, -8.1 2.5, -8.1 0.375, -8 0.375, -8 6, -4 6, -4 1.8, 4 1.8, 4 6, 8 6,
    8 0.375, 8.1 0.375, 8.1 2.5, 12.633 2.5, 12.633 -2.5, 8.1 -2.5, 8.1 -0.375, 8 -0.375, 8 -6, 4 -6, 4 -1.8, -4 -1.8,
    -4 -6, -8 -6, -8 -0.375, -8.1 -0.375, -8.1 -2.5, -12.633 -2.5))'}
exits:
- {name: east end, area: 'MULTIPOLYGON (((6 -6, 6 -4, 8 -4, 8 -6, 6 -6)), ((6 4, 6 6, 8 6, 8 4, 6 4)))'}
- {name: west end, area: 'MULTIPOLYGON (((-8 -4, -6 -4, -6 -6, -8 -6, -8 -4)), ((-8 6, -6 6, -6 4, -8 4, -8 6)))'}
people:
- count: 68
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -12.633 2.5, -12.633 -2.5, -8.1 -2.5))
  exit: east end
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 68
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 12.633 -2.5, 12.633 2.5, 8.1 2.5))
  exit: west end
  speed:
    normal: {mean: 1.55, sd: 0.18}
