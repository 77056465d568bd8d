"""JuPedSim's stored figures, to show beside Wayout's. They are never judged."""

import math
from dataclasses import replace

from wayout.studies.verification.criteria import Row, figure
from wayout.studies.verification.experiments.tables import heading, table


def settings() -> str:
    return heading("peer")


def value(name: str, column: str) -> float:
    """A mean over the runs. NaN if none gave this figure, or the scenario was not run."""
    return float(table("peer").set_index("name")[column].get(name, math.nan))


def beside(row: Row, name: str, column: str, unit: str = "") -> Row:
    """The row, with JuPedSim's figure for the same scenario after Wayout's, if it ran that one."""
    runs, locked = value(name, "runs"), value(name, "locked")
    if math.isnan(runs):
        return row
    parts = [] if math.isnan(value(name, column)) else [figure(value(name, column), unit)]
    parts += [f"locked in {locked:.0f} of {runs:.0f} runs with {value(name, 'left'):.0f} left"] if locked else []
    return replace(row, simulated=f"{row.simulated}; JuPedSim {', '.join(parts)}")
