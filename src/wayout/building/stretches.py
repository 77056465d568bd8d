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


def divide(zone: Geometry, spans: Array, longest: float) -> list[Array]:
    """Those of the spans that halve a zone, again and again, until its parts are no longer than this."""
    if extent(zone) <= longest:
        return []
    spans = spans[shapely.contains_xy(zone, spans.mean(axis=1))]
    centre = shapely.get_coordinates(shapely.minimum_bounding_circle(zone).centroid)
    for span in spans[np.argsort(np.hypot(*(spans.mean(axis=1) - centre).T).round(2), kind="stable")]:
        beyond = (span[1] - span[0]) * FINEST / np.hypot(*(span[1] - span[0]))
        line = shapely.LineString([span[0] - beyond, span[1] + beyond])
        # An aisle between two desks is no corridor: the zone stays whole.
        if not shapely.dwithin(zone.exterior, shapely.points(span), FINEST).all():
            continue
        if len(parts := shapely.get_parts(shapely.ops.split(zone, line))) == 2:
            rest = spans[~shapely.dwithin(shapely.linestrings(spans), line, SHORTEST_STRETCH)]
            return [span, *(cut for part in parts for cut in divide(part, rest, longest))]
    return []
