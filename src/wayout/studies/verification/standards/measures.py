"""Running the standards' scenarios, and measuring them from their tracks and crossings."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wayout.results import Result
from wayout.simulation import load
from wayout.studies.verification.cases import Series
from wayout.studies.verification.runs import SCENARIOS, simulate

Changes = Mapping[str, Any]


def once(name: str, changes: Changes | None = None, record: float | None = None) -> Result:
    return simulate(f"standards/{name}", changes, record=record)


def repeated(name: str, changes: Changes, runs: int, record: float | None = None) -> list[Result]:
    """On the seeds from 1 up."""
    return [simulate(f"standards/{name}", changes, seed=seed + 1, record=record) for seed in range(runs)]


def downwards(name: str, changes: Changes | None = None) -> Changes:
    """These changes, and those that turn a scenario's one stair over, so that people go down it and not up."""
    scenario = load(SCENARIOS / "standards" / f"{name}.yaml", changes).to_dict()
    (stair,), (start, finish) = scenario["stairs"], scenario["floors"]
    ends = {"stairs.0.top": stair["bottom"], "stairs.0.bottom": stair["top"]}
    levels = {"floors.0.elevation": finish["elevation"], "floors.1.elevation": start["elevation"]}
    return {**(changes or {}), **ends, **levels}


def uniform(low: float, high: float) -> dict[str, Any]:
    return {"uniform": {"min": low, "max": high}}


def total_time(result: Result) -> float:
    return math.nan if result.evacuation_time is None else result.evacuation_time


def passing_times(result: Result, name: str, group: str | None = None) -> NDArray[np.float64]:
    """When each person last crossed a door, stair or exit, in order."""
    crossings = result.crossings[result.crossings["name"] == name]
    if group:
        crossings = crossings[crossings["id"].isin(result.people["id"][result.people["group"] == group])]
    return np.sort(crossings.groupby("id")["time"].max().to_numpy(float))


def flow(times: NDArray[np.float64]) -> float:
    """People per second, from the first to the last."""
    return float((len(times) - 1) / (times[-1] - times[0])) if len(times) > 1 else math.nan


def counted(name: str, times: ArrayLike, colour: int | None = None) -> Series:
    """How many of these times have passed."""
    ordered = np.sort(np.asarray(times, float))
    return Series(name, ordered, np.arange(1, len(ordered) + 1), colour=colour)


def strides(result: Result) -> pd.DataFrame:
    """The frames, with each person's velocity `vx`, `vy` from there to their next frame."""
    frames = result.trajectories
    ahead = frames.groupby("id")[["time", "x", "y"]].shift(-1) - frames[["time", "x", "y"]]
    return frames.assign(vx=ahead["x"] / ahead["time"], vy=ahead["y"] / ahead["time"]).dropna(subset="vx")


def traffic(moves: pd.DataFrame, box: tuple[float, float, float, float], since: float) -> tuple[float, float]:
    """The mean number of people in a rectangle, and their mean speed along x. Swaying is not progress."""
    late = moves[moves["time"] >= since]
    inside = late[late["x"].between(box[0], box[2], "left") & late["y"].between(box[1], box[3], "left")]
    return len(inside) / late["time"].nunique(), float(inside["vx"].mean())


def tracks(name: str, frames: pd.DataFrame, colour: int | None = None) -> Series:
    """Everyone's path in plan."""
    paths = [np.vstack([path[["x", "y"]], [np.nan, np.nan]]) for _, path in frames.groupby("id")]
    x, y = np.vstack(paths).T
    return Series(name, x, y, "thin" if len(paths) > 1 else "line", colour=colour)


def walls(result: Result) -> Series:
    """The outline of the first floor, as it was simulated."""
    area = result.plan["shapes"][result.plan["floors"][0]["shape"]]
    x, y = np.vstack([[*ring, [np.nan, np.nan]] for polygon in area for ring in polygon]).T
    return Series("Walls", x, y, "thin", reference=True)
