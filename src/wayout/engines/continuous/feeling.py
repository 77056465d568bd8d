"""How neighbours slow a person, turn them and press on them: the walking rule, sixteen neighbours at a time.

For a neighbour at offset r and distance d, the gap is d less both radii. Their *accord* is the cosine between the
two ways, their *opposition* is (1 - accord) / 2, and they *lead* if they are ahead along the mean of both ways.
The constants were fitted together, with CMA-ES, to measured flows at doors and in corridors.
"""

from wayout.building.routes import SHUT
from wayout.building.sight import lines_near
from wayout.compiled import Array, Record, inlined
from wayout.engines.continuous.world import World, carried
from wayout.lanes import (
    WIDTH,
    Lanes,
    Mask,
    first_lanes,
    greater,
    least,
    lesser,
    load,
    magnitude,
    root,
    spread,
    total,
    where,
)
from wayout.state.neighbours import RADIUS, SPEED, WAY_X, WAY_Y, X, Y, band_at, columns_between

VIEW_AHEAD = 0.6
VIEW_MARGIN = 0.8
"""Metres. A neighbour counts within both radii and this margin of a point that lies VIEW_AHEAD in front."""

LANE_SHARE = 0.825
SIDE_RELIEF = 17.0
"""Per metre. A neighbour further to the side than LANE_SHARE of both radii is that much less in the way."""
RIGHT_OF_WAY = 0.10
"""Metres added to the gap to one who does not lead, so that of two who meet, one goes first."""
ONCOMING_SPEED = 0.47
"""Metres per second at which people still edge past one who comes straight at them."""
FOLLOWING = 0.36
"""The share of a neighbour's speed that one counts on."""

AVOIDANCE = 2.0
AVOIDANCE_RANGE = 0.7
AVOIDANCE_OF_FOLLOWERS = 0.14
SIDESTEP = 3.5
SIDESTEP_WIDTH = 0.8
SIDESTEP_RANGE = 1.8

CONTACT = 5.0
"""Metres per second for each metre of overlap."""
CONTACT_OF_FOLLOWERS = 0.6
"""Unequal pressing keeps two people from wedging in a door."""

_FAR = 1e6


@inlined
def gather_lines(world: World, person: Record, reach: float, found: Array) -> tuple[int, int, float]:
    """Note the lines that block the view in row 0 of `found`, and the joins to look through in row 1.

    Returns both counts, and the distance to the nearest line of any kind, if that is within `reach`.
    """
    count, nearest = lines_near(world.sight, world.sight.surfaces[person.surface], person.x, person.y, reach, found[0])
    screens = joins = 0
    for k in range(count):
        index = found[0, k]
        line = world.sight.lines[index]
        blocks = line.hides
        if line.crossing >= 0 and world.passage[line.crossing] != SHUT:
            if world.places.crossings[line.crossing].surface == person.surface:
                blocks = False
            else:
                found[1, joins] = index
                joins += 1
        found[0, screens] = index
        screens += blocks
    return screens, joins, nearest


@inlined
def _behind(line: Record, person: Record, x: Lanes, y: Lanes) -> Mask:
    """Which offsets from a person lie behind a line, as seen from there."""
    start_x, start_y = line.x - person.x, line.y - person.y
    end_x, end_y = start_x + line.length * line.ux, start_y + line.length * line.uy
    beyond = line.ux * (y - start_y) < line.uy * (x - start_x)
    return beyond & (start_x * y >= start_y * x) & (end_y * x >= end_x * y)


