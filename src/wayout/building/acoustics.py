"""How sound gets about: a graph of patches of floor, joined by air, by doors, and through thin walls."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from wayout.building.arrays import OUTSIDE, record
from wayout.building.model import Building
from wayout.building.sheet import Sheet
from wayout.compiled import Array

PATCH_SIZE = 2.0
MOST_CELLS = 40_000
"""Per surface. Patches grow on a plan that would need more."""
THICKEST_WALL = 0.6
"""Metres. No sound passes a thicker one."""
AIR, WALL = -1, -2
_TOUCHING = 0.002

PATCH = record(x="f4", y="f4", zone="i4")
LINK = record(to="i4", length="f4", barrier="i4")
"""Its barrier is AIR, a WALL, or a crossing, which is a wall while it is shut."""
GRID = record(x0="f4", y0="f4", size="f4", columns="i4", rows="i4", first_cell="i4")


class Acoustics(NamedTuple):
    """A patch is a connected part of one zone within one cell of a surface's grid."""

    grids: Array
    cells: Array
    """Where each cell's patches start."""
    patches: Array
    first_link: Array
    links: Array


class _Patched(NamedTuple):
    """One sheet, with its own numbers for zones, cells, patches and crossings."""

    grid: tuple[float, float, float, int, int]
    cell: Array
    patches: Array
    tree: shapely.STRtree
    ends: Array
    barrier: Array


@lru_cache(maxsize=128)
def _patched(sheet: Sheet) -> _Patched:
    x0, y0, x1, y1 = sheet.outline.area.bounds
    size = max(PATCH_SIZE, math.sqrt((x1 - x0) * (y1 - y0) / MOST_CELLS))
    columns, rows = math.ceil((x1 - x0) / size), math.ceil((y1 - y0) / size)
    row, column = np.divmod(np.arange(columns * rows), columns)
    boxes = shapely.box(x0 + size * column, y0 + size * row, x0 + size * (column + 1), y0 + size * (row + 1))
    zones = np.array(sheet.zone_areas)
    zone, cell = shapely.STRtree(boxes).query(zones, "intersects")
    shapes = boxes[cell]
    shapely.prepare(zones)
    cut = ~shapely.contains(zones[zone], shapes)
    shapes[cut] = shapely.intersection(zones[zone[cut]], shapes[cut])
    shapes, whole = shapely.get_parts(shapes, return_index=True)
    kept = np.flatnonzero(shapely.area(shapes) > 1e-6)
    kept = kept[np.argsort(cell[whole[kept]], kind="stable")]
    shapes, zone, cell = shapes[kept], zone[whole[kept]], cell[whole[kept]]
    patches = np.zeros(len(shapes), PATCH)
    patches["x"], patches["y"] = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    patches["zone"] = zone

    tree = shapely.STRtree(shapes)
    ends = tree.query(shapes, "dwithin", THICKEST_WALL)
    one, other = ends = ends[:, ends[0] != ends[1]]
    barrier = np.where(shapely.dwithin(shapes[one], shapes[other], _TOUCHING), AIR, WALL)
    if len(doors := np.flatnonzero((barrier == AIR) & (zone[one] != zone[other]))):
        meeting = shapely.shortest_line(shapes[one[doors]], shapes[other[doors]])
        barrier[doors] = shapely.STRtree(shapely.linestrings(sheet.spans)).nearest(shapely.get_point(meeting, 0))
    return _Patched((x0, y0, size, columns, rows), cell, patches, tree, ends, barrier)


def _links(source: Array, target: Array, length: Array, barrier: Array) -> tuple[Array, Array]:
    links = np.zeros(len(source), LINK)
    links["to"], links["length"], links["barrier"] = target, length, barrier
    return source, links


def _apart(one: Array, other: Array) -> Array:
    return np.asarray(np.hypot(one["x"] - other["x"], one["y"] - other["y"]))


@lru_cache(maxsize=2)
def acoustics_of(building: Building) -> Acoustics:
    ways, crossings = building.ways, building.places.crossings
    crossing_of = ways.gates["crossing"][ways.vertices["gate"]]
    on = crossings["from_surface"][crossing_of]
    joins = np.flatnonzero((ways.vertices["twin"] >= 0) & (crossings["surface"][crossing_of] != on))
    at_vertex = np.zeros(len(ways.vertices), int)
    grids, cells, patches, links = [], [], [], []
    cell_count = patch_count = 0
    for index, surface in enumerate(surface for surface in building.surfaces if surface.kind != OUTSIDE):
        own = _patched(surface.sheet)
        grids.append((*own.grid, cell_count))
        cells.append(cell_count + own.cell)
        patches.append(own.patches.copy())
        patches[-1]["zone"] += np.searchsorted(ways.zones["surface"], index)
        barrier = own.barrier + (own.barrier >= 0) * np.searchsorted(crossings["from_surface"], index)
        source, target = own.ends + patch_count
        links.append(_links(source, target, _apart(*own.patches[own.ends]), barrier))
        here = ways.vertices[mine := joins[on[joins] == index]]
        at_vertex[mine] = patch_count + own.tree.nearest(shapely.points(here["x"], here["y"]))
        cell_count, patch_count = cell_count + own.grid[3] * own.grid[4], patch_count + len(own.patches)
    every, twins = np.concatenate(patches, dtype=PATCH), ways.vertices["twin"][joins]
    length = sum(_apart(every[at_vertex[end]], ways.vertices[end]) for end in (joins, twins))
    links.append(_links(at_vertex[joins], at_vertex[twins], np.asarray(length), crossing_of[joins]))
    source = np.concatenate([part for part, _ in links])
    order = np.argsort(source, kind="stable")
    return Acoustics(
        np.array(grids, GRID),
        np.searchsorted(np.concatenate(cells), np.arange(cell_count + 1)),
        every,
        np.searchsorted(source[order], np.arange(patch_count + 1)),
        np.concatenate([part for _, part in links], dtype=LINK)[order],
    )
