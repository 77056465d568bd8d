"""The shortest path for a disc, found with Shapely and SciPy alone, to judge Wayout's ways by."""

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra


def shortest_clear_path(walkable, start, goal, radius=0.2):
    free = walkable.buffer(-radius, quad_segs=3)
    target = goal.intersection(free).boundary.segmentize(0.1)
    ends = shapely.get_coordinates(target)
    points = np.vstack([start, shapely.get_coordinates(free), ends])
    one, other = np.triu_indices(len(points), 1)
    wanted = one < len(points) - len(ends)
    one, other = one[wanted], other[wanted]
    loose = free.buffer(1e-6)
    shapely.prepare(loose)
    lines = shapely.linestrings(np.stack([points[one], points[other]], axis=1))
    lengths = np.zeros((len(points), len(points)))
    lengths[one, other] = np.where(shapely.covers(loose, lines), shapely.length(lines) + 1e-7, 0)
    return dijkstra(lengths, directed=False, indices=0)[-len(ends) :].min()
