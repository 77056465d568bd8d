"""Wayout beside JuPedSim: simulated person-seconds per CPU second, on one thread, with no frames recorded.

Both start from the same plan, positions and free speeds, and are timed over the same simulated interval.
Run it alone on the machine: `python benchmarks/speed_ratio.py [SCENE ...]`.
"""

import os
import sys
import time
from importlib.metadata import version

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import jupedsim
import numpy as np
import shapely
from scenes import SCENES

import wayout

PEER_DT = 0.05
REPEATS = 5


def wayout_run(scene, calibration):
    """Set-up seconds, CPU seconds, person-seconds, and the people at time 0."""
    started = time.process_time()
    simulation = wayout.Simulation(scene.scenario(calibration=calibration), record=None, threads=1)
    set_up, start = time.process_time() - started, simulation.people
    started = time.process_time()
    simulation.advance(scene.seconds)
    spent = time.process_time() - started
    return set_up, spent, simulation.people.exit_time.fillna(scene.seconds).sum(), start


def peer_run(scene, people):
    """JuPedSim has no doorways, so each exit is a passage 1 m deep that takes people in its far half."""
    started = time.process_time()
    lines = shapely.linestrings(scene.exits)
    passages = shapely.difference(shapely.buffer(lines, 1.0, cap_style="flat"), scene.walkable)
    simulation = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(), geometry=shapely.union_all([scene.walkable, *passages]), dt=PEER_DT
    )
    stages = [
        simulation.add_exit_stage(area)
        for area in shapely.difference(passages, shapely.buffer(lines, 0.5, cap_style="flat"))
    ]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    nearest = shapely.distance(shapely.points(people[["x", "y"]])[:, None], lines).argmin(axis=1)
    for person, way in zip(people.itertuples(), nearest, strict=True):
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                position=(person.x, person.y),
                desired_speed=person.speed,
                radius=person.radius - 0.001,  # Positions are rounded to the millimetre.
                journey_id=journeys[way],
                stage_id=stages[way],
            )
        )
    set_up, person_seconds = time.process_time() - started, 0.0
    started = time.process_time()
    for _ in range(round(scene.seconds / PEER_DT)):
        person_seconds += simulation.agent_count() * PEER_DT
        simulation.iterate()
    return set_up, time.process_time() - started, person_seconds


def main():
    started = time.process_time()
    wayout.Simulation(SCENES[0].scenario(seed=2), record=None).advance(1)
    print(f"Wayout {wayout.__version__}, JuPedSim {version('jupedsim')}")
    print(f"Importing, and compiling or loading the kernels: {time.process_time() - started:.1f} s\n")
    print("| Scene | People | Seconds | Simulator | Set-up (s) | ns per person-step | Person-s per CPU s | Ratio |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    for scene in (scene for scene in SCENES if scene.name in sys.argv[1:] or len(sys.argv) == 1):
        rows = []
        for calibration in ("design", "laboratory"):
            runs = [wayout_run(scene, calibration) for _ in range(REPEATS)]
            set_up, _, person_seconds, people = runs[0]
            rows.append((f"Wayout, {calibration}", set_up, np.median([run[1] for run in runs]), person_seconds, 0.1))
        peer = ("JuPedSim", *peer_run(scene, people), PEER_DT)
        for name, set_up, spent, person_seconds, dt in (peer, *rows):
            rate = person_seconds / spent
            figures = f"{set_up:.2f} | {1e9 * dt / rate:,.0f} | {rate:,.0f} | {rate / (peer[3] / peer[2]):.0f}"
            print(f"| {scene.name} | {len(people):,} | {scene.seconds:g} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
