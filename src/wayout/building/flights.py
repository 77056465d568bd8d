"""A flight's slope, and its course in plan. People walk on it unrolled, with x running down from the top."""

import math
from dataclasses import dataclass

import numpy as np

from wayout.building.outline import dot, left_of
from wayout.compiled import Array

USUAL_SLOPE = math.atan2(178, 279)
"""Radians, for a stair whose floors give no rise: the riser and tread of the SFPE figures."""


@dataclass(frozen=True)
class Course:
    """Where a flight lies in plan: its two edges, and the share of its length at each of their points."""

    left: Array
    right: Array
    shares: Array
    length: float
    widths: tuple[float, float]

    def to_plan(self, x: Array, y: Array) -> Array:
        """From unrolled coordinates to the user's."""
        share = x / self.length
        leftward = 0.5 + y / np.interp(share, [0, 1], self.widths)
        left, right = (
            np.column_stack([np.interp(share, self.shares, edge[:, axis]) for axis in (0, 1)])
            for edge in (self.left, self.right)
        )
        return np.asarray(right + leftward[:, None] * (left - right))


def _likely_bends(ends: Array, outward: Array, run: float, width: float) -> Array:
    """Straight where the two ends face each other; else out from each and round, as long as the flight."""
    apart = ends[1] - ends[0]
    if apart @ outward[0] > 0 > apart @ outward[1] and outward[0] @ outward[1] < -0.7:
        return np.zeros((0, 2))
    depth = np.linspace(0, run / 2, 200)[:, None]
    total = 2 * depth[:, 0] + np.hypot(*(apart + depth * (outward[1] - outward[0])).T)
    return np.asarray(ends + max(depth[np.abs(total - run).argmin(), 0], width / 2) * outward)


def course(top: Array, bottom: Array, bends: Array, length: float, run: float) -> Course:
    """The course between two lines, each with its floor on the left, through the given bends if there are any."""
    widths = (math.dist(*top), math.dist(*bottom))
    ends = np.array([top.mean(axis=0), bottom.mean(axis=0)])
    outward = -left_of(np.array([top[1] - top[0], bottom[1] - bottom[0]])) / np.array(widths)[:, None]
    points = [ends[0]]
    for bend in bends if len(bends) else _likely_bends(ends, outward, run, max(widths)):
        if min(math.dist(bend, points[-1]), math.dist(bend, ends[1])) > 0.05:
            points.append(bend)
    middle = np.array([*points, ends[1]])
    steps = np.diff(middle, axis=0)
    lengths = np.maximum(np.hypot(*steps.T), 1e-9)
    normals = left_of(steps / lengths[:, None])
    shares = np.append(0, np.cumsum(lengths)) / lengths.sum()
    mitre = (normals[:-1] + normals[1:]) / np.maximum(1 + dot(normals[:-1], normals[1:]), 0.5)[:, None]
    half = mitre * np.interp(shares[1:-1], [0, 1], widths)[:, None] / 2
    left = np.vstack([top[1], middle[1:-1] + half, bottom[0]])
    right = np.vstack([top[0], middle[1:-1] - half, bottom[1]])
    return Course(left, right, shares, length, widths)


def stair_speed_factor(slope: float) -> float:
    """From Fruin's horizontal speed to that along the slope. Assumed: no stair is faster than the usual one."""
    return min(math.sqrt(math.tan(USUAL_SLOPE) / math.tan(slope)), 1) / math.cos(USUAL_SLOPE)