@inlined
def _pair(
    person: Record, x: Lanes, y: Lanes, way_x: Lanes, way_y: Lanes, speed: Lanes, bodies: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """From each neighbour: the speed that they allow, the turn to the right, the overlap, and the push per offset."""
    distance = root(x * x + y * y)
    inverse, gap = 1.0 / distance, distance - bodies
    accord = person.way_x * way_x + person.way_y * way_y
    opposition = 0.5 - 0.5 * accord
    ahead, left = person.way_x * x + person.way_y * y, person.way_x * y - person.way_y * x
    leads = ahead + x * way_x + y * way_y > 0.0

    aside = greater(magnitude(person.heading_x * y - person.heading_y * x) - LANE_SHARE * bodies, 0.0)
    headway = greater(gap, 0.0) + SIDE_RELIEF * aside * aside + where(leads, 0.0, RIGHT_OF_WAY)
    allowed = headway * (1 / person.time_gap) + ONCOMING_SPEED * opposition + FOLLOWING * speed * greater(accord, 0.0)
    allowed = where(person.heading_x * x + person.heading_y * y > 0.0, allowed, _FAR)

    closeness = lesser(greater(1.0 - gap * (1 / AVOIDANCE_RANGE), 0.0), 1.0)
    avoid = closeness * closeness * left * inverse * where(leads, AVOIDANCE, AVOIDANCE * AVOIDANCE_OF_FOLLOWERS)
    sidestep = where(left >= 0.0, SIDESTEP, -SIDESTEP) * opposition
    sidestep = sidestep * greater(1.0 - magnitude(left) * (1 / SIDESTEP_WIDTH), 0.0)
    sidestep = sidestep * greater(1.0 - distance * (1 / SIDESTEP_RANGE), 0.0)

    overlap = greater(bodies - distance, 0.0)
    push = overlap * inverse * where(leads, -CONTACT, -CONTACT * CONTACT_OF_FOLLOWERS)
    return allowed, avoid + where(ahead > 0.0, sidestep, 0.0), overlap, push


@inlined
def feel(
    world: World, person: Record, view: float, found: Array, screens: int, joins: int
) -> tuple[float, float, float, float, float]:
    """Over all neighbours in sight: the speed that they allow, the turn, the load, and the velocity from contact."""
    near, lines, snapshot = world.near, world.sight.lines, world.near.snapshot
    ahead_x, ahead_y = VIEW_AHEAD * person.heading_x, VIEW_AHEAD * person.heading_y
    allowed, turn, pressed, push_x, push_y = spread(_FAR), spread(0.0), spread(0.0), spread(0.0), spread(0.0)
    for through in range(-1, joins):
        surface, own_x, own_y = person.surface, float(person.x), float(person.y)
        middle_x, middle_y = own_x + ahead_x, own_y + ahead_y
        join, cos, sin = -1, 1.0, 0.0
        if through >= 0:
            join = found[1, through]
            crossing = world.places.crossings[lines[join].crossing]
            surface, cos, sin = crossing.surface, crossing.cos, crossing.sin
            own_x, own_y = carried(crossing, own_x, own_y)
            middle_x, middle_y = carried(crossing, middle_x, middle_y)
        lowest = band_at(near, world.sight.surfaces, surface, middle_y - view)
        for band in range(lowest, band_at(near, world.sight.surfaces, surface, middle_y + view) + 1):
            first, end = columns_between(near, near.bands[band], middle_x - view, middle_x + view)
            for column in range(first, end, WIDTH):
                x, y = load(snapshot, X, column) - own_x, load(snapshot, Y, column) - own_y
                way_x, way_y = load(snapshot, WAY_X, column), load(snapshot, WAY_Y, column)
                seen = first_lanes(end - column)
                if join >= 0:
                    x, y = cos * x + sin * y, cos * y - sin * x
                    way_x, way_y = cos * way_x + sin * way_y, cos * way_y - sin * way_x
                    seen = seen & _behind(lines[join], person, x, y)
                for screen in range(screens):
                    if found[0, screen] != join:
                        seen = seen & ~_behind(lines[found[0, screen]], person, x, y)
                bodies = load(snapshot, RADIUS, column) + person.radius
                off_x, off_y, sight = x - ahead_x, y - ahead_y, bodies + VIEW_MARGIN
                seen = seen & (off_x * off_x + off_y * off_y < sight * sight) & (x * x + y * y > 0.0)
                allows, turns, overlap, push = _pair(person, x, y, way_x, way_y, load(snapshot, SPEED, column), bodies)
                allowed = lesser(allowed, where(seen, allows, _FAR))
                turn, pressed = turn + where(seen, turns, 0.0), pressed + where(seen, overlap, 0.0)
                push = where(seen, push, 0.0)
                push_x, push_y = push_x + push * x, push_y + push * y
    return least(allowed), total(turn), total(pressed), total(push_x), total(push_y)
