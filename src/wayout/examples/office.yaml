# Five storeys: a hall and a canteen at street level, four of offices above, and a stair at each end.
format: 1
name: Riverside House
floors:
  - name: ground
    elevation: 0
    walkable: [0, 0, 60, 24]
    obstacles:
      # Stairwells, each with a lobby that has a door to the corridor.
      - [0, 17.5, 3.6, 24]
      - [3.4, 14, 3.6, 17.5]
      - [0, 13.8, 1.1, 14]
      - [2.5, 13.8, 9, 14]
      - [56.4, 17.5, 60, 24]
      - [56.4, 14, 56.6, 17.5]
      - [51, 13.8, 57.5, 14]
      - [58.9, 13.8, 60, 14]
      # Lifts and services.
      - [25, 16, 35, 24]
      # The walls of the hall.
      - [0, 10.8, 4, 11]
      - [5.6, 10.8, 17, 11]
      - [18.6, 10.8, 24, 11]
      - [23.8, 0, 24, 10.8]
      - [0, 2, 2.5, 9]          # its stage
      # The canteen's wall, counter and tables.
      - [36, 10.8, 41, 11]
      - [42.8, 10.8, 60, 11]
      - [36, 0, 36.2, 10.8]
      - [48, 8.6, 58, 9.4]
      - [39, 2, 40, 6]
      - [43, 2, 44, 6]
      - [47, 2, 48, 6]
      - [51, 2, 52, 6]
      - [55, 2, 56, 6]
      # The reception desk.
      - [28, 8, 32, 9]
  - name: level
    repeat: 4
    height: 3.6
    walkable: [0, 0, 60, 24]
    obstacles:
      - [0, 17.5, 3.6, 24]
      - [3.4, 14, 3.6, 17.5]
      - [0, 13.8, 1.1, 14]
      - [56.4, 17.5, 60, 24]
      - [56.4, 14, 56.6, 17.5]
      - [58.9, 13.8, 60, 14]
      - [25, 14, 35, 24]
      # The north side of the corridor, and its four rooms.
      - [2.5, 13.8, 10, 14]
      - [11, 13.8, 17, 14]
      - [18, 13.8, 42, 14]
      - [43, 13.8, 49, 14]
      - [50, 13.8, 57.5, 14]
      - [14, 14, 14.15, 24]
      - [45.85, 14, 46, 24]
      # The south side, and its two open offices.
      - [0, 11.4, 8, 11.6]
      - [9.2, 11.4, 24, 11.6]
      - [25.2, 11.4, 34.8, 11.6]
      - [36, 11.4, 50.8, 11.6]
      - [52, 11.4, 60, 11.6]
      - [29.9, 0, 30.1, 11.4]
      # Desks.
      - [3, 1, 4.6, 8]
      - [8, 1, 9.6, 8]
      - [13, 1, 14.6, 8]
      - [18, 1, 19.6, 8]
      - [24, 1, 25.6, 8]
      - [34.4, 1, 36, 8]
      - [40.4, 1, 42, 8]
      - [45.4, 1, 47, 8]
      - [50.4, 1, 52, 8]
      - [55.4, 1, 57, 8]
      - [6.5, 18, 11.5, 19.6]
      - [17, 18, 22, 19.6]
      - [38, 18, 43, 19.6]
      - [48.5, 18, 53.5, 19.6]
doors:
  - {name: hall west, floor: ground, line: [[4, 10.9], [5.6, 10.9]]}
  - {name: hall east, floor: ground, line: [[17, 10.9], [18.6, 10.9]]}
  - {name: canteen door, floor: ground, line: [[41, 10.9], [42.8, 10.9]]}
  - {name: west stair door, floor: level, line: [[1.1, 13.9], [2.5, 13.9]]}
  - {name: east stair door, floor: level, line: [[57.5, 13.9], [58.9, 13.9]]}
stairwells:
  - {name: west stair, length: 10, down: [[0, 17.5], [1.6, 17.5]], up: [[1.8, 17.5], [3.4, 17.5]]}
  - {name: east stair, length: 10, down: [[58.4, 17.5], [60, 17.5]], up: [[56.6, 17.5], [58.2, 17.5]]}
exits:
  - {name: main entrance, floor: ground, line: [[28.2, 0], [31.8, 0]]}
  - {name: hall fire exit, floor: ground, line: [[11, 0], [12.6, 0]]}
  - {name: west exit, floor: ground, line: [[0, 14.8], [0, 16.6]]}
  - {name: east exit, floor: ground, line: [[60, 14.8], [60, 16.6]]}
people:
  - name: staff
    floor: level
    count: 165
    premovement: &office {lognormal: {mean: 45, sd: 20}}
  - name: staff who walk with difficulty
    floor: level
    count: 3
    kind: impaired
    premovement: *office
  - name: audience
    floor: ground
    area: [4, 0, 23.8, 9.5]
    count: 260
    premovement: {lognormal: {mean: 28, sd: 12}}
  - name: diners
    floor: ground
    area: [36.2, 0, 60, 8]
    count: 120
    premovement: {lognormal: {mean: 40, sd: 15}}
  - name: visitors
    floor: ground
    area: [24, 0, 36, 14]
    count: 20
    kind: elderly
    premovement: {uniform: {min: 10, max: 40}}
choice: {model: quickest}
