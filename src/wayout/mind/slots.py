"""The time slots of the portals, and the search for the way that gets someone out soonest through those left free."""

import math
from typing import NamedTuple

import numpy as np

from wayout.building import Building
from wayout.building.arrays import STAIR, WAYPOINT, record
from wayout.compiled import Array, float64, inlined, int64, steady_kernel
from wayout.mind.legs import Course, seconds_for

NO_WAY, TOO_LATE = -1, -2
"""What a search gives if it finds no way, or comes to the end of the slots."""
_HAIR = 1e-9

_LABEL = record(
    time="f8",  # The soonest that the crossing can be passed.
    walk="f8",  # Seconds of the leg before it.
    before="i4",
    onward="i4",
    queued="?",
)
STEP = record(crossing="i4", time="f8", walk="f8")


class Ledger(NamedTuple):
    """What has been booked, and the scratch arrays of a search."""

    taken: Array
    """int32 (portals, slots): the places taken; or, for a full slot, minus the number of slots to skip."""
    grid: Array
    """The start of the first slot, and the length of each."""
    labels: Array
    queue: Array
    steps: Array
    """The way that was found, from its end backwards."""


def ledger_for(course: Course, slots: int = 0, start: float = 0.0, slot: float = 1.0) -> Ledger:
    """Without slots, no portal holds anybody up."""
    count, portals = len(course.crossings), int(course.crossings["portal"].max()) + 1
    scratch = np.zeros(count, _LABEL), np.zeros(count + 1, np.int64), np.zeros(count, STEP)
    return Ledger(np.zeros((portals, slots), np.int32), np.array([start, slot], float), *scratch)


def crossings_for(building: Building, *, step_free: bool, ends: list[int] | None = None) -> Array:
    """Which crossings someone may use. `ends` are the exits and refuges at which they may end; by default all exits."""
    crossings = building.places.crossings
    kinds = np.array([portal.kind for portal in building.portals])[crossings["portal"]]
    is_end = (kinds == "exit") | (crossings["kind"] == WAYPOINT)
    allowed = ~is_end | ((kinds == "exit") if ends is None else np.isin(crossings["portal"], ends))
    return np.asarray(allowed & ~(step_free & (building.sight.surfaces["kind"][crossings["surface"]] == STAIR)))


@inlined
def _places(ledger: Ledger, capacity: float, slot: int) -> int:
    """Whole numbers that add up to the capacity over time, so a slot of a narrow door may have none."""
    each = capacity * ledger.grid[1]
    return int64(math.ceil((slot + 1) * each) - math.ceil(slot * each))


@inlined
def _slot_at(ledger: Ledger, time: float) -> int:
    return int64((time - ledger.grid[0]) / ledger.grid[1] + _HAIR)


@inlined
def _free_slot(ledger: Ledger, portal: int, capacity: float, first: int) -> int:
    taken, slot = ledger.taken, first
    while slot < taken.shape[1]:
        if taken[portal, slot] >= _places(ledger, capacity, slot):
            taken[portal, slot] = -1
        if taken[portal, slot] >= 0:
            break
        slot -= taken[portal, slot]
    while first < slot:
        skip, taken[portal, first] = -taken[portal, first], first - slot
        first += skip
    return slot


@inlined
def _passes_at(course: Course, ledger: Ledger, index: int, time: float) -> float:
    """When someone who comes to a crossing finds it open, with a free slot; inf for never, -inf past the last slot."""
    crossing, epoch = course.crossings[index], 0
    while True:
        while epoch < len(course.is_open) and (course.epochs[epoch + 1] <= time or not course.is_open[epoch, index]):
            epoch += 1
        time = max(time, course.epochs[epoch])
        if time == math.inf or ledger.taken.shape[1] == 0:
            return time
        slot = _free_slot(ledger, int64(crossing.portal), float64(crossing.capacity), _slot_at(ledger, time))
        if slot >= ledger.taken.shape[1]:
            return -math.inf
        time = max(time, ledger.grid[0] + slot * ledger.grid[1])
        if time < course.epochs[epoch + 1]:
            return time


@steady_kernel
def search(course: Course, ledger: Ledger, people: Array, who: int, allowed: Array, leave: float, by: float) -> int:
    """The quickest way for one who leaves at a time, and must be out before another. Gives the number of `steps`."""
    labels, queue, person = ledger.labels, ledger.queue, people[who]
    for index in range(len(labels)):
        labels[index].time, labels[index].queued = math.inf, False
    here, start, now, last, head, tail = int64(-1), who, leave, int64(-1), 0, 0
    while True:
        for row in range(course.first[start], course.first[start + 1] if now < by else 0):
            leg = course.legs[row]
            label = labels[leg.crossing]
            if not allowed[leg.crossing] or label.time <= now:
                continue
            walk = seconds_for(course, leg, person)
            if now + walk >= min(label.time, by):
                continue
            time = _passes_at(course, ledger, int64(leg.crossing), now + walk)
            if time < 0:
                return TOO_LATE
            if time < min(label.time, by):
                label.time, label.walk, label.before, label.onward = time, walk, here, leg.onward
                if leg.onward < 0:
                    last, by = int64(leg.crossing), time
                elif not label.queued:
                    label.queued, queue[tail], tail = True, leg.crossing, (tail + 1) % len(queue)
        if head == tail:
            break
        here, head = queue[head], (head + 1) % len(queue)
        start, now, labels[here].queued = int64(labels[here].onward), labels[here].time, False
    count = 0
    while last >= 0:
        step, label = ledger.steps[count], labels[last]
        step.crossing, step.time, step.walk, last, count = last, label.time, label.walk, int64(label.before), count + 1
    return count if count else NO_WAY


@steady_kernel
def book(course: Course, ledger: Ledger, steps: Array) -> None:
    """Take a place in every slot along a way."""
    for step in steps:
        ledger.taken[course.crossings[step.crossing].portal, _slot_at(ledger, step.time)] += 1


def alone(course: Course, people: Array, ready: Array, allowed: list[Array]) -> Array:
    """When each person would be out if they had the building to themselves; inf for never."""
    ledger, out = ledger_for(course), np.full(len(people), np.inf)
    for who, leave in enumerate(ready.tolist()):
        if search(course, ledger, people, who, allowed[who], leave, math.inf) > 0:
            out[who] = ledger.steps["time"][0]
    return out
