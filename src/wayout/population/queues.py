"""Finding places for guides: beside the way into the longest queues."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from wayout.building import Building
from wayout.building.routes import find_routes
from wayout.building.wayfinding import metres_to_go
from wayout.compiled import Array
from wayout.population.ground import Ground
from wayout.population.streams import streams_of

UPSTREAM = 4.5
"""Metres before a portal at which its first guide stands."""
ASIDE = 2.5
"""Metres from the middle of the stream, and from straight before the portal, where there is room."""
APART = 0.75
"""The share of their reach that guides keep between them, where there is room."""
WORTH_A_GUIDE = 0.15
"""A queue that lasts this share of the longest gets a guide before any stream gets a second."""
_IN_THE_WAY, _OUT_OF_SIGHT, _TOO_CLOSE = 6.0, 4.0, 2.0
"""What it costs, in metres from the wished distance, to stand in everyone's path; to see nobody; and for each metre
too near another guide."""
_SAMPLE, _SHORTLIST, _LANE = 24, 120, 0.7


@dataclass
class _Approach:
    """The spots before one crossing."""

    spots: Array
    metres: Array
    """From each spot to the crossing."""
    in_line: Array
    """Metres by which each is not far enough aside."""
    starts: Array
    ends: Array


class Queues:
    """Deals guides to portals by the time that these need to clear, as seats are dealt to parties by D'Hondt."""

    def __init__(self, building: Building, people: Array, ground_of: Callable[[int], Ground]) -> None:
        self._building, self._people, self._ground_of = building, people, ground_of
        self._streams = streams_of(building, people)
        crossings = building.places.crossings
        on_storey = crossings["from_surface"] < len(building.layout.storeys)
        self._seconds_each = on_storey / np.maximum(crossings["capacity"], 0.1)
        self._met = np.zeros(len(self._streams.sizes))
        """How many guides each stream passes."""
        self._unmet = np.ones(len(self._streams.legs), bool)
        """For each leg, whether its stream has no guide on that storey, and has passed none before."""
        self._guides = np.zeros(len(crossings))
        self._approaches: dict[int, _Approach] = {}

    def _seconds(self, shares: Array | float) -> Array:
        return np.asarray(self._streams.passes @ (self._streams.sizes * shares) * self._seconds_each)

    def _neediest(self) -> int | None:
        whole, (crossing, stream) = self._seconds(1.0), self._streams.legs[self._unmet, :2].T
        unmet = np.bincount(crossing, self._streams.sizes[stream], len(whole)) * self._seconds_each
        unmet *= (unmet >= 0.5 * whole) & (unmet >= WORTH_A_GUIDE * whole.max())
        need = unmet if unmet.any() else self._seconds(1 / (1 + self._met)) / (1 + self._guides)
        return int(need.argmax()) if need.any() else None

    def _count(self, crossing: int) -> None:
        self._guides[crossing] += 1
        passed, stream, route, station, _ = self._streams.legs.T
        togo, storey = self._streams.routes.togo[route, station], self._building.places.crossings["from_surface"]
        met_at = np.full(len(self._met), -np.inf)
        met_at[stream[passed == crossing]] = togo[passed == crossing]
        passes = np.isfinite(met_at)
        self._met += passes
        self._unmet &= ~(passes[stream] & ((storey[passed] == storey[crossing]) | (togo < met_at[stream])))

    def _metres(self, ground: Ground, points: Array, crossing: int) -> tuple[Array, Array]:
        """From points to a crossing, and the detour that it is for someone there who has its stream's goal."""
        building, streams, width = self._building, self._streams, ground.width_class
        legs, classes = streams.legs[streams.legs[:, 0] == crossing], len(building.ways.girths)
        _, _, route, station, _ = legs[streams.sizes[legs[:, 1]].argmax()]
        portal = int(building.places.crossings["portal"][crossing])
        there = find_routes(building, streams.passage, [((portal,), width)])
        # A way counts only if it leads on through its portal, which one that ends at a door does not by itself.
        for gate in building.ways.gates[building.ways.gates["crossing"] == crossing]:
            stations = slice(gate["first_station"], gate["end_station"])
            there.onward[0, stations] = building.ways.vertices["twin"][stations]
        zones = building.zones_at(ground.storey, points)
        metres = metres_to_go(building.sight, building.ways, there, points, zones, width, 0)
        direct = metres_to_go(building.sight, building.ways, streams.routes, points, zones, route % classes, route)
        with np.errstate(invalid="ignore"):
            return metres, metres + streams.routes.togo[route, station] - direct

    def _approach(self, ground: Ground, crossing: int) -> _Approach:
        if crossing not in self._approaches:
            starts, ends = self._streams.approach(self._building, self._people, crossing, _SAMPLE)
            metres, detour = self._metres(ground, ground.spots, crossing)
            # Beyond the portal the detour is twice the distance to it.
            before = np.isfinite(metres) & (detour < 0.5 * metres)
            gates, middle, spots = self._building.ways.gates, ends.mean(axis=0), ground.spots[before]
            gate = gates[gates["crossing"] == crossing][0]
            ahead = middle - 2 * UPSTREAM * np.array([gate["nx"], gate["ny"]])
            aside = shapely.distance(shapely.points(spots), shapely.LineString([starts.mean(axis=0), middle, ahead]))
            self._approaches[crossing] = _Approach(spots, metres[before], np.maximum(ASIDE - aside, 0), starts, ends)
        return self._approaches[crossing]

    def _best_spots(self, ground: Ground, crossing: int) -> Array:
        approach, reach = self._approach(ground, crossing), self._building.layout.scenario.guides.reach
        starts, ends = approach.starts, approach.ends
        farthest = max(UPSTREAM, float(np.quantile(np.hypot(*(starts - ends).T), 0.8)))
        cost = np.abs(approach.metres - min(UPSTREAM + APART * reach * self._guides[crossing], farthest))
        cost += approach.in_line
        if len(ground.guides):
            apart = KDTree(ground.guides).query(approach.spots, distance_upper_bound=APART * reach)[0]
            cost += _TOO_CLOSE * np.maximum(APART * reach - apart, 0)
        best = np.argsort(cost, kind="stable")[:_SHORTLIST]
        spots, paths = approach.spots[best], shapely.linestrings(np.stack([starts, ends], axis=1))
        places = shapely.points(spots)[:, None]
        nearest = shapely.get_coordinates(shapely.shortest_line(places, paths))[1::2]
        distance = shapely.distance(places, paths)
        seen = ground.in_sight(np.repeat(spots, len(paths), axis=0), nearest).reshape(distance.shape)
        closeness = (seen * np.maximum(1 - distance / reach, 0)).mean(axis=1)
        cost = cost[best] + _IN_THE_WAY * (distance < _LANE).mean(axis=1) + _OUT_OF_SIGHT * (1 - closeness)
        return np.asarray(spots[np.argsort(cost, kind="stable")])

    def allow_for(self, ground: Ground, post: Array) -> None:
        """A guide whom the user has placed near a queue counts as one of its guides."""
        reach, crossings = self._building.layout.scenario.guides.reach, self._building.places.crossings
        seconds = self._seconds(1.0) * (crossings["from_surface"] == ground.storey)
        for crossing in np.argsort(-seconds, kind="stable")[: np.count_nonzero(seconds)].tolist():
            near = self._building.portals[crossings["portal"][crossing]].shape.dwithin(shapely.Point(post), reach)
            if near and self._metres(ground, post[None], crossing)[0][0] < reach:
                self._count(crossing)
                return

    def next_place(self) -> tuple[int, Array] | None:
        """The storey and the spot for one more guide; None if there is no room before any portal that is used."""
        while (crossing := self._neediest()) is not None:
            ground = self._ground_of(int(self._building.places.crossings["from_surface"][crossing]))
            if len(self._approach(ground, crossing).spots):
                for wish in self._best_spots(ground, crossing)[:: _SHORTLIST // 3]:
                    if (spot := ground.take(wish, anywhere=False)) is not None:
                        self._count(crossing)
                        return ground.storey, spot
            self._seconds_each[crossing] = 0
        return None
