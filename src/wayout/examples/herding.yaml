# Passengers stream from a platform to the way they came in. Those who wait in the passage know a nearer exit too,
# but with herding they join the stream, and the nearer exit stands idle.
name: Herding
floors: [{walkable: 'POLYGON ((0 0, 30 0, 30 12, 20 12, 20 52, 15 52, 15 12, 0 12, 0 0))'}]
exits:
  - {name: far, line: [[0, 5], [0, 6.6]]}
  - {name: near, line: [[30, 5], [30, 6.6]]}
people:
  - {name: passengers, count: 160, area: [15, 26, 20, 52], knows: [far]}
  - {name: waiting, count: 40, area: [15, 13, 20, 25], premovement: {uniform: {min: 8, max: 25}}}
variants:
  - name: no herding
  - {name: herding, set: {choice.herding: true}}
