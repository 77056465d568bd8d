# Visitors to a trade hall know only the entrance at one end. Signs show the two exits in the long walls.
name: Signs for strangers
floors: [{walkable: [0, 0, 60, 30]}]
exits:
  - {name: entrance, line: [[0, 14], [0, 16]]}
  - {name: north, line: [[39, 30], [41, 30]]}
  - {name: south, line: [[39, 0], [41, 0]]}
signs:
  - {name: north, position: [40, 30], facing: [0, -1], to: north, brightness: 0.05}
  - {name: south, position: [40, 0], facing: [0, 1], to: south, brightness: 0.05}
people: [{name: visitors, count: 400, knows: [entrance], premovement: {uniform: {min: 0, max: 20}}}]
variants:
  - name: dim
  - {name: faint, set: {signs.north.brightness: 0.3, signs.south.brightness: 0.3}}
  - {name: bright, set: {signs.north.brightness: 1, signs.south.brightness: 1}}
