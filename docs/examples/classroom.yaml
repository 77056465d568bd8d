name: Classroom and corridor
floors:
  - text: |
      ######################
      #..P.P.P.P.P.....#...#
      #................#...#
      #..P.P.P.P.P.....D...#
      #................D...#
      #..P.P.P.P.P..t..#...#
      #................#...#
      ##################...#
      E....................#
      E....................#
      ##################ff##
exits:
  - {name: front, letter: f}
people:
  - {name: teacher, letter: t, premovement: 10}
