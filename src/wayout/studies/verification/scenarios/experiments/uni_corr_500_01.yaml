# Cao, Seyfried, Zhang, Holl, Song 2017 (BaSiGo, Düsseldorf 2013), doi 10.34735/ped.2013.6. Pedestrian Dynamics Data
# Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 148 people, steady flow 2.12 per s, 1.42 m/s at 0.30 per m². This run was held out.
# Assumed: a length of 8 m and an entrance of 1 m, which suits the measured flow. People start at 3 per m² in a holding
# area 5 m wide, pass its entrance and cross 4 m of open floor.
name: uni_corr_500_01
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-17.967 -2.5, -17.967 2.5, -8.1 2.5, -8.1 0.5, -8 0.5, -8 2.5, 4.1 2.5, 4.1 5, 9 5, 9 -5, 4.1
    -5, 4.1 -2.5, -8 -2.5, -8 -0.5, -8.1 -0.5, -8.1 -2.5, -17.967 -2.5))'}
exits:
- {name: out, area: 'POLYGON ((9 -5, 9 5, 8 5, 8 -5, 9 -5))'}
people:
- count: 148
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -17.967 2.5, -17.967 -2.5, -8.1 -2.5))
  speed:
    normal: {mean: 1.55, sd: 0.18}
