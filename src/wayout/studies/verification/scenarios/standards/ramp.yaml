# NIST 2.10; and with a ramp of 12 m, ISO 7. A ramp slows everyone alike, so this one is entered as a stair, on which
# each group has its own speed. Assumed: its rise, and where people stand.
name: Behind a wide, slow person
floors:
  - {name: start, elevation: 0, walkable: [0, 0, 5, 4]}
  - {name: finish, elevation: 0.17, walkable: [7, 0, 12, 4]}
stairs:
  - name: ramp
    bottom: {floor: start, line: [[5, 1.25], [5, 2.75]]}
    top: {floor: finish, line: [[7, 1.25], [7, 2.75]]}
    length: 2
exits:
  - {name: door, floor: finish, line: [[12, 1.5], [12, 2.5]]}
people:
  - {name: leader, floor: start, positions: [[4.5, 2]], radius: 0.38, speed: 0.8, stair_speed: {up: 0.4}}
  - {name: crowd, floor: start, area: [0, 0, 3.9, 4], count: 24, speed: 1.25, stair_speed: {up: 1.25}}
