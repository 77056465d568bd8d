"""Queues, density and waiting, sampled once a second whether or not frames are recorded."""

import math
from functools import lru_cache

import numpy as np
import pandas as pd
import shapely

from wayout.building import Building
from wayout.building.arrays import OUTSIDE, Ways, record
from wayout.compiled import Array, Record, inlined, kernel
from wayout.scenario.shapes import Geometry
from wayout.state import State
from wayout.state.people import CHECKING_OUT, LEAVING, WALKING

INTERVAL = 1.0
QUEUEING = 0.5
"""One who is on their way at less than this share of their free speed is queueing."""
CONGESTED = 4.0
"""People per square metre. IMO MSC.1/Circ.1533 calls it congestion if this is exceeded for over 10% of the time."""

_GRID = record(x0="i4", y0="i4", columns="i4", rows="i4", first="i8")
"""A zone's tiles of 1 m, with an empty border. Zones have their own, so that nothing is averaged through a door."""
_TILE = record(area="f4", count="i4", peak="f4", congested="f4", waiting="f4")
_SAMPLES = (np.arange(8) + 0.5) / 8


@lru_cache(maxsize=4096)
def _tile_areas(zone: Geometry) -> tuple[Array, Array]:
    """The corner of a zone's grid, and how much of each tile is in the zone."""
    low, high = np.floor(zone.bounds[:2]).astype(int) - 1, np.floor(zone.bounds[2:]).astype(int) + 2
    shapely.prepare(zone)
    x, y = np.arange(low[0], high[0]), np.arange(low[1], high[1])
    areas = shapely.contains_xy(zone, x + 0.5, y[:, None] + 0.5).astype(np.float32)
    on_edge = np.zeros(areas.shape, bool)
    column, row = (shapely.get_coordinates(zone.boundary.segmentize(0.25)) - low).astype(int).T
    on_edge[row, column] = True
    row, column = np.nonzero(on_edge)
    inside = shapely.contains_xy(zone, x[column, None, None] + _SAMPLES, y[row, None, None] + _SAMPLES[:, None])
    areas[row, column] = inside.mean(axis=(1, 2))
    return low, areas


@inlined
def _tile_of(grid: Record, person: Record) -> int:
    column = min(max(math.floor(person.x) - grid.x0, 1), grid.columns - 2)
    return int(grid.first + min(max(math.floor(person.y) - grid.y0, 1), grid.rows - 2) * grid.columns + column)


@kernel
def _sample(people: Array, ways: Ways, grids: Array, tiles: Array, queued: Array, waited: Array, time: float) -> None:
    for index in range(len(people)):
        person = people[index]
        if person.activity < LEAVING:
            tile = tiles[_tile_of(grids[person.zone], person)]
            tile.count += 1
            under_way = person.activity in (WALKING, CHECKING_OUT) and time - person.start_time > 0.5
            if under_way and person.speed < QUEUEING * person.wished_speed:
                tile.waiting += INTERVAL
                waited[index] += INTERVAL
                # One who passed a portal in this very step has no station yet, and still counts at that portal.
                station = person.station if person.station >= 0 else person.vertex
                if station >= 0 and ways.vertices[station].gate >= 0:
                    queued[ways.gates[ways.vertices[station].gate].crossing] += 1
    for index in range(len(people)):
        person = people[index]
        if person.activity < LEAVING:
            grid = grids[person.zone]
            middle, count, area = _tile_of(grid, person), 0.0, 0.0
            for up in range(-1, 2):
                for across in range(-1, 2):
                    other, weight = (
                        tiles[middle + up * grid.columns + across],
                        (1 - 0.5 * abs(up)) * (1 - 0.5 * abs(across)),
                    )
                    count, area = count + weight * other.count, area + weight * other.area
            tile, density = tiles[middle], count / max(area, 1.0)
            tile.peak = max(tile.peak, density)
            if density > CONGESTED:
                tile.congested += INTERVAL / tile.count
    for index in range(len(people)):
        if people[index].activity < LEAVING:
            tiles[_tile_of(grids[people[index].zone], people[index])].count = 0


class Crowding:
    """Density is the count over the walkable area of a tile and its eight neighbours, weighted 1-2-1 each way."""

    def __init__(self, building: Building, state: State) -> None:
        self._building, self._state = building, state
        zones = [area for surface in building.surfaces if surface.kind != OUTSIDE for area in surface.sheet.zone_areas]
        tiled = [_tile_areas(zone) for zone in zones]
        starts = np.cumsum([0, *(areas.size for _, areas in tiled)])
        self._grids = np.array(
            [(*low, *areas.shape[::-1], first) for (low, areas), first in zip(tiled, starts, strict=False)], _GRID
        )
        self._tiles = np.zeros(starts[-1], _TILE)
        self._tiles["area"] = np.concatenate([areas.ravel() for _, areas in tiled])
        self._queues: list[tuple[Array, Array, Array]] = [(np.zeros(0), np.zeros(0, int), np.zeros(0, np.int32))]
        self._due = 0.0
        self.waited = np.zeros(len(state.people), np.float32)
        """Seconds that each person has queued."""

    def observe(self) -> None:
        state = self._state
        if state.time >= self._due:
            self._due += INTERVAL
            queued = np.zeros(len(self._building.places.crossings), np.int32)
            _sample(state.people, self._building.ways, self._grids, self._tiles, queued, self.waited, state.time)
            if len(where := np.flatnonzero(queued)):
                self._queues.append((np.full(len(where), state.time), where, queued[where]))

    def queues(self) -> pd.DataFrame:
        building = self._building
        time, crossing, people = map(np.concatenate, zip(*self._queues, strict=True))
        facts = building.places.crossings[crossing]
        names = np.array([portal.name for portal in building.portals], object)[facts["portal"]]
        floors = np.array([surface.name for surface in building.surfaces], object)[facts["from_surface"]]
        table = pd.DataFrame({"time": time, "name": names, "floor": floors, "people": people})
        return (
            table.astype({"name": str, "floor": str})
            .groupby(["time", "name", "floor"], as_index=False, sort=False)
            .sum()
        )

    def density(self) -> pd.DataFrame:
        building, used = self._building, np.flatnonzero(self._tiles["peak"])
        zone = np.searchsorted(self._grids["first"], used, side="right") - 1
        grid, tiles, surface = self._grids[zone], self._tiles[used], building.ways.zones["surface"][zone]
        row, column = np.divmod(used - grid["first"], grid["columns"])
        x, y = building.to_plan(surface, grid["x0"] + column + 0.5, grid["y0"] + row + 0.5).round(3).T
        floors = pd.array(np.array([surface.name for surface in building.surfaces], object)[surface], str)
        table = pd.DataFrame({"floor": floors, "x": x, "y": y, "area": tiles["area"], "peak_density": tiles["peak"]})
        table = table.assign(congested_time=tiles["congested"], waiting_time=tiles["waiting"])
        # A tile that a door or a wall divides shows its worse part.
        merged = {"area": "sum", "peak_density": "max", "congested_time": "max", "waiting_time": "sum"}
        table = table.groupby(["floor", "x", "y"], as_index=False, sort=False).agg(merged)
        return table.astype(dict.fromkeys(merged, float)).round(3)
