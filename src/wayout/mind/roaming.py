"""Walking that follows no route: going to someone, and the whims of those in a panic."""

import math

from wayout.building.sight import clear, first_hit
from wayout.building.wayfinding import distance_to, nearest_station, table_row, walk_to
from wayout.compiled import Record, float64, helper, inlined, int64
from wayout.mind.scene import Scene, steer
from wayout.state.chance import next_chance
from wayout.state.minds import NONE
from wayout.state.tiles import Tiles, density_at

DIRECTIONS = 12
ARRIVED = 0.7
NO_WHIM, FOLLOW, GO_STRAIGHT = range(3)
WHIM_STEP = 2.5
LEAST_ROOM = 1.0
"""Metres that someone in a panic looks ahead; and the room before a wall or a door at which they give up a whim."""


@inlined
def free_metres(scene: Scene, person: Record, way_x: float, way_y: float, most: float) -> float:
    surface, x, y = scene.sight.surfaces[person.surface], float64(person.x), float64(person.y)
    girth = float64(scene.ways.girths[person.width_class])
    return most * min(first_hit(scene.sight, surface, x, y, x + most * way_x, y + most * way_y, girth, True), 1.0)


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
    station = nearest_station(ways, facts.first_vertex, facts.first_vertex + facts.stations, own_x, own_y)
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
            if density < least and free_metres(scene, person, x, y, WHIM_STEP) == WHIM_STEP:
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
        if free_metres(scene, person, x, y, LEAST_ROOM) < LEAST_ROOM:
            mind.whim = NO_WHIM
        else:
            steer(person, person.x + WHIM_STEP * x, person.y + WHIM_STEP * y)
