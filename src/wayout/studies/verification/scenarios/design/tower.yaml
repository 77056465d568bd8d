# Twenty storeys of 50 people for two stairs, each 1.2 m wide.
name: A full tower
floors:
  - {name: lobby, elevation: 0, walkable: [0, 0, 36, 24], obstacles: &core [[7, 10.7, 29, 13.3]]}
  - {name: office, repeat: 20, height: 3.6, walkable: [0, 0, 36, 24], obstacles: *core}
stairwells:
  - {name: west, length: 8, down: [[7, 10.7], [7, 11.9]], up: [[7, 12.1], [7, 13.3]]}
  - {name: east, length: 8, down: [[29, 12.1], [29, 13.3]], up: [[29, 10.7], [29, 11.9]]}
exits:
  - {name: west exit, floor: lobby, line: [[0, 11], [0, 13]]}
  - {name: east exit, floor: lobby, line: [[36, 11], [36, 13]]}
people: [{name: staff, floor: office, count: 50, premovement: {lognormal: {mean: 60, sd: 30}}}]
