# Cao, Seyfried, Zhang, Holl, Song 2017 (BaSiGo, Düsseldorf 2013). Pedestrian Dynamics Data Archive, Forschungszentrum
# Jülich, CC BY 4.0.
# Measured: 480 people, steady flow 4.07 per s, 1.05 m/s at 0.95 per m². This run was held out.
# Assumed: a length of 8 m and entrances of 1 m, which suit the measured flow; the bays and side exits at the ends;
# people shared between the ends as the entrance widths are. People start at 3 per m² in a holding area 5 m wide, pass
# its entrance and cross 4 m of open floor.
name: bi_corr_400_b_03
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-24.1 -2.5, -24.1 2.5, -8.1 2.5, -8.1 0.5, -8 0.5, -8 6, -4 6, -4 2, 4 2, 4 6, 8 6, 8 0.5, 8.1
    0.5, 8.1 2.5, 24.1 2.5, 24.1 -2.5, 8.1 -2.5, 8.1 -0.5, 8 -0.5, 8 -6, 4 -6, 4 -2, -4 -2, -4 -6, -8 -6, -8 -0.5, -8.1
    -0.5, -8.1 -2.5, -24.1 -2.5))'}
exits:
- {name: east left, area: 'POLYGON ((8 4, 8 6, 6 6, 6 4, 8 4))'}
- {name: east right, area: 'POLYGON ((8 -6, 8 -4, 6 -4, 6 -6, 8 -6))'}
- {name: west left, area: 'POLYGON ((-8 4, -8 6, -6 6, -6 4, -8 4))'}
- {name: west right, area: 'POLYGON ((-8 -6, -8 -4, -6 -4, -6 -6, -8 -6))'}
people:
- count: 120
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -24.1 2.5, -24.1 -2.5, -8.1 -2.5))
  exit: east left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 120
  area: POLYGON ((-8.1 -2.5, -8.1 2.5, -24.1 2.5, -24.1 -2.5, -8.1 -2.5))
  exit: east right
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 120
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 24.1 -2.5, 24.1 2.5, 8.1 2.5))
  exit: west left
  speed:
    normal: {mean: 1.55, sd: 0.18}
- count: 120
  area: POLYGON ((8.1 2.5, 8.1 -2.5, 24.1 -2.5, 24.1 2.5, 8.1 2.5))
  exit: west right
  speed:
    normal: {mean: 1.55, sd: 0.18}
