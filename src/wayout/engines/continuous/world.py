"""What the continuous engine's kernels are given, and small facts about it."""

from typing import NamedTuple

from wayout.building.arrays import DOORWAY, STAIR, Places, Routes, Sight, Ways
from wayout.building.routes import OPEN
from wayout.compiled import Array, Record, inlined
from wayout.state.neighbours import Neighbours
from wayout.state.people import WAITING


class World(NamedTuple):
    """Everything that a step reads."""

    sight: Sight
    ways: Ways
    places: Places
    routes: Routes
    near: Neighbours
    passage: Array
    accepts: Array
    rule: Array
    """One row, with the fields of `Rule`."""


@inlined
def stops(world: World, line: Record, person: Record) -> bool:
    """Whether a line is solid for a person: a wall, too narrow a gap, a shut portal, or an exit that is not theirs.

    Those who have not started are not nudged through any portal.
    """
    if line.crossing < 0:
        return bool(line.gap < world.ways.girths[person.width_class])
    if person.activity == WAITING:
        return True
    crossing = world.places.crossings[line.crossing]
    if crossing.kind == DOORWAY and not world.accepts[person.goal, crossing.portal]:
        return True
    if person.step_free and world.sight.surfaces[crossing.surface].kind == STAIR:
        return True
    return bool(world.passage[line.crossing] != OPEN)


@inlined
def is_inside(world: World, region: Record, x: float, y: float) -> bool:
    if not (region.x0 <= x <= region.x1 and region.y0 <= y <= region.y1):
        return False
    inside, edges = False, world.places.edges
    for edge in range(region.first_edge, region.end_edge):
        x0, y0, x1, y1 = edges[edge, 0], edges[edge, 1], edges[edge, 2], edges[edge, 3]
        if (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
            inside = not inside
    return inside
