"""Making a timetable: one after another, people book a slot at every portal of their way."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from wayout.building import Building
from wayout.building.arrays import record
from wayout.compiled import Array
from wayout.mind.legs import Course, course_of
from wayout.mind.slots import NO_WAY, TOO_LATE, Ledger, alone, book, crossings_for, ledger_for, search
from wayout.scenario import Problem, ScenarioError
from wayout.scenario.reserving import Reservation

UNBOOKED = ("", "guide", "has waypoints", "family with a wheelchair", "to a refuge", "no way out found")
"""Why someone has no booking."""
BOOKED, GUIDE, WAYPOINTS, WITH_WHEELCHAIR, TO_REFUGE, TRAPPED = range(len(UNBOOKED))
CLEARLY = 1.02
"""The ratio of two times from which one is clearly longer."""
MOST_SLOTS = 2**28
"""Of all portals together."""

BOOKING = record(
    unbooked="i4",
    way="i4",  # In `Bookings.ways`, or -1.
    ready="f8",  # When they could leave.
    leave="f8",
    out="f8",
    just_in_time="f8",  # When they would leave for the same exit slot, if they had to wait for no other.
    counts_on="f8",  # The last time before one of their slots at which its portal opens; 0 for none.
)


@dataclass(frozen=True)
class Bookings:
    """A row for each person, and the crossings of each way that somebody takes."""

    rows: Array
    ways: list[tuple[int, ...]]

    @property
    def end(self) -> float:
        return float(self.rows["out"][self.rows["way"] >= 0].max(initial=0))

    @property
    def trapped(self) -> int:
        return int((self.rows["unbooked"] == TRAPPED).sum())


class _OutOfSlotsError(Exception):
    pass


class _Desk:
    """Takes the bookings of one timetable."""

    def __init__(self, course: Course, ledger: Ledger, people: Array, rows: Array, anywhere: list[Array]) -> None:
        self._course, self._ledger, self._people, self._anywhere = course, ledger, people, anywhere
        self._rows, self._slot = rows.copy(), float(ledger.grid[1])
        self._ways: dict[tuple[int, ...], int] = {}
        opens = course.is_open & ~np.roll(course.is_open, 1, axis=0)
        self._opened_at = np.maximum.accumulate(opens * course.epochs[:-1, None])

    def _search(self, who: int, allowed: Array, leave: float, by: float = math.inf) -> Array | None:
        count = search(self._course, self._ledger, self._people, who, allowed, leave, by)
        if count == TOO_LATE:
            raise _OutOfSlotsError
        return None if count == NO_WAY else self._ledger.steps[:count].copy()

    def _slot_of(self, time: float) -> int:
        return math.floor(time / self._slot + 1e-9)

    def _way(self, who: int, allowed: Array, ready: float, least: float) -> Array | None:
        """One that ends in the first slot possible, and starts as late as can be found: people wait where they are."""
        if (steps := self._search(who, allowed, ready)) is None:
            return None
        out, spare = float(steps["time"][0]), 0.0
        while (leave := out - least - spare) > ready + self._slot:
            if (later := self._search(who, allowed, leave, (self._slot_of(out) + 1) * self._slot - 1e-6)) is not None:
                return later
            spare = 3 * spare + self._slot
        return steps

    def _enter(self, who: int, steps: Array) -> None:
        book(self._course, self._ledger, steps)
        row, crossings, times = self._rows[who], steps["crossing"], steps["time"]
        row["way"] = self._ways.setdefault(tuple(crossings[::-1].tolist()), len(self._ways))
        row["leave"] = max(self._slot_of(times[-1] - steps["walk"][-1]) * self._slot, row["ready"])
        # Someone who comes late in their slot holds up those of the next, by less than one slot.
        row["out"] = (self._slot_of(times[0]) + 2) * self._slot
        row["just_in_time"] = times[0] - steps["walk"].sum()
        if len(self._opened_at) > 1:
            epochs = np.searchsorted(self._course.epochs, times, "right") - 1
            row["counts_on"] = self._opened_at[epochs, crossings].max()

    def serve(self, party: list[int], allowed: list[Array], least: list[float]) -> None:
        """Someone alone, or a family, which takes the way of its first. `least` is how long each needs alone."""
        rows, way, leave = self._rows, None, math.nan
        for who in party:
            steps = None if way is None else self._search(who, way & allowed[who], leave)
            for own in (allowed[who], self._anywhere[who]):
                steps = self._way(who, own, float(rows["ready"][who]), least[who]) if steps is None else steps
            if steps is None:
                rows["unbooked"][who] = TRAPPED
                continue
            self._enter(who, steps)
            if way is None and len(party) > 1:
                way, leave = np.isin(np.arange(len(allowed[who])), steps["crossing"]), float(rows["leave"][who])
        if way is not None:
            booked = [who for who in party if rows["way"][who] >= 0]
            rows["leave"][booked] = np.maximum(rows["leave"][booked].min(), rows["ready"][booked])

    def bookings(self) -> Bookings:
        return Bookings(self._rows, list(self._ways))


def _as_walked(people: Array) -> Array:
    """The people, with each family at the pace of its slowest."""
    people, kin = people.copy(), people["family"] >= 0
    family, slowest = people["family"][kin], np.full(people["family"].max() + 1, np.inf)
    np.minimum.at(slowest, family, (people["free_speed"] * people["haste"])[kin])
    people["haste"][kin] = slowest[family] / people["free_speed"][kin]
    return people


def _blank_rows(building: Building, people: Array) -> Array:
    rows, family = np.zeros(len(people), BOOKING), people["family"]
    rows["way"], rows["ready"] = -1, np.maximum(people["start_time"], people["entry_time"])
    rows["leave"] = rows["out"] = rows["just_in_time"] = np.nan
    via = np.array([bool(group.via) for group in building.layout.scenario.groups])[people["group"]]
    for why, some in ((WITH_WHEELCHAIR, people["step_free"] & (family >= 0)), (WAYPOINTS, via)):
        rows["unbooked"][some | np.isin(family, family[some & (family >= 0)])] = why
    rows["unbooked"][people["guide"]] = GUIDE
    return rows


def _parties(people: Array, who: Array) -> list[list[int]]:
    """In the order in which the first of each comes in `who`."""
    parties: dict[int, list[int]] = {}
    for person, family in zip(who.tolist(), people["family"][who].tolist(), strict=True):
        parties.setdefault(family if family >= 0 else -1 - person, []).append(person)
    return list(parties.values())


def make_bookings(building: Building, people: Array) -> Bookings:
    """For the people at time 0.

    Those who alone would be out first book first, so that few have to pass people who are still waiting. If it is
    clearly quicker, the order is the reverse, in which the slowest meet no queue.
    """
    scenario = building.layout.scenario
    slot, rows = (scenario.reservation or Reservation()).slot, _blank_rows(building, people)
    people, course = _as_walked(people), course_of(building, people)

    @cache
    def crossings(step_free: bool, exit_name: str | None) -> Array:
        return crossings_for(
            building, step_free=step_free, ends=building.named(exit_name, "exit") if exit_name else None
        )

    groups, traits = scenario.groups, people[["step_free", "group"]].tolist()
    allowed = [crossings(step_free, groups[group].exit) for step_free, group in traits]
    anywhere = [crossings(step_free, None) for step_free, _ in traits]
    out = alone(course, people, rows["ready"], allowed)
    if np.isinf(out).any():
        out = np.where(np.isinf(out), alone(course, people, rows["ready"], anywhere), out)
        refuges = [index for index, portal in enumerate(building.portals) if portal.kind == "refuge"]
        sheltering = [crossings_for(building, step_free=True, ends=refuges)] * len(people)
        shelters = people["step_free"] & np.isfinite(alone(course, people, rows["ready"], sheltering))
        stuck = np.isinf(out)
        rows["unbooked"][stuck] = np.where(shelters[stuck], TO_REFUGE, TRAPPED)
    who = np.flatnonzero(rows["unbooked"] == BOOKED)
    if not len(who):
        return Bookings(rows, [])
    least, most = (out - rows["ready"]).tolist(), MOST_SLOTS // len(building.portals)
    start = math.floor(rows["ready"][who].min() / slot) * slot

    def booked_in(order: Array, slots: int) -> Bookings:
        desk = _Desk(course, ledger_for(course, min(slots, most), start, slot), people, rows, anywhere)
        try:
            for party in _parties(people, order):
                desk.serve(party, allowed, least)
        except _OutOfSlotsError:
            if slots < most:
                return booked_in(order, 4 * slots)
            message = f"the timetable would need more than {MOST_SLOTS:,} slots; make each longer"
            raise ScenarioError([scenario.locate(Problem(("reservation", "slot"), message, slot))]) from None
        return desk.bookings()

    order = who[np.argsort(out[who], kind="stable")]
    first = booked_in(order, int(2 * (out[who].max() - start) / slot) + len(who))
    if not first.trapped and first.end < CLEARLY * out[who].max():
        return first
    second = booked_in(order[::-1], int(2 * max(first.end - start, 0) / slot) + len(who))
    return second if (second.trapped, CLEARLY * second.end) < (first.trapped, first.end) else first
