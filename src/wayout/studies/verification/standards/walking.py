"""Walking at a set speed, and round corners."""

import numpy as np
import shapely

from wayout.scenario.shapes import geometry
from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, between, exactly, near, record
from wayout.studies.verification.standards.measures import (
    Changes,
    counted,
    downwards,
    once,
    repeated,
    total_time,
    tracks,
    walls,
)

STEP = 0.1
"""Seconds between frames, where every time step is wanted."""


def corridor(speed: float, window: tuple[float, float] | None = None) -> Findings:
    result = once("corridor", {"people.walker.speed": speed}, record=1.0)
    time, track = total_time(result), result.trajectories
    rows = [between("Time for 40 m", time, *window, "s", by=Owner.STANDARD)] if window else []
    rows.append(near(f"Time for 40 m at {speed:g} m/s", time, 40 / speed, "s", share=0.02))
    series = [
        Series("Simulated", track["time"], track["x"], "points"),
        Series("At the set speed", [0, 40 / speed], [0, 40], reference=True),
    ]
    return Findings(rows, [Plot("Time (s)", "Distance (m)", series)], "One person walks along a corridor of 40 × 2 m.")


def stair(ways: tuple[str, ...], speed: float, length: float = 10.0) -> Findings:
    rows, series = [], [Series("At the set speed", [0, length / speed], [0, length], reference=True)]
    for way in ways:
        # The speed for the other way differs, so that taking the wrong one shows.
        speeds = {"up": speed / 2, "down": speed / 2, way: speed}
        changes: Changes = {"stairs.stair.length": length, "people.walker.stair_speed": speeds}
        frames = once("stair", downwards("stair", changes) if way == "down" else changes, STEP).trajectories
        on = frames[frames["floor"] == "stair"]
        rows.append(near(f"Time {way} {length:g} m at {speed:g} m/s", len(on) * STEP, length / speed, "s", margin=0.5))
        shown = on.iloc[:: max(len(on) // 20, 1)]
        along = (shown["x"] - 2) / 8 * length
        series.append(Series(f"Going {way}", shown["time"] - on["time"].min(), along, "points"))
    note = "One person, whose level speed is 1.33 m/s, takes a stair 2 m wide. Length and speed are along the slope."
    return Findings(rows, [Plot("Time on the stair (s)", "Distance (m)", series)], note)


def corner(changes: Changes) -> Findings:
    results = repeated("corner", changes, 3, STEP)
    floor = geometry(results[0].scenario.floors[0].walkable)
    inner_wall = shapely.LineString([(0, 2), (10, 2), (10, 12)])
    strays, clearance = 0, np.inf
    for result in results:
        radii = result.people.set_index("id")["radius"].to_dict()
        for person, frames in result.trajectories.groupby("id"):
            path = shapely.LineString(frames[["x", "y"]].to_numpy())
            strays += not floor.covers(path)
            clearance = min(clearance, path.distance(inner_wall) - radii[person])
    rows = [
        exactly("People whose path crosses a wall", strays, 0, by=Owner.STANDARD),
        record("Deepest that a body presses into the inner wall", max(0.0, -100 * clearance), "cm"),
    ]
    frames = results[0].trajectories
    series = [tracks("Paths", frames[(frames["time"] / STEP).round() % 3 == 0]), walls(results[0])]
    note = "20 people turn left in a corridor 2 m wide. Every time step of three runs is checked; the first is drawn."
    return Findings(rows, [Plot("x (m)", "y (m)", series, to_scale=True)], note)


def wide_corner() -> Findings:
    short, long = (
        once("wide-corner", {"floors.0.walkable": [0, 0, end, 20], "exits.end.line": [[end, 0], [end, 20]]})
        for end in (44, 75.4)
    )
    turning = once("wide-corner", record=20.0)
    row = between(
        "Time round the corner",
        total_time(turning),
        total_time(short),
        total_time(long),
        "s",
        expected="between the two straights",
        by=Owner.STANDARD,
    )
    named = {"Straight, 44 m": short, "Corner": turning, "Straight, 75.4 m": long}
    series = [counted(name, result.people["exit_time"]) for name, result in named.items()]
    note = (
        "The same 500 people walk a corridor 20 m wide: as long as the corner's inside, round it, and as its outside."
    )
    crowd = turning.trajectories.query("39 < time < 41")
    plan = [Series("People after 40 s", crowd["x"], crowd["y"], "points"), walls(turning)]
    return Findings([row], [Plot("Time (s)", "People out", series), Plot("x (m)", "y (m)", plan, to_scale=True)], note)
