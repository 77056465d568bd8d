# IMO 8, NIST 2.8, ISO 6. Assumed: each crowd is packed at 4 per m², and leaves by the far wall of the other room.
name: Counterflow
floors:
  - {name: rooms, walkable: [0, 0, 30, 10], obstacles: [[10, 0, 20, 4], [10, 6, 20, 10]]}
doors:
  - {name: room 2, line: [[20, 4], [20, 6]]}
exits:
  - {name: west, line: [[0, 0], [0, 10]]}
  - {name: east, line: [[30, 0], [30, 10]]}
people:
  - {name: eastward, area: [0, 0, 2.5, 10], count: 100, kind: imo-men-30-50, exit: east}
  - {name: westward, area: [27.5, 0, 30, 10], count: 100, kind: imo-men-30-50, exit: west}
