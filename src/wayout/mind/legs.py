"""The building as legs to be timed: from where someone stands, or enters a zone, to each way out of that zone."""

import math
from typing import NamedTuple

import numpy as np

from wayout.building import Building
from wayout.building.arrays import GAP_TOLERANCE, THROUGH, Places, Sight, Ways, record
from wayout.building.graph import nodes_of
from wayout.building.routes import BARRED, OPEN, SHUT, SHUT_COST, find_routes, first_passage, set_passage
from wayout.building.wayfinding import distance_to, table_row, walk_to
from wayout.compiled import Array, Record, float64, inlined, int64, kernel
from wayout.scenario import Problem, ScenarioError
from wayout.state.speeds import slowing_at, speed_on

MOST_LEGS = 10_000_000
SAMPLE = 0.25
"""Metres between two looks for a slow zone."""

LEG = record(
    crossing="i4",  # Where it ends.
    onward="i4",  # The start beyond that; -1 if it leads into no zone.
    surface="i4",
    down="?",
    metres="f8",  # Stretched by the node's pace and by slow zones; inf where the body does not fit.
    seconds="f8",  # Added to the walk.
)
_START = record(zone="i4", width_class="i4", station="i4", x="f4", y="f4")


class Course(NamedTuple):
    """A *start* is a person's place at first, by their id; and after those, each station for each width class."""

    legs: Array
    first: Array
    """Where each start's legs begin, one for each gate of its zone. The next value is where they end."""
    surfaces: Array
    crossings: Array
    epochs: Array
    """The times from which each row of `is_open` holds, and last inf."""
    is_open: Array
    """bool (epochs, crossings)."""


@inlined
def seconds_for(course: Course, leg: Record, person: Record) -> float:
    return float64((leg.metres / speed_on(course.surfaces[leg.surface], person, leg.down) + leg.seconds) / person.haste)


@kernel
def time_legs(course: Course, legs: Array, people: Array, who: Array, seconds: Array) -> None:
    """Each of some legs for its own walker."""
    for k in range(len(legs)):
        seconds[k] = seconds_for(course, course.legs[legs[k]], people[who[k]])


@inlined
def _slowed(sight: Sight, places: Places, ways: Ways, start: Record, vertex: int, station: int) -> float:
    """The metres of open floor that take as long as a walk through slow zones."""
    zone, x, y, metres = ways.zones[start.zone], float64(start.x), float64(start.y), 0.0
    while True:
        to, length = ways.vertices[vertex], distance_to(ways.vertices[vertex], x, y)
        parts = int(length / SAMPLE) + 1
        for part in range(parts):
            share = (part + 0.5) / parts
            at_x, at_y = x + share * (to.x - x), y + share * (to.y - y)
            metres += length / parts / slowing_at(places, sight.surfaces[zone.surface], at_x, at_y)
        if vertex == station:
            return metres
        x, y = float64(to.x), float64(to.y)
        vertex = int64(zone.first_vertex + ways.following[start.width_class, table_row(zone, station) + vertex])


@kernel
def _measure(sight: Sight, places: Places, ways: Ways, starts: Array, rest: Array, slow: bool, legs: Array) -> None:
    """Each leg goes to the station for which the walk and its `rest` are least. Leaves that station in `onward`."""
    row = 0
    for start in starts:
        zone, width_class = ways.zones[start.zone], int64(start.width_class)
        x, y, surface = float64(start.x), float64(start.y), sight.surfaces[zone.surface]
        for gate in ways.gates[zone.first_gate : zone.end_gate]:
            leg, least, vertex, row = legs[row], math.inf, int64(-1), row + 1
            leg.crossing, leg.surface, leg.down = gate.crossing, zone.surface, gate.nx >= 0
            leg.metres, leg.onward = math.inf, -1
            for station in range(int64(gate.first_station), int64(gate.end_station)):
                limit = least - rest[width_class, station]
                if not distance_to(ways.vertices[station], x, y) < limit:
                    continue
                if start.station < 0:
                    metres, first = walk_to(sight, ways, zone, width_class, x, y, station, limit)
                else:
                    metres = float64(ways.distance[width_class, table_row(zone, station) + start.station])
                    first = int64(start.station)
                if metres < limit:
                    least, leg.metres, leg.onward, vertex = metres + rest[width_class, station], metres, station, first
            if slow and vertex >= 0 and surface.end_region > surface.first_region:
                leg.metres = _slowed(sight, places, ways, start, vertex, int64(leg.onward))


