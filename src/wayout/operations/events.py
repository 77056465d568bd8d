"""Timed shutting and opening."""

from collections import deque

from wayout.building import Building
from wayout.building.routes import OPEN, SHUT, set_passage
from wayout.state import State


class Events:
    """Carries out a scenario's events. Those of one moment happen in the order of the file."""

    def __init__(self, building: Building, state: State) -> None:
        self._building, self._state = building, state
        self._due = deque(sorted(building.layout.scenario.events, key=lambda event: event.at))

    @property
    def pending(self) -> bool:
        """Whether something has yet to open."""
        return any(event.open for event in self._due)

    def apply(self) -> None:
        # What shuts during a step is shut for all of it, so that nobody passes after the stated time.
        while self._due and self._due[0].at < self._state.time + (
            self._state.dt - 1e-9 if self._due[0].close else 1e-9
        ):
            event = self._due.popleft()
            self.set(event.close or event.open or "", shut=event.close is not None)

    def set(self, name: str, *, shut: bool) -> bool:
        """Shut or open a door, exit or stair now. Returns whether there is one of this name."""
        portals = self._building.shuttable(name)
        set_passage(self._building, self._state.passage, portals, SHUT if shut else OPEN)
        self._state.passage_changed = True
        return bool(portals)
