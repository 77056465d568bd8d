# NIST 3.2 and 3.3, ISO 15 and 16. The walker stands midway between two exits, and misjudges each by up to 10%, so
# that neither wins by rounding. Assumed: they take 3 s to start, in which the other, if there is one, sets off.
name: Two equal exits
floors: [{name: room, walkable: [0, 0, 10, 15]}]
exits:
  - {name: exit 1, line: [[0, 11.5], [0, 12.5]]}
  - {name: exit 2, line: [[10, 11.5], [10, 12.5]]}
people:
  - {name: walker, positions: [[5, 0.5]], speed: 1.0, premovement: 3}
  - {name: other, count: 0, area: [4.7, 1.2, 5.3, 1.8], speed: 1.0, exit: exit 2}
choice: {herding: true, noise: 0.1}
