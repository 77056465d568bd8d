"""Walking that follows no route: exploring, going to someone, and the whims of those in a panic."""

import math

from wayout.building.arrays import STAIR, WAYPOINT
from wayout.building.routes import OPEN, SHUT_COST
from wayout.building.sight import clear, first_hit
from wayout.building.wayfinding import distance_to, leads_on, table_row, walk_to
from wayout.compiled import Array, Record, float64, helper, inlined, int64, kernel
from wayout.mind.scene import ANY_EXIT, ROAM, Scene, route_to, steer, true_view
from wayout.mind.vision import sees
from wayout.state.chance import next_chance
from wayout.state.minds import BLOCKED, NONE
from wayout.state.people import WALKING
from wayout.state.tiles import Tiles, density_at

SLOTS = 128
"""An explorer's row of `visits` counts portals in its first SLOTS places, and squares of floor in as many more."""
MOST_VISITS = 255
BLOCKED_VISITS = 8
"""A portal before which they were blocked counts as used this often."""
SQUARE = 5.0
STRIDE = 15.0
LEAST_STRIDE = 3.0
"""Metres: the side of such a square, and the longest and shortest walk to one."""
DIRECTIONS = 12
ARRIVED = 0.7
NO_WHIM, FOLLOW, GO_STRAIGHT = range(3)
WHIM_STEP = 2.5
LEAST_ROOM = 1.0
"""Metres that someone in a panic looks ahead; and the room before a wall or a door at which they give up a whim."""


@inlined
def _free_metres(scene: Scene, person: Record, way_x: float, way_y: float, most: float) -> float:
    surface, x, y = scene.sight.surfaces[person.surface], float64(person.x), float64(person.y)
    girth = float64(scene.ways.girths[person.width_class])
    return most * min(first_hit(scene.sight, surface, x, y, x + most * way_x, y + most * way_y, girth, True), 1.0)


@inlined
def _square(surface: int, x: float, y: float) -> int:
    return SLOTS + (math.floor(x / SQUARE) + 11 * math.floor(y / SQUARE) + 59 * surface) % SLOTS


@inlined
def _count_visit(visits: Array, who: int, portal: int) -> bool:
    """Returns False once they have been there too often to count."""
    counted = visits[who, portal % SLOTS] < MOST_VISITS
    visits[who, portal % SLOTS] += counted
    return bool(counted)


@inlined
def _next_gate(scene: Scene, visits: Array, who: int, only_new: bool) -> int:
    """A near gate that they have used least. With `only_new`, one in sight that they have never used, or NONE.

    People can tell a dead end from its door, and know whether the way out lies up or down.
    """
    person, mind, ways = scene.people[who], scene.minds[who], scene.ways
    zone, truth, best, least = (
        ways.zones[person.zone],
        route_to(scene, person, true_view(scene, person), ANY_EXIT),
        NONE,
        math.inf,
    )
    x, y = float64(person.x), float64(person.y)
    for index in range(zone.first_gate, zone.end_gate):
        gate = ways.gates[index]
        crossing, station = scene.crossings[gate.crossing], (gate.first_station + gate.end_station) // 2
        spot, fits = ways.vertices[station], crossing.width + 1e-3 >= ways.girths[person.width_class]
        if scene.views[true_view(scene, person), gate.crossing] != OPEN or crossing.kind == WAYPOINT or not fits:
            continue
        used = float64(visits[who, crossing.portal % SLOTS])
        if spot.twin >= 0:
            beyond = ways.zones[crossing.zone]
            if beyond.end_gate - beyond.first_gate < 2 or scene.routes.togo[truth, spot.twin] >= SHUT_COST:
                continue
            onto_stair = scene.sight.surfaces[crossing.surface].kind == STAIR
            used += 2 * (onto_stair and not leads_on(ways, scene.routes, truth, station))
        distance = distance_to(spot, person.x, person.y)
        score = 1e4 * used + distance * (0.5 + next_chance(mind))
        if only_new and (used > 0 or distance > scene.settings.knowledge[0].sight):
            continue
        if score >= least or (only_new and not sees(scene.vision, person.surface, x, y, spot.x, spot.y)):
            continue
        # A gap that is too narrow for them can divide a zone.
        if walk_to(scene.sight, ways, zone, int64(person.width_class), x, y, int64(station), math.inf)[1] >= 0:
            best, least = index, score
    return int(best)


@inlined
def _stride_out(scene: Scene, visits: Array, who: int) -> bool:
    """Set off across the floor to a square where they have not been. Returns whether there is one in sight."""
    person, mind, most = scene.people[who], scene.minds[who], 0.0
    turn = next_chance(mind)
    for direction in range(DIRECTIONS):
        angle = 2 * math.pi * (direction + turn) / DIRECTIONS
        way_x, way_y = math.cos(angle), math.sin(angle)
        free = _free_metres(scene, person, way_x, way_y, STRIDE) - ARRIVED
        x, y = person.x + free * way_x, person.y + free * way_y
        score = free * (1.5 + way_x * person.heading_x + way_y * person.heading_y) * (0.5 + next_chance(mind))
        if free > LEAST_STRIDE and score > most and not visits[who, _square(person.surface, x, y)]:
            most, mind.whim_x, mind.whim_y = score, x, y
            mind.whim_until = scene.clock[0].now + 2 + 2 * free / person.free_speed
    if most > 0:
        visits[who, _square(person.surface, mind.whim_x, mind.whim_y)] = 1
        steer(person, mind.whim_x, mind.whim_y)
    return most > 0


