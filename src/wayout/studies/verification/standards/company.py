"""What others, and what people know, do to their way."""

import numpy as np

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, between, exceeds, record
from wayout.studies.verification.standards.measures import Changes, repeated, tracks, walls

GROUP_RUNS = 10
CHOICE_RUNS = 150
"""One more run then moves a share by under 1%, as the standards ask."""


def group() -> Findings:
    spreads, series = [], []
    alone = {"people.fast.family_size": None, "people.slow.family_of": None}
    variants: dict[str, Changes] = {"As a group": {}, "Each alone": alone, "No others": {"people.others.count": 0}}
    for name, changes in variants.items():
        results = repeated("group", changes, GROUP_RUNS, 0.5)
        times = [result.people.query("group != 'others'")["exit_time"] for result in results]
        spreads.append([float(some.max() - some.min()) for some in times])
        frames = results[0].trajectories
        series += [tracks(name, frames[frames["id"].isin(times[0].index)])]
    rows = [
        between(
            "Longest time from the group's first out to its last", max(spreads[0]), None, 10, "s", by=Owner.STANDARD
        ),
        record("Its median", float(np.median(spreads[0])), "s"),
        record("The longest if each goes alone", max(spreads[1]), "s"),
        record("The longest without the ten others", max(spreads[2]), "s"),
    ]
    note = f"Four at 1.25 m/s and one at 0.5 m/s pass ten at 0.2 m/s in a room of 15 × 20 m; {GROUP_RUNS} runs. "
    note += "The group reaches the door together, and so do the ten. Nothing keeps those from cutting in."
    return Findings(rows, [Plot("x (m)", "y (m)", [*series, walls(results[0])], to_scale=True)], note)


def _second_exit(variants: dict[str, Changes], note: str) -> Findings:
    alone: dict[str, Changes] = {"alone": {}}
    taken = {
        name: [100.0 * (run.people["exit"][0] == "exit 2") for run in repeated("equal-exits", changes, CHOICE_RUNS)]
        for name, changes in (alone | variants).items()
    }
    rows = [exceeds(f"Exit 2 is taken: {name}, against alone", taken[name], taken["alone"], "%") for name in variants]
    runs = np.arange(1, CHOICE_RUNS + 1)
    series = [Series(name.capitalize(), runs, np.cumsum(some) / runs) for name, some in taken.items()]
    return Findings(rows, [Plot("Runs", "Share by exit 2 (%)", series)], f"{note} {CHOICE_RUNS} runs of each.")


def social_influence() -> Findings:
    note = "One person stands midway between two exits, with the usual herding of 0.3."
    return _second_exit({"behind one who is sent there": {"people.other.count": 1}}, note)


def familiar_exit() -> Findings:
    variants: dict[str, Changes] = {
        "knowing only that": {"people.walker.knows": ["exit 2"]},
        "knowing both and preferring it": {"people.walker.prefers": "exit 2"},
    }
    return _second_exit(variants, "One person stands midway between two exits.")
