"""Running an experiment's scenario, and measuring the run. Tests that need the same run share it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import shapely

from wayout.results import Result
from wayout.studies.verification.experiments.tables import table
from wayout.studies.verification.experiments.tracks import FRAME, Floats, Tracks, steady_flow
from wayout.studies.verification.runs import ENGINE, SCENARIOS, simulate

RUN_SEEDS = 8
"""For each laboratory run."""
LOCK_TIME = 40.0
"""A run has locked if people are inside and nobody has got out for this many seconds."""
CAMERA_REACH = 6.5
"""Metres from the middle of the measuring area. As in the real runs, those who wait further off have no cell."""
CORRIDOR_REACH = 4.0
"""Metres from the middle of a two-way corridor to its ends."""


@dataclass(frozen=True)
class Gauge:
    """Where a scenario is measured."""

    line: tuple[str, float]
    area: shapely.Geometry

    @property
    def view(self) -> shapely.Geometry:
        return self.area.centroid.buffer(CAMERA_REACH, cap_style="square")


@dataclass(frozen=True, eq=False)
class Trial:
    """The figures of one run. Flow and time are NaN if it left people inside."""

    flow: float
    time: float
    locked: bool
    pause: float
    """The longest time in which nobody crossed the line."""
    points: Floats
    """(seconds, 2): density and speed."""
    order: float
    shuffled: float


def seeds(count: int) -> range:
    """The fit used none under 900."""
    return range(1, count + 1)


def path_of(name: str) -> Path:
    return SCENARIOS / "experiments" / f"{name}.yaml"


def shape_of(area: str | Sequence[float]) -> shapely.Geometry:
    """A shape as these scenarios write it."""
    return shapely.from_wkt(area) if isinstance(area, str) else shapely.box(*area)


def gauge(name: str) -> Gauge:
    axis, value, *bounds = table("gauges").set_index("name").loc[name].to_numpy()
    return Gauge((axis, value), shapely.box(*bounds))


def floor_of(result: Result) -> shapely.Geometry:
    return shapely.MultiPolygon([(rings[0], rings[1:]) for rings in result.plan["shapes"][0]])


def measure(name: str, tracks: Tracks, exit_times: Floats, floor: shapely.Geometry | None = None) -> Trial:
    """`exit_times` is NaN for those who stayed inside. Density, speed and lanes are measured if `floor` is given."""
    where = gauge(name)
    crossings, time = tracks.crossings(*where.line), float(exit_times.max())
    frames: list[int] = []
    if floor is not None:
        tracks, floor = tracks.within(where.view), floor.intersection(where.view)
        frames = tracks.steady_frames(crossings)
    order, shuffled = tracks.lane_order(frames, CORRIDOR_REACH)
    return Trial(
        flow=math.nan if math.isnan(time) else steady_flow(crossings),
        time=time,
        locked=not np.diff(np.sort(exit_times), prepend=0).max() < LOCK_TIME,
        pause=float(np.diff(crossings).max(initial=0)),
        points=np.array([tracks.voronoi(frame, floor, where.area) for frame in frames]).reshape(-1, 2),
        order=order,
        shuffled=shuffled,
    )


def attempt(name: str, seed: int, changes: Mapping[str, Any] | None = None, record: float | None = FRAME) -> Result:
    """A run that does not end is kept, so that it spoils its own figures and not a whole table."""
    ends = ("finished", "stalled", "time_limit")
    return simulate(f"experiments/{name}", changes, seed=seed, record=record, accept=ends)


def trial_of(name: str, result: Result) -> Trial:
    floor = floor_of(result) if name in table("measured")["name"].to_numpy() else None
    return measure(name, Tracks.of(result.trajectories), result.people["exit_time"].to_numpy(float), floor)


@cache
def trial_in(name: str, seed: int, engine: str) -> Trial:
    return trial_of(name, attempt(name, seed, {"engine": engine}))


def trial(name: str, seed: int) -> Trial:
    return trial_in(name, seed, ENGINE.get())


def trials(name: str, count: int) -> list[Trial]:
    return [trial(name, seed) for seed in seeds(count)]


def mean_flow(some: Iterable[Trial]) -> float:
    return fmean(one.flow for one in some)
