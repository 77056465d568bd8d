"""What urgency does: at a narrow door, in a dense crowd, and between two streams."""

from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import shapely

from wayout.results import Result
from wayout.scenario.calibrations import CALIBRATIONS
from wayout.studies.verification.cases import Case, Findings, Plot, Series, Suite
from wayout.studies.verification.criteria import between, exactly, exceeds, listed, record
from wayout.studies.verification.runs import simulate
from wayout.studies.verification.standards.measures import counted, flow, passing_times, strides

URGENCIES = (0.0, 0.25, 0.5, 0.75, 1.0)
SEEDS = range(1, 13)
ENDS = ("finished", "stalled", "time_limit")
CALM_LOAD = 0.01
"""Metres of overlap."""


def _through_walls(result: Result) -> int:
    """How many steps leave the walkable area. The frames must be one step apart."""
    (rings,) = result.plan["shapes"][0]
    floor, moves = shapely.Polygon(rings[0], rings[1:]), strides(result).dropna()
    start = moves[["x", "y"]].to_numpy()
    steps = shapely.linestrings(np.stack([start, start + result.scenario.dt * moves[["vx", "vy"]].to_numpy()], axis=1))
    shapely.prepare(floor)
    return int((~shapely.covers(floor, steps[shapely.length(steps) > 0])).sum())


def door(width: float, calibration: str) -> Findings:
    wall = [[0, -5, 0.2, -width / 2], [0, width / 2, 0.2, 5]]
    changes: dict[str, Any] = {"floors.room.obstacles": wall, "doors.door.line": [[0.1, -width / 2], [0.1, width / 2]]}
    changes |= {"calibration": calibration}
    flows, clogs, loads, series = [], [], [], []
    for urgency in URGENCIES:
        runs = [
            simulate("pushing/door", {**changes, "people.crowd.urgency": urgency}, seed=s, record=1.0) for s in SEEDS
        ]
        times = [passing_times(run, "door") for run in runs]
        flows.append(list(map(flow, times)))
        clogs.append([float(np.diff(some).max()) for some in times])
        loads.append(fmean(run.trajectories.query("x < 0 and time > 5")["load"].mean() for run in runs))
        series += [counted(f"Urgency {urgency:g}", times[0])] if urgency in (0, 0.5, 1) else []
    moderate = flows[URGENCIES.index(0.5)]
    rows = [
        record(
            "Flow at urgency 0, 0.25, 0.5, 0.75, 1",
            listed(list(map(fmean, flows)), "/s"),
            expected="at 0.8 m: 1.43 normal, 1.60 hurried, 1.71 pushing",
        ),
        exceeds("Flow at urgency 0.5, against calm", moderate, flows[0], "/s"),
        exceeds("Flow at urgency 0.5, against full pushing", moderate, flows[-1], "/s"),
        exceeds("Longest clog when pushing, against calm", clogs[-1], clogs[0], "s"),
        between("Mean load in the calm queue", loads[0], None, CALM_LOAD, "m"),
        between("Mean load when pushing", loads[-1], 5 * CALM_LOAD, None, "m"),
        exactly("Steps through a wall when pushing", _through_walls(simulate("pushing/door", changes, record=0.1)), 0),
    ]
    plots = [
        Plot("Urgency", "Flow (people/s)", [Series("Mean", URGENCIES, list(map(fmean, flows)), "marked")]),
        Plot("Time (s)", "People through the door", series),
    ]
    return Findings(rows, plots, f"90 people, {len(SEEDS)} runs at each urgency.")


def _speeds_at(result: Result, places: tuple[float, ...]) -> list[np.ndarray]:
    """The mean speed in 1 m of the corridor at each place, frame by frame, once the queue has formed."""
    moves = strides(result).dropna().query("time >= 20")
    return [moves[(moves["x"] - x).abs() < 0.5].groupby("time")["vx"].mean().to_numpy() for x in places]


