"""Running the scenario files that ship with the tests."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wayout.results import Result
from wayout.simulation import load, run

SCENARIOS = Path(__file__).parent / "scenarios"


class UnfinishedError(Exception):
    """A run left people inside. Its test is a miss."""


def simulate(
    name: str,
    overrides: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    record: float | None = None,
    accept: tuple[str, ...] = ("finished",),
) -> Result:
    """Run `scenarios/NAME.yaml` on one thread. A status that is not accepted ends the test as a miss."""
    changes = {**(overrides or {}), **({} if seed is None else {"seed": seed})}
    result = run(load(SCENARIOS / f"{name}.yaml", changes), record=record, threads=1)
    if result.status == "interrupted":
        raise KeyboardInterrupt
    if result.status not in accept:
        summary = result.summary
        raise UnfinishedError(
            f"{result.status} after {summary['simulated_time']:.0f} s with {summary['remaining']} of "
            f"{summary['placed']} inside ({name}.yaml, seed {result.seed})"
        )
    return result
