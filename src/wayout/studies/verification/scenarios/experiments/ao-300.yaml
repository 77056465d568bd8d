# Liao, Seyfried, Zhang, Boltes, Zheng, Zhao 2014 (HERMES, Düsseldorf 2009), doi 10.34735/ped.2009.6. Pedestrian
# Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0.
# Measured: 348 people, steady flow 7.16 per s, 0.34 m/s at 5.47 per m². This run was used in the fit.
# Assumed: a start in a half circle at 3 per m².
name: ao-300
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((0 -9.5, -9.5 -9.5, -9.5 9.5, 0 9.5, 0 1.5, 1.06 1.5, 1.06 10, 7.06 10, 7.06 -10, 1.06 -10, 1.06
    -1.5, 0 -1.5, 0 -9.5))'}
exits:
- {name: out, area: 'POLYGON ((7.06 -10, 7.06 10, 6.06 10, 6.06 -10, 7.06 -10))'}
people:
- count: 348
  area: POLYGON ((-3.289 -7.939, -6.077 -6.077, -7.939 -3.289, -8.593 0, -7.939 3.289, -6.077 6.077, -3.289 7.939, 0
    8.593, 0 -8.593, -3.289 -7.939))
  speed:
    normal: {mean: 1.55, sd: 0.18}
