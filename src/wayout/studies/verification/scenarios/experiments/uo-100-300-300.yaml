# Zhang, Klingsch, Schadschneider, Seyfried 2011 (HERMES, Düsseldorf 2009), doi 10.34735/ped.2009.14. Pedestrian
# Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 100 people, steady flow 2.24 per s, 1.43 m/s at 0.53 per m². This run was held out.
# Assumed: a centred exit in a wall 0.1 m thick. People start at 3 per m² in a holding area 5 m wide, pass its entrance
# and cross 4 m of open floor.
name: uo-100-300-300
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-14.767 -2.5, -14.767 2.5, -8.1 2.5, -8.1 0.5, -8 0.5, -8 2.5, -4 2.5, -4 1.5, 4.1 1.5, 4.1 5,
    9 5, 9 -5, 4.1 -5, 4.1 -1.5, -4 -1.5, -4 -2.5, -8 -2.5, -8 -0.5, -8.1 -0.5, -8.1 -2.5, -14.767 -2.5))'}
exits:
- {name: out, area: 'POLYGON ((9 -5, 9 5, 8 5, 8 -5, 9 -5))'}
people:
- count: 100
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -14.767 2.5, -14.767 -2.5, -8.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
