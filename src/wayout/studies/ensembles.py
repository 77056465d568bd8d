"""One scenario on many seeds."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wayout.building.plan import Plan
from wayout.scenario import Problem, Scenario, ScenarioError
from wayout.scenario.model import LARGEST_SEED
from wayout.scenario.validation import Source
from wayout.studies.intervals import describe
from wayout.studies.samples import EXIT_PREFIX, NEEDS, PLACE, Job, Sample
from wayout.studies.variants import Variant, as_written
from wayout.studies.workers import samples

Progress: TypeAlias = Callable[[int, int], object]
"""Is told how many runs are done, and how many there are."""

MOST_RUNS = 100_000
MOST_WORKERS = 1024
BAND = (0.05, 0.95)
_TYPES = dict.fromkeys(("evacuation_time", "last_exit_time", "peak_panic", "mean_panic", "extreme_time"), "float64")
_TYPES |= dict.fromkeys(("casualties", "hurt", "panicked"), "Int64")
_DESCRIBED = ("last_exit_time", "left_behind", "in_refuge", "casualties", "peak_panic", "mean_panic", "extreme_time")


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble:
    """The runs of one scenario. docs/compare.md describes the summary and every column."""

    variant: Variant
    runs: pd.DataFrame
    curve: pd.DataFrame
    panic: pd.DataFrame
    panic_map: pd.DataFrame
    guides: pd.DataFrame
    casualties: pd.DataFrame

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def scenario(self) -> Scenario:
        return self.variant.scenario

    @property
    def plan(self) -> Plan:
        return self.variant.plan

    @property
    def unfinished(self) -> int:
        return int((self.runs["status"] != "finished").sum())

    @property
    def typical_seed(self) -> int:
        """That of the median run. Unfinished runs rank last, by how many they leave behind."""
        ranked = self.runs.sort_values(["evacuation_time", "left_behind", "last_exit_time", "seed"])
        return int(ranked["seed"].iloc[(len(ranked) - 1) // 2])

    def values(self, measure: str) -> "pd.Series[float]":
        """A column of `runs` as floats, which are NaN where it is missing."""
        return self.runs[measure].astype(float)

    @cached_property
    def summary(self) -> dict[str, Any]:
        runs, times = self.runs, self.values("evacuation_time")
        exits = [column for column in runs.columns if column.startswith(EXIT_PREFIX)]
        return {
            "name": self.name,
            "engine": self.scenario.engine,
            "runs": len(runs),
            "first_seed": int(runs["seed"].iloc[0]),
            "typical_seed": self.typical_seed,
            "finished": len(runs) - self.unfinished,
            "unfinished": self.unfinished,
            "statuses": runs["status"].value_counts().to_dict(),
            "placed": int(runs["placed"].max()),
            **{key: bool(runs[key].all()) for key in ("movement_time_only", *dict.fromkeys(NEEDS.values()))},
            "evacuation_time": describe(times),
            "finished_runs_time": describe(times.dropna()),
            **{measure: describe(self.values(measure)) for measure in _DESCRIBED},
            "exits": {column.removeprefix(EXIT_PREFIX): float(runs[column].mean()) for column in exits},
            "warnings": [f"{warning.key}: {warning.message}" for warning in self.variant.warnings],
        }

    def __repr__(self) -> str:
        return f"<Ensemble of {self.name!r}: {self.summary['finished']:,} of {len(self.runs):,} runs finished>"


def _band(table: pd.DataFrame) -> pd.DataFrame:
    """Across the runs, which are the columns, for each second."""
    low, median, high = (table.quantile(share, axis="columns") for share in (BAND[0], 0.5, BAND[1]))
    columns = {"runs": table.count(axis="columns"), "mean": table.mean(axis="columns")}
    return pd.DataFrame(columns | {"low": low, "median": median, "high": high}).rename_axis("time").reset_index()


class _Pool:
    """Takes in samples as they come, and keeps one map for all of them."""

    def __init__(self) -> None:
        self._rows: list[dict[str, Any]] = []
        self._out: list[pd.Series[Any]] = []
        self._panic: list[pd.Series[Any]] = []
        self._casualties: list[pd.DataFrame] = []

    def add(self, sample: Sample) -> None:
        if self._rows:
            self._tiles: pd.DataFrame = self._tiles.add(sample.tiles, fill_value=0)
            self._guides: pd.DataFrame = pd.concat([self._guides, sample.guides]).drop_duplicates()
        else:
            self._tiles, self._guides = sample.tiles, sample.guides
        if len(sample.casualties) or not self._rows:
            self._casualties.append(sample.casualties)
        self._rows.append(sample.row)
        self._out.append(pd.Series(sample.out, dtype=np.float32))
        self._panic.append(pd.Series(sample.panic))

    def ensemble(self, variant: Variant) -> Ensemble:
        runs, tiles = pd.DataFrame(self._rows).astype(_TYPES), self._tiles
        panic = tiles["panic_time"] / tiles["person_time"] if runs["panic_modelled"].all() else np.nan
        return Ensemble(
            variant=variant,
            runs=runs,
            # Those who are out stay out when their run has ended.
            curve=_band(pd.concat(self._out, axis="columns").ffill()).drop(columns="runs"),
            panic=_band(pd.concat(self._panic, axis="columns").dropna(how="all")),
            panic_map=(tiles[["person_time"]] / len(runs)).assign(mean_panic=panic).reset_index(),
            guides=self._guides.reset_index(drop=True),
            casualties=pd.concat(self._casualties, ignore_index=True)[["seed", "id", "time", *PLACE]],
        )


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, numbers.Integral) and least <= int(value) <= most):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}; not {value!r}")


def check_arguments(runs: int, fewest: int, seed: int | None, workers: int | None) -> None:
    require_whole("runs", runs, fewest, MOST_RUNS)
    if seed is not None:
        require_whole("seed", seed, 0, LARGEST_SEED)
    if workers is not None:
        require_whole("workers", workers, 1, MOST_WORKERS)


def with_seed(overrides: Mapping[str, Any] | None, seed: int | None) -> dict[str, Any]:
    return {**(overrides or {}), **({} if seed is None else {"seed": int(seed)})}


def run_variants(
    variants: Sequence[Variant], runs: int, workers: int | None, progress: Progress | None
) -> list[Ensemble]:
    """Each variant on the same seeds, which count up from that of the first."""
    first = variants[0].scenario.seed
    if first + int(runs) - 1 > LARGEST_SEED:
        raise ScenarioError([Problem(("seed",), f"{runs} seeds from here pass the largest, {LARGEST_SEED}", first)])
    jobs = [
        Job(variant.scenario, seed, variant.name if len(variants) > 1 else "")
        for seed in range(first, first + int(runs))
        for variant in variants
    ]
    pools, tell = [_Pool() for _ in variants], progress or (lambda *_: None)
    tell(0, len(jobs))
    with closing(samples(jobs, workers and int(workers), pilots=len(variants))) as arriving:
        for index, sample in enumerate(arriving):
            pools[index % len(pools)].add(sample)
            tell(index + 1, len(jobs))
    return [pool.ensemble(variant) for pool, variant in zip(pools, variants, strict=True)]


def ensemble(
    scenario: Source,
    runs: int = 30,
    *,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Ensemble:
    """Run a scenario on seeds that count up from its own, or from `seed`.

    `workers` is the most processes to use, by default one for each core; it does not change the result. Raises
    ScenarioError if the scenario, or the placing of people with one of the seeds, is refused.
    """
    check_arguments(runs, 1, seed, workers)
    return run_variants([as_written(scenario, with_seed(overrides, seed))], runs, workers, progress)[0]
