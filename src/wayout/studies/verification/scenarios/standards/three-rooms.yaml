# RiMEA 12c.
name: Two bottlenecks in a row
floors:
  - name: rooms
    walkable: [0, 0, 25.4, 10]
    obstacles: [[10, 0, 10.2, 4.5], [10, 5.5, 10.2, 10], [20.2, 0, 20.4, 4.5], [20.2, 5.5, 20.4, 10]]
doors:
  - {name: first, line: [[10.1, 4.5], [10.1, 5.5]]}
  - {name: second, line: [[20.3, 4.5], [20.3, 5.5]]}
exits:
  - {name: goal, line: [[25.4, 0], [25.4, 10]]}
people:
  - {name: crowd, area: [0, 0, 5, 10], count: 150, kind: rimea-adult}
