"""Running the shipped examples, and reading what went on in people."""

from functools import cache

import numpy as np

import wayout
from wayout import examples

FOLDER = examples.STARTER.parent
EMOTION = {"model": "emotion"}
RATES = [
    "frustration",
    "danger",
    "lostness",
    "confusion",
    "contagion",
    "hearing",
    "crowding",
    "contact",
    "stopping",
    "recovery",
    "guide_calming",
    "sign_calming",
    "relief",
    "startling",
]


def variant_of(example, name):
    """The first variant of an example whose name starts so."""
    path = FOLDER / f"{example}.yaml"
    return wayout.load(path, next(entry.set for entry in wayout.load(path).variants if entry.name.startswith(name)))


@cache
def variant(example, name, seeds=range(1, 5)):
    """Its runs."""
    return [wayout.run(variant_of(example, name), seed=seed, record=None, threads=1) for seed in seeds]


def last_out(runs):
    return np.array([run.summary["last_exit_time"] for run in runs])


def only(*terms, **values):
    """Panic with every rate at 0 but these."""
    return EMOTION | {rate: 0 for rate in RATES if rate not in terms} | values


def hall(people, size=(30, 10), **rest):
    """An exit of 1.2 m in the middle of each end."""
    x, y = size
    exits = [{"name": name, "line": [[at, y / 2 - 0.6], [at, y / 2 + 0.6]]} for name, at in (("west", 0), ("east", x))]
    floor = {"name": "ground", "walkable": [0, 0, x, y], "obstacles": rest.pop("obstacles", [])}
    return {"floors": [floor], "exits": exits, "people": people} | rest


def standing(*positions, **rest):
    """People of no personality, who do not start."""
    return {
        "positions": list(map(list, positions)),
        "premovement": 1000,
        "susceptibility": 1,
        "expressiveness": 1,
    } | rest


def after(seconds, scenario, seed=1):
    simulation = wayout.Simulation(scenario, seed=seed, record=None)
    simulation.advance(seconds)
    return simulation.result()


def told(result, event, who=None):
    story = result.story[result.story.event == event]
    return story if who is None else story[story.id == who]
