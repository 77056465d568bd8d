# NIST 4.1, ISO 9. The walker is sent to exit 1, so that only its shutting can turn them away.
name: An exit that shuts
floors:
  - {name: room, walkable: [0, 0, 10, 15]}
exits:
  - {name: exit 1, line: [[0, 11.5], [0, 12.5]]}
  - {name: exit 2, line: [[10, 11.5], [10, 12.5]]}
people:
  - {name: walker, positions: [[5, 0.5]], speed: 1.0, exit: exit 1}
events:
  - {at: 1, close: exit 1}
