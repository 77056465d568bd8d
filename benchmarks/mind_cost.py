"""What the mind adds to a step, on one thread. Run it alone on the machine: `python benchmarks/mind_cost.py`.

A frightened crowd is denser than a calm one, which makes the engine's own work dearer. So beside the cost of a step
with the mind asleep and awake, it gives the cost of the whole step over that of all but the mind, in one run.
"""

import time

import numpy as np
import shapely
from scenes import SCENES, Scene

import wayout

REPEATS = 5
SECONDS = 30


def crush():
    exits = [[[x, y], [x + 2, y]] for x in (5, 23) for y in (0, 20)]
    return Scene("6 per m²", shapely.box(0, 0, 30, 20), exits, [{"density": 6}], SECONDS)


def small():
    return Scene("A small room", shapely.box(0, 0, 10, 10), [[[0, 4], [0, 5]]], [{"count": 100}], SECONDS)


def whole_mind(scene):
    """Panic from an incident that all hear, strangers, signs, herding, styles, families and guides."""
    x0, y0, x1, y1 = scene.walkable.bounds
    middle = [(x0 + x1) / 2, (y0 + y1) / 2]
    groups = [group | {"familiarity": 0.5} for group in scene.groups]
    styles = dict.fromkeys(("hesitant", "decisive", "following", "exploring", "lingering"), 0.1)
    family = {"count": max(len(scene.groups), 12), "family_size": 3, "name": "families"}
    return scene.scenario(
        people=groups + ([] if "density" in groups[0] else [family]),
        panic={"model": "emotion"},
        events=[{"at": 1, "incident": {"position": middle, "radius": x1 - x0, "lasts": 60}}],
        signs=[{"position": np.mean(line, axis=0).tolist()} for line in scene.exits],
        choice={"model": "utility", "herding": True, "noise": 0.1, "styles": styles},
        guides={"count": 0 if "density" in groups[0] else 4},
    )


def nanoseconds(scenario):
    """For each person and step: in all, and in the mind."""
    simulation, in_mind = wayout.Simulation(scenario, record=None, threads=1), 0.0
    simulation.advance(2)
    decide = simulation._mind.decide

    def timed():
        nonlocal in_mind
        started = time.perf_counter()
        decide()
        in_mind += time.perf_counter() - started

    simulation._mind.decide, started = timed, time.perf_counter()
    simulation.advance(SECONDS)
    spent = time.perf_counter() - started
    steps = (simulation.people.exit_time.fillna(2 + SECONDS) - 2).clip(lower=0).sum() / simulation.scenario.dt
    return 1e9 * spent / steps, 1e9 * in_mind / steps, simulation.placed


def main():
    print("| Scene | People | Asleep (ns per person-step) | Awake | Over asleep | Over the rest of its own step |")
    print("| --- " * 6 + "|")
    for scene in (small(), *SCENES, crush()):
        scenarios = scene.scenario(), whole_mind(scene)
        runs = np.array([[nanoseconds(scenario) for scenario in scenarios] for _ in range(REPEATS)])
        (asleep, _, _), (awake, mind, people) = np.median(runs, axis=0)
        ratios = f"{awake / asleep:.2f} | {awake / (awake - mind):.2f}"
        print(f"| {scene.name} | {people:,.0f} | {asleep:.0f} | {awake:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
