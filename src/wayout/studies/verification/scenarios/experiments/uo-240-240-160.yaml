# Zhang, Klingsch, Schadschneider, Seyfried 2011 (HERMES, Düsseldorf 2009), doi 10.34735/ped.2009.14. Pedestrian
# Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 276 people, steady flow 3.09 per s, 0.61 m/s at 2.17 per m². This run was held out.
# Assumed: a centred exit in a wall 0.1 m thick. People start at 3 per m² in a holding area 5 m wide, pass its entrance
# and cross 4 m of open floor.
name: uo-240-240-160
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-26.5 -2.5, -26.5 2.5, -8.1 2.5, -8.1 1.2, -8 1.2, -8 2.5, -4 2.5, -4 1.2, 4 1.2, 4 0.8, 4.1 0.8,
    4.1 5, 9 5, 9 -5, 4.1 -5, 4.1 -0.8, 4 -0.8, 4 -1.2, -4 -1.2, -4 -2.5, -8 -2.5, -8 -1.2, -8.1 -1.2, -8.1 -2.5, -26.5
    -2.5))'}
exits:
- {name: out, area: 'POLYGON ((9 -5, 9 5, 8 5, 8 -5, 9 -5))'}
people:
- count: 276
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -26.5 2.5, -26.5 -2.5, -8.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
