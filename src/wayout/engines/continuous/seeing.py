"""Which neighbours a person can see, and where: never through a wall, but across a join to another surface."""

from typing import NamedTuple

from wayout.building.sight import carried
from wayout.compiled import Array, Record, inlined, int64
from wayout.engines.continuous.world import World
from wayout.lanes import Lanes, Mask, first_lanes, load
from wayout.state.neighbours import X, Y, band_at


class View(NamedTuple):
    """A look at one surface, in its coordinates."""

    join: int
    """The line that is looked through; -1 for the person's own surface."""
    cos: float
    sin: float
    own_x: float
    own_y: float
    middle_x: float
    first_band: int
    end_band: int


@inlined
def view_through(
    world: World, person: Record, found: Array, through: int, ahead_x: float, ahead_y: float, reach: float
) -> View:
    """What lies within `reach` of a point ahead: beyond a join in row 1 of `found`, or for -1 on their own surface."""
    surface, own_x, own_y = person.surface, float(person.x), float(person.y)
    middle_x, middle_y = own_x + ahead_x, own_y + ahead_y
    join, cos, sin = -1, 1.0, 0.0
    if through >= 0:
        join = found[1, through]
        crossing = world.places.crossings[world.sight.lines[join].crossing]
        surface, cos, sin = crossing.surface, crossing.cos, crossing.sin
        own_x, own_y = carried(crossing, own_x, own_y)
        middle_x, middle_y = carried(crossing, middle_x, middle_y)
    lowest = band_at(world.near, world.sight.surfaces, surface, middle_y - reach)
    highest = band_at(world.near, world.sight.surfaces, surface, middle_y + reach)
    return View(int64(join), cos, sin, own_x, own_y, middle_x, lowest, highest + 1)


@inlined
def turned_back(view: View, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """Directions on the surface in view, in the coordinates of the person's own."""
    if view.join >= 0:
        x, y = view.cos * x + view.sin * y, view.cos * y - view.sin * x
    return x, y


@inlined
def _behind(line: Record, person: Record, x: Lanes, y: Lanes) -> Mask:
    """Which offsets from a person lie behind a line, as seen from there."""
    start_x, start_y = line.x - person.x, line.y - person.y
    end_x, end_y = start_x + line.length * line.ux, start_y + line.length * line.uy
    beyond = line.ux * (y - start_y) < line.uy * (x - start_x)
    return beyond & (start_x * y >= start_y * x) & (end_y * x >= end_x * y)


@inlined
def in_sight(
    world: World, person: Record, view: View, found: Array, screens: int, column: int, end: int
) -> tuple[Lanes, Lanes, Mask]:
    """The offsets of those from this column of the snapshot on, and which are others whom no screen hides."""
    lines, snapshot = world.sight.lines, world.near.snapshot
    x, y = turned_back(view, load(snapshot, X, column) - view.own_x, load(snapshot, Y, column) - view.own_y)
    seen = first_lanes(end - column)
    if view.join >= 0:
        seen = seen & _behind(lines[view.join], person, x, y)
    for screen in range(screens):
        if found[0, screen] != view.join:
            seen = seen & ~_behind(lines[found[0, screen]], person, x, y)
    return x, y, seen & (x * x + y * y > 0.0)
