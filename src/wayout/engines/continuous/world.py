"""What the continuous engine's kernels are given, and small facts about it."""

from typing import NamedTuple

from wayout.building.arrays import Places, Routes, Sight, Ways
from wayout.compiled import Array, Record, inlined
from wayout.engines.site import may_cross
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
    return bool(person.activity == WAITING or not may_cross(world, line.crossing, person))
