"""From where someone stands to the best station in their zone, and the first corner on the way."""

import math

import numpy as np

from wayout.building.arrays import Routes, Sight, Ways
from wayout.building.sight import clear
from wayout.compiled import Array, Record, helper, inlined, int64, kernel


@inlined
def distance_to(vertex: Record, x: float, y: float) -> float:
    return math.sqrt((vertex.x - x) ** 2 + (vertex.y - y) ** 2)


@inlined
def nearest_station(ways: Ways, first: int, end: int, x: float, y: float) -> int:
    """Of a range, as the crow flies."""
    nearest = int64(first)
    for station in range(first, end):
        if distance_to(ways.vertices[station], x, y) < distance_to(ways.vertices[nearest], x, y):
            nearest = station
    return nearest


@inlined
def table_row(zone: Record, station: int) -> int:
    """Add a vertex to this for its place in `Ways.distance` and `Ways.following`."""
    return int(zone.field + (station - zone.first_vertex) * zone.vertices - zone.first_vertex)


@helper
def best_corner(
    sight: Sight,
    ways: Ways,
    zone: Record,
    width_class: int,
    x: float,
    y: float,
    station: int,
    limit: float,
    near: float,
) -> tuple[float, int]:
    """The shortest walk to a station by a corner that is in sight and this `near`: its length, and the corner.

    Gives (inf, -1) if there is none shorter than `limit`.
    """
    surface, girth = sight.surfaces[zone.surface], ways.girths[width_class]
    best, first, row = limit, -1, table_row(zone, station)
    for index in range(zone.first_vertex + zone.stations, zone.first_vertex + zone.vertices):
        corner = ways.vertices[np.uint64(index)]
        if (corner.x - x) ** 2 + (corner.y - y) ** 2 < near * near:
            length = distance_to(corner, x, y) + ways.distance[width_class, row + index]
            if length < best and clear(sight, surface, x, y, corner.x, corner.y, girth):
                best, first = length, index
    return (best if first >= 0 else math.inf), first


@inlined
def walk_to(
    sight: Sight, ways: Ways, zone: Record, width_class: int, x: float, y: float, station: int, limit: float
) -> tuple[float, int]:
    """The length of the walk to a station, and its first vertex; (inf, -1) if every way round is over `limit`."""
    goal = ways.vertices[station]
    if clear(sight, sight.surfaces[zone.surface], x, y, goal.x, goal.y, ways.girths[width_class]):
        return distance_to(goal, x, y), station
    return best_corner(sight, ways, zone, width_class, x, y, station, limit, math.inf)


@inlined
def leads_on(ways: Ways, routes: Routes, route: int, station: int) -> bool:
    """Whether a route passes through a station's portal, or ends there."""
    return bool(routes.onward[route, station] == ways.vertices[station].twin)


@inlined
def beyond(ways: Ways, routes: Routes, route: int, station: int) -> float:
    """Metres to the goal for one who goes through a station's portal, best or not; inf if they would turn back."""
    twin = ways.vertices[station].twin
    if leads_on(ways, routes, route, station):
        return float(routes.togo[route, station])
    if twin < 0 or leads_on(ways, routes, route, twin):
        return math.inf
    return float(routes.togo[route, twin])


@helper
def best_station(
    sight: Sight, ways: Ways, routes: Routes, zone: Record, width_class: int, route: int, gate: int, x: float, y: float
) -> tuple[float, int, int]:
    """Metres to the goal, the station to go by, and the first vertex. A `gate` other than -1 is the one to use."""
    first, end = int64(zone.first_vertex), int64(zone.first_vertex + zone.stations)
    if gate >= 0:
        first, end = int64(ways.gates[gate].first_station), int64(ways.gates[gate].end_station)
    # The station that looks best as the crow flies goes first, so that most others need no search.
    likely, least = -1, math.inf
    for station in range(first, end):
        if gate >= 0 or leads_on(ways, routes, route, station):
            bound = distance_to(ways.vertices[station], x, y) + beyond(ways, routes, route, station)
            if bound < least:
                likely, least = station, bound
    best, chosen, vertex = math.inf, -1, -1
    if likely >= 0:
        for turn in range(first, end):
            station = likely if turn == first else (first if turn == likely else turn)
            if gate >= 0 or leads_on(ways, routes, route, station):
                rest = beyond(ways, routes, route, station)
                if distance_to(ways.vertices[station], x, y) + rest < best:
                    length, corner = walk_to(sight, ways, zone, width_class, x, y, station, best - rest)
                    if corner >= 0:
                        best, chosen, vertex = length + rest, station, corner
    return best, chosen, vertex


@kernel
def _measure(sight: Sight, ways: Ways, routes: Routes, who: Array, points: Array, togo: Array) -> None:
    for i in range(len(togo)):
        zone, x, y = ways.zones[who[i, 0]], points[i, 0], points[i, 1]
        togo[i] = best_station(sight, ways, routes, zone, who[i, 1], who[i, 2], int64(-1), x, y)[0]


def metres_to_go(
    sight: Sight, ways: Ways, routes: Routes, points: Array, zone: Array, width_class: Array | int, route: Array | int
) -> Array:
    """The length of a route from each local point; inf where it cannot be reached."""
    togo = np.empty(len(points))
    who = np.ascontiguousarray(np.column_stack(np.broadcast_arrays(zone, width_class, route)), np.int64)
    _measure(sight, ways, routes, who, np.ascontiguousarray(points, float), togo)
    return togo
