# After a fright, a narrow door keeps panic alive: people push, the door clogs, and the crush frightens them more.
# Take away the pushing, or the stress of the jam, and the same crowd calms down.
name: A bottleneck
calibration: laboratory
floors: [{walkable: [0, 0, 16, 16]}]
exits: [{name: door, line: [[0, 7.6], [0, 8.4]]}]
people: [{name: crowd, count: 300}]
panic: {model: emotion}
events: [{at: 10, incident: {position: [8, 8], radius: 30}}]
variants:
  - name: push and jam
  - {name: no pushing, set: {panic.urgency: 0}}
  - {name: no stress from the jam, set: {panic.contact: 0, panic.crowding: 0, panic.stopping: 0, panic.frustration: 0}}
