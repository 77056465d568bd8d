"""The network engine beside hand calculations by the SFPE hydraulic method."""

from statistics import fmean
from typing import Any

from wayout.studies.verification.cases import Case, Findings, Plot, Series, Suite
from wayout.studies.verification.criteria import near
from wayout.studies.verification.design import door_of
from wayout.studies.verification.runs import simulate

SEEDS = (1, 2, 3)

# The method's own figures, written out here so that the engine's copy of them is tested too.
LEVEL_FLOW, STAIR_FLOW = 1.32, 1.01
LEVEL_SPEED, STAIR_SPEED = 1.4, 1.08
"""The k of speed = k (1 − 0.266 density). At the greatest flow, speed is half of it."""
DOOR_EDGES, CORRIDOR_EDGES, STAIR_EDGES = 0.3, 0.4, 0.3


def _speed(k: float, flow: float) -> float:
    """Of a stream with this flow for each metre of effective width."""
    return float(k * (1 + max(1 - 4 * 0.266 * flow / k, 0) ** 0.5) / 2)


def _cases() -> dict[str, tuple[str, dict[str, Any], float]]:
    """A scenario, its changes, and the seconds by hand: the queue at the tightest place, and the walks around it."""
    cases: dict[str, tuple[str, dict[str, Any], float]] = {
        f"{round(100 * width)} people, a door of {width:g} m": (
            "design/exit",
            door_of(width, inner=False),
            100 * width / (LEVEL_FLOW * (width - DOOR_EDGES)),
        )
        for width in (0.8, 1.0, 1.5, 2.0, 3.0)
    }
    cases["1000 people, two doors of 1 m"] = (
        "standards/hall",
        {"exits.north-west.open": False, "exits.north-east.open": False},
        500 / (LEVEL_FLOW * (1 - DOOR_EDGES)),
    )
    door, corridor = LEVEL_FLOW * (1 - DOOR_EDGES), LEVEL_FLOW * (1.5 - CORRIDOR_EDGES)
    walk = 40 / min(_speed(LEVEL_SPEED, door / (1.5 - CORRIDOR_EDGES)), 1.2)
    cases["200 people, a door of 1 m, then 40 m of corridor"] = ("hydraulic/corridor", {}, 200 / door + walk)
    cases["200 people, 40 m of a corridor of 1.5 m"] = (
        "hydraulic/corridor",
        {"floors.0.obstacles": []},
        200 / corridor + 40 / (LEVEL_SPEED / 2),
    )
    stair = STAIR_FLOW * (1.2 - STAIR_EDGES)
    for storeys in (3, 10):
        # Someone walks 8 m down the lowest flight, and 5 m out, after the last has stepped onto it.
        by_hand = 100 * storeys / stair + 8 / (STAIR_SPEED / 2) + 5 / 1.2
        name = f"{storeys} storeys of 100 people, a stair of 1.2 m"
        cases[name] = ("hydraulic/storeys", {"floors.level.repeat": storeys}, by_hand)
    return cases


def by_hand() -> Findings:
    rows, points = [], []
    for name, (file, changes, expected) in _cases().items():
        runs = (simulate(file, changes | {"network.capacities": "sfpe"}, seed=seed) for seed in SEEDS)
        points.append((expected, fmean(run.summary["evacuation_time"] for run in runs)))
        rows.append(near(name, points[-1][1], expected, "s", share=0.05))
    most = max(map(max, points))
    series = [Series("Each case", *zip(*points, strict=True), style="points")]
    series.append(Series("Equal", [0, most], [0, most], reference=True))
    note = (
        f"Means of {len(SEEDS)} runs with `network.capacities: sfpe`. By hand, the time is the people over the least "
        "capacity, and the walk beyond it at the speed that belongs to that flow."
    )
    return Findings(rows, [Plot("By hand (s)", "Simulated (s)", series)], note)


SUITE = Suite(
    "hydraulic",
    "Hand calculations",
    "Doors, corridors and stairs, alone and in a row.",
    "SFPE hydraulic method, second-hand.",
    [Case("hydraulic-times", "Times by the SFPE method", by_hand, quick=True, needs="graph")],
)
