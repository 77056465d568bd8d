"""What happens at set times."""

import math
from collections import deque

from wayout.building import Building
from wayout.building.routes import OPEN, SHUT, set_passage
from wayout.state import State


class Events:
    """Carries out a scenario's events. Those of one moment happen in the order of the file."""

    def __init__(self, building: Building, state: State) -> None:
        self._building, self._state = building, state
        self._due = deque(sorted(enumerate(building.layout.scenario.events), key=lambda pair: pair[1].at))

    @property
    def pending(self) -> bool:
        """Whether something has yet to open."""
        return any(event.open for _, event in self._due)

    @property
    def due_at(self) -> float:
        return self._due[0][1].at if self._due else math.inf

    def apply(self) -> None:
        state = self._state
        # What shuts during a step is shut for all of it, so that nobody passes after the stated time.
        while self._due and self._due[0][1].at < state.time + (state.dt - 1e-9 if self._due[0][1].close else 1e-9):
            position, event = self._due.popleft()
            if name := event.close or event.open:
                self.set(name, shut=event.close is not None)
            else:
                state.happenings.append((position, event))

    def set(self, name: str, *, shut: bool) -> bool:
        """Shut or open a door, exit or stair now. Returns whether there is one of this name."""
        portals = self._building.shuttable(name)
        set_passage(self._building, self._state.passage, portals, SHUT if shut else OPEN)
        self._state.changes += [(portals, SHUT if shut else OPEN)] if portals else []
        return bool(portals)
