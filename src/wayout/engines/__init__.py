"""From intent to movement."""

from collections.abc import Callable
from typing import Protocol

from wayout.building import Building
from wayout.engines.continuous import ContinuousEngine
from wayout.engines.grid import GridEngine
from wayout.engines.network import NetworkEngine
from wayout.scenario import Scenario
from wayout.state import State

GRID_STEP = {"timed": 0.1, "plain": 1.0}
NETWORK_STEP = 0.001
NETWORK_BEAT = 500
"""The network engine's clock counts milliseconds, and the mind has its turn every so many."""


class Engine(Protocol):
    """Moves people. It is made from the building, the state and a number of threads."""

    busy: bool
    """Whether someone is sure to move on, though nobody does now."""

    def step(self, until: int) -> None:
        """Carry out everyone's intent, and advance the clock to a step: the next, unless no other stage is due before.

        Writes each person's position, zone, speed and planned station, and `state.crossed`.
        """


ENGINES: dict[str, Callable[[Building, State, int], Engine]] = {
    "continuous": ContinuousEngine,
    "grid": GridEngine,
    "network": NetworkEngine,
}


def clock_of(scenario: Scenario) -> tuple[float, int]:
    """`State.dt` and `State.beat` for a scenario's engine."""
    if scenario.engine == "network":
        return NETWORK_STEP, NETWORK_BEAT
    return GRID_STEP[scenario.grid.stepping] if scenario.engine == "grid" else scenario.dt, 1


__all__ = ["ENGINES", "Engine", "clock_of"]
