"""Finding the lines near a point, and casting rays between them."""

import math

import numpy as np

from wayout.building.arrays import ENTRY, REACH, SURFACE, Sight
from wayout.compiled import Array, Record, helper, inlined, kernel

CELL_SIZE = 1.0
MOST_CELLS = 250_000
"""Per surface. Cells grow on a plan that would need more."""

_HALF_DIAGONAL = 0.7072
_OVERLAP = 1e-4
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
    surfaces["columns"], surfaces["rows"] = shape
    return Sight(surfaces, cells, entries, lines)


@inlined
def lines_near(sight: Sight, surface: Record, x: float, y: float, radius: float) -> tuple[int, int]:
    """A range of entries that holds every line within `radius` (at most REACH) of a point, and maybe others."""
    across, up = (x - surface.x0) / surface.cell_size, (y - surface.y0) / surface.cell_size
    column, row = min(max(int(across), 0), surface.columns - 1), min(max(int(up), 0), surface.rows - 1)
    cell = surface.first_cell + row * surface.columns + column
    first, last = np.int64(sight.cells[cell]), np.int64(sight.cells[cell + 1])
    end = first
    if first < last:
        limit = radius + surface.cell_size * math.sqrt((across - column - 0.5) ** 2 + (up - row - 0.5) ** 2)
        while end < last and sight.entries[end].distance <= limit:
            end += 1
    return first, end  # type: ignore[return-value]


@inlined
def line_at(sight: Sight, surface: Record, entry: int) -> Record:
    return sight.lines[surface.first_line + sight.entries[entry].line]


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
    probes = int(length / (2 * REACH)) + 1
    hit = math.inf
    for probe in range(probes):
        share = (probe + 0.5) / probes
        first, end = lines_near(sight, surface, x0 + share * (x1 - x0), y0 + share * (y1 - y0), 0.5 * length / probes)
        for entry in range(first, end):
            line = line_at(sight, surface, entry)
            if line.gap < girth:
                hit = min(hit, passing(line, x0, y0, x1, y1))
                if hit <= 1 and not nearest:
                    return hit
        if hit <= (probe + 1) / probes:
            break
    return hit


@inlined
def clear(sight: Sight, surface: Record, x0: float, y0: float, x1: float, y1: float, girth: float) -> bool:
    """Whether no wall, portal or too narrow gap lies between two points."""
    # Fixed argument types, so that `first_hit` is compiled once.
    f = np.float64
    return first_hit(sight, surface, f(x0), f(y0), f(x1), f(y1), f(girth), np.bool_(False)) > 1  # type: ignore[arg-type]


@kernel
def _cast(sight: Sight, rays: Array, shares: Array) -> None:
    for i in range(len(rays)):
        x0, y0, x1, y1 = rays[i, 0], rays[i, 1], rays[i, 2], rays[i, 3]
        shares[i] = min(first_hit(sight, sight.surfaces[0], x0, y0, x1, y1, math.inf, np.bool_(True)), 1.0)  # type: ignore[arg-type]


def free_distance(sight: Sight, start: Array, direction: Array, limit: Array | float) -> Array:
    """How far each ray gets on a single surface, up to a limit."""
    lengths = np.broadcast_to(limit, len(start))
    shares = np.empty(len(start))
    _cast(sight, np.ascontiguousarray(np.hstack([start, start + direction * lengths[:, None]]), float), shares)
    return np.asarray(shares * lengths)
