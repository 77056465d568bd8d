"""Spreading bodies over an area without overlap: at random where there is room, on a lattice where it is tight."""

import math
from functools import cached_property

import numpy as np
import shapely

from wayout.building.outline import left_of, long_axis
from wayout.compiled import Array, inlined, kernel
from wayout.scenario.shapes import Geometry

SLACK = 1e-3
"""Metres between two bodies at least, so that rounding makes no overlap."""

_THROWS = 12
"""Random tries for each person, in each of a few rounds."""


class Room:
    """Where the centres of a group's bodies may be."""

    def __init__(self, area: Geometry) -> None:
        self.area = area
        shapely.prepare(area)

    @cached_property
    def _triangles(self) -> tuple[Array, Array]:
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(self.area))
        return shapely.get_coordinates(triangles).reshape(-1, 4, 2), np.cumsum(shapely.area(triangles))

    def random_points(self, count: int, random: np.random.Generator) -> Array:
        corners, areas = self._triangles
        pick, u, v = random.random((count, 3)).T
        a, b, c, _ = corners[np.searchsorted(areas, pick * areas[-1])].transpose(1, 0, 2)
        u, v = np.where(u + v > 1, [1 - u, 1 - v], [u, v])
        return np.asarray(a + u[:, None] * (b - a) + v[:, None] * (c - a))

    def holds(self, points: Array) -> Array:
        return np.asarray(shapely.contains_xy(self.area, points))

    def most(self, radius: float) -> int:
        """More bodies than this cannot fit, however they stand."""
        pieces = shapely.get_num_geometries(self.area)
        return int(self.area.area / (2 * math.sqrt(3) * radius**2) + self.area.length / (4 * radius) + pieces)

    def lattice(self, spacing: float, turned: bool) -> Array:
        """The points of a hexagonal lattice that starts in a corner of the room."""
        start, end = np.array(long_axis(self.area))
        axes = np.array([end - start, left_of(end - start)])[:: -1 if turned else 1] / math.dist(start, end)
        corners = shapely.get_coordinates(self.area.convex_hull) @ axes.T
        low, high = corners.min(axis=0) + 1e-6, corners.max(axis=0)
        along, rows = np.arange(low[0], high[0], spacing), np.arange(low[1], high[1], spacing * math.sqrt(3) / 2)
        x = along + spacing / 2 * (np.arange(len(rows)) % 2)[:, None]
        points = np.column_stack([x.ravel(), np.repeat(rows, len(along))]) @ axes
        return np.asarray(points[self.holds(points)])


@inlined
def _slot(column: int, row: int, size: int) -> int:
    return (column * 73856093 ^ row * 19349663) & (size - 1)


@kernel
def _keep_apart(bodies: Array, standing: int, tries: Array, cell: float, heads: Array, links: Array) -> int:
    done = used = 0
    while done < len(bodies) and (done < standing or used < len(tries)):
        if done >= standing:
            bodies[done, 0], bodies[done, 1] = tries[used, 0], tries[used, 1]
            used += 1
        x, y, free = bodies[done, 0], bodies[done, 1], True
        column, row = math.floor(x / cell), math.floor(y / cell)
        for around in range(9 if done >= standing else 0):
            other = heads[_slot(column + around % 3 - 1, row + around // 3 - 1, len(heads))]
            while other >= 0 and free:
                apart = bodies[done, 2] + bodies[other, 2] + 0.5 * SLACK
                free = (bodies[other, 0] - x) ** 2 + (bodies[other, 1] - y) ** 2 >= apart**2
                other = links[other]
        if free:
            slot = _slot(column, row, len(heads))
            links[done], heads[slot] = heads[slot], done
            done += 1
    return done


def keep_apart(standing: Array, radii: Array, tries: Array) -> Array:
    """Give each new body the next try at which it touches nobody. Bodies are rows of x, y and radius."""
    bodies = np.vstack([standing, np.column_stack([np.zeros((len(radii), 2)), radii])])
    heads, links = np.full(2 << len(bodies).bit_length(), -1), np.empty(len(bodies), np.int64)
    cell = 2 * float(bodies[:, 2].max(initial=0.1)) + SLACK
    done = _keep_apart(bodies, len(standing), np.ascontiguousarray(tries), cell, heads, links)
    return bodies[len(standing) : done]


def at_random(room: Room, standing: Array, radii: Array, random: np.random.Generator) -> Array:
    """As many of the bodies as find a free place by chance."""
    placed = np.zeros((0, 3))
    for throws in (2, _THROWS, _THROWS, _THROWS):
        if len(placed) < len(radii):
            tries = room.random_points(throws * len(radii) + 200, random)
            placed = np.vstack([placed, keep_apart(np.vstack([standing, placed]), radii[len(placed) :], tries)])
    return placed


def tight_places(room: Room, standing: Array, radius: float, wanted: int, random: np.random.Generator) -> Array:
    """At least `wanted` free places for bodies of one radius, evenly spread; or else as many as can be found."""
    closest, most = 2 * radius + SLACK, room.most(radius)
    widest = max(closest, math.sqrt(room.area.buffer(radius).area / (max(wanted, 1) * math.sqrt(3) / 2)))
    best = np.zeros((0, 3))
    for spacing in np.unique(np.linspace(closest, widest, 6))[::-1]:
        for turned in (False, True):
            points = room.lattice(spacing, turned)
            # Shaken by as much as the spacing allows, so that seeds differ and nobody stands exactly in line.
            shaken = points + (spacing - closest) / math.sqrt(8) * random.uniform(-1, 1, points.shape)
            points = np.where(room.holds(shaken)[:, None], shaken, points)
            best = max(best, keep_apart(standing, np.full(len(points), radius), points), key=len)
            if len(best) >= wanted:
                return best
    # Seat rows and other slivers miss a lattice. Filling them from one end packs them well.
    sweep = room.random_points(3 * _THROWS * most, random)
    sweep = sweep[np.argsort(sweep @ [1.0, 0.618])]
    filled = np.vstack([best, keep_apart(np.vstack([standing, best]), np.full(most, radius), sweep)])
    return max(filled, keep_apart(standing, np.full(most, radius), sweep), key=len)
