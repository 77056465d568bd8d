"""Who will pass which portal, if everyone takes the way that they set off on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wayout.building import Building
from wayout.building.arrays import Routes, Sight, Ways
from wayout.building.routes import SHUT_COST, find_routes
from wayout.building.wayfinding import best_station
from wayout.compiled import Array, int64, kernel
from wayout.population.reach import passage_at

SETTLING = 30.0
"""Seconds after the alarm. What has shut or opened by then decides where the queues form."""


@dataclass(frozen=True)
class Streams:
    """A stream is the people who share a route and its first station."""

    passage: Array
    routes: Routes
    sizes: Array
    passes: csr_array
    """(crossings, streams): 1 where the stream goes through."""
    legs: Array
    """Rows of crossing, stream, route, station, and the station before it or -1."""
    stream_of: Array
    """For each person, or -1."""

    def approach(self, building: Building, people: Array, crossing: int, count: int) -> tuple[Array, Array]:
        """Where a sample of those who use a crossing start in its zone or enter it, and where they cross."""
        legs, vertices = self.legs[self.legs[:, 0] == crossing], building.ways.vertices
        who = np.flatnonzero(np.isin(self.stream_of, legs[:, 1]))
        who = who[np.unique(np.linspace(0, len(who) - 1, count).astype(int))]
        legs = legs[np.argsort(legs[:, 1])]
        station, before = legs[np.searchsorted(legs[:, 1], self.stream_of[who]), 3:].T
        start = [np.where(before < 0, people[axis][who], vertices[axis][before]) for axis in "xy"]
        end = [vertices[axis][station] for axis in "xy"]
        return np.column_stack(start).astype(float), np.column_stack(end).astype(float)


@kernel
def _first_stations(sight: Sight, ways: Ways, routes: Routes, people: Array, route: Array, found: Array) -> None:
    for i in range(len(people)):
        person = people[i]
        zone, x, y = ways.zones[person.zone], np.float64(person.x), np.float64(person.y)
        found[i, 0], found[i, 1], _ = best_station(
            sight, ways, routes, zone, int64(person.width_class), route[i], int64(-1), float(x), float(y)
        )


def streams_of(building: Building, people: Array) -> Streams:
    """People go to their own exit, or else to the nearest that they know for certain, or else to the nearest."""
    scenario, ways, classes = building.layout.scenario, building.ways, len(building.ways.girths)
    exits = tuple(index for index, portal in enumerate(building.portals) if portal.kind == "exit")
    goals, goal_of = {exits: 0}, []
    for group in scenario.people:
        names = (group.exit,) if group.exit else group.knows if group.knows and group.familiarity != 1 else ()
        portals = tuple(sorted({portal for name in names for portal in building.named(name, "exit")}))
        goal_of.append(goals.setdefault(portals or exits, len(goals)))
    passage = passage_at(building, scenario.alarm.at + SETTLING)
    routes = find_routes(building, passage, [(goal, width) for goal in goals for width in range(classes)])

    route, found = np.array(goal_of)[people["group"]] * classes + people["width_class"], np.empty((len(people), 2))
    _first_stations(building.sight, ways, routes, people, route, found)
    if (lost := found[:, 0] >= SHUT_COST).any():
        route[lost] %= classes
        _first_stations(building.sight, ways, routes, people, route, found)
    going, stream_of = found[:, 1] >= 0, np.full(len(people), -1)
    keys = route[going] * len(ways.vertices) + found[going, 1].astype(int)
    keys, stream_of[going], sizes = np.unique(keys, return_inverse=True, return_counts=True)

    route, station = np.divmod(keys, len(ways.vertices))
    walking = np.column_stack([np.arange(len(keys)), route, station, np.full(len(keys), -1)])
    legs = [np.zeros((0, 5), int)]
    while len(walking):
        here = ways.vertices[walking[:, 2]]
        onward = routes.onward[walking[:, 1], walking[:, 2]]
        legs.append(np.column_stack([ways.gates["crossing"][here["gate"]], walking])[onward == here["twin"]])
        walking = np.column_stack([walking[:, :2], onward, walking[:, 2]])[onward >= 0]
    passed, shape = np.vstack(legs), (len(building.places.crossings), len(keys))
    passes = csr_array((np.ones(len(passed)), (passed[:, 0], passed[:, 1])), shape=shape)
    return Streams(passage, routes, sizes, passes, passed, stream_of)
