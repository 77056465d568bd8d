"""JuPedSim on the door and counterflow cases of `wayout verify`, which shows the table that this writes.

It gets the same plans, start positions and free speeds as Wayout, and is measured by the same code.
`python benchmarks/peer_validation.py` takes a few minutes.
"""

import math
import time
from importlib.metadata import version

import jupedsim
import numpy as np
import pandas as pd
import shapely

import wayout
from wayout.studies.verification.experiments import tables, trials
from wayout.studies.verification.experiments.tracks import FRAME, Tracks, steady_flow

DT = 0.05
TWO_WAY = ("bo-360-075-075", "bot-360-090-090", "bo-360-160-160", "bot-360-200-200")
SETTINGS = f"""\
# JuPedSim {version("jupedsim")} ran its CollisionFreeSpeedModel on the defaults, which nobody fitted to these runs,
# but with a time step of {DT} s instead of 0.01 s to save time. It had the plans, start positions, free speeds and
# radii of Wayout's first seeds, and was measured by the same code. It counts as locked when nobody has got out for
# {trials.LOCK_TIME:g} s. Its flows are of the runs in which 90% crossed the line, locked or not.
# benchmarks/peer_validation.py wrote its figures.
"""


def peer_simulation(start, floor):
    """JuPedSim's exits are single polygons, so of an exit in two parts each person takes the nearer."""
    scenario = start.scenario.to_dict()
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor, dt=DT)
    exits = {entry["name"]: shapely.get_parts(trials.shape_of(entry["area"])) for entry in scenario["exits"]}
    goals = {group["name"]: exits[group.get("exit") or next(iter(exits))] for group in scenario["people"]}
    stages = {part: simulation.add_exit_stage(part) for parts in exits.values() for part in parts}
    journeys = {part: simulation.add_journey(jupedsim.JourneyDescription([stage])) for part, stage in stages.items()}
    columns = {}
    for person in start.people.itertuples():
        goal = min(goals[person.group], key=shapely.Point(person.x, person.y).distance)
        parameters = jupedsim.CollisionFreeSpeedModelAgentParameters(
            position=(person.x, person.y),
            desired_speed=person.speed,
            radius=person.radius - 0.001,  # Positions are rounded to the millimetre.
            journey_id=journeys[goal],
            stage_id=stages[goal],
        )
        columns[simulation.add_agent(parameters)] = len(columns)
    return simulation, columns


def peer_trial(name, seed):
    """The figures of a run that goes on until everyone is out, or it has locked."""
    start = wayout.Simulation(trials.path_of(name), seed, record=None, threads=1)
    floor = trials.floor_of(start.result())
    simulation, columns = peer_simulation(start, floor)
    frames, exit_times, last_exit = [], np.full(len(columns), math.nan), 0.0
    while simulation.agent_count() and simulation.elapsed_time() - last_exit < trials.LOCK_TIME:
        frame = np.full((len(columns), 2), math.nan)
        for agent in simulation.agents():
            frame[columns[agent.id]] = agent.position
        frames.append(frame)
        for _ in range(round(FRAME / DT)):
            simulation.iterate()
            for gone in simulation.removed_agents():
                exit_times[columns[gone]] = last_exit = simulation.elapsed_time()
    tracks = Tracks(np.array(frames), FRAME)
    trial = trials.measure(name, tracks, exit_times, floor if name in TWO_WAY else None)
    crossings = tracks.crossings(*trials.gauge(name).line)
    return {
        "locked": trial.locked,
        "left": simulation.agent_count() or math.nan,
        # A lock among the last few should not hide the flow of all the others.
        "flow": steady_flow(crossings) if len(crossings) > 0.9 * len(columns) else math.nan,
        "time": trial.time,
        "order": math.nan if trial.locked else trial.order,
    }


def main():
    doors = [run.name for run in tables.door_runs()] + [tables.door_name(width) for width in tables.door_widths()]
    rows = []
    for name, count in (dict.fromkeys([*doors, *TWO_WAY], 2) | dict.fromkeys(tables.COUNTERFLOWS, 5)).items():
        figures = pd.DataFrame(peer_trial(name, seed) for seed in trials.seeds(count))
        rows.append({"name": name, "runs": count} | dict(figures.mean()) | {"locked": figures.locked.sum()})
        print(f"{time.process_time():4.0f} s  {name}: {figures.locked.sum()} of {count} locked", flush=True)
    text = SETTINGS + pd.DataFrame(rows).round(3).to_csv(index=False)
    (tables.FOLDER / "peer.csv").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
