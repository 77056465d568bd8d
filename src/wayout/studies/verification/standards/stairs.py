"""Crowds on stairs and ramps."""

from statistics import fmean

import numpy as np
import pandas as pd

from wayout.results import Result
from wayout.scenario.calibrations import sfpe_flow
from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, between, clearly_rising, exceeds, record
from wayout.studies.verification.standards.measures import (
    Changes,
    counted,
    downwards,
    flow,
    once,
    passing_times,
    repeated,
    strides,
)

RUNS = 5
QUEUE = 5
"""People. So many make a queue, if they move at under half of their free speed within `REACH` metres of a place."""
REACH = 3.0
LASTING = 10
"""Seconds for which a queue must stand."""


def up_and_down() -> Findings:
    rows, series, speeds = [], [], {}
    for way, changes, free in (("up", {}, "0.42 to 0.55"), ("down", downwards("crowded-stair"), "0.55 to 0.76")):
        runs = [strides(result).query("floor == 'stair'") for result in repeated("crowded-stair", changes, RUNS, 0.5)]
        speeds[way] = [float(moves["vx"].mean()) for moves in runs]
        expected = f"Fruin, walking freely: {free} m/s"
        rows.append(record(f"Mean horizontal speed {way}", fmean(speeds[way]), "m/s", expected=expected))
        frames = runs[0].groupby("time")["vx"]
        series.append(Series(f"Going {way}", frames.size() / (2 * 4.22), frames.mean(), "points"))
    rows.insert(0, exceeds("Speed down, against up", speeds["down"], speeds["up"], "m/s", expected="down is faster"))
    rows.append(record("Speeds within RiMEA's band of field data", "not judged: the band was not at hand"))
    note = f"100 people take a stair 2 m wide, assumed 5 m along a slope of 32.5°, in {RUNS} runs each way."
    return Findings(rows, [Plot("Density on the stair (1/m²)", "Horizontal speed (m/s)", series)], note)


def stair_width() -> Findings:
    widths = (1.0, 1.2, 1.4, 1.6, 1.8)
    rows, series = [], [Series("SFPE, 32.5°", widths, [sfpe_flow(w, stair=True) for w in widths], reference=True)]
    for way in ("up", "down"):
        flows = []
        for width in widths:
            ends = (("bottom", 10), ("top", 13))
            lines: Changes = {f"stairs.0.{end}.line": [[x, 5 - width / 2], [x, 5 + width / 2]] for end, x in ends}
            results = repeated("steep-stair", downwards("steep-stair", lines) if way == "down" else lines, RUNS)
            flows.append([flow(passing_times(result, "stair")) for result in results])
        rows.append(clearly_rising(f"Flow {way}, at widths of 1.0 to 1.8 m", flows, "/s", by=Owner.STANDARD))
        series.append(Series(f"Going {way}", widths, list(map(fmean, flows)), "marked"))
    note = (
        "100 people take a stair of 45°, 4.24 m long. Their speed of 1 m/s is assumed to hold along the slope too. "
        f"Each flow is the mean of {RUNS} runs."
    )
    return Findings(rows, [Plot("Width (m)", "Flow (1/s)", series)], note)


def _queue(result: Result, x: float) -> "pd.Series[int]":
    """How many queue before the line across the corridor at x, each second."""
    moves = strides(result).merge(result.people[["id", "speed"]], on="id", suffixes=("_now", ""))
    close = (moves["x"] < x) & (np.hypot(moves["x"] - x, moves["y"] - 3) < REACH)
    slow = np.hypot(moves["vx"], moves["vy"]) < moves["speed"] / 2
    return moves.assign(queueing=close & slow).groupby("time")["queueing"].sum()


def stair_foot(count: int, way: str, *, small_room: bool) -> Findings:
    changes: dict[str, object] = {"people.crowd.count": count}
    if small_room:
        changes["floors.start.obstacles"] = [[0, 0, 8, 0.5], [0, 5.5, 8, 6]]
    result = once("stair-foot", downwards("stair-foot", changes) if way == "down" else changes, 1.0)
    queues = {"At the room's door": _queue(result, 8), "At the stair": _queue(result, 20)}
    rows = [
        between(f"{name}: time with a queue", int((queue >= QUEUE).sum()), LASTING, None, "s", expected="a queue")
        for name, queue in queues.items()
    ]
    times = passing_times(result, "middle")
    fifths = np.array([flow(some) for some in np.array_split(times, 5)[1:4]])
    swing = 100 * float(abs(fifths / fifths.mean() - 1).max())
    rows.append(between("Corridor: largest swing of flow about its mean", swing, None, 25, "%", expected="steady"))
    plots = [
        Plot("Time (s)", "People queueing", [Series(name, queue.index, queue) for name, queue in queues.items()]),
        Plot("Time (s)", "People past the corridor's middle", [counted("", times)]),
    ]
    note = (
        f"{count} men of 30 to 50 leave a room of 8 × {5 if small_room else 6} m by a corridor of 12 × 2 m, and go "
        f"{way} a stair, assumed 3 m long. A queue is {QUEUE} or more people within {REACH:g} m, at under half of "
        "their free speed. The swing is between the second, third and fourth fifth of the people."
    )
    return Findings(rows, plots, note)


def wide_leader(length: float) -> Findings:
    ordinary = {"people.leader.radius": None, "people.leader.speed": 1.25, "people.leader.stair_speed.up": 1.25}
    (flight,) = once("ramp", {"stairs.ramp.length": length}).scenario.to_dict()["stairs"]
    wheelchair = {"stairs": [], "ramps": [flight], "people.leader.kind": "wheelchair"}
    leaders: dict[str, Changes] = {"an ordinary one": ordinary, "the wide person": {}, "a wheelchair": wheelchair}
    times, series = {}, []
    for name, leader in leaders.items():
        results = repeated("ramp", {"stairs.ramp.length": length, **leader}, 30)
        runs = [passing_times(result, "door", "crowd") for result in results]
        times[name] = [float(run[-1]) for run in runs]
        series.append(counted(f"Behind {name}", np.mean(runs, axis=0)))
    usual = times.pop("an ordinary one")
    level = repeated("ramp", {**wheelchair, **ordinary, "people.leader.kind": "adult"}, 30)
    against = {"the wide person": usual, "a wheelchair": [float(passing_times(r, "door", "crowd")[-1]) for r in level]}
    rows = [
        exceeds(
            f"Last of the 24 out: behind {name}, against an ordinary one", some, against[name], "s", expected="later"
        )
        for name, some in times.items()
    ]
    note = (
        f"24 people follow one who is 0.76 m wide, and slow, up a ramp of {length:g} × 1.5 m; the mean of 30 runs. "
        "A ramp slows everyone alike. So for the standard's speeds it is entered as a stair, on which each group has "
        "its own; `kind: wheelchair` takes no stairs, and keeps 0.8 m/s on a true ramp."
    )
    return Findings(rows, [Plot("Time (s)", "People out", series)], note)