@helper
def explore(scene: Scene, visits: Array, who: int) -> None:
    """Try the doors in sight, then the parts of this zone not yet seen, and then whatever has been tried least."""
    person, mind = scene.people[who], scene.minds[who]
    visits[who, _square(person.surface, person.x, person.y)] = 1
    if mind.urge == BLOCKED and person.gate >= 0:
        for _ in range(BLOCKED_VISITS):
            counted = _count_visit(visits, who, scene.crossings[scene.ways.gates[person.gate].crossing].portal)
        mind.fresh_starts += counted
        person.gate, mind.urge = -1, NONE
    if person.gate >= 0 and scene.passage[scene.ways.gates[person.gate].crossing] == OPEN:
        return
    arrived = (person.x - mind.whim_x) ** 2 + (person.y - mind.whim_y) ** 2 < ARRIVED**2
    if person.steered_for > 0 and scene.clock[0].now < mind.whim_until and not arrived:
        steer(person, mind.whim_x, mind.whim_y)
        return
    mind.fresh_starts += arrived and person.steered_for > 0
    person.steered_for, person.station, person.until_look = 0, -1, 0
    person.gate = _next_gate(scene, visits, who, True)
    if person.gate < 0 and not _stride_out(scene, visits, who):
        person.gate = _next_gate(scene, visits, who, False)


@kernel
def explore_on(scene: Scene, visits: Array, crossed: Array) -> None:
    """Explorers who have just passed a portal pick their next."""
    for row in range(len(crossed)):
        who = int64(crossed[row].person)
        person, mind = scene.people[who], scene.minds[who]
        if mind.target == ROAM and person.activity == WALKING and mind.errand == NONE:
            mind.fresh_starts += _count_visit(visits, who, scene.crossings[crossed[row].crossing].portal)
            mind.whim_until = 0
            explore(scene, visits, who)


@helper
def seek(scene: Scene, who: int, zone: int, x: float, y: float) -> None:
    """Go to a point: to its zone by a route, and within that from corner to corner."""
    person, ways = scene.people[who], scene.ways
    scene.minds[who].errand = zone
    if person.zone != zone:
        return
    facts, width_class, own_x, own_y = ways.zones[zone], int64(person.width_class), float64(person.x), float64(person.y)
    surface, girth = scene.sight.surfaces[person.surface], ways.girths[width_class]
    steer(person, x, y)
    if facts.stations == 0 or clear(scene.sight, surface, own_x, own_y, x, y, girth):
        return
    # Only ways to stations are known. So they walk the point's way to a station near them backwards.
    station = int64(facts.first_vertex)
    for other in range(facts.first_vertex, facts.first_vertex + facts.stations):
        if distance_to(ways.vertices[other], own_x, own_y) < distance_to(ways.vertices[station], own_x, own_y):
            station = other
    row, vertex = table_row(facts, station), walk_to(scene.sight, ways, facts, width_class, x, y, station, math.inf)[1]
    while vertex >= 0:
        corner = ways.vertices[vertex]
        if distance_to(corner, own_x, own_y) < 0.5 * ARRIVED:
            return
        steer(person, corner.x, corner.y)
        if clear(scene.sight, surface, own_x, own_y, corner.x, corner.y, girth):
            return
        vertex = int64(NONE if vertex == station else facts.first_vertex + ways.following[width_class, row + vertex])
    vertex = walk_to(scene.sight, ways, facts, width_class, own_x, own_y, station, math.inf)[1]
    if vertex >= 0:
        if vertex != station and distance_to(ways.vertices[vertex], own_x, own_y) < 0.5 * ARRIVED:
            vertex = int64(facts.first_vertex + ways.following[width_class, row + vertex])
        steer(person, ways.vertices[vertex].x, ways.vertices[vertex].y)


@helper
def _new_whim(scene: Scene, floor: Tiles, who: int) -> None:
    person, mind, panic = scene.people[who], scene.minds[who], scene.settings.panic[0]
    mind.whim_until = scene.clock[0].now + panic.whim_time * (0.5 + next_chance(mind))
    draw, angle = next_chance(mind), 2 * math.pi * next_chance(mind)
    mind.whim = FOLLOW if draw < panic.following else NO_WHIM
    if panic.following <= draw < panic.following + panic.scattering:
        least = mind.density
        for direction in range(DIRECTIONS):
            x, y = (
                math.cos(angle + 2 * math.pi * direction / DIRECTIONS),
                math.sin(angle + 2 * math.pi * direction / DIRECTIONS),
            )
            density = density_at(floor, person.zone, person.x + WHIM_STEP * x, person.y + WHIM_STEP * y)
            if density < least and _free_metres(scene, person, x, y, WHIM_STEP) == WHIM_STEP:
                least, mind.whim, mind.whim_x, mind.whim_y = density, GO_STRAIGHT, x, y
    elif 0 <= draw - panic.following - panic.scattering < panic.wandering:
        back = next_chance(mind) < 0.5
        mind.whim = GO_STRAIGHT
        mind.whim_x, mind.whim_y = (
            (-float64(person.way_x), -float64(person.way_y)) if back else (math.cos(angle), math.sin(angle))
        )


@inlined
def act_on_whim(scene: Scene, floor: Tiles, who: int) -> None:
    """Follow those ahead, make for where it is emptier, wander, or keep to the way: each for a few seconds."""
    person, mind = scene.people[who], scene.minds[who]
    if scene.clock[0].now >= mind.whim_until:
        _new_whim(scene, floor, who)
    x, y = (mind.ahead_x, mind.ahead_y) if mind.whim == FOLLOW else (mind.whim_x, mind.whim_y)
    length = math.sqrt(x * x + y * y)
    if mind.whim != NO_WHIM and length > 0.05:
        x, y = x / length, y / length
        if _free_metres(scene, person, x, y, LEAST_ROOM) < LEAST_ROOM:
            mind.whim = NO_WHIM
        else:
            steer(person, person.x + WHIM_STEP * x, person.y + WHIM_STEP * y)
