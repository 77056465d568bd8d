"""Small buildings on which simulators are known to fail, and what must hold in every run."""

import os

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import affinity

import wayout

SEEDS = range(1, 1 + int(os.environ.get("WAYOUT_SEEDS", "3")))


def scenario(walkable, exits, people, *, obstacles=(), **rest):
    """One floor. People have a radius of 0.2 m and walk at 1.2 m/s, under the laboratory calibration."""
    return {
        "calibration": "laboratory",
        "floors": [{"name": "ground", "walkable": walkable, "obstacles": list(obstacles)}],
        "exits": [entry if isinstance(entry, dict) else {"area": entry} for entry in exits],
        "people": [{"speed": 1.2, "radius": 0.2} | group for group in people],
    } | rest


def at(*positions, **rest):
    return {"positions": [list(point) for point in positions]} | rest


def room(people, exit_area=(9, 4, 10, 6), **rest):
    return scenario([0, 0, 10, 10], [list(exit_area)], people, **rest)


def door_plan(width):
    low, high = 4 - width / 2, 4 + width / 2
    return f"POLYGON((0 0,8 0,8 {low},8.2 {low},8.2 0,12 0,12 8,8.2 8,8.2 {high},8 {high},8 8,0 8,0 0))"


def door(width, people=None, *, declared=False, **rest):
    if declared:
        rest["doors"] = [{"name": "door", "line": [[8.1, 4 - width / 2], [8.1, 4 + width / 2]]}]
    return scenario(door_plan(width), [[11, 3, 12, 5]], people or [{"count": 60, "area": [0, 0, 7, 8]}], **rest)


def thin(people, **rest):
    return scenario("POLYGON((0 0,5 0,5 7,5.02 7,5.02 0,10 0,10 8,0 8,0 0))", [[5.02, 0, 6.02, 1]], people, **rest)


def two(people=None, **rest):
    exits = [{"name": "west", "line": [[0, 4.5], [0, 5.5]]}, {"name": "east", "line": [[20, 4.5], [20, 5.5]]}]
    return scenario([0, 0, 20, 10], exits, people or [{"count": 150, "area": [1, 0, 9, 10]}], **rest)


def storeys(people_each=20, exit_width=2.0, **rest):
    """Three storeys, with a stair of 1.2 by 8 m from each to the one below."""
    return {
        "calibration": "laboratory",
        "floors": [{"name": f"floor {n}", "elevation": 3 * n, "walkable": [0, 0, 10, 6]} for n in range(3)],
        "stairs": [
            {
                "name": f"stair {n}",
                "top": {"floor": f"floor {n}", "line": [[0, 0], [0, 1.2]]},
                "bottom": {"floor": f"floor {n - 1}", "line": [[0, 1.4], [0, 2.6]]},
                "length": 8,
            }
            for n in (1, 2)
        ],
        "exits": [{"name": "out", "floor": "floor 0", "line": [[10, 2], [10, 2 + exit_width]]}],
        "people": [{"name": f"on {n}", "floor": f"floor {n}", "count": people_each, "speed": 1.2} for n in (1, 2)],
    } | rest


def counterflow(width, each, **rest):
    exits = [{"name": "west", "area": [0, 0, 0.5, width]}, {"name": "east", "area": [29.5, 0, 30, width]}]
    people = [
        {"count": each, "area": [1, 0, 11, width], "exit": "east"},
        {"count": each, "area": [19, 0, 29, width], "exit": "west"},
    ]
    return scenario([0, 0, 30, width], exits, people, **rest)


def crossing():
    """Two corridors 2 m wide, with 20 people in each arm."""
    plan = shapely.box(-15, -1, 15, 1).union(shapely.box(-1, -15, 1, 15))
    exits, people = [], []
    for arm in range(4):
        exits.append({"name": str(arm), "area": affinity.rotate(shapely.box(14.5, -1, 15, 1), 90 * arm, (0, 0)).wkt})
        start = affinity.rotate(shapely.box(-14, -1, -4, 1), 90 * arm, (0, 0))
        people.append({"count": 20, "area": start.wkt, "exit": str(arm)})
    return scenario(plan.wkt, exits, people)


def errors(source, overrides=None):
    return [str(problem) for problem in wayout.check(source, overrides).errors]


def floor_areas(result):
    shapes = [shapely.MultiPolygon([(rings[0], rings[1:]) for rings in shape]) for shape in result.plan["shapes"]]
    return {floor["name"]: shapes[floor["shape"]] for floor in result.plan["floors"]}


def assert_sound(result, haste=1.0):
    """Nobody is lost, jumps, leaves the walkable area or passes through another person."""
    summary, people = result.summary, result.people
    assert (
        summary["placed"] == len(people) == summary["evacuated"] + (summary["casualties"] or 0) + summary["remaining"]
    )
    assert sum(summary["exits"].values()) == summary["evacuated"] == (people.outcome == "evacuated").sum()
    tracks = result.trajectories.sort_values(["id", "time"])
    assert np.isfinite(tracks[["time", "x", "y", "speed", "panic"]]).all(axis=None)
    last_seen = tracks.groupby("id").time.max()
    ends = people.exit_time.fillna(tracks.time.max() if summary["in_refuge"] else summary["simulated_time"])
    assert ((ends - last_seen).between(-1e-3, result.record + 1e-3)).all(), "somebody was removed early, or kept late"

    for name, area in floor_areas(result).items():
        here = tracks[tracks.floor == name]
        ids, time, points = here.id.to_numpy(), here.time.to_numpy(), here[["x", "y"]].to_numpy()
        follows = (ids[1:] == ids[:-1]) & (np.diff(time) < 1.5 * result.record)
        steps = np.stack([points[:-1], points[1:]], axis=1)[follows]
        lengths = np.hypot(*(steps[:, 1] - steps[:, 0]).T)
        assert (lengths <= (haste * people.speed.to_numpy()[ids[1:][follows]] + 1.0) * result.record + 0.002).all()
        area = area.buffer(0.002)
        shapely.prepare(area)
        assert shapely.covers(area, shapely.linestrings(steps[lengths > 0])).all(), "a step crosses a wall"
        # Frames are set far apart, so that one tree finds the close pairs of all of them.
        if len(points):
            pairs = KDTree(np.column_stack([points, 1000 * time])).query_pairs(0.5 * people.radius.min())
            assert not pairs, "two people pass through each other"


def run(source, seed=None, **options):
    """Run with a frame at every step, and check what holds in every run."""
    result = wayout.run(source, seed=seed, record=options.pop("record", 0.1), **options)
    assert_sound(result)
    return result


def finished(source, seed=None):
    result = run(source, seed)
    assert result.status == "finished", result.summary["left"]
    return result


def mean_time(source, seeds):
    return np.mean([wayout.run(source, seed=seed, record=None).evacuation_time for seed in seeds])


def track(result, who=0):
    return result.trajectories[result.trajectories.id == who]
