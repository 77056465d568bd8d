"""Thinning a run and packing it for assets/replay.js, whose `unpack` is the other half of this format."""

import base64
import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wayout.compiled import Array
from wayout.report.charts import colour
from wayout.report.leaving import from_the_top
from wayout.report.passages import Passage
from wayout.results import Result

MOST_SAMPLES = 3_000_000
"""Positions that a browser unpacks in a moment."""
COARSEST_INTERVAL = 2.0
"""Seconds between frames beyond which movement is hard to follow, so that people are thinned instead."""
ENOUGH_FRAMES = 2000
"""A very long run keeps this many frames, however far apart, before people are thinned."""
FEW_LEFT = 1000
"""If no more than this are inside at the end, thinning spares them all."""
POSITION_STEP = 0.02
SPEED_STEP = 0.02


@dataclass(frozen=True)
class Replay:
    packed: str
    interval: float
    """Seconds between the frames that are kept."""
    every_frame: int
    shown: int
    """People who are drawn. Head counts are of everyone."""


def thinning(samples: int, record: float, duration: float, surfaces: int, most: int) -> tuple[int, int]:
    """Keep every nth frame and every mth person, so that about `most` samples and head counts remain of each."""
    coarsest = max(int(max(COARSEST_INTERVAL, duration / ENOUGH_FRAMES) / record), 1)
    frames = max(min(math.ceil(samples / most), coarsest), math.ceil(duration / record * surfaces / most), 1)
    return frames, max(math.ceil(samples / frames / most), 1)


def _kept_frames(result: Result, every: int) -> Iterator[pd.DataFrame]:
    """Every nth frame before the end of the run, and then those who are inside at the end."""
    duration, seen = result.summary["simulated_time"], 0
    for part in result.trajectory_parts():
        time = part["time"].to_numpy()
        frame = seen + np.cumsum(np.diff(time, prepend=time[0]) > 0)
        seen = frame[-1] + 1
        yield part[(frame % every == 0) & (time < duration)]
    inside = result.people[result.people["floor"].notna()]
    last_speed = part.groupby("id")["speed"].last() if seen and len(inside) else pd.Series(dtype=float)
    yield inside.assign(time=duration, speed=inside["id"].map(last_speed).fillna(0.0))


def _sampled(result: Result, surfaces: list[str], every_frame: int, shown: Array) -> dict[str, Array]:
    """Times and head counts for each frame, and the samples of those shown: one person after the other."""
    times: list[Array] = []
    counts, columns, index = [], [], pd.Index(surfaces)
    first = np.full(len(shown), -1)
    for part in _kept_frames(result, every_frame):
        frame, own_times = pd.factorize(part["time"].to_numpy())
        floors = part["floor"].astype("category").cat
        surface = index.get_indexer(floors.categories)[floors.codes]
        counts.append(np.bincount(frame * len(surfaces) + surface, minlength=len(own_times) * len(surfaces)))
        who, x, y, speed = (part[name].to_numpy() for name in ("id", "x", "y", "speed"))
        columns.append([column[shown[who]] for column in (who, surface.astype(np.uint16), x, y, speed)])
        newcomers = first[who] < 0
        first[who[newcomers][::-1]] = sum(map(len, times)) + frame[newcomers][::-1]
        times.append(own_times)
    if not len(times[-1]):  # Everyone is out, so the last frame is empty.
        times.append(np.array([result.summary["simulated_time"]]))
        counts.append(np.zeros(len(surfaces), int))
    who, *samples = map(np.concatenate, zip(*columns, strict=True))
    order = np.argsort(who, kind="stable")
    return dict(zip(("surface", "x", "y", "speed"), (column[order] for column in samples), strict=True)) | {
        "times": np.concatenate(times),
        "counts": np.concatenate(counts),
        "firstFrame": np.maximum(first, 0)[shown],
        "out": np.searchsorted(np.sort(result.people["exit_time"]), np.concatenate(times), side="right"),
        "frames": np.bincount(who, minlength=len(shown))[shown],
    }


def _pack(facts: dict[str, Any], columns: dict[str, tuple[Array, float]]) -> str:
    """Base64 of a deflated line of JSON, followed by the columns.

    A column is counted in steps from its lowest value. The differences between neighbours are stored in zigzag code,
    all their lowest bytes first, then the next, since most are then zero.
    """
    described, planes = [], []
    for name, (values, step) in columns.items():
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        step = max(step, (high - low) / 2**30)
        change: Array = np.diff(np.rint((values - low) / step).astype(np.int32), prepend=np.int32(0))
        zigzag = ((change << 1) ^ (change >> 31)).astype("<u4")
        size = (int(zigzag.max(initial=0)).bit_length() + 7) // 8
        planes.append(zigzag.view(np.uint8).reshape(-1, 4).T[:size].tobytes())
        described.append({"name": name, "length": len(values), "bytes": size, "low": low, "step": step})
    head = json.dumps(facts | {"columns": described}, separators=(",", ":"), allow_nan=False).encode()
    return base64.b64encode(zlib.compress(b"".join([head, b"\n", *planes]), 3)).decode()


def _facts(result: Result, passages: dict[str, Passage], surfaces: list[str], exits: dict[str, str]) -> dict[str, Any]:
    portals, groups = result.plan["portals"], result.scenario.people
    duration = result.summary["simulated_time"]
    return {
        "plan": result.plan
        | {"floors": from_the_top(result.plan), "portals": [p for p in portals if p["kind"] != "neck"]},
        "shut": [[p.name, since, min(until, duration + 1)] for p in passages.values() for since, until in p.shut],
        "surfaces": surfaces,
        "groups": [{"name": group.name, "colour": colour(index)} for index, group in enumerate(groups)],
        "exits": [{"name": name, "colour": shade} for name, shade in exits.items()],
        "duration": duration,
    }


def pack_replay(result: Result, passages: dict[str, Passage], exits: dict[str, str], room: int) -> Replay | None:
    """The replay in at most `room` bytes; None without frames, or if it cannot fit. `exits` gives their colours."""
    if result.record is None or not result.frames.rows:
        return None
    surfaces = [surface["name"] for surface in (*result.plan["floors"], *result.plan["flights"])]
    facts, people = _facts(result, passages, surfaces, exits), result.people
    record, most = max(result.record, result.scenario.dt), MOST_SAMPLES
    spared = people["floor"].notna().to_numpy() & (result.summary["remaining"] <= FEW_LEFT)
    for _ in range(8):
        every_frame, every_person = thinning(result.frames.rows, record, facts["duration"], len(surfaces), most)
        shown = spared | (np.arange(len(people)) % every_person == 0)
        some, steps = people[shown], {"x": POSITION_STEP, "y": POSITION_STEP, "speed": SPEED_STEP, "times": 0.001}
        columns = {
            name: (values, steps.get(name, 1))
            for name, values in _sampled(result, surfaces, every_frame, shown).items()
        } | {
            "radius": (some["radius"].to_numpy(), 0.005),
            "group": (pd.Index([group["name"] for group in facts["groups"]]).get_indexer(pd.Index(some["group"])), 1),
            "exit": (pd.Index(list(exits), dtype=str).get_indexer(pd.Index(some["exit"])), 1),
            "exitTime": (some["exit_time"].fillna(facts["duration"] + 1).to_numpy(), 0.001),
        }
        if len(packed := _pack(facts, columns)) <= room:
            return Replay(packed, every_frame * record, every_frame, len(some))
        most = max(int(min(most, len(columns["x"][0])) * min(0.9 * room / len(packed), 0.7)), 1)
    return None
