"""Fits the constants of the walking rule with CMA-ES, and prints them for `engines/continuous/rule.py`.

    python fitting/fit.py laboratory|design [GENERATIONS [STEP]]

It starts from the rule as it is; with 0 generations it only shows how that does. It needs the package `cma`.
`wayout verify` is the judge: it measures more runs than are used here, by the published method, on other seeds.
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import setups

import wayout
from wayout.engines.continuous.rule import RULES
from wayout.scenario.calibrations import sfpe_flow
from wayout.state.people import LEAVING
from wayout.studies.verification.experiments.tracks import Tracks
from wayout.studies.verification.experiments.trials import CORRIDOR_REACH

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import cases

DENSITIES = [0, 0.5, 1, 1.5, 2, 2.5, 3, 4]
ONE_WAY = [1.55, 1.42, 1.28, 1.07, 0.70, 0.50, 0.35, 0.2]
TWO_WAY = [1.55, 1.39, 1.15, 0.92, 0.71, 0.55, 0.46, 0.3]
"""Measured speeds at these densities; the first is the free speed, and the last is extrapolated."""
ORDERS = {"two-way 0.9": 1.0, "two-way 2.0": 0.43}
"""The measured order of the lanes."""
CLOSE = ("door 0.8", "door 2.0", "door 3.0")
"""Flows that pull against the others, and get a closer tolerance."""

LIMITS = {
    "laboratory": {
        "time_gap": (0.7, 1.7),
        "spare_gap": (0, 0.015),
        "lane_share": (0.3, 1.1),
        "side_relief": (5, 18),
        "right_of_way": (0.03, 0.2),
        "following": (0.2, 0.75),
        "oncoming_speed": (0.4, 1.1),
        "hurry": (0, 4),
        "crowd_ahead": (0, 1.2),
        "avoidance": (1.5, 5.5),
        "avoidance_range": (0.4, 1.4),
        "avoidance_of_followers": (0.3, 1.3),
        "sidestep": (2, 9),
        "sidestep_width": (0.5, 1.2),
        "keeping_right": (2, 6),
        "drift_memory": (0.7, 4),
        "widest_drift": (0.4, 0.9),
        "contact": (4, 7),
        "sharpest_turn": (0.5, 1.5),
        "care": (1.5, 3.5),
        "care_range": (0.8, 1.8),
        "care_in_narrows": (1.05, 1.125),
        "least_room": (0.9, 1.15),
        "care_fade": (1.2, 5),
        "overtaking": (0, 1),
        "wide_turns": (0.5, 1.5),
        "wide_aims": (0.4, 1.0),
    },
    "design": {
        "time_gap": (1.1, 1.7),
        "care": (0.5, 3),
        "care_range": (0.8, 1.8),
        "care_in_narrows": (0.5, 0.9),
        "care_abreast": (0, 1),
        "stair_gap": (0.5, 1.3),
        "stair_care": (0.2, 1.0),
    },
}


def simulate(scenario, rule, seed):
    simulation = wayout.Simulation(scenario, seed=seed, record=None, threads=1)
    simulation._engine._rule = rule.as_array()
    return simulation


class Observed(NamedTuple):
    flow: float
    density: float
    speed: float
    order: float
    load: float


def observe(setup, rule, seed, seconds=None):
    """The steady figures: between the 10% and 90% crossings, or in the last half of `seconds`."""
    simulation = simulate(setup.scenario, rule, seed)
    people, origin = simulation._state.people, simulation._building.surfaces[0].sheet.outline.origin
    (axis, value), (x0, y0, x1, y1) = setup.line, np.subtract(setup.area, [*origin, *origin])
    value -= origin["xy".index(axis)]
    first_side, samples, frames = people[axis] > value, [], []
    while simulation.time < (seconds or 250) and (seconds or not samples or samples[-1][0] < 0.9):
        x, y = people["x"].copy(), people["y"].copy()
        simulation.advance(1)
        x_mid, y_mid = (x + people["x"]) / 2, (y + people["y"]) / 2
        inside = (x0 < x_mid) & (x_mid < x1) & (y0 < y_mid) & (y_mid < y1) & (people["activity"] < LEAVING)
        walked = np.hypot(people["x"] - x, people["y"] - y)[inside].sum()
        waiting = (people[axis] > value) == first_side
        samples.append(
            (1 - waiting.mean(), inside.sum(), walked, people["load"][waiting].sum() / max(waiting.sum(), 1))
        )
        frames.append(np.column_stack([x, y]) + origin)
    share, count, walked, load = np.array(samples).T
    time = np.arange(len(share))
    window = time >= seconds / 2 if seconds else (share >= 0.25) & (share <= 0.75)
    start, end = np.interp([0.1, 0.9], np.maximum.accumulate(share) + 1e-6 * time, time)
    flow = (min(share.max(), 0.9) - 0.1) * len(people) / max(end - start, 1)
    density = count[window].sum() / max(window.sum(), 1) / ((x1 - x0) * (y1 - y0))
    two_way = 0 < first_side.mean() < 1 and not seconds
    order = Tracks(np.array(frames), 1.0).lane_order(time[window], CORRIDOR_REACH)[0] if two_way else math.nan
    return Observed(max(flow, 0.05), density, walked[window].sum() / max(count[window].sum(), 1), order, load.mean())


def time_to_empty(scenario, rule, seed, limit):
    simulation = simulate(scenario, rule, seed)
    simulation.advance(limit)
    return simulation.time + simulation.remaining


def whole_flow(scenario, rule, seed):
    """People per second from the first to the last who gets out."""
    simulation = simulate(scenario, rule, seed)
    simulation.advance(400)
    times = simulation.people.exit_time.dropna()
    return (len(times) - 1) / (times.max() - times.min())


@cache
def laboratory_runs():
    """Name: set-up, the least and the most measured flow, and the curve that its speed must lie on."""
    return {
        "gate 0.5": (setups.gate(), 1.12, 1.20, None),
        "corridor door 0.7": (setups.one_way(100, 1.8, 1.8, 0.7), 1.55, 1.62, ONE_WAY),
        "corridor door 1.2": (setups.one_way(170, 1.8, 1.8, 1.2), 2.33, 2.35, ONE_WAY),
        "door 0.6": (setups.open_door(70, 0.6, 0.4), 1.2, 1.42, None),
        # Between the 1.74 that is the most measured at 0.8 m, and the 2.33 at 0.85 m.
        "door 0.8": (setups.open_door(80, 0.8, 0.4), 1.88, 1.95, None),
        "door 1.0": (setups.open_door(100, 1.0, 0.2), 1.95, 2.35, None),
        # Studies differ here, from 1.9 to 2.3 a metre; these are their upper values, which lead on to the wide doors.
        "door 1.6": (setups.open_door(140, 1.6, 0.4), 3.26, 3.6, None),
        "door 2.0": (setups.open_door(180, 2.0, 0.4), 3.87, 4.3, None),
        "door 3.0": (setups.open_door(348, 3.0, 1.06), 7.1, 7.2, None),
        "door 5.0": (setups.open_door(350, 5.0, 1.06), 11.4, 12.0, None),
        "one-way 1.8": (setups.one_way(120, 1.0, 1.8, 1.8), 2.2, 2.44, ONE_WAY),
        "one-way 3.0": (setups.one_way(300, 3.0, 3.0, 3.0), 5.1, 5.2, ONE_WAY),
        "corner": (setups.corner(161, 2.4), 3.4, 3.5, ONE_WAY),
        "sparse corner": (setups.corner(70, 0.8), 1.7, 2.0, ONE_WAY),
        # Not measured: a wide corner should pass about as much for each metre as the narrow one.
        "wide corner": (setups.wide_corner(), 1.25 * 6, 1.5 * 6, None),
        "two-way 0.9": (setups.two_way(214, (0.9, 0.9), 3.6, False), 3.9, 3.95, TWO_WAY),
        "two-way 2.0": (setups.two_way(308, (2.0, 2.0), 3.6, True), 4.5, 4.6, TWO_WAY),
    }


def hard_cases(calibration, rule, seed):
    """Each must end well within its limit."""
    for name, case, limit in (
        ("1.2 m counterflow", cases.counterflow(1.2, 15), 70),
        ("crossing", cases.crossing(), 60),
    ):
        limit *= 1.3 if calibration == "design" else 1
        time = time_to_empty(case | {"calibration": calibration}, rule, seed, 2 * limit)
        yield name, time, max(time / limit - 1, 0) / 0.3


def laboratory_errors(rule, seed):
    """Name, value, and error in units of the tolerance."""
    for name, (setup, least, most, curve) in laboratory_runs().items():
        flow, density, speed, order, load = observe(setup, rule, seed)
        yield f"{name}: flow", flow, math.log(flow / np.clip(flow, least, most)) / (0.035 if name in CLOSE else 0.06)
        if name in ORDERS:
            yield f"{name}: lanes", order, (np.nan_to_num(order) - ORDERS[name]) / 0.12
        if name == "door 0.8":
            yield f"{name}: load in mm", 1000 * load, max(load - 0.006, 0) / 0.002
        if curve:
            yield f"{name}: speed at {density:.0f}", speed, (speed - np.interp(density, DENSITIES, curve)) / 0.1
    for start in (0.4, 1.2, 2, 3):
        _, density, speed, *_ = observe(setups.full_corridor(start, 1.8), rule, seed, 16)
        yield f"corridor at {start}", speed, (speed - np.interp(density, DENSITIES, ONE_WAY)) / 0.08
    speed = observe(setups.full_corridor(1.1 / 0.45, 0.45), rule, seed, 16).speed
    yield "single file at 1.1 a metre", speed, max(speed - 0.75, 0) / 0.08  # RiMEA's band reaches up to 0.84.
    yield from hard_cases("laboratory", rule, seed)


def design_errors(rule, seed):
    rooms = {0.8: (60, (8, 5)), 1.0: (100, (8, 5)), 1.4: (120, (10, 10)), 2: (200, (12, 12)), 3: (250, (12, 12))}
    for width, (count, size) in (rooms | {5: (600, (16, 20))}).items():
        ratio = whole_flow(setups.room_door(count, width, size), rule, seed) / sfpe_flow(width)
        # At 5 m the limit of 1.33 a metre is only 9% over SFPE.
        yield f"door {width}", ratio, math.log(ratio / 0.98) / (0.03 if width >= 3 else 0.05)
    for width in (1.2, 2.5, 5):
        setup = setups.open_door(round(80 * width), width, 0.2, "design", 1.5)
        ratio = observe(setup, rule, seed).flow / sfpe_flow(width)
        yield f"inner door {width}", ratio, math.log(ratio / 1.02) / 0.05  # Steady, so a little above a whole run's.
    places = {f"corner door {width}": (width, setups.corner_door(round(80 * width), width)) for width in (0.9, 4)}
    places |= {f"corridor end {width}": (width, setups.room_door(70, width, (40, width))) for width in (0.8, 0.9, 1.2)}
    for name, (width, scenario) in places.items():
        ratio = whole_flow(scenario, rule, seed) / sfpe_flow(width)
        yield name, ratio, math.log(ratio) / 0.07
    ratio = whole_flow(setups.stairwell(), rule, seed) / sfpe_flow(1.2, stair=True)
    yield "stairwell", ratio, math.log(ratio) / 0.05
    for width in (0.9, 1.0, 1.2, 1.5, 2.0):
        ratio = whole_flow(setups.stair(round(80 * width), width), rule, seed) / sfpe_flow(width, stair=True)
        yield f"stair {width}", ratio, math.log(ratio / 0.98) / 0.06
    for start in (0.5, 1, 2, 3):
        _, density, speed, *_ = observe(setups.full_corridor(start, 2.4, "design"), rule, seed, 16)
        yield f"corridor at {start}", speed, (speed - 1.34 * (1 - math.exp(-1.913 * (1 / density - 1 / 5.4)))) / 0.08
    yield from hard_cases("design", rule, seed)


def errors(calibration, rule, seed):
    return list((laboratory_errors if calibration == "laboratory" else design_errors)(rule, seed))


def loss(calibration, rule, seed):
    """Square for small errors and linear for large ones, so that one jam does not outweigh all else."""
    return sum(2 * (math.hypot(1, error) - 1) for *_, error in errors(calibration, rule, seed))


def show(calibration, rule, pool, seeds=range(901, 907)):
    runs = list(pool.map(errors, *zip(*((calibration, rule, seed) for seed in seeds), strict=True)))
    for rows in zip(*runs, strict=True):
        _, values, misses = zip(*rows, strict=True)
        print(f"{rows[0][0]:34} {np.mean(values):7.2f} ± {np.std(values):5.2f}   error {np.mean(misses):+.1f}")


def main(calibration, generations=0, step=0.15):
    limits, rule = LIMITS[calibration], RULES[calibration]
    low, high = np.array(list(limits.values())).T

    def rule_at(point):
        return replace(rule, **dict(zip(limits, (low + point * (high - low)).round(3).tolist(), strict=True)))

    with ProcessPoolExecutor() as pool:
        if generations:
            import cma

            start = (np.array([asdict(rule)[name] for name in limits]) - low) / (high - low)
            options = {"bounds": [0, 1], "popsize": 12, "seed": 1, "verbose": -9}
            search = cma.CMAEvolutionStrategy(np.clip(start, 0.05, 0.95), step, options)
            for generation in range(generations):
                points = search.ask()
                # A fresh seed for each generation, so that nothing is fitted to one draw of people.
                losses = list(pool.map(loss, [calibration] * 12, map(rule_at, points), [1000 + generation] * 12))
                search.tell(points, losses)
                print(
                    f"{generation} {np.median(losses):.1f} {rule_at(search.result.xfavorite)}",
                    file=sys.stderr,
                    flush=True,
                )
            rule = rule_at(search.result.xfavorite)
        print(rule)
        show(calibration, rule, pool)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:3]), *map(float, sys.argv[3:4]))
