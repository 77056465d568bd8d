# Seyfried, Boltes, Schadschneider (Bottleneck and social groups, Wuppertal 2014), doi 10.34735/ped.2014.1. Pedestrian
# Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 46 people, steady flow 2.68 per s, 0.30 m/s at 4.61 per m². This run was held out.
# Assumed: the pupils' speed behind the door stands for their free speed. Their bodies are adults'.
name: school-00_01a
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -4, -6 -4, -6 4, 0 4, 0 0.4, 0.56 0.4, 0.56 4, 5 4, 5 -4, 0.56 -4, 0.56 -0.4, 0 -0.4, 0 -4))'}
exits:
- {name: out, area: 'POLYGON ((5 -4, 5 4, 4 4, 4 -4, 5 -4))'}
people:
- count: 46
  area: POLYGON ((-0.9 -1.7, -0.9 1.7, -4.9 1.7, -4.9 -1.7, -0.9 -1.7))
  speed:
    normal: {mean: 1.16, sd: 0.23}
