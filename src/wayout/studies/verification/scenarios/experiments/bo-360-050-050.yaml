# Zhang, Klingsch, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 118 people, steady flow 2.33 per s, 1.50 m/s at 0.43 per m². This run was used in the fit.
# Assumed: the bays and side exits at the ends; people shared between the ends as the entrance widths are. People leave
# by either side. People start at 3 per m² in a holding area 5 m wide, pass its entrance and cross 4 m of open floor.
name: bo-360-050-050
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-12.033 -2.5, -12.033 2.5, -8.1 2.5, -8.1 0.25, -8 0.25, -8 6, -4 6, -4 1.8, 4 1.8, 4 6, 8 6,
    8 0.25, 8.1 0.25, 8.1 2.5, 12.033 2.5, 12.033 -2.5, 8.1 -2.5, 8.1 -0.25, 8 -0.25, 8 -6, 4 -6, 4 -1.8, -4 -1.8, -4
    -6, -8 -6, -8 -0.25, -8.1 -0.25, -8.1 -2.5, -12.033 -2.5))'}
exits:
- {name: east end, area: 'MULTIPOLYGON (((6 -6, 6 -4, 8 -4, 8 -6, 6 -6)), ((6 4, 6 6, 8 6, 8 4, 6 4)))'}
- {name: west end, area: 'MULTIPOLYGON (((-8 -4, -6 -4, -6 -6, -8 -6, -8 -4)), ((-8 6, -6 6, -6 4, -8 4, -8 6)))'}
people:
- count: 59
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -12.033 2.5, -12.033 -2.5, -8.1 -2.5))
  exit: east end
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 59
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 12.033 -2.5, 12.033 2.5, 8.1 2.5))
  exit: west end
  speed:
    normal: {mean: 1.55, sd: 0.18}