def waves() -> Findings:
    step, apart = 0.2, 2.0
    lags, likeness, swings = [], [], []
    for seed in SEEDS[:3]:
        result = simulate("pushing/dense-corridor", seed=seed, record=step, accept=("time_limit",))
        front, back = _speeds_at(result, (-4, -4 - apart))
        shifts = range(-40, 41)
        alike = [np.corrcoef(front[40:-40], np.roll(back, -shift)[40:-40])[0, 1] for shift in shifts]
        lags.append(step * shifts[int(np.argmax(alike))])
        likeness.append(max(alike))
        swings.append(float(np.percentile(back, 5) / np.percentile(back, 95)))
    rows = [
        between("Slow phases over fast ones (5th and 95th percentile)", fmean(swings), None, 0.25),
        between(f"Correlation of the speed with that {apart:g} m behind", fmean(likeness), 0.5, None),
        between("Least delay with which it comes there", min(lags), step, None, "s"),
    ]
    time = 20 + step * np.arange(len(front))
    series = [
        Series("4 m before the door", time, np.maximum(front, 0)),
        Series("6 m before it", time, np.maximum(back, 0)),
    ]
    note = "5.5 people per m² push along a corridor 3 m wide to a door of 1.2 m. A wave stops them, and runs backwards."
    return Findings(rows, [Plot("Time (s)", "Speed (m/s)", series)], note)


def streams() -> Findings:
    runs = [simulate("pushing/counterflow", seed=seed, accept=ENDS) for seed in range(1, 21)]
    times = [run.summary["simulated_time"] for run in runs]
    rows = [
        exactly("Runs of 20 that are not over in 300 s", sum(run.status != "finished" for run in runs), 0),
        record("Shortest and longest run", listed([min(times), max(times)], "s")),
    ]
    plot = Plot("Seed", "Time (s)", [Series("Each run", range(1, 21), times, "points")])
    return Findings(rows, [plot], "30 against 30 at full urgency, in a corridor 2 m wide.")


def two_way_door() -> Findings:
    rows, series, urgencies = [], [], (0.0, 0.6, 0.8, 1.0)
    for calibration in CALIBRATIONS:
        times, unfinished = [], 0
        for urgency in urgencies:
            changes = {"calibration": calibration} | {f"people.{group}.urgency": urgency for group in (0, 1)}
            runs = [simulate("pushing/two-way-door", changes, seed=seed, accept=ENDS) for seed in SEEDS]
            times.append(fmean(run.summary["simulated_time"] for run in runs))
            unfinished += sum(run.status != "finished" for run in runs)
        rows += [
            exactly(f"Runs of {len(urgencies) * len(SEEDS)} that stall or last 600 s, {calibration}", unfinished, 0),
            record(f"Mean time at urgency 0, 0.6, 0.8, 1, {calibration}", listed(times, "s")),
        ]
        series.append(Series(calibration.capitalize(), urgencies, times, "marked"))
    return Findings(rows, [Plot("Urgency", "Time (s)", series)], "30 against 30 through a door of 0.8 m.")


SUITE = Suite(
    "pushing",
    "Pushing",
    "Few measurements of pushing exist, so these tests ask for the effects that experiments report, not for their "
    "size. The constants of pushing were chosen with them in view. The calibration is laboratory, unless a test "
    "names design.",
    "CroMa 2021; Pastor 2015; Garcimartín 2016",
    [
        Case("pushing-0.7", "Urgency at a door of 0.7 m", partial(door, 0.7, "laboratory"), needs="crush"),
        Case("pushing-0.8", "Urgency at a door of 0.8 m", partial(door, 0.8, "laboratory"), quick=True, needs="crush"),
        Case(
            "pushing-0.7-design",
            "Urgency at a door of 0.7 m, under design",
            partial(door, 0.7, "design"),
            needs="crush",
        ),
        Case(
            "pushing-0.8-design",
            "Urgency at a door of 0.8 m, under design",
            partial(door, 0.8, "design"),
            needs="crush",
        ),
        Case("pushing-waves", "Stop-and-go waves", waves, needs="crush"),
        Case("pushing-streams", "Pushing streams do not freeze", streams),
        Case("pushing-two-way-door", "Two crowds at one door do not lock", two_way_door),
    ],
)
