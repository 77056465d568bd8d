# Without elevations a stair has the slope of the SFPE figures: risers of 178 mm and treads of 279 mm.
name: A full stair
floors:
  - {name: upper, walkable: [-12, -6, 0, 6]}
  - {name: lower, walkable: [7, -4, 11, 4]}
stairs:
  - name: stair
    top: {floor: upper, line: [[0, -0.6], [0, 0.6]]}
    bottom: {floor: lower, line: [[7, -0.6], [7, 0.6]]}
    length: 8.3
exits: [{name: out, floor: lower, line: [[11, -4], [11, 4]]}]
people: [{name: crowd, floor: upper, count: 120}]
