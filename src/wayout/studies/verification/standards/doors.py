"""Crowds at doors and bottlenecks."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from wayout.results import Result
from wayout.scenario.calibrations import sfpe_flow
from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, between, exceeds, listed, near, record, rising
from wayout.studies.verification.standards.measures import (
    Changes,
    counted,
    flow,
    once,
    passing_times,
    repeated,
    total_time,
)

RUNS = 10
IMO_CAP = 1.33
"""People per second through a door of 1 m."""
_TWO_ROOMS = f"150 people go from one room of 10 × 10 m into another. Each figure is the mean of {RUNS} runs."


def _scatter(xs: Sequence[float], samples: Sequence[Sequence[float]]) -> list[Series]:
    """Each run as a point, and a line through the means."""
    runs = Series("Each run", np.repeat(xs, len(samples[0])), np.ravel(samples), "points")
    return [runs, Series("Mean", xs, list(map(fmean, samples)))]


def door_flow(by: Owner) -> Findings:
    design, laboratory = (
        [passing_times(result, "door") for result in repeated("room", {"calibration": name}, RUNS)]
        for name in ("design", "laboratory")
    )
    rows = [
        between(f"Highest flow of {RUNS} runs", max(map(flow, design)), None, IMO_CAP, "/s", by=by),
        record("Mean flow", fmean(map(flow, design)), "/s", expected=f"SFPE: {sfpe_flow(1):.2f} /s"),
        record("Mean flow under the laboratory calibration", fmean(map(flow, laboratory)), "/s"),
    ]
    cap = Series(f"{IMO_CAP:g} a second", [0, 100 / IMO_CAP], [0, 100], reference=True)
    series = [counted("design", max(design, key=flow)), counted("laboratory", max(laboratory, key=flow)), cap]
    note = (
        "100 people leave a room of 8 × 5 m by a door of 1 m. Flow is from the first person to the last. "
        "The cap is claimed for the design calibration alone: volunteers in laboratories exceed it."
    )
    return Findings(rows, [Plot("Time (s)", "People out, in the fastest run", series)], note)


def half_the_doors(changes: Changes, *, judged: bool) -> Findings:
    four = once("hall", changes)
    two = once("hall", {**changes, "exits.north-west.open": False, "exits.north-east.open": False})
    what, ratio = "Time with two doors ÷ time with four", total_time(two) / total_time(four)
    rows = [
        near(what, ratio, 2.0, share=0.1) if judged else record(what, ratio, expected="about 2"),
        record("Time with four doors", total_time(four), "s", expected=f"SFPE by hand: {250 / sfpe_flow(1):.0f} s"),
        record("Time with two doors", total_time(two), "s", expected=f"SFPE by hand: {500 / sfpe_flow(1):.0f} s"),
    ]
    series = [counted("Four doors", four.people["exit_time"]), counted("Two doors", two.people["exit_time"])]
    note = "1000 people leave a hall of 30 × 20 m by the nearest door of 1 m. Then the two doors of one wall are shut."
    return Findings(rows, [Plot("Time (s)", "People out", series)], note)


def _bottleneck(*, width: float = 1.0, length: float = 0.2, goal: float = 10.0) -> list[Result]:
    low, high, end = 5 - width / 2, 5 + width / 2, 10 + length + goal
    changes = {
        "floors.rooms.walkable": [0, 0, end, 10],
        "floors.rooms.obstacles": [[10, 0, 10 + length, low], [10, high, 10 + length, 10]],
        "doors.bottleneck.line": [[10, low], [10, high]],
        "exits.goal.line": [[end, 0], [end, 10]] if goal else [[end, low], [end, high]],
    }
    return repeated("bottleneck", changes, RUNS)


def _clear_times(results: list[Result]) -> list[float]:
    return [float(passing_times(result, "bottleneck")[-1]) for result in results]


def goal_distance() -> Findings:
    distances = (0, 1, 2, 5, 10)
    times = [_clear_times(_bottleneck(goal=goal)) for goal in distances]
    rows = [
        exceeds("Time to clear room 1: goal at 10 m, against 0 m", times[-1], times[0], "s", expected="it rises"),
        near("The same: goal at 10 m, against 5 m", fmean(times[-1]), fmean(times[-2]), "s", share=0.05),
        record("With the goal at 0, 1, 2, 5 and 10 m", listed(list(map(fmean, times)), "s")),
    ]
    note = (
        f"{_TWO_ROOMS} The bottleneck is assumed to be 1 m wide and 0.2 m long. The standard expects a goal in the "
        "bottleneck to empty the room sooner. Wayout is built to keep that effect small: those who have left still "
        "hold up those behind, so that an exit passes what an inner door does."
    )
    plot = Plot("From the bottleneck to the goal (m)", "Time to clear room 1 (s)", _scatter(distances, times))
    return Findings(rows, [plot], note)


def bottleneck_length() -> Findings:
    short, long = (_clear_times(_bottleneck(length=length)) for length in (0.2, 5))
    row = exceeds("Time to clear room 1: 5 m long, against 0.2 m", long, short, "s", expected="the long one is slower")
    plot = Plot(
        "Length of the bottleneck", "Time to clear room 1 (s)", _scatter((1, 2), (short, long)), ("0.2 m", "5 m")
    )
    return Findings([row], [plot], f"{_TWO_ROOMS} The bottleneck is 1 m wide.")


def bottleneck_width() -> Findings:
    widths = (0.8, 1.0, 1.2)
    flows = [[flow(passing_times(run, "bottleneck")) for run in _bottleneck(width=w, length=5)] for w in widths]
    hand = list(map(sfpe_flow, widths))
    means, expected = list(map(fmean, flows)), f"SFPE: {listed(hand, '/s')}"
    row = rising("Flow at 0.8, 1.0 and 1.2 m", means, "/s", expected=expected, by=Owner.STANDARD)
    plot = Plot("Width (m)", "Flow (1/s)", [*_scatter(widths, flows), Series("SFPE", widths, hand, reference=True)])
    return Findings([row], [plot], f"{_TWO_ROOMS} The bottleneck is 5 m long.")


def two_bottlenecks() -> Findings:
    result = once("three-rooms")
    first, second, out = (passing_times(result, name) for name in ("first", "second", "goal"))
    clock = np.arange(0, out[-1] + 1)
    heads = -np.diff(
        [np.full(len(clock), len(out)), *(np.searchsorted(t, clock) for t in (first, second, out))], axis=0
    )
    rows = [
        record("Flow through the first opening", flow(first), "/s"),
        record("Flow through the second opening", flow(second), "/s"),
        record("Most people in room 2", int(heads[1].max())),
    ]
    series = [Series(f"Room {number}", clock, some) for number, some in enumerate(heads, 1)]
    note = "150 people pass through three rooms, which openings of 1 m join."
    return Findings(rows, [Plot("Time (s)", "People", series)], note)


def counterflow() -> Findings:
    against = (0, 10, 50, 100)
    times = [
        [
            float(passing_times(result, "room 2", "eastward")[-1])
            for result in repeated("counterflow", {"people.westward.count": count}, 5)
        ]
        for count in against
    ]
    others = [50, 75, 107, 136]
    what, expected = "Last arrival in room 2, against 0, 10, 50 and 100", f"FDS+Evac: {listed(others, 's')}"
    row = rising(what, list(map(fmean, times)), "s", expected=expected, by=Owner.STANDARD)
    series = [*_scatter(against, times), Series("FDS+Evac, a simulator", against, others, "points", reference=True)]
    note = (
        "100 men of 30 to 50 cross from one room to another by a corridor of 10 × 2 m, while others come the other "
        "way. Each figure is the mean of five runs, and one run that locks is a miss. FDS+Evac: Korhonen 2021."
    )
    return Findings([row], [Plot("People coming the other way", "Last arrival (s)", series)], note)
