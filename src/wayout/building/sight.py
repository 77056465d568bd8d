"""Finding the lines near a point, and casting rays between them."""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wayout.building.arrays import ENTRY, REACH, SURFACE, Sight
from wayout.compiled import Array, Record, float64, helper, inlined, int64, kernel
from wayout.lanes import WIDTH, Lanes, as_bits, first_lanes, greater, least, lesser, load, where

CELL_SIZE = 1.0
MOST_CELLS = 250_000
"""Per surface. Cells grow on a plan that would need more."""

_HALF_DIAGONAL = 0.7072
_OVERLAP = 5e-4
"""Metres by which a line is taken to be longer at each end, so that no ray slips between two that meet."""


def index_lines(lines: Array) -> Sight:
    """The grid for the lines of one surface."""
    start = np.column_stack([lines["x"], lines["y"]]).astype(float)
    along = np.column_stack([lines["ux"], lines["uy"]]).astype(float)
    length = lines["length"].astype(float)
    low, high = np.floor(start.min(axis=0)) - 1, start.max(axis=0) + 1
    size = float(np.float32(max(CELL_SIZE, math.sqrt(np.prod(high - low) / MOST_CELLS))))
    shape = np.ceil((high - low) / size).astype(np.int64)

    counts = np.ceil(length / size).astype(np.int64)
    line = np.repeat(np.arange(len(lines)), counts)
    step = np.arange(len(line)) - np.repeat(np.cumsum(counts) - counts, counts)
    samples = start[line] + along[line] * ((step + 0.5) * (length / counts)[line])[:, None]
    reach = REACH + _HALF_DIAGONAL * size
    span = np.arange(-math.ceil(reach / size + 0.5), math.ceil(reach / size + 0.5) + 1)
    column, row = (((samples[:, axis] - low[axis]) // size).astype(np.int64)[:, None] + span for axis in (0, 1))
    column, row = np.clip(column, 0, shape[0] - 1), np.clip(row, 0, shape[1] - 1)
    pairs = (row[:, :, None] * shape[0] + column[:, None, :]) * len(lines) + line[:, None, None]
    pairs = np.sort(pairs, axis=None)
    cell, line = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(lines))

    offset = low + (np.column_stack([cell % shape[0], cell // shape[0]]) + 0.5) * size - start[line]
    foot = np.clip((offset * along[line]).sum(axis=1), 0, length[line])
    distance = np.hypot(*(offset - foot[:, None] * along[line]).T)
    kept = np.flatnonzero(distance <= reach)
    kept = kept[np.lexsort((distance[kept], cell[kept]))]
    entries = np.zeros(len(kept), ENTRY)
    entries["line"], entries["distance"] = line[kept], distance[kept]
    cells = np.searchsorted(cell[kept], np.arange(np.prod(shape) + 1)).astype(np.int32)
    surfaces = np.zeros(1, SURFACE)
    surfaces["x0"], surfaces["y0"], surfaces["cell_size"] = low[0], low[1], size
    surfaces["cells_per_metre"] = 1 / size
    surfaces["columns"], surfaces["rows"] = shape
    table = np.zeros((6, len(entries) + WIDTH), np.float32)
    table[:, :-WIDTH] = [lines[name][entries["line"]] for name in ("x", "y", "ux", "uy", "length", "gap")]
    return Sight(surfaces, cells, entries, lines, table)


@inlined
def _cell_at(sight: Sight, surface: Record, x: float, y: float) -> tuple[int, int, float]:
    """The range of the entries of a point's cell, and a bound on how far the point is from the cell's centre."""
    across, up = (x - surface.x0) * surface.cells_per_metre, (y - surface.y0) * surface.cells_per_metre
    column, row = min(max(int(across), 0), surface.columns - 1), min(max(int(up), 0), surface.rows - 1)
    cell = surface.first_cell + row * surface.columns + column
    return int64(sight.cells[cell]), int64(sight.cells[cell + 1]), _HALF_DIAGONAL * surface.cell_size


@inlined
def _seen_from(sight: Sight, entry: int, x: float, y: float) -> tuple[Lanes, Lanes]:
    """How far a point is along, and in front of, each of the lines from this entry on."""
    dx, dy = x - load(sight.table, 0, entry), y - load(sight.table, 1, entry)
    ux, uy = load(sight.table, 2, entry), load(sight.table, 3, entry)
    return ux * dx + uy * dy, ux * dy - uy * dx


@inlined
def lines_near(sight: Sight, surface: Record, x: float, y: float, radius: float, found: Array) -> tuple[int, float]:
    """Put the lines that face a point from within `radius` (at most REACH) into `found`.

    Returns their number, and the distance to the nearest, or else the radius.
    """
    entry, end, off_centre = _cell_at(sight, surface, x, y)
    count, nearest = 0, float64(radius * radius)
    while entry < end and sight.entries[entry].distance <= radius + off_centre:
        along, front = _seen_from(sight, entry, x, y)
        past = along - lesser(greater(along, 0.0), load(sight.table, 4, entry))
        squared = past * past + front * front
        near = first_lanes(end - entry) & (front >= 0.0) & (squared < radius * radius)
        nearest, bits = min(nearest, least(where(near, squared, math.inf))), as_bits(near)
        while bits:
            found[count] = surface.first_line + sight.entries[entry + trailing_zeros(bits)].line
            count, bits = count + 1, bits & (bits - 1)
        entry += WIDTH
    return count, math.sqrt(nearest)


@inlined
def side_of(line: Record, x: float, y: float) -> float:
    """How far a point is in front of a line; negative behind it."""
    return float(line.ux * (y - line.y) - line.uy * (x - line.x))


@inlined
def offset_from(line: Record, x: float, y: float) -> tuple[float, float]:
    """From the nearest point of a line to this point."""
    foot = min(max((x - line.x) * line.ux + (y - line.y) * line.uy, 0.0), line.length)
    return x - line.x - foot * line.ux, y - line.y - foot * line.uy


@inlined
def passing(line: Record, x0: float, y0: float, x1: float, y1: float) -> float:
    """The share of a move at which it passes a line from the front; inf if it does not."""
    before, after = side_of(line, x0, y0), side_of(line, x1, y1)
    if before < 0 or after >= 0:
        return math.inf
    share = before / (before - after)
    foot = (x0 + share * (x1 - x0) - line.x) * line.ux + (y0 + share * (y1 - y0) - line.y) * line.uy
    return share if -_OVERLAP <= foot <= line.length + _OVERLAP else math.inf


@helper
def first_hit(
    sight: Sight, surface: Record, x0: float, y0: float, x1: float, y1: float, girth: float, nearest: bool
) -> float:
    """The share of a ray at which a line stops it, or inf. Unless `nearest`, any such line will do."""
    length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
    probes = int(length * (0.5 / REACH)) + 1
    stride, hit = 1 / probes, math.inf
    for probe in range(probes):
        share = (probe + 0.5) * stride
        entry, end, off_centre = _cell_at(sight, surface, x0 + share * (x1 - x0), y0 + share * (y1 - y0))
        while entry < end and sight.entries[entry].distance <= 0.5 * length * stride + off_centre:
            (from_along, before), (to_along, after) = _seen_from(sight, entry, x0, y0), _seen_from(sight, entry, x1, y1)
            shares = before / (before - after)
            foot = from_along + shares * (to_along - from_along)
            stops = first_lanes(end - entry) & (before >= 0.0) & (after < 0.0) & (load(sight.table, 5, entry) < girth)
            stops = stops & (foot > -_OVERLAP) & (foot < load(sight.table, 4, entry) + _OVERLAP)
            if as_bits(stops):
                hit = min(hit, least(where(stops, shares, math.inf)))
                if not nearest:
                    return hit
            entry += WIDTH
        if hit <= (probe + 1) * stride:
            break
    return hit


@inlined
def clear(sight: Sight, surface: Record, x0: float, y0: float, x1: float, y1: float, girth: float) -> bool:
    """Whether no wall, portal or too narrow gap lies between two points."""
    return first_hit(sight, surface, float64(x0), float64(y0), float64(x1), float64(y1), float64(girth), False) > 1


@kernel
def _cast(sight: Sight, rays: Array, shares: Array) -> None:
    for i in range(len(rays)):
        x0, y0, x1, y1 = rays[i, 0], rays[i, 1], rays[i, 2], rays[i, 3]
        shares[i] = min(first_hit(sight, sight.surfaces[0], x0, y0, x1, y1, math.inf, True), 1.0)


def free_distance(sight: Sight, start: Array, direction: Array, limit: Array | float) -> Array:
    """How far each ray gets on a single surface, up to a limit."""
    lengths = np.broadcast_to(limit, len(start))
    shares = np.empty(len(start))
    _cast(sight, np.ascontiguousarray(np.hstack([start, start + direction * lengths[:, None]]), float), shares)
    return np.asarray(shares * lengths)


@inlined
def turned(crossing: Record, x: float, y: float) -> tuple[float, float]:
    """A direction, on the surface beyond a crossing."""
    return crossing.cos * x - crossing.sin * y, crossing.sin * x + crossing.cos * y


@inlined
def carried(crossing: Record, x: float, y: float) -> tuple[float, float]:
    """A point, on the surface beyond a crossing."""
    x, y = turned(crossing, x, y)
    return x + crossing.shift_x, y + crossing.shift_y
