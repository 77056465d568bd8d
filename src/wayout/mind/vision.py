"""What can be seen: past open doors and through narrow gaps, but never through a wall or a shut door."""

from typing import NamedTuple

import numpy as np

from wayout.building import Building
from wayout.building.arrays import Sight
from wayout.building.routes import SHUT
from wayout.building.sight import clear, passing
from wayout.compiled import Array, inlined

_RAY = 1e-6
"""The girth of a ray of light."""


class Vision(NamedTuple):
    """The building for the eye."""

    sight: Sight
    """In which no door is in the way."""
    shut: Array
    """The lines of the doors that are shut, surface by surface."""
    first_shut: Array


def _inner_doors(building: Building) -> Array:
    """Which lines are portals between two zones of one surface."""
    crossings, crossing = building.places.crossings, building.sight.lines["crossing"]
    return np.asarray((crossing >= 0) & (crossings["surface"] == crossings["from_surface"])[crossing])


def see_through_doors(building: Building) -> Sight:
    sight, inner = building.sight, _inner_doors(building)
    table = sight.table.copy()
    for surface in sight.surfaces[np.unique(sight.surfaces["first_cell"], return_index=True)[1]]:
        cells = surface["first_cell"] + np.array([0, surface["columns"] * surface["rows"]])
        entries = np.arange(*sight.cells[cells])
        table[5, entries[inner[surface["first_line"] + sight.entries["line"][entries]]]] = 1
    return sight._replace(table=table)


def vision_of(building: Building, sight: Sight, passage: Array) -> Vision:
    shut = np.flatnonzero(_inner_doors(building) & (passage[sight.lines["crossing"]] == SHUT))
    first = np.searchsorted(shut, np.append(sight.surfaces["first_line"], len(sight.lines)))
    return Vision(sight, sight.lines[shut], first)


@inlined
def sees(vision: Vision, surface: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether one point of a surface can be seen from another."""
    seen = clear(vision.sight, vision.sight.surfaces[surface], x0, y0, x1, y1, _RAY)
    for index in range(vision.first_shut[surface], vision.first_shut[surface + 1]):
        seen = seen and passing(vision.shut[index], x0, y0, x1, y1) > 1
    return seen
