"""Results depend neither on the time step nor on which way the plan is drawn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from shapely import affinity

from wayout.simulation import load
from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Row, near
from wayout.studies.verification.experiments.tables import use, was_fitted
from wayout.studies.verification.experiments.trials import attempt, path_of, seeds, shape_of, trials

SHIFT = 0.05
FINE_DT = 0.02
ANGLES = (17, 45, 90)
SEEDS = {"door-050": 8, "door-100": 16, "door-300": 8, "eo-240-150-240": 8, "bot-360-120-120": 8, "counterflow-200": 20}
"""More where times scatter more."""


def turned(name: str, degrees: float) -> dict[str, str]:
    """The changes that turn a scenario's floor, exits and start areas about the origin."""
    scenario, changes = load(path_of(name)).to_dict(), {}
    for part, key in (("floors", "walkable"), ("exits", "area"), ("people", "area")):
        for index, entry in enumerate(scenario[part]):
            changes[f"{part}.{index}.{key}"] = affinity.rotate(shape_of(entry[key]), degrees, origin=(0, 0)).wkt
    return changes


def _compared(name: str, how: str, changes: Mapping[str, object]) -> tuple[Row, float]:
    """The row, and the mean time as a share of that without the changes."""
    before = [one.time for one in trials(name, SEEDS[name])]
    after = [attempt(name, seed, changes, None).evacuation_time or math.nan for seed in seeds(SEEDS[name])]
    row = near(f"{name} ({use(was_fitted(name))}), {how}", fmean(after), fmean(before), "s", share=SHIFT)
    chance = math.sqrt(np.var([before, after], axis=1, ddof=1).sum() / len(before)) / fmean(before)
    return replace(row, simulated=f"{row.simulated}, standard error {chance:.1%}"), fmean(after) / fmean(before)


def _findings(variants: Mapping[str, Sequence[tuple[Row, float]]], note: str) -> Findings:
    places = range(1, len(SEEDS) + 1)
    series = [Series(how, places, [share for _, share in some], "points") for how, some in variants.items()]
    band = Series("Allowed", [0.5, len(SEEDS) + 0.5], [1 - SHIFT] * 2, "band", reference=True, top=[1 + SHIFT] * 2)
    plot = Plot("Scenario", "Mean time, as a share", [*series, band], categories=[name[:8] for name in SEEDS])
    rows = [row for of_scenario in zip(*variants.values(), strict=True) for row, _ in of_scenario]
    counts = f"{min(SEEDS.values())} to {max(SEEDS.values())}"
    return Findings(rows, [plot], f"The mean time until everyone is out, over {counts} seeds, {note}")


def time_step() -> Findings:
    how = f"dt {FINE_DT} s"
    return _findings({how: [_compared(name, how, {"dt": FINE_DT}) for name in SEEDS]}, "against that with dt 0.1 s.")


def turning() -> Findings:
    angles = {f"turned by {degrees}°": degrees for degrees in ANGLES}
    variants = {how: [_compared(name, how, turned(name, angles[how])) for name in SEEDS] for how in angles}
    return _findings(variants, "against that of the plan as drawn. People are placed anew in the turned plan.")
