"""Finding the direction of the way: to the next corner, round it at a comfortable distance, and through a gate."""

import math

import numpy as np

from wayout.building.arrays import REACH
from wayout.building.sheet import STATION_SPACING
from wayout.building.sight import clear, line_at, lines_near, side_of
from wayout.building.wayfinding import best_station, distance_to, table_row
from wayout.compiled import Record, helper, inlined
from wayout.engines.continuous.world import World
from wayout.state.state import route_of

CORNER_COMFORT = 0.1
"""Metres that people like to keep between their body and a corner."""
THROUGH_GATE = 0.25
"""Metres. One who is this near to their point on a gate aims as far beyond it, so as to pass it."""
SHORTEST_LOOK = 0.12
LONGEST_LOOK = 1.0
"""Metres that people walk between two looks at the way: near a corner, and in the open."""


@inlined
def _sees(world: World, person: Record, x: float, y: float) -> bool:
    girth = world.ways.girths[person.width_class]
    return clear(world.sight, world.sight.surfaces[person.surface], person.x, person.y, x, y, girth)


@inlined
def _plan(world: World, person: Record) -> None:
    zone, width_class = world.ways.zones[person.zone], np.int64(person.width_class)
    route, x, y = route_of(person, world.ways), np.float64(person.x), np.float64(person.y)
    while True:
        gate = np.int64(person.gate)
        _, station, vertex = best_station(world.sight, world.ways, world.routes, zone, width_class, route, gate, x, y)  # type: ignore[arg-type]
        if station >= 0 or gate < 0:
            break
        person.gate = -1
    person.station, person.vertex = station, vertex


@inlined
def _skip_corners(world: World, person: Record) -> None:
    """Head for the last vertex of the way that is in sight."""
    ways = world.ways
    zone = ways.zones[person.zone]
    while person.vertex != person.station:
        following = (
            zone.first_vertex + ways.following[person.width_class, table_row(zone, person.station) + person.vertex]
        )
        if not _sees(world, person, ways.vertices[following].x, ways.vertices[following].y):
            break
        person.vertex = following


@inlined
def _point_on_gate(gate: Record, station: Record, person: Record) -> tuple[float, float]:
    """The nearest point of a gate. Those who walk freely lean towards the station that suits their way beyond it."""
    across_x, across_y = gate.bx - gate.ax, gate.by - gate.ay
    share = ((person.x - gate.ax) * across_x + (person.y - gate.ay) * across_y) / (across_x**2 + across_y**2 + 1e-9)
    share = min(max(share, 0.0), 1.0)
    x, y = gate.ax + share * across_x, gate.ay + share * across_y
    lean = min(max((person.speed / person.wished_speed - 0.6) / 0.3, 0.0), 1.0) if station.twin >= 0 else 0.0
    # A station stands for the stretch of gate around it.
    lean *= max(1 - 0.5 * STATION_SPACING / (distance_to(station, x, y) + 1e-9), 0.0)
    return x + lean * (station.x - x), y + lean * (station.y - y)


@inlined
def _round_corners(
    world: World, person: Record, way_x: float, way_y: float, reach: float
) -> tuple[float, float, float]:
    """The way, bent to pass the nearest corner that it would graze; and the distance to the nearest corner."""
    surface = world.sight.surfaces[person.surface]
    first, end = lines_near(world.sight, surface, person.x, person.y, min(reach + 0.5, REACH))
    nearest, grazed, new_x, new_y = REACH, math.inf, way_x, way_y
    for entry in range(first, end):
        line = line_at(world.sight, surface, entry)
        if line.room_at_start + line.room_at_end == 0 or side_of(line, person.x, person.y) < 0:
            continue
        for room, span in ((line.room_at_start, np.float32(0)), (line.room_at_end, line.length)):
            x, y = line.x + span * line.ux - person.x, line.y + span * line.uy - person.y
            ahead, left = x * way_x + y * way_y, y * way_x - x * way_y
            comfort = min(person.radius + CORNER_COMFORT, room)
            if room == 0 or ahead <= 0 or abs(left) > LONGEST_LOOK:
                continue
            distance = math.sqrt(x * x + y * y)
            nearest = min(nearest, distance)
            if abs(left) < comfort and ahead < reach and distance < grazed:
                # Along the tangent to the circle of comfort, or round it for one who is inside it already.
                sine = math.copysign(min(comfort / distance, 1.0), -left)
                cosine, grazed = math.sqrt(1 - sine * sine), distance
                new_x, new_y = (cosine * x - sine * y) / distance, (sine * x + cosine * y) / distance
    return new_x, new_y, nearest


@helper
def look(world: World, person: Record) -> None:
    """Set the direction of a person's way, and how far they may walk before they look again."""
    ways, aim_x, aim_y = world.ways, 0.0, 0.0
    for attempt in range(2):
        if person.station < 0 or attempt:
            _plan(world, person)
        if person.station < 0:
            # Nothing is in sight from here, so they keep their direction until something is.
            person.until_look = SHORTEST_LOOK
            return
        _skip_corners(world, person)
        vertex = ways.vertices[person.vertex]
        if person.vertex == person.station:
            aim_x, aim_y = _point_on_gate(ways.gates[vertex.gate], vertex, person)
            if _sees(world, person, aim_x, aim_y):
                break
        aim_x, aim_y = np.float64(vertex.x), np.float64(vertex.y)
        if _sees(world, person, aim_x, aim_y):
            break
    if person.vertex == person.station and (aim_x - person.x) ** 2 + (aim_y - person.y) ** 2 < THROUGH_GATE**2:
        gate = ways.gates[ways.vertices[person.station].gate]
        aim_x, aim_y = aim_x + THROUGH_GATE * gate.nx, aim_y + THROUGH_GATE * gate.ny
    reach = math.sqrt((aim_x - person.x) ** 2 + (aim_y - person.y) ** 2) + 1e-9
    way_x, way_y = (aim_x - person.x) / reach, (aim_y - person.y) / reach
    person.way_x, person.way_y, corner = _round_corners(world, person, way_x, way_y, reach)
    to_vertex = distance_to(ways.vertices[person.vertex], person.x, person.y)
    person.until_look = min(
        max(0.25 * min(reach, to_vertex), SHORTEST_LOOK), LONGEST_LOOK, max(corner - 1, SHORTEST_LOOK)
    )
