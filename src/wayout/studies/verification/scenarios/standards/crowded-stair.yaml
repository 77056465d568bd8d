# RiMEA 13. Assumed: the 5 m of the stair are along a slope of 32.5°, which is 4.22 m in plan.
name: A crowd on a stair
floors:
  - name: start
    elevation: 0
    walkable: [[0, 0], [10, 0], [10, 4], [12, 4], [12, 6], [10, 6], [10, 10], [0, 10]]
  - {name: finish, elevation: 2.69, walkable: [16.22, 4, 18.22, 6]}
stairs:
  - name: stair
    bottom: {floor: start, line: [[12, 4], [12, 6]]}
    top: {floor: finish, line: [[16.22, 4], [16.22, 6]]}
    length: 5
exits:
  - {name: end, floor: finish, line: [[18.22, 4], [18.22, 6]]}
people:
  - {name: crowd, floor: start, area: [0, 0, 10, 10], count: 100, kind: rimea-adult}
