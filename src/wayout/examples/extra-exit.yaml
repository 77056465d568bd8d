# A narrow extra exit draws half of the room if people go by distance alone, and then holds them up.
name: An extra exit of 0.5 m
floors: [{walkable: [0, 0, 20, 12]}]
exits:
  - {name: main, line: [[0, 5], [0, 7]]}
  - {name: extra, line: [[20, 5.75], [20, 6.25]], open: false}
people: [{name: crowd, count: 200}]
variants:
  - name: one exit
  - {name: "extra exit, nearest", set: {exits.extra.open: true}}
  - {name: "one exit, utility", set: {choice.model: utility}}
  - {name: "extra exit, utility", set: {exits.extra.open: true, choice.model: utility}}
