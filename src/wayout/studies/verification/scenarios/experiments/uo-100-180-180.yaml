# Zhang, Klingsch, Schadschneider, Seyfried 2011 (HERMES, Düsseldorf 2009), doi 10.34735/ped.2009.14. Pedestrian
# Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 121 people, steady flow 2.44 per s, 1.21 m/s at 1.12 per m². This run was used in the fit.
# Assumed: a centred exit in a wall 0.1 m thick. People start at 3 per m² in a holding area 5 m wide, pass its entrance
# and cross 4 m of open floor.
name: uo-100-180-180
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-16.167 -2.5, -16.167 2.5, -8.1 2.5, -8.1 0.5, -8 0.5, -8 2.5, -4 2.5, -4 0.9, 4.1 0.9, 4.1 5,
    9 5, 9 -5, 4.1 -5, 4.1 -0.9, -4 -0.9, -4 -2.5, -8 -2.5, -8 -0.5, -8.1 -0.5, -8.1 -2.5, -16.167 -2.5))'}
exits:
- {name: out, area: 'POLYGON ((9 -5, 9 5, 8 5, 8 -5, 9 -5))'}
people:
- count: 121
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -16.167 2.5, -16.167 -2.5, -8.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
