# Adrian, Seyfried, Sieben 2020 (CrowdQueue, Wuppertal 2018), doi 10.34735/ped.2018.1. Pedestrian Dynamics Data Archive,
# Forschungszentrum Jülich, CC BY 4.0.
# Measured: 75 people, steady flow 1.16 per s, 0.12 m/s at 7.21 per m². This run was used in the fit.
# Assumed: an even start in the pen. The two runs' motivation is not modelled.
name: crowdqueue-040_c_56_hminus
time_limit: 600
calibration: laboratory
floors:
- {walkable: 'POLYGON ((-6.7 -2.8, -6.7 2.8, 0 2.8, 0 0.4, 0.15 0.25, 1.1 0.25, 1.1 3.5, 5 3.5, 5 -3.5, 1.1 -3.5, 1.1
    -0.25, 0.15 -0.25, 0 -0.4, 0 -2.8, -6.7 -2.8))'}
exits:
- {name: out, area: 'POLYGON ((5 -3.5, 5 3.5, 4 3.5, 4 -3.5, 5 -3.5))'}
people:
- count: 75
  area: POLYGON ((0 -2.8, 0 2.8, -6 2.8, -6 -2.8, 0 -2.8))
  speed:
    normal: {mean: 1.55, sd: 0.18}
