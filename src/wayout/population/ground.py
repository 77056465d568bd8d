"""Where on a storey a guide can stand: clear of walls, portals and other people, and in nobody's way."""

from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

from wayout.building import Building
from wayout.building.arrays import BODY_MARGIN
from wayout.building.routes import SHUT_COST
from wayout.compiled import Array
from wayout.population.reach import Reach
from wayout.state.people import EXPECTED

CLEAR_OF_PORTALS = 2.0
PASSAGE = 0.85
"""Metres that must be left beside someone who stands. A wheelchair gets by."""
_SPACING = 0.5
_MOST_SPOTS = 40_000
_SEARCHES = ((0.0, 1.0), (1.0, 0.05), (3.0, 0.05), (10.0, 0.1))
"""How far and how finely to look for a gap in a crowd, in turn."""


def _grid(low: Array, high: Array, spacing: float) -> Array:
    x, y = (np.arange(a, b + 1e-9, spacing) for a, b in zip(low, high, strict=True))
    return np.column_stack([np.repeat(x, len(y)), np.tile(y, len(x))])


class Ground:
    """One storey, and those who stand on it. Points are local."""

    def __init__(self, building: Building, reach: Reach, storey: int, people: Array, radius: float) -> None:
        """`radius` is that of the widest guide."""
        self.storey, self.surface, self.radius = storey, building.surfaces[storey], radius
        self.outline, self._reach = self.surface.sheet.outline, reach
        self.width_class = int(building.width_class(np.array(radius, np.float32)))
        self.portals = [p for p in building.portals if p.storey == storey and p.kind != "waypoint"]
        self.guides = np.zeros((0, 2))
        self._portal_tree = shapely.STRtree([portal.shape for portal in self.portals])
        self._others = people[(people["surface"] == storey) & (people["activity"] != EXPECTED)]
        self._tree = KDTree(np.column_stack([self._others["x"], self._others["y"]]))
        self._room = self.outline.area.buffer(-radius - BODY_MARGIN / 2)
        shapely.prepare([self._room, self.outline.area])

    def in_sight(self, start: Array, end: Array) -> Array:
        """Whether no wall lies between the points of each pair."""
        rays = shapely.linestrings(np.stack(np.broadcast_arrays(start, end + 1e-7), axis=1))
        return np.asarray(shapely.covers(self.outline.area, rays))

    def has_way_out(self, points: Array) -> Array:
        return np.asarray(self._reach.metres(self.storey, points, self.width_class) < SHUT_COST)

    def near_portals(self, points: Array, metres: float) -> tuple[Array, Array]:
        """Pairs of a point and one of `portals` that is this near to it, and not behind a wall."""
        places = shapely.points(points)
        point, portal = self._portal_tree.query(places, "dwithin", metres)
        ways = shapely.shortest_line(places[point], self._portal_tree.geometries[portal])
        ends = shapely.get_coordinates(ways).reshape(-1, 2, 2)
        # A portal's own jamb does not hide it, and the line stops short since it may lie on the floor's edge.
        middles = shapely.get_coordinates(shapely.centroid(self._portal_tree.geometries[portal]))
        seen = shapely.length(ways) < 0.5 * metres
        for end in (ends[:, 1], middles):
            seen |= self.in_sight(ends[:, 0], ends[:, 0] + 0.9 * (end - ends[:, 0]))
        return point[seen], portal[seen]

    def blocks(self, points: Array) -> Array:
        """Whether a body here leaves no passage between itself and the nearest wall, nor on its other side."""
        sides, blocks = self.outline.sides, np.zeros(len(points), bool)
        point, side = sides.tree.query_nearest(shapely.points(points), self.radius + PASSAGE, all_matches=False)
        foot = sides.foot(side, points[point])[0]
        away = points[point] - foot
        distance = np.maximum(np.hypot(*away.T), 1e-9)[:, None]
        beyond = foot + away / distance * (np.maximum(distance, self.radius) + self.radius + PASSAGE)
        blocks[point] = ~self.in_sight(points[point], beyond)
        return blocks

    def suitable(self, points: Array) -> Array:
        """Those of these points at which Wayout may put a guide."""
        points = points[shapely.contains_xy(self._room, points)]
        points = np.delete(points, self.near_portals(points, CLEAR_OF_PORTALS)[0], axis=0)
        points = points[~self.blocks(points)]
        return np.asarray(points[self.has_way_out(points)])

    @cached_property
    def spots(self) -> Array:
        """Suitable points all over the storey. Some run along the walls, since a grid can miss a corridor's sides."""
        low, high = np.reshape(self.outline.area.bounds, (2, 2))
        spacing = max(_SPACING, float(np.sqrt(np.prod(high - low) / _MOST_SPOTS)))
        edge = shapely.get_coordinates(self._room.buffer(-0.03, join_style="mitre").segmentize(spacing))
        return self.suitable(np.vstack([_grid(low, high, spacing), edge]))

    def free(self, points: Array) -> Array:
        """Those of these points at which a guide touches no wall and nobody."""
        points = points[shapely.contains_xy(self._room, points)]
        if len(self._others):
            distance, who = self._tree.query(points, range(1, min(len(self._others), 6) + 1))
            points = points[(distance > self._others["radius"][who] + self.radius + 1e-3).all(axis=1)]
        if len(self.guides):
            points = points[KDTree(self.guides).query(points)[0] > 2 * self.radius + 1e-3]
        return np.asarray(points)

    def take(self, wish: Array, *, anywhere: bool) -> Array | None:
        """Stand a guide at the nearest free spot in sight of this one, which must be suitable unless `anywhere`."""
        for metres, spacing in _SEARCHES:
            points = self.free(_grid(wish - metres, wish + metres, spacing))
            points = points[np.argsort(np.hypot(*(points - wish).T), kind="stable")]
            for some in np.split(points, [50, 1000]):
                some = some[self.in_sight(wish, some)]
                some = some[self.has_way_out(some)] if anywhere else self.suitable(some)
                if len(some):
                    self.guides = np.vstack([self.guides, some[0]])
                    return np.asarray(some[0])
        return None