def _openings(building: Building) -> tuple[Array, Array]:
    """`Course.epochs` and `Course.is_open`."""
    passage = first_passage(building)
    passages = {0.0: passage == OPEN}
    for event in sorted(building.layout.scenario.events, key=lambda event: event.at):
        if name := event.close or event.open:
            set_passage(building, passage, building.shuttable(name), SHUT if event.close else OPEN)
            passages[event.at] = passage == OPEN
    return np.array([*passages, np.inf]), np.array(list(passages.values()))


def _rests(building: Building, stations: Array, crossing: Array, *, onward: bool) -> Array:
    """For each width class and vertex: inf where it is no way on; else 0, or if `onward` the metres to an exit."""
    ways, facts, passage = building.ways, building.places.crossings[crossing], first_passage(building)
    twins, rest = ways.vertices["twin"][stations], np.full((len(ways.girths), len(ways.vertices)), np.inf)
    usable = (passage[crossing] != BARRED) & ((twins >= 0) | (facts["kind"] != THROUGH))
    rest[:, stations] = np.where(
        usable & (facts["width"] + np.float32(GAP_TOLERANCE) >= ways.girths[:, None]), 0, np.inf
    )
    if onward:
        exits = tuple(index for index, portal in enumerate(building.portals) if portal.kind == "exit")
        wanted = [(exits, width_class) for width_class in range(len(ways.girths))]
        togo = find_routes(building, np.where(passage == SHUT, OPEN, passage), wanted).togo
        through = facts["kind"] == THROUGH
        rest[:, stations[through]] += np.minimum(togo[:, twins[through]], SHUT_COST)
    return rest


def course_of(building: Building, people: Array, *, least: bool = False, paced: bool = True) -> Course:
    """The legs as people walk them; or, if `least`, so short that nobody can do better.

    Those run between the nearest points of two portals, and know no slow zones. Unless `paced`, no node's pace slows.
    """
    ways, crossings, count = building.ways, building.places.crossings, len(people)
    stations = np.flatnonzero(ways.vertices["gate"] >= 0)
    crossing, classes = ways.gates["crossing"][ways.vertices["gate"][stations]], len(ways.girths)
    starts = np.zeros(count + classes * len(stations), _START)
    for name in ("zone", "width_class", "x", "y"):
        starts[name][:count] = people[name]
    entries, starts["station"][:count] = starts[count:].reshape(classes, -1), -1
    entries["station"], entries["width_class"] = stations, np.arange(classes)[:, None]
    entries["x"], entries["y"] = ways.vertices["x"][stations], ways.vertices["y"][stations]
    entries["zone"] = np.searchsorted(ways.zones["end_gate"], ways.vertices["gate"][stations], side="right")

    gates = (ways.zones["end_gate"] - ways.zones["first_gate"])[starts["zone"]]
    if gates.sum() > MOST_LEGS:
        message = f"there are {gates.sum():,} walks to a way out of a room to time, and the limit is {MOST_LEGS:,}"
        raise ScenarioError([building.layout.scenario.locate(Problem(("people",), message))])
    first, owner = np.cumsum(np.append(0, gates)), np.repeat(np.arange(len(starts)), gates)
    legs, rest = np.zeros(first[-1], LEG), _rests(building, stations, crossing, onward=not least)
    _measure(building.sight, building.places, ways, starts, rest, not least, legs)
    beyond = np.searchsorted(stations, ways.vertices["twin"][legs["onward"]])
    leads_on = (legs["onward"] >= 0) & (crossings["kind"][legs["crossing"]] == THROUGH)
    legs["onward"] = np.where(leads_on, count + starts["width_class"][owner] * len(stations) + beyond, -1)

    later, by = legs[first[count] :], owner[first[count] :] - count
    entered_by = np.tile(crossing, classes)[by].astype(np.int64)
    if least:
        pairs = (by // len(stations) * len(crossings) + entered_by) * len(crossings) + later["crossing"]
        pair, shortest = np.unique(pairs, return_inverse=True)[1], np.full(len(later), np.inf)
        np.minimum.at(shortest, pair, later["metres"])
        later["metres"] = np.where(np.isfinite(later["metres"]), shortest[pair], np.inf)
    else:
        later["metres"][entered_by == later["crossing"]] = np.inf  # Nobody plans to turn back in a doorway.

    nodes, fits = nodes_of(building), np.flatnonzero(np.isfinite(legs["metres"]))
    fits = fits[starts["zone"][owner[fits]] < len(nodes)]
    pace, seconds, across = np.array([(n.pace, n.seconds, n.extent) for n in nodes])[starts["zone"][owner[fits]]].T
    legs["seconds"][fits] = seconds * np.minimum(legs["metres"][fits] / across, 1)
    legs["metres"][fits] *= pace if paced else np.minimum(pace, 1)
    return Course(legs, first, building.sight.surfaces, crossings, *_openings(building))
