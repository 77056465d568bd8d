"""The events to come, as a binary heap. An item has one entry at most; of two at one time the lower item is first."""

from typing import NamedTuple

import numpy as np

from wayout.building.arrays import record
from wayout.compiled import Array, Record, inlined, int64, uint32

_ENTRY = record(time="f8", item="i8")


class Calendar(NamedTuple):
    entries: Array
    """The first is `entries[1]`, and `entries[0].item` is their number."""
    places: Array
    """Where each item's entry is."""


def calendar_for(items: int) -> Calendar:
    return Calendar(np.zeros(items + 2, _ENTRY), np.zeros(items, np.int32))


@inlined
def _is_before(time: float, item: int, entry: Record) -> bool:
    return bool((time < entry.time) | ((time == entry.time) & (item < entry.item)))


@inlined
def _write(calendar: Calendar, place: int, time: float, item: int) -> None:
    entry = calendar.entries[uint32(place)]
    entry.time, entry.item, calendar.places[uint32(item)] = time, item, place


@inlined
def _rise(calendar: Calendar, place: int, time: float, item: int) -> None:
    while place > 1 and _is_before(time, item, calendar.entries[uint32(place >> 1)]):
        above = calendar.entries[uint32(place >> 1)]
        _write(calendar, place, above.time, above.item)
        place >>= 1
    _write(calendar, place, time, item)


@inlined
def enter(calendar: Calendar, item: int, time: float) -> None:
    calendar.entries[0].item += 1
    _rise(calendar, calendar.entries[0].item, time, item)


@inlined
def strike(calendar: Calendar, item: int) -> None:
    """The gap sinks to the bottom, with no branch to mispredict, and the last entry rises from there."""
    entries, place = calendar.entries, int64(calendar.places[uint32(item)])
    size = entries[0].item
    time, last = entries[uint32(size)].time, entries[uint32(size)].item
    entries[0].item = size - 1
    if place < size:
        while 2 * place < size:
            right = entries[uint32(2 * place + 1)]
            below = 2 * place + (
                (2 * place + 1 < size) & _is_before(right.time, right.item, entries[uint32(2 * place)])
            )
            _write(calendar, place, entries[uint32(below)].time, entries[uint32(below)].item)
            place = below
        _rise(calendar, place, time, last)
