"""Taking a step among walls and portals. No step ever passes a line that is solid for the person."""

import math

from wayout.building.arrays import DOORWAY
from wayout.building.sight import carried, lines_near, offset_from, passing, side_of, turned
from wayout.compiled import Array, Record, inlined
from wayout.engines.continuous.world import World, stops
from wayout.state.people import LEAVING, LINGERING

WALL_MARGIN = 0.005
"""Metres between a body and a wall."""
EASING = 0.5
"""Metres per second at which one who is too near a wall moves off it."""
SKIN = 0.001
"""Metres. Nobody ends a step nearer to a line than this, so float32 rounding cannot put them on its other side."""
MOST_CROSSINGS = 2
"""Portals in one step. A step that would pass more ends at the next."""


@inlined
def _slide(
    world: World, person: Record, found: Array, count: int, x: float, y: float, dt: float, give: float
) -> tuple[float, float]:
    """The end of a step, moved out of the solid lines."""
    for _ in range(3):
        moved = False
        for k in range(count):
            line = world.sight.lines[found[k]]
            after, stand_off = side_of(line, x, y), person.radius + WALL_MARGIN - (give if line.crossing < 0 else 0.0)
            if after >= stand_off:
                continue
            out_x, out_y = offset_from(line, x, y)
            distance, through = math.sqrt(out_x**2 + out_y**2), passing(line, person.x, person.y, x, y) <= 1
            if (distance >= stand_off and not through) or not stops(world, line, person):
                continue
            # A door that shuts on someone, or a one-way door behind them, does not push.
            now_x, now_y = offset_from(line, person.x, person.y)
            keep = min(stand_off, math.sqrt(now_x**2 + now_y**2) + (EASING * dt if line.crossing < 0 else 0.0))
            if through:
                x, y, moved = x - line.uy * (keep - after), y + line.ux * (keep - after), True
            elif 0 < distance < keep - 1e-6:
                x, y, moved = x + out_x * (keep / distance - 1), y + out_y * (keep / distance - 1), True
        if not moved:
            break
    return x, y


@inlined
def _first_line(world: World, person: Record, found: Array, count: int, x: float, y: float) -> tuple[float, int]:
    """The share of a step at which it comes to a solid line or a portal, and that line."""
    earliest, index = math.inf, -1
    for k in range(count):
        line = world.sight.lines[found[k]]
        after = side_of(line, x, y)
        if after < SKIN and after < side_of(line, person.x, person.y) - 1e-7:
            share = passing(line, person.x, person.y, x + SKIN * line.uy, y - SKIN * line.ux)
            if share < earliest and (line.crossing >= 0 or stops(world, line, person)):
                earliest, index = share, found[k]
    return earliest, index


@inlined
def step_among_lines(
    world: World,
    person: Record,
    step_x: float,
    step_y: float,
    dt: float,
    found: Array,
    passed: Array,
    slot: int,
    give: float,
) -> tuple[float, int]:
    """Move a person. Returns how far, and the next free slot in `passed`, which gets each portal that they pass.

    Their body may overlap a wall by `give` metres.
    """
    done = made = 0.0
    for leg in range(MOST_CROSSINGS + 1):
        surface, length = world.sight.surfaces[person.surface], math.sqrt(step_x**2 + step_y**2) + EASING * dt
        count, _ = lines_near(world.sight, surface, person.x, person.y, person.radius + WALL_MARGIN + length, found)
        x, y = _slide(world, person, found, count, person.x + step_x, person.y + step_y, dt, give)
        step_x, step_y = x - person.x, y - person.y
        slid = math.sqrt(step_x**2 + step_y**2)
        if slid > length:
            step_x, step_y, slid = step_x * length / slid, step_y * length / slid, length
        share, index = _first_line(world, person, found, count, person.x + step_x, person.y + step_y)
        if index < 0:
            person.x, person.y = person.x + step_x, person.y + step_y
            return made + slid, slot
        line = world.sight.lines[index]
        if leg == MOST_CROSSINGS or stops(world, line, person):
            break
        crossing = world.places.crossings[line.crossing]
        done += share * (1 - done)
        passed[slot].crossing, passed[slot].time = line.crossing, done
        slot += 1
        x, y = person.x + share * step_x, person.y + share * step_y
        # One who grazes the very end of a portal must not come out behind the wall that starts there.
        foot = (x - line.x) * line.ux + (y - line.y) * line.uy
        inward = min(max(foot, SKIN), line.length - SKIN) - foot
        x, y = x + inward * line.ux, y + inward * line.uy
        beyond = side_of(line, x, y) + 2 * SKIN
        person.x, person.y = carried(crossing, x + beyond * line.uy, y - beyond * line.ux)
        person.heading_x, person.heading_y = turned(crossing, person.heading_x, person.heading_y)
        person.way_x, person.way_y = turned(crossing, person.way_x, person.way_y)
        person.steered_for *= crossing.surface == person.surface
        person.surface, person.zone, made = crossing.surface, crossing.zone, made + share * slid
        person.station, person.gate, person.pivot, person.until_look = -1, -1, -1, 0
        if crossing.kind == DOORWAY:
            person.activity, person.until_look = LEAVING, LINGERING
            person.x, person.way_x, person.way_y = 2 * SKIN, 1, 0
        step_x, step_y = turned(crossing, (1 - share) * step_x, (1 - share) * step_y)
    return made, slot
