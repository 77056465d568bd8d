# Zhang, Klingsch, Rupprecht, Schadschneider, Seyfried 2012 (HERMES, Düsseldorf 2009). Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 111 people, steady flow 1.90 per s, 1.33 m/s at 0.57 per m². This run was used in the fit.
# Assumed: legs of about 6 m, and a feed as in the corridors. People start at 3 per m² in a holding area 5 m wide, pass
# its entrance and cross 4 m of open floor.
name: eo-240-080-240
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-15.5 -2.5, -15.5 2.5, -8.1 2.5, -8.1 0.4, -8 0.4, -8 2.5, -4 2.5, -4 1.2, 2 1.2, 2 7, -2 7, -2
    10, 8 10, 8 7, 4.4 7, 4.4 -1.2, -4 -1.2, -4 -2.5, -8 -2.5, -8 -0.4, -8.1 -0.4, -8.1 -2.5, -15.5 -2.5))'}
exits:
- {name: out, area: 'POLYGON ((8 9.5, 8 10, -2 10, -2 9.5, 8 9.5))'}
people:
- count: 111
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -15.5 2.5, -15.5 -2.5, -8.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
