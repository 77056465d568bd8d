"""Flow, density, speed and lanes from tracks, by the method that gave the measured figures."""

import math
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

FRAME = 0.1
"""Seconds between the frames of a simulated run."""
SPEED_SPAN = 0.3
"""Seconds before and after a frame over which a speed is taken."""
LANE_REACH = 0.3
"""Metres to either side within which another person is in the same lane: three quarters of a body's width."""
SHUFFLES = 5


@dataclass(frozen=True, eq=False)
class Tracks:
    points: Floats
    """(frames, people, 2). NaN where a person is absent."""
    interval: float

    @classmethod
    def of(cls, frames: pd.DataFrame, interval: float = FRAME) -> Self:
        """From a table of `id`, `time`, `x` and `y`."""
        frame = np.rint(frames["time"].to_numpy(float) / interval).astype(int)
        who, ids = pd.factorize(frames["id"], sort=True)
        points = np.full((frame.max() + 1, len(ids), 2), np.nan)
        points[frame, who] = frames[["x", "y"]].to_numpy(float)
        return cls(points, interval)

    def within(self, box: shapely.Geometry) -> Self:
        """What a camera sees that covers this rectangle."""
        low, high = np.reshape(box.bounds, (2, 2))
        seen = ((low < self.points) & (self.points < high)).all(axis=-1, keepdims=True)
        return type(self)(np.where(seen, self.points, np.nan), self.interval)

    def crossings(self, axis: str, value: float) -> Floats:
        """When people first crossed the line on which `axis` has this value, in order."""
        offset = self.points[..., "xy".index(axis)] - value
        crossed = np.isfinite(offset[:-1] + offset[1:]) & ((offset[:-1] > 0) != (offset[1:] > 0))
        who = np.flatnonzero(crossed.any(axis=0))
        frame = crossed.argmax(axis=0)[who]
        before, after = offset[frame, who], offset[frame + 1, who]
        return np.sort((frame + before / (before - after)) * self.interval)

    def steady_frames(self, crossings: Floats) -> list[int]:
        """One frame a second, from the 25% to the 75% crossing, unless nobody is in it."""
        if not len(crossings):
            return []
        start, end = crossings[[_rank(crossings, 0.25), _rank(crossings, 0.75)]]
        frames = (round(time / self.interval) for time in np.arange(start, end, 1.0))
        return [frame for frame in frames if np.isfinite(self.points[frame]).any()]

    def speeds(self, frame: int) -> Floats:
        """Over the span to both sides; over one side for someone who has just come or is about to go."""
        span, now = round(SPEED_SPAN / self.interval), self.points[frame]
        absent = np.full_like(now, np.nan)
        ends = np.array(
            [self.points[at] if 0 <= at < len(self.points) else absent for at in (frame - span, frame + span)]
        )
        before, after = np.where(np.isnan(ends), now, ends)
        sides = np.isfinite(ends[..., 0]).sum(axis=0).clip(min=1)
        return np.asarray(np.hypot(*(after - before).T) / (sides * span * self.interval))

    def voronoi(self, frame: int, walkable: shapely.Geometry, area: shapely.Geometry) -> tuple[float, float]:
        """Density Σ(aᵢ / Aᵢ) / A and speed Σ(aᵢ vᵢ) / A, where aᵢ is the part of the cell Aᵢ that lies in the area A.

        Walls cut the cells, and a person keeps only the piece that they stand in.
        """
        here = np.flatnonzero(np.isfinite(self.points[frame, :, 0]))
        # Points exactly on a lattice, as the grid engine has them, make cells that GEOS cannot cut.
        sites = self.points[frame, here] + np.random.default_rng(0).uniform(-1e-5, 1e-5, (len(here), 2))
        cells = shapely.get_parts(
            shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=walkable, ordered=True)
        )
        if len(sites) == 1:
            cells = np.array([walkable])
        near = np.flatnonzero(shapely.intersects(cells, area))
        cells = shapely.intersection(cells[near], walkable)
        for index in np.flatnonzero(shapely.get_num_geometries(cells) > 1):
            pieces = shapely.get_parts(cells[index])
            cells[index] = pieces[shapely.distance(pieces, shapely.Point(sites[near[index]])).argmin()]
        shares = shapely.area(shapely.intersection(cells, area)) / shapely.area(area)
        return float((shares / shapely.area(cells)).sum()), float(shares @ self.speeds(frame)[here[near]])

    def lane_order(self, frames: list[int], reach: float) -> tuple[float, float]:
        """The order of the lanes along x within `reach` of x = 0, and the same with people's directions shuffled.

        It is the mean of ((same - opposite) / (same + opposite))², counting the others in a person's lane by their
        direction: 1 if no lane is shared by the two directions.
        """
        x = self.points[..., 0]
        first = x[np.isfinite(x).argmax(axis=0), np.arange(x.shape[1])]
        chance, orders = np.random.default_rng(0), []
        for frame in frames:
            inside = np.flatnonzero(np.abs(x[frame]) <= reach)
            y, directions = self.points[frame, inside, 1], np.sign(first[inside])
            in_lane = (np.abs(y[:, None] - y) < LANE_REACH) & ~np.eye(len(y), dtype=bool)
            in_lane = in_lane[in_lane.any(axis=1)]
            draws = np.column_stack([directions, *(chance.permutation(directions) for _ in range(SHUFFLES))])
            orders.extend((in_lane @ draws / in_lane.sum(axis=1, keepdims=True)) ** 2)
        if not orders:
            return math.nan, math.nan
        means = np.mean(orders, axis=0)
        return float(means[0]), float(means[1:].mean())


def _rank(crossings: Floats, share: float) -> int:
    return int(share * len(crossings))


def steady_flow(crossings: Floats) -> float:
    """People per second, from the 10% to the 90% crossing."""
    first, last = _rank(crossings, 0.1), _rank(crossings, 0.9)
    return float((last - first) / (crossings[last] - crossings[first])) if last > first else math.nan
