"""From intent to movement."""

from collections.abc import Callable
from typing import Protocol

from wayout.building import Building
from wayout.engines.continuous import ContinuousEngine
from wayout.state import State


class Engine(Protocol):
    """Moves bodies. It is made from the building, the state and a number of threads."""

    def step(self) -> None:
        """Carry out everyone's intent for one time step, and advance the clock.

        Writes each person's position, zone, speed and planned station, and `state.crossed`.
        """


ENGINES: dict[str, Callable[[Building, State, int], Engine]] = {"continuous": ContinuousEngine}

__all__ = ["ENGINES", "Engine"]
