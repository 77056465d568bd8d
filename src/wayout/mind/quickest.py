"""Choosing the quickest way out, given how many people will reach each portal first.

The time through a portal is the later of one's own arrival and the time that it needs to pass all who are nearer.
"""

import math
from typing import NamedTuple

import numpy as np

from wayout.building import Building
from wayout.building.arrays import STAIR, Routes, Sight, Ways
from wayout.building.routes import OPEN, SHUT_COST
from wayout.building.wayfinding import beyond, distance_to, walk_to
from wayout.compiled import Array, Record, float64, helper, inlined, int64, kernel
from wayout.state import State
from wayout.state.people import WALKING
from wayout.state.state import metres_to_station, route_of

TICK = 2.0
"""Seconds after which everyone thinks again."""
LEAST_GAIN = 2.0
RELUCTANCE = 0.6
"""A change must save LEAST_GAIN seconds and 15% of the time; each earlier change multiplies the bar by this."""
FORESIGHT = 12
"""Portals ahead whose queues a person takes into account."""

_BINS = 64


class _Outlook(NamedTuple):
    sight: Sight
    ways: Ways
    routes: Routes
    crossings: Array
    nearer: Array
    """float32 (crossings, bins): how many people are on their way to a crossing, from this bin or a nearer one."""


@inlined
def _bin(metres: float) -> int:
    return min(int(4 * math.sqrt(metres)), _BINS - 1)


@inlined
def _pace(outlook: _Outlook, person: Record, surface: int, down: bool) -> float:
    """Seconds per metre."""
    facts = outlook.sight.surfaces[surface]
    if facts.kind == STAIR:
        return float64(1 / (person.speed_down if down else person.speed_up))
    return float64(1 / (facts.speed_factor * person.free_speed))


@helper
def _journey(outlook: _Outlook, person: Record, route: int, station: int, metres: float, join: float) -> float:
    """Seconds to the goal by way of a station this far off. Adds `join` to the people in each queue on the way."""
    ways, routes = outlook.ways, outlook.routes
    seconds = metres * _pace(outlook, person, person.surface, ways.vertices[station].x > person.x)
    for _ in range(FORESIGHT):
        index = ways.gates[ways.vertices[station].gate].crossing
        crossing, own_bin, twin = outlook.crossings[index], _bin(metres), ways.vertices[station].twin
        ahead = 0.5 * (outlook.nearer[index, own_bin] + (outlook.nearer[index, own_bin - 1] if own_bin else 0.0))
        seconds = max(seconds, ahead / crossing.capacity)
        for farther in range(own_bin, _BINS if join else 0):
            outlook.nearer[index, farther] += join
        if twin < 0 or routes.onward[route, twin] < 0:
            return seconds
        station = int64(routes.onward[route, twin])
        leg = routes.togo[route, twin] - routes.togo[route, station]
        metres, seconds = metres + leg, seconds + leg * _pace(outlook, person, crossing.surface, crossing.direction > 0)
    return float(seconds + routes.togo[route, station] / person.free_speed)


@inlined
def _own_journey(outlook: _Outlook, person: Record, join: float) -> float:
    route, metres = route_of(person, outlook.ways), metres_to_station(person, outlook.ways)
    return _journey(outlook, person, route, int64(person.station), metres, join)


@helper
def _think(outlook: _Outlook, passage: Array, exit_goals: Array, person: Record) -> None:
    ways, routes, zone = outlook.ways, outlook.routes, outlook.ways.zones[person.zone]
    x, y, width_class = float64(person.x), float64(person.y), int64(person.width_class)
    now = _own_journey(outlook, person, -1.0)
    best = min(now - LEAST_GAIN, 0.85 * now * RELUCTANCE**person.changes)
    changed = False
    for index in range(zone.first_gate, zone.end_gate):
        gate = ways.gates[index]
        if passage[gate.crossing] != OPEN or outlook.crossings[gate.crossing].width < ways.girths[width_class]:
            continue
        middle = (int64(gate.first_station) + gate.end_station) // 2
        straight, walk, vertex = distance_to(ways.vertices[middle], x, y), -1.0, -1
        for goal in exit_goals:
            other = goal * len(ways.girths) + width_class
            rest = beyond(ways, routes, other, middle)
            if rest >= SHUT_COST or (straight + rest) / person.free_speed >= best:
                continue
            if _journey(outlook, person, other, middle, straight, 0.0) >= best:
                continue
            if walk < 0:
                walk, vertex = walk_to(outlook.sight, ways, zone, width_class, x, y, middle, math.inf)
            seconds = _journey(outlook, person, other, middle, walk, 0.0) if vertex >= 0 else math.inf
            if seconds < best:
                best, changed = seconds, True
                person.goal, person.gate, person.station, person.vertex = goal, index, middle, vertex
    if changed:
        person.changes += 1
        person.until_look = 0
    _own_journey(outlook, person, 1.0)


@kernel
def _join_queues(outlook: _Outlook, people: Array, walking: Array, seconds: Array) -> None:
    for who in walking:
        _own_journey(outlook, people[who], 1.0)
    for k in range(len(walking)):
        seconds[k] = _own_journey(outlook, people[walking[k]], 0.0)


@kernel
def _think_in_turn(outlook: _Outlook, passage: Array, exit_goals: Array, people: Array, turns: Array) -> None:
    for who in turns:
        if people[who].chooses:
            _think(outlook, passage, exit_goals, people[who])


class Quickest:
    """Lets people weigh every exit, by every door of the zone that they are in."""

    def __init__(self, building: Building, state: State, exit_goals: list[int]) -> None:
        self._building, self._state, self._exit_goals = building, state, np.array(exit_goals)
        self._nearer = np.zeros((len(building.places.crossings), _BINS), np.float32)
        self._ticks = 0

    def reconsider(self) -> None:
        state, building = self._state, self._building
        if state.time > self._ticks * TICK:
            self._nearer.fill(0)
            outlook = _Outlook(building.sight, building.ways, state.routes, building.places.crossings, self._nearer)
            walking = np.flatnonzero((state.people["activity"] == WALKING) & (state.people["station"] >= 0))
            seconds = np.empty(len(walking))
            _join_queues(outlook, state.people, walking, seconds)
            # From the back of the longest queue, each seeing the choices before theirs, so that only as many leave a
            # queue as gain by it.
            turns = walking[np.argsort(-seconds, kind="stable")]
            _think_in_turn(outlook, state.passage, self._exit_goals, state.people, turns)
            self._ticks += 1
