# RiMEA 14, ISO 17. All sizes are assumed. The way by the floor below is 21 m, and the way round is about 51 m.
name: A short way by stairs and a long one without
floors:
  - name: upper
    elevation: 3
    walkable: [[0, 0], [2, 0], [2, 18], [18, 18], [18, 0], [20, 0], [20, 20], [0, 20]]
  - {name: lower, elevation: 0, walkable: [7, 0, 13, 2]}
stairs:
  - name: west
    top: {floor: upper, line: [[2, 0], [2, 2]]}
    bottom: {floor: lower, line: [[7, 0], [7, 2]]}
    length: 6
  - name: east
    top: {floor: upper, line: [[18, 0], [18, 2]]}
    bottom: {floor: lower, line: [[13, 0], [13, 2]]}
    length: 6
exits:
  - {name: goal, floor: upper, line: [[20, 0], [20, 2]]}
people:
  - {name: walker, floor: upper, positions: [[1, 1]], speed: 1.33}
