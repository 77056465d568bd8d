# A standing concert for 650 in a hall of 30 by 20 m. Everyone came in through the foyer, and few know the two side
# exits. `wayout compare` runs the three variants at the end; `wayout run` gives the first.
name: Concert hall
floors:
  - name: ground
    walkable: [-8, 0, 30, 20]
    obstacles:
      - [-0.3, 0, 0, 9.3]       # The wall between foyer and hall, with a double door.
      - [-0.3, 10.7, 0, 20]
      - [-8, 0, -0.3, 5]        # Cloakroom.
      - [-8, 15, -0.3, 20]      # Toilets.
      - [25, 4, 30, 16]         # Stage.
      - [2, 18.5, 9, 20]        # Bar.
      - [9, 8.5, 11, 11.5]      # Mixing desk.
doors:
  - {name: hall door, line: [[-0.15, 9.3], [-0.15, 10.7]]}
exits:
  - {name: main entrance, line: [[-8, 9], [-8, 11]]}
  - {name: north exit, line: [[19, 20], [20.6, 20]]}
  - {name: south exit, line: [[19, 0], [20.6, 0]]}
signs:      # They hang from the ceiling, and are dim in the stage light.
  - {name: north sign, position: [19.8, 18.5], to: north exit, size: 0.12, brightness: 0.15}
  - {name: south sign, position: [19.8, 1.5], to: south exit, size: 0.12, brightness: 0.15}
people:
  - name: audience
    count: 610
    area: [4, 1, 25, 19]
    knows: [main entrance]
    familiarity: 0.1
    premovement: {lognormal: {mean: 25, sd: 12}}
  - name: older guests
    kind: elderly
    count: 40
    area: [1, 1, 12, 18]
    knows: [main entrance]
    premovement: {lognormal: {mean: 25, sd: 12}}
knowledge: {exit_sight: 3}      # The hall is dark.
choice: {model: quickest}

variants:
  - name: "A: no emotion"
  - name: "B: incident"
    set:
      panic.model: emotion
      # A bang and flames on the stage.
      events: &incident [{at: 0, incident: {position: [25, 10], radius: 25, strength: 1.3, lasts: 600}}]
  - name: "C: incident and guides"
    set:
      panic.model: emotion
      events: *incident
      guides.posts:
        - {position: [3, 5]}
        - {position: [3, 15]}
        - {position: [13, 10]}
        - {position: [16, 2]}
        - {position: [16, 18]}
