"""Queues, density, waiting and panic, sampled once a second whether or not frames are recorded."""

import numpy as np
import pandas as pd

from wayout.building import Building
from wayout.building.arrays import Ways, constants, record
from wayout.compiled import Array, kernel
from wayout.state import State
from wayout.state.minds import FEAR
from wayout.state.people import CHECKING_OUT, LEAVING, QUEUEING, SHELTERED, WALKING
from wayout.state.tiles import Tiles, count_people, density_at, tile_at, tiles_for

INTERVAL = 1.0
COARSEST = 1 / 30
PEOPLE_PER_SECOND = 250
"""Sampling would take far longer than the network engine itself. So without panic its samples are up to COARSEST of
the time so far apart, and a second for each PEOPLE_PER_SECOND people at most."""
CONGESTED = 4.0
"""People per square metre. IMO MSC.1/Circ.1533 calls it congestion if this is exceeded for over 10% of the time."""

_TALLY = record(peak="f4", congested="f4", extreme="f4", waiting="f4", stay="f4", panic="f4", peak_panic="f4")
"""What a tile has seen. `stay` is in person-seconds, and `panic` is summed over those."""
_MOOD = record(time="f8", inside="i4", afraid="i4", panicking="i4", mean="f8", peak="f8")


@kernel
def _sample(
    people: Array,
    minds: Array,
    ways: Ways,
    floor: Tiles,
    tallies: Array,
    queued: Array,
    waited: Array,
    mood: Array,
    limits: Array,
    interval: float,
) -> None:
    count_people(floor, people, 1)
    now, limit = mood[0], limits[0]
    for index in range(len(people)):
        person, panic = people[index], minds[index].panic
        if person.activity >= LEAVING:
            continue
        tile, density = (
            tile_at(floor.grids[person.zone], person.x, person.y),
            density_at(floor, person.zone, person.x, person.y),
        )
        tally, share = tallies[tile], interval / floor.tiles[tile].count
        tally.peak = max(tally.peak, density)
        tally.congested += share * (density > CONGESTED)
        tally.extreme += share * (density > limit.extreme)
        if person.activity >= SHELTERED:
            continue
        waited[index].extreme += interval * (density > limit.extreme)
        tally.stay, tally.panic = tally.stay + interval, tally.panic + interval * panic
        tally.peak_panic, now.peak, now.mean = max(tally.peak_panic, panic), max(now.peak, panic), now.mean + panic
        now.inside, now.afraid = now.inside + 1, now.afraid + (panic > FEAR)
        now.panicking += panic > limit.panicking
        under_way = person.activity in (WALKING, CHECKING_OUT) and now.time - person.start_time > 0.5
        if under_way and person.speed < QUEUEING * person.wished_speed and person.haste > 0 and minds[index].errand < 0:
            tally.waiting += interval
            waited[index].queueing += interval
            # One who passed a portal in this very step has no station yet, and still counts at that portal.
            station = person.station if person.station >= 0 else person.vertex
            if station >= 0 and ways.vertices[station].gate >= 0:
                queued[ways.gates[ways.vertices[station].gate].crossing] += 1
    now.mean /= max(now.inside, 1)
    count_people(floor, people, -1)


class Crowding:
    """Tallies by tile, by portal, by person and by second."""

    def __init__(self, building: Building, state: State) -> None:
        self._building, self._state = building, state
        self._floor, scenario = tiles_for(building), building.layout.scenario
        self._tallies = np.zeros(len(self._floor.tiles), _TALLY)
        self._limits = constants(extreme=scenario.harm.extreme_density, panicking=scenario.panic.panicking)
        self._moods: list[Array] = []
        self._queues: list[tuple[Array, Array, Array]] = [(np.zeros(0), np.zeros(0, int), np.zeros(0, np.int32))]
        self.due_at, self.interval = 0.0, INTERVAL
        leaps = state.beat > 1 and scenario.panic.model == "none"
        self._longest = len(state.people) // PEOPLE_PER_SECOND * INTERVAL * leaps
        self.waited = np.zeros(len(state.people), record(queueing="f4", extreme="f4"))
        """Seconds that each person has queued, and has spent at extreme density."""

    def observe(self) -> None:
        state = self._state
        if state.time >= self.due_at:
            self.interval = max(INTERVAL, min(state.time * COARSEST // INTERVAL * INTERVAL, self._longest))
            self.due_at += self.interval
            queued = np.zeros(len(self._building.places.crossings), np.int32)
            self._moods.append(mood := np.array([(state.time, 0, 0, 0, 0, 0)], _MOOD))
            ways = self._building.ways
            _sample(
                state.people,
                state.minds,
                ways,
                self._floor,
                self._tallies,
                queued,
                self.waited,
                mood,
                self._limits,
                self.interval,
            )
            if len(where := np.flatnonzero(queued)):
                times = np.arange(state.time, self.due_at - INTERVAL / 2, INTERVAL)
                places, sizes = np.tile(where, len(times)), np.tile(queued[where], len(times))
                self._queues.append((times.repeat(len(where)), places, sizes))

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

    def panic(self) -> pd.DataFrame:
        moods = np.concatenate(
            self._moods if self._building.layout.scenario.panic.model != "none" else [self._moods[0][:0]]
        )
        return pd.DataFrame(moods[moods["inside"] > 0]).round(3)

    def density(self) -> pd.DataFrame:
        building, used = self._building, np.flatnonzero(self._tallies["peak"])
        zone = np.searchsorted(self._floor.grids["first"], used, side="right") - 1
        grid, tiles, surface = self._floor.grids[zone], self._tallies[used], building.ways.zones["surface"][zone]
        row, column = np.divmod(used - grid["first"], grid["columns"])
        x, y = building.to_plan(surface, grid["x0"] + column + 0.5, grid["y0"] + row + 0.5).round(3).T
        floors = pd.array(np.array([surface.name for surface in building.surfaces], object)[surface], str)
        table = pd.DataFrame({"floor": floors, "x": x, "y": y, "area": self._floor.tiles["area"][used]})
        table = table.assign(
            peak_density=tiles["peak"], congested_time=tiles["congested"], extreme_time=tiles["extreme"]
        )
        table = table.assign(waiting_time=tiles["waiting"], person_time=tiles["stay"])
        table = table.assign(mean_panic=tiles["panic"], peak_panic=tiles["peak_panic"])
        # A tile that a door or a wall divides shows its worse part.
        summed = ("area", "waiting_time", "person_time", "mean_panic")
        merged = {column: "sum" if column in summed else "max" for column in table.columns[3:]}
        table = table.groupby(["floor", "x", "y"], as_index=False, sort=False).agg(merged)
        table["mean_panic"] /= table["person_time"].clip(lower=INTERVAL)
        return table.astype(dict.fromkeys(merged, float)).round(3)
