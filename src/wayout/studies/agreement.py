"""The engines side by side on the same seeds: how far their times agree, and whether a variant moves them alike."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from wayout.scenario import Problem, ScenarioError
from wayout.scenario.engines import ENGINE_NAMES
from wayout.studies.contrasts import CUT_SHORT, pairs_of
from wayout.studies.ensembles import Ensemble, Progress, run_variants
from wayout.studies.intervals import mean_of
from wayout.studies.variants import Variant

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Shift:
    """The time of one ensemble less that of another, seed by seed.

    It has no figures where a run was cut short, or nobody got out: two runs that meet one time limit do not agree.
    """

    variant: str
    engine: str
    against: str
    """Another engine on the same variant, or another variant in the same engine."""
    measure: str
    direction: str = "unknown"
    """Or later, sooner, within noise, same."""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    percent: float | None = None
    """Of the other's mean."""
    left_behind: float = 0.0
    """How many more people a run."""


def _shift(variant: str, engine: str, against: str, own: Ensemble, base: Ensemble, measure: str) -> Shift:
    behind = float((own.values("left_behind") - base.values("left_behind")).mean())
    shift = Shift(variant, engine, against, measure, left_behind=behind)
    time, usual = mean_of(own.values(measure) - base.values(measure)), float(base.values(measure).mean())
    if time is None or any(some.runs["status"].isin(CUT_SHORT).any() for some in (own, base)):
        return shift
    direction = ("within noise", "later", "sooner")[time.side()]
    direction = "same" if max(-time.low, time.high) < _ROUNDING else direction
    return replace(shift, direction=direction, percent=100 * time.value / usual if usual else None, **asdict(time))


@dataclass(frozen=True, eq=False, repr=False)
class EngineComparison:
    """docs/compare.md describes the summary and every column."""

    name: str
    variants: dict[str, dict[str, Ensemble]]
    """By variant, the baseline first, and then by engine."""
    refused: dict[str, list[str]]
    """The reasons of each engine that did not run."""

    @property
    def engines(self) -> list[str]:
        """Those that ran. The others are measured against the first."""
        return list(next(iter(self.variants.values())))

    def measure_of(self, *variants: str) -> str:
        """The column by which these variants are compared. Only a finished run has an evacuation time."""
        unfinished = any(some.unfinished for name in variants for some in self.variants[name].values())
        return "last_exit_time" if unfinished else "evacuation_time"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each variant, engine and seed."""
        tables = {name: pd.concat([some.runs for some in each.values()]) for name, each in self.variants.items()}
        return pd.concat(tables, names=["variant", None]).reset_index(0).reset_index(drop=True)

    @cached_property
    def gaps(self) -> dict[str, list[Shift]]:
        """For each variant, each engine against the first."""
        first, *rest = self.engines
        return {
            name: [_shift(name, engine, first, each[engine], each[first], self.measure_of(name)) for engine in rest]
            for name, each in self.variants.items()
        }

    @cached_property
    def moves(self) -> list[list[Shift]]:
        """For each variant against the first, and then against the one before it: the shift in each engine."""
        return [
            [
                _shift(name, engine, other, some, self.variants[other][engine], self.measure_of(name, other))
                for engine, some in self.variants[name].items()
            ]
            for name, other in pairs_of(list(self.variants))
        ]

    @property
    def agreement(self) -> pd.DataFrame:
        """`gaps` as a table."""
        return pd.DataFrame(self.summary["agreement"], columns=list(Shift.__dataclass_fields__))

    @property
    def effects(self) -> pd.DataFrame:
        """`moves` as a table."""
        return pd.DataFrame(self.summary["effects"], columns=list(Shift.__dataclass_fields__))

    @cached_property
    def summary(self) -> dict[str, Any]:
        variants = [
            some.summary | {"name": name, "changes": some.variant.changes}
            for name, each in self.variants.items()
            for some in each.values()
        ]
        return {
            "name": self.name,
            "runs": variants[0]["runs"],
            "first_seed": variants[0]["first_seed"],
            "engines": self.engines,
            "refused": self.refused,
            "variants": variants,
            "agreement": [asdict(shift) for some in self.gaps.values() for shift in some],
            "effects": [asdict(shift) for some in self.moves for shift in some],
        }

    def __repr__(self) -> str:
        return f"<EngineComparison of {self.name!r}: {', '.join(self.engines)}; {len(self.runs):,} runs>"


def _checked(
    variants_in: Callable[[str], list[Variant]], refusals: dict[str, ScenarioError]
) -> dict[str, list[Variant]]:
    checked: dict[str, list[Variant]] = {}
    for engine in ENGINE_NAMES:
        try:
            checked[engine] = variants_in(engine)
        except ScenarioError as error:
            refusals[engine] = error
    for variant in (variant for some in checked.values() for variant in some if "engine" in variant.changes):
        raise ScenarioError([Problem(("variants", variant.name), "it runs in every engine, so it may not set its own")])
    return checked


def _reason(problem: Problem) -> str:
    """The user did not set the engine, so that key has no place to point at."""
    return problem.message if problem.path == ("engine",) else str(problem)


def compare_engines(
    variants_in: Callable[[str], list[Variant]], runs: int, workers: int | None, progress: Progress | None
) -> EngineComparison:
    """`variants_in` gives the variants for an engine. One that refuses any is left out; if all do, this raises."""
    refusals: dict[str, ScenarioError] = {}
    checked, tell = _checked(variants_in, refusals), progress or (lambda *_: None)
    found: dict[str, dict[str, Ensemble]] = {}
    for number, (engine, variants) in enumerate(checked.items()):

        def count(done: int, total: int, earlier: int = number) -> None:
            tell(earlier * total + done, len(checked) * total)

        try:
            ensembles = run_variants(variants, runs, workers, count)
        except ScenarioError as error:
            refusals[engine] = error
            continue
        for some in ensembles:
            label = f"{some.name} · {engine}" if variants[1:] else engine
            found.setdefault(some.name, {})[engine] = replace(some, variant=replace(some.variant, name=label))
    if not found:
        problems = [problem for error in refusals.values() for problem in error.problems]
        raise ScenarioError({str(problem): problem for problem in problems}.values())
    reasons = {engine: list(map(_reason, error.problems)) for engine, error in refusals.items()}
    return EngineComparison(next(iter(checked.values()))[0].scenario.name, found, reasons)
