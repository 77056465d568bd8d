"""Running the scenario files that ship with the tests."""

from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from wayout.results import Result
from wayout.simulation import load, run

SCENARIOS = Path(__file__).parent / "scenarios"
ENGINE = ContextVar("ENGINE", default="continuous")
"""That of the test which is running."""


class UnfinishedError(Exception):
    """A run left people inside. Its test is a miss."""


def simulate(
    name: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    record: float | None = None,
    accept: tuple[str, ...] = ("finished",),
) -> Result:
    """Run `scenarios/NAME.yaml`, or a path, on one thread. A status that is not accepted ends the test as a miss."""
    changes = {"engine": ENGINE.get(), **(overrides or {}), **({} if seed is None else {"seed": seed})}
    path = name if isinstance(name, Path) else SCENARIOS / f"{name}.yaml"
    result = run(load(path, changes), record=record, threads=1)
    if result.status == "interrupted":
        raise KeyboardInterrupt
    if result.status not in accept:
        summary = result.summary
        raise UnfinishedError(
            f"{result.status} after {summary['simulated_time']:.0f} s with {summary['remaining']} of "
            f"{summary['placed']} inside ({path.name}, seed {result.seed})"
        )
    return result
