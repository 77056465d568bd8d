"""The tables that ship with the experiments: what was measured, where to measure, and what JuPedSim gave."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent

SWEEP = (*(tenths / 10 for tenths in range(5, 21)), 2.25, 2.5, 2.75, 3.0, 3.5, 4.0, 4.5, 5.0)
"""Door widths in metres."""
FITTED_WIDTHS = (0.5, 0.6, 0.7, 0.8, 1.0, 1.2, 1.6, 2.0, 3.0, 5.0)
"""The optimiser saw a door of each of these widths, plain or in a laboratory run."""
COUNTERFLOWS = {
    "counterflow-120": "Corridor of 1.2 m, 15 against 15",
    "counterflow-200": "Corridor of 2 m, 30 against 30",
    "crossing": "Two corridors of 2 m that cross, 20 in each arm",
}
FITTED_CASES = ("counterflow-120", "crossing")
"""The optimiser was held to a time limit in these."""
LONE_WALKERS = "boa-300-frei"
PUPILS = "school-00_01a"
FLOW = "per s"


@dataclass(frozen=True)
class Run:
    """A laboratory run. measured.csv explains the fields."""

    name: str
    kind: str
    width: float
    people: int
    flow: float
    density: float
    speed: float
    order: float
    shuffled: float
    fitted: bool
    credit: str

    @property
    def label(self) -> str:
        return f"{self.name} ({use(self.fitted)})"


def use(fitted: bool) -> str:
    return "used in the fit" if fitted else "held out"


@cache
def table(name: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / f"{name}.csv", comment="#")


def heading(name: str) -> str:
    """What the comment at the top of a table says."""
    lines = (FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    return " ".join(line.removeprefix("# ") for line in lines if line.startswith("#"))


def runs_of(*kinds: str) -> list[Run]:
    """The runs of these kinds, or all."""
    every = [Run(*row) for row in table("measured").itertuples(index=False)]
    return [run for run in every if run.kind in kinds or not kinds]


def door_runs() -> list[Run]:
    return sorted(runs_of("door", "corridor door"), key=lambda run: run.width)


def door_name(width: float) -> str:
    return f"door-{round(100 * width):03}"


def published_flows() -> dict[float, dict[str, float]]:
    """By width, each study's flow. An archive run of adults at the same width counts as one more study."""
    flows: dict[float, dict[str, float]] = {}
    for width, study, flow in table("published").itertuples(index=False):
        flows.setdefault(width, {})[study] = flow
    for width, studies in flows.items():
        if same := [run.flow for run in door_runs() if run.width == width and run.name != PUPILS]:
            studies["Jülich archive"] = sum(same) / len(same)
    return flows


def door_widths() -> list[float]:
    return sorted({*SWEEP, *published_flows()})


def was_fitted(name: str) -> bool:
    """Whether the optimiser saw this scenario, or one like it."""
    return name in (*FITTED_CASES, *map(door_name, FITTED_WIDTHS), *(run.name for run in runs_of() if run.fitted))
