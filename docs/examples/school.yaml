name: School wing
network:
  nodes:
    - {name: lab, holds: 40}
    - {name: hall, area: 120}
    - {name: corridor, kind: corridor, holds: 30}
    - {name: stair, kind: stair, holds: 20}
    - {name: front, kind: exit}
    - {name: yard, kind: exit}
  links:
    - {from: lab, to: corridor, time: 4, capacity: 0.8}
    - {from: hall, to: corridor, length: 8, time: 6, capacity: 1.5, both_ways: true}
    - {from: hall, to: yard, name: fire door, length: 40, time: 30, capacity: 0.8}
    - {from: corridor, to: stair, length: 10, width: 1.4}
    - {from: stair, to: front, length: 12, width: 1.4}
people:
  - {name: class, node: lab, count: 30}
  - {name: audience, node: hall, count: 150, premovement: {uniform: {min: 0, max: 20}}}
events:
  - {at: 90, close: fire door}
