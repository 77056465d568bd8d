"""Portals that only the network engine needs, since only its portals limit a flow: wide gaps, and corridors."""

import numpy as np
import shapely
import shapely.ops

from wayout.building.arrays import Sight
from wayout.building.outline import FINEST, Segments, left_of
from wayout.building.sight import free_distance
from wayout.compiled import Array
from wayout.scenario.shapes import Geometry

WIDEST_LINK = 8.0
"""Metres. A wider gap limits nothing."""
WIDEST_CORRIDOR = 6.0
SHORTEST_STRETCH = 3.0
"""Metres. A corridor also runs on for twice its width, or this far, on both sides of a cut."""
CLEAR_OF_PORTALS = 0.3
WIDER = 1.1


def extent(area: Geometry) -> float:
    """Metres across, the longest way."""
    return 2 * float(shapely.minimum_bounding_radius(area))


def dividing(spans: Array, faces: list[Geometry]) -> Array:
    """Those that lie between two faces, such as the gates in a row. A gap beside a lone pillar does not."""
    across = left_of(spans[:, 1] - spans[:, 0])
    across *= 2 * FINEST / np.hypot(*across.T)[:, None]
    tree = shapely.STRtree(faces)
    one, other = (tree.nearest(shapely.points(spans.mean(axis=1) + sign * across)) for sign in (1, -1))
    return np.asarray(spans[one != other])


def cuts_across(sides: Segments, walls: Sight, portals: Array, narrowest: float) -> Array:
    """Spans from wall to wall, a metre apart, wherever the floor is a straight corridor."""
    counts = np.ceil(sides.length).astype(int)
    side = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(side)) - np.repeat(np.cumsum(counts) - counts, counts) + 0.5) / counts[side]
    along = sides.along[side]
    start, across = sides.start[side] + (share * sides.length[side])[:, None] * along, left_of(along)
    width = free_distance(walls, start + FINEST * across, across, WIDEST_CORRIDOR) + FINEST
    middle, reach = start + across * width[:, None] / 2, np.maximum(SHORTEST_STRETCH, 2 * width)
    straight = (width < WIDEST_CORRIDOR) & (width >= narrowest)
    for sign in (1, -1):
        straight &= free_distance(walls, middle, sign * along, reach) >= reach
    spans = np.stack([start, start + across * width[:, None]], axis=1)[straight]
    near = shapely.STRtree(shapely.linestrings(portals)).query(shapely.linestrings(spans), "dwithin", CLEAR_OF_PORTALS)
    return np.delete(spans, near[0], axis=0)


def _first_cut(zone: Geometry, spans: Array, near: Array) -> tuple[Array, Array] | None:
    """The span nearest to a point that cuts a zone in two, and the parts. One across an aisle does not."""
    for span in spans[np.argsort(np.hypot(*(spans.mean(axis=1) - near).T).round(2), kind="stable")]:
        if shapely.dwithin(zone.exterior, shapely.points(span), FINEST).all():
            beyond = (span[1] - span[0]) * FINEST / np.hypot(*(span[1] - span[0]))
            parts = shapely.get_parts(shapely.ops.split(zone, shapely.LineString([span[0] - beyond, span[1] + beyond])))
            if len(parts) == 2:
                return span, parts
    return None


def divide(zone: Geometry, spans: Array, longest: float, ends: Array) -> list[Array]:
    """Those of the spans that halve a zone until its parts are no longer than this.

    A part is also cut before one of `ends`, the doors and exits, that is wider than the corridor that leads to it.
    """
    spans = spans[shapely.contains_xy(zone, spans.mean(axis=1))]
    centre = shapely.get_coordinates(shapely.minimum_bounding_circle(zone).centroid)
    if extent(zone) > longest and (found := _first_cut(zone, spans, centre)):
        rest = spans[~shapely.dwithin(shapely.linestrings(spans), shapely.LineString(found[0]), SHORTEST_STRETCH)]
        return [found[0], *(cut for part in found[1] for cut in divide(part, rest, longest, ends))]
    ends = ends[shapely.dwithin(zone, shapely.points(ends.mean(axis=1)), 2 * FINEST)]
    if not len(ends):
        return []
    widths = shapely.length(shapely.linestrings(ends))
    narrower = spans[WIDER * shapely.length(shapely.linestrings(spans)) < widths.max()]
    found = _first_cut(zone, narrower, ends[widths.argmax()].mean(axis=0))
    return [found[0]] if found else []
