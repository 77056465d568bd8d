# RiMEA 11. Assumed: the crowd is packed at 4 per m², and there are 5 m of wall between the doors.
name: A near door and a far one
floors:
  - {name: hall, walkable: [0, 0, 30, 20]}
exits:
  - {name: near, line: [[21, 20], [22, 20]]}
  - {name: far, line: [[27, 20], [28, 20]]}
people:
  - {name: crowd, area: [2, 2, 17.6, 18], count: 1000, kind: rimea-adult}
choice: {model: congestion}
