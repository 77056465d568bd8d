# People walk at the free speeds of the SFPE method.
name: Storeys on one stair
floors:
  - {name: ground, elevation: 0, walkable: [0, 0, 10, 5]}
  - {name: level, repeat: 3, height: 3.6, walkable: [0, 0, 10, 10]}
stairwells: [{name: stair, length: 8, down: [[1, 0], [2.2, 0]], up: [[2.4, 0], [3.6, 0]]}]
exits: [{name: out, floor: ground, line: [[1, 5], [5, 5]]}]
people: [{name: crowd, floor: level, count: 100, speed: 1.2, stair_speed: {down: 0.95}}]
