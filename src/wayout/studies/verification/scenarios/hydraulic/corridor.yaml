# People walk at the free speed of the SFPE method.
name: A room, a door and a corridor
floors:
  - walkable: POLYGON ((-12 -6, 0 -6, 0 -0.75, 40 -0.75, 40 0.75, 0 0.75, 0 6, -12 6, -12 -6))
    obstacles: [[0, -0.75, 0.2, -0.5], [0, 0.5, 0.2, 0.75]]
exits: [{name: out, line: [[40, -0.75], [40, 0.75]]}]
people: [{name: crowd, count: 200, area: [-12, -6, 0, 6], speed: 1.2}]
