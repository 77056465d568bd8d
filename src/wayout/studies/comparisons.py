"""Variants of a scenario on the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypedDict, Unpack, overload

import pandas as pd

from wayout.scenario import Problem, ScenarioError
from wayout.scenario.validation import Source
from wayout.studies.agreement import EngineComparison, compare_engines
from wayout.studies.contrasts import Contrast, contrast, pairs_of
from wayout.studies.ensembles import Ensemble, Progress, check_arguments, run_variants, with_seed
from wayout.studies.intervals import finite
from wayout.studies.variants import Changes, Variant, variants_of

_COLUMNS = ["variant", "against", "verdict", "measure", "value", "low", "high", "beyond_noise"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """docs/compare.md describes the summary and every column."""

    name: str
    variants: dict[str, Ensemble]
    """By name, the baseline first."""

    @property
    def time_measure(self) -> str:
        """The column by which times are compared. Only a finished run has an evacuation time."""
        return "last_exit_time" if any(some.unfinished for some in self.variants.values()) else "evacuation_time"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each variant and seed."""
        tables = {name: some.runs for name, some in self.variants.items()}
        return pd.concat(tables, names=["variant", None]).reset_index(0).reset_index(drop=True)

    def contrast(self, variant: str, against: str) -> Contrast:
        """Any one variant against any other."""
        return contrast(variant, self.variants[variant].runs, against, self.variants[against].runs, self.time_measure)

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """Each variant against the first, and then each against the one before it."""
        return [self.contrast(*pair) for pair in pairs_of(list(self.variants))]

    def _differences(self) -> list[dict[str, Any]]:
        rows = []
        for pair in self.contrasts:
            for measure, found in (pair.differences | ({"sd_ratio": pair.spread} if pair.spread else {})).items():
                numbers = map(finite, (found.value, found.low, found.high))
                clear = bool(found.side(1.0 if measure == "sd_ratio" else 0.0))
                row = (pair.variant, pair.against, pair.verdict, measure, *numbers, clear)
                rows.append(dict(zip(_COLUMNS, row, strict=True)))
        return rows

    @cached_property
    def differences(self) -> pd.DataFrame:
        """A row for each of `contrasts` and each measure."""
        return pd.DataFrame(self._differences(), columns=_COLUMNS)

    @cached_property
    def summary(self) -> dict[str, Any]:
        variants = [some.summary | {"changes": some.variant.changes} for some in self.variants.values()]
        return {
            "name": self.name,
            "runs": variants[0]["runs"],
            "first_seed": variants[0]["first_seed"],
            "time_measure": self.time_measure,
            "variants": variants,
            "differences": self._differences(),
        }

    def __repr__(self) -> str:
        finished = int((self.runs["status"] == "finished").sum())
        counts = f"{len(self.variants)} variants, {finished:,} of {len(self.runs):,} runs finished"
        return f"<Comparison of {self.name!r}: {counts}>"


def _sound(variants: object) -> bool:
    return isinstance(variants, Mapping) and all(
        isinstance(name, str) and name.strip() and isinstance(changes, Mapping) and {*map(type, changes)} <= {str}
        for name, changes in variants.items()
    )


class _Options(TypedDict, total=False):
    lose_each_exit: bool
    runs: int
    seed: int | None
    overrides: Changes | None
    workers: int | None
    progress: Progress | None


@overload
def compare(
    scenario: Source | Sequence[Source],
    variants: Mapping[str, Changes] | None = None,
    *,
    engines: Literal[False] = False,
    **options: Unpack[_Options],
) -> Comparison: ...
@overload
def compare(
    scenario: Source | Sequence[Source],
    variants: Mapping[str, Changes] | None = None,
    *,
    engines: Literal[True],
    **options: Unpack[_Options],
) -> EngineComparison: ...
def compare(
    scenario: Source | Sequence[Source],
    variants: Mapping[str, Changes] | None = None,
    *,
    engines: bool = False,
    lose_each_exit: bool = False,
    runs: int = 30,
    seed: int | None = None,
    overrides: Changes | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Comparison | EngineComparison:
    """Run variants of a scenario on the same seeds, and estimate how they differ.

    By default these are the scenario's own `variants`. Otherwise the scenario as written stands against the other
    scenarios of a list, against `variants` such as `{"crowded": {"people.students.count": 200}}`, and with
    `lose_each_exit` against itself with each exit shut in turn. `overrides` apply to all, before their own changes.
    With `engines`, the scenario or each variant runs in every engine that takes it.
    Every variant is checked before the first run. The other arguments are those of `ensemble`.
    """
    check_arguments(runs, 2, seed, workers)
    if variants is not None and not _sound(variants):
        example = "{'crowded': {'people.students.count': 200}}"
        raise ValueError(f"variants must map names to changes, like {example}; not {variants!r}")
    sources = list(scenario) if isinstance(scenario, Sequence) and not isinstance(scenario, str) else [scenario]
    if not sources:
        raise ValueError("there is nothing to compare; give at least one scenario")
    shared = with_seed(overrides, seed)
    if engines:
        if "engine" in shared:
            raise ScenarioError([Problem(("engine",), "a comparison of engines runs them all, so it cannot be set")])

        def variants_in(engine: str) -> list[Variant]:
            return variants_of(sources, variants, lose_each_exit, shared | {"engine": engine}, alone=True)

        return compare_engines(variants_in, runs, workers, progress)
    checked = variants_of(sources, variants, lose_each_exit, shared)
    ensembles = run_variants(checked, runs, workers, progress)
    return Comparison(checked[0].scenario.name, {some.name: some for some in ensembles})
