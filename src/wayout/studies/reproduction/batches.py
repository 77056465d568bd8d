"""Running each setting of an experiment on the same seeds."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayout.scenario import Scenario
from wayout.studies.intervals import Estimate, mean_of
from wayout.studies.samples import Job, Sample
from wayout.studies.workers import samples

Values: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[int, int], object]
Key = TypeVar("Key", bound=Hashable)


def _by_second(curves: Sequence[NDArray[Any]]) -> Values:
    table = np.zeros((len(curves), max(map(len, curves)) + 1))
    for row, curve in zip(table, curves, strict=True):
        row[: len(curve)] = np.nan_to_num(curve)
    return table


@dataclass(frozen=True, eq=False)
class Batch:
    """The runs of one setting."""

    times: Values
    """(runs,): the evacuation time, or NaN for a run that did not finish."""
    panic: Values
    """(runs, seconds): the mean panic of those inside, and 0 once the room is empty."""
    panicking: Values
    """(runs, seconds): how many are above the threshold."""

    @classmethod
    def of(cls, some: Sequence[Sample]) -> Self:
        times = np.array([sample.row["evacuation_time"] for sample in some], float)
        return cls(times, _by_second([s.panic for s in some]), _by_second([s.panicking for s in some]))

    @property
    def time(self) -> Estimate:
        """The mean; NaN if any run did not finish."""
        return mean_of(self.times) or Estimate(np.nan, np.nan, np.nan)


def run_batches(
    scenarios: Mapping[Key, Scenario], runs: int, workers: int | None, progress: Progress | None
) -> dict[Key, Batch]:
    """Each scenario on its own seed and those after it. The first should need every kernel that the others do."""
    jobs = [Job(scenario, scenario.seed + run) for scenario in scenarios.values() for run in range(runs)]
    keys, batches, some = iter(scenarios), {}, []
    with closing(samples(jobs, workers, pilots=1)) as taken:
        for done, sample in enumerate(taken, 1):
            some.append(sample)
            if len(some) == runs:
                batches[next(keys)], some = Batch.of(some), []
            if progress:
                progress(done, len(jobs))
    return batches
