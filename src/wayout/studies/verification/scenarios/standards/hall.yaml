# IMO 9; and with RiMEA's adults over the whole floor, RiMEA 9.
name: A hall with four doors
floors:
  - {name: hall, walkable: [0, 0, 30, 20]}
exits:
  - {name: south-west, line: [[4, 0], [5, 0]]}
  - {name: south-east, line: [[25, 0], [26, 0]]}
  - {name: north-west, line: [[4, 20], [5, 20]]}
  - {name: north-east, line: [[25, 20], [26, 20]]}
people:
  - {name: crowd, area: [2, 2, 28, 18], count: 1000, kind: imo-men-30-50}
