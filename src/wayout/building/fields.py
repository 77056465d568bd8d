"""Shortest ways within a zone. They bend only at corners, so the corners and who sees whom are all that is needed."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.lib.recfunctions import unstructured_to_structured
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from wayout.building.arrays import CORNER, Sight
from wayout.building.outline import FINEST, MisfitError, Segments, dot, left_of
from wayout.building.pinches import COLUMN
from wayout.building.sight import clear, free_distance
from wayout.compiled import Array, Record, inlined, kernel

CORNER_CLEARANCE = 0.3
"""Metres from a corner to its vertex, where there is room."""
WIDEST_TURN = 25.0
"""Metres from a corner over which a crowd may spread to round it."""
MOST_VERTICES = 12_000
"""Per zone."""

_SLACK = 2 * CORNER_CLEARANCE


class Field(NamedTuple):
    """The (stations, vertices) tables of a sheet's zones, one after the other."""

    distance: Array
    following: Array


def corner_vertices(sides: Segments, sight: Sight, plugged: Array) -> tuple[Array, Array]:
    """A point clear of each jutting corner, and its row of `Ways.corners`.

    Nobody gets round a `plugged` corner, from which a gap too narrow for anyone starts.
    """
    corners = np.setdiff1d(np.flatnonzero(sides.turn > 1e-6), plugged)
    before, after, place = sides.along[sides.previous[corners]], sides.along[corners], sides.start[corners]
    outward = left_of(before + after) + before - after
    # A little askew, so that no vertex lies exactly on a plug or a neck, where both sides would see it.
    outward += 0.03 * left_of(outward)
    outward /= np.hypot(*outward.T)[:, None]
    fan = (outward, left_of(before), left_of(after))
    free = [free_distance(sight, place + FINEST * outward, direction, WIDEST_TURN) for direction in fan]
    offset = np.minimum(free[0] / 2, CORNER_CLEARANCE)

    # A finely drawn curve needs a vertex only every so often.
    kept, turned, last = [], 0.0, -1
    for index, corner in enumerate(corners):
        turned += sides.turn[corner]
        follows = index > 0 and corners[index - 1] == sides.previous[corner] and sides.turn[sides.next[corner]] > 1e-6
        roomy = min(offset[index], offset[last]) > CORNER_CLEARANCE / 3
        if not (follows and roomy and turned < 0.5 and math.dist(place[last], sides.end[corner]) < 0.5):
            kept.append(index)
            turned, last = 0.0, index
    width = np.min(free, axis=0) * (sides.ring_size[sides.ring[corners]] > COLUMN)
    # Two corners that face each other, like the jambs of a door, share the room between them.
    wide = np.flatnonzero(width > 0)
    points = shapely.points(place[wide])
    one, other = wide[shapely.STRtree(points).query(points, "dwithin", 1.05 * width[wide])]
    apart = np.hypot(*(place[other] - place[one]).T)
    towards = (place[other] - place[one]) / np.maximum(apart, FINEST)[:, None]
    facing = (dot(towards, outward[one]) > 0.6) & (dot(towards, outward[other]) < -0.6)
    np.minimum.at(width, one[facing], apart[facing] / 2)
    facts = np.column_stack([place, left_of(before), left_of(after), width])
    return (place + offset[:, None] * outward)[kept], unstructured_to_structured(facts[kept], CORNER)


@inlined
def _faces(corner: Record, x: float, y: float) -> bool:
    """Whether a point is well in front of both walls of a corner. No shortest way from there bends round it."""
    dx, dy = x - corner.x, y - corner.y
    return bool(min(dx * corner.before_x + dy * corner.before_y, dx * corner.after_x + dy * corner.after_y) > _SLACK)


@kernel
def _link(sight: Sight, vertices: Array, corners: Array, girth: float, linked: Array) -> None:
    for i in range(len(vertices)):
        one = vertices[i]
        for j in range(i):
            other = vertices[j]
            if not (_faces(corners[i], other.x, other.y) or _faces(corners[j], one.x, one.y)):
                linked[i, j] = linked[j, i] = clear(sight, sight.surfaces[0], one.x, one.y, other.x, other.y, girth)


def zone_fields(sight: Sight, zones: Array, vertices: Array, corners: Array, girth: float) -> Field:
    """For each zone and station, the distance from every vertex and the next vertex on the way."""
    distances, followings = [np.zeros(0, np.float32)], [np.zeros(0, np.int32)]
    for zone in zones[zones["stations"] > 0]:
        stations, count = int(zone["stations"]), int(zone["vertices"])
        if count > MOST_VERTICES:
            raise MisfitError(
                f"one space on this floor has {count:,} corners, and the limit is {MOST_VERTICES:,}; "
                "simplify its obstacles, or divide it with doors"
            )
        own = slice(zone["first_vertex"], zone["first_vertex"] + count)
        linked = np.zeros((count, count), bool)
        _link(sight, vertices[own], corners[own], float(np.float32(girth)), linked)
        source, target = np.nonzero(linked)
        x, y = vertices["x"][own], vertices["y"][own]
        length = np.hypot(x[source] - x[target], y[source] - y[target]) + 1e-6
        # A way ends at a copy of a station, so that none leads through one and thus along a portal.
        column = np.arange(count) + count * (np.arange(count) < stations)
        graph = csr_array((length, (source, column[target])), shape=(count + stations,) * 2)
        distance, following = dijkstra(graph, indices=np.arange(stations), return_predecessors=True)
        distances.append(distance[:, column].astype(np.float32).ravel())
        followings.append(following[:, column].astype(np.int32).ravel())
    return Field(np.concatenate(distances), np.concatenate(followings))
