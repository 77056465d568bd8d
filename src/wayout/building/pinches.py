"""Where walls come close to each other: gaps too narrow for a body, and necks where a crowd may queue."""

from dataclasses import dataclass

import numpy as np
import shapely

from wayout.building.arrays import Sight
from wayout.building.outline import FINEST, Segments, dot, left_of
from wayout.building.sight import free_distance
from wayout.compiled import Array

WIDEST_NECK = 3.0
COLUMN = 1.5
"""Metres across. A smaller obstacle is walked round on both sides, and makes no neck."""
WIDENING = 1.3
"""The space on one side of a neck is at least this many times as wide, and 0.5 m wider."""

TAPERS = (6.0, 24.0)
"""Metres over which a taper may take to do so."""

_BRUSHING = 0.28
_SKEW = 0.02
"""Walls of real plans are not quite parallel, so a pinch may be this many radians from square."""


@dataclass(frozen=True)
class Pinches:
    """Lines from a jutting corner to a wall, along which the gap is narrower than just before and after."""

    corner: Array
    side: Array
    spans: Array
    """(n, 2, 2)"""
    width: Array

    def only(self, which: Array) -> "Pinches":
        return Pinches(self.corner[which], self.side[which], self.spans[which], self.width[which])


def find_pinches(sides: Segments, is_wall: Array, walls: Sight, widest: float = WIDEST_NECK) -> Pinches:
    """All pinches up to a width, narrowest first."""
    corners = np.flatnonzero(sides.turn > 1e-6)
    which, side = sides.tree.query(shapely.points(sides.start[corners]), "dwithin", widest + FINEST)
    corner = corners[which]
    start = sides.start[corner]
    foot, share = sides.foot(side, start)
    width = np.hypot(*(foot - start).T)
    across = (foot - start) / np.maximum(width, 1e-12)[:, None]
    found = (
        (width > 1e-6)
        & is_wall[side]
        & (dot(across, sides.along[sides.previous[corner]]) >= -_SKEW)
        & (dot(across, sides.along[corner]) <= _SKEW)
        & (dot(across, left_of(sides.along[corner] + sides.along[sides.previous[corner]])) > -1e-9)
        & (dot(across, left_of(sides.along[side])) <= 1e-9)
        & ((share < 1) | ~is_wall[sides.next[side]] | (dot(across, sides.along[sides.next[side]]) >= -_SKEW))
        & ((share > 0) | ~is_wall[sides.previous[side]] | (dot(across, sides.along[sides.previous[side]]) <= _SKEW))
    )
    pinches = Pinches(corner, side, np.stack([start, foot], axis=1), width).only(found)
    across, margin = across[found], np.minimum(FINEST, pinches.width / 4)
    length = pinches.width - 2 * margin
    free = free_distance(walls, pinches.spans[:, 0] + across * margin[:, None], across, length)
    pinches = pinches.only(free >= length)
    return pinches.only(np.argsort(pinches.width.round(3), kind="stable"))


def distinct(pinches: Pinches) -> Pinches:
    """Without the repeats that come from finding a pinch from both of its corners."""
    middles = np.column_stack([pinches.spans.mean(axis=1), pinches.width]).round(4)
    return pinches.only(np.sort(np.unique(middles, axis=0, return_index=True)[1]))


def _widens(pinches: Pinches, walls: Sight, sign: int, far: float = 0.0) -> Array:
    """At once; or else some way off, looking `far`."""
    middle = pinches.spans.mean(axis=1)
    across = (pinches.spans[:, 1] - pinches.spans[:, 0]) / pinches.width[:, None]
    onward = sign * left_of(across)
    # Far enough to get past a side door, which is not a widening of its corridor.
    depth = free_distance(walls, middle, onward, np.maximum(max(1.3, far), 0.75 * pinches.width))
    needed = np.maximum(WIDENING * pinches.width, pinches.width + 0.5)
    widens = depth > 0.5
    for share in (0.52, 0.74, 0.96) if far else (0.3, 0.52, 0.74, 0.96):
        probe = middle + onward * (share * depth)[:, None]
        widens &= free_distance(walls, probe, across, needed) + free_distance(walls, probe, -across, needed) >= needed
    return np.asarray(widens)


def find_necks(
    pinches: Pinches, sides: Segments, walls: Sight, declared: Array, narrowest: float, *, all_limits: bool = False
) -> Array:
    """The spans of the pinches that open into a wider space, unless a narrower or declared portal is just there.

    With `all_limits`, so do the waist of a taper, and a gap beside a column up to the width COLUMN.
    """
    large = sides.ring_size[sides.ring] > COLUMN
    counts = (large[pinches.corner] & large[pinches.side]) | (all_limits & (pinches.width <= COLUMN))
    necks = distinct(pinches.only((pinches.width >= narrowest) & counts))
    looks = (0.0, *TAPERS) if all_limits else (0.0,)
    spans = necks.spans[np.any([_widens(necks, walls, sign, far) for sign in (1, -1) for far in looks], axis=0)]
    # One that brushes past a third wall is really two openings in a row.
    across = spans[:, ::-1] - spans
    widths = np.hypot(*across[:, 0].T)
    inner = shapely.linestrings(spans + across * np.minimum(0.3 / widths, 0.49)[:, None, None])
    spans = np.concatenate(
        [
            declared,
            np.delete(spans, sides.tree.query(inner, "dwithin", np.minimum(_BRUSHING, 0.45 * widths))[0], axis=0),
        ]
    )
    lines, middles = shapely.linestrings(spans), spans.mean(axis=1)
    later, earlier = shapely.STRtree(lines).query(lines, "dwithin", 1.0)
    later, earlier = later[later > earlier], earlier[later > earlier]
    apart = middles[later] - middles[earlier]
    distance, across = np.hypot(*apart.T), spans[earlier, 1] - spans[earlier, 0]
    in_line = np.abs(dot(apart, across)) < 0.5 * dot(across, across)
    in_sight = free_distance(walls, middles[earlier], apart / np.maximum(distance, 1e-9)[:, None], distance) >= distance
    # The two sides of a bend are equally narrow. Keeping just one would make a result depend on how the plan is turned.
    other, widths = spans[later, 1] - spans[later, 0], shapely.length(lines)
    bend = (
        (earlier >= len(declared))
        & (widths[later] < 1.05 * widths[earlier])
        & (np.abs(dot(across, other)) < 0.5 * widths[later] * widths[earlier])
    )
    bend &= (
        np.linalg.norm(spans[later][:, :, None] - spans[earlier][:, None], axis=-1).min(axis=(1, 2), initial=1) < FINEST
    )
    clash = ((in_line & in_sight) | shapely.dwithin(lines[later], lines[earlier], 5 * FINEST)) & ~bend
    kept = np.ones(len(spans), bool)
    for one, rival in sorted(zip(later[clash].tolist(), earlier[clash].tolist(), strict=True)):
        kept[one] &= not kept[rival]
    return np.asarray(spans[len(declared) :][kept[len(declared) :]])
