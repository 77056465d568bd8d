# A Wayout scenario. All lengths are in metres, all times in seconds.
#   wayout check FILE   finds mistakes and draws the plan
#   wayout run FILE     simulates it and writes a report
format: 1
name: Lecture room
seed: 1                   # the same seed gives the same run
calibration: design       # design: cautious door flows; laboratory: those of young volunteers

floors:
  - name: ground
    # A shape is a rectangle [x0, y0, x1, y1], a list of points, WKT, or the name of a .wkt file.
    walkable: [0, 0, 18, 10]
    obstacles:
      - [13, 0, 13.2, 1]          # the wall between room and foyer, with two gaps
      - [13, 2.2, 13.2, 7.8]
      - [13, 9, 13.2, 10]
      - [1, 4, 1.8, 6]            # the lectern

doors:                    # a line across a gap: it counts people, and can be shut
  - {name: south door, line: [[13.1, 1], [13.1, 2.2]]}
  - {name: north door, line: [[13.1, 7.8], [13.1, 9]]}

exits:                    # a line on a wall, or an area
  - {name: street, line: [[18, 4.1], [18, 5.9]]}

people:
  - name: students
    area: [3, 0, 12.5, 10]
    count: 100            # or density: 1.0, or positions: [[4, 2], [5, 2]]
    kind: adult           # adult | child | elderly | impaired
    # From the alarm to the first step. Without it the result is movement time only.
    premovement: {lognormal: {mean: 25, sd: 12}}
    # speed: {normal: {mean: 1.34, sd: 0.26}}
    # exit: street        # otherwise they choose

choice: {model: nearest}  # nearest | quickest

events:
  # - {at: 30, close: north door}
