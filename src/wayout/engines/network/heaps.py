"""The queues at the links: pairing heaps over one array of items.

An item is in one heap at most, and can be taken out from anywhere in it. A heap is its first item, or -1.
Of two equal keys the lower item comes first.
"""

from wayout.building.arrays import record
from wayout.compiled import Array, helper, inlined, int64, uint32

ITEM = record(key="f8", child="i4", sibling="i4", before="i4")
"""`before` is the previous sibling, or else the parent."""


@inlined
def precedes(items: Array, one: int, other: int) -> bool:
    return bool(
        items[uint32(one)].key < items[uint32(other)].key
        or (items[uint32(one)].key == items[uint32(other)].key and one < other)
    )


@inlined
def _meld(items: Array, one: int, other: int) -> int:
    if one < 0 or other < 0:
        return max(one, other)
    top, below = (one, other) if precedes(items, one, other) else (other, one)
    child = items[uint32(top)].child
    items[uint32(below)].sibling, items[uint32(below)].before, items[uint32(top)].child = child, top, below
    if child >= 0:
        items[uint32(child)].before = below
    return top


@inlined
def pushed(items: Array, heap: int, item: int, key: float) -> int:
    items[uint32(item)].key, items[uint32(item)].child = key, -1
    return _meld(items, int64(heap), int64(item))


@helper
def _children(items: Array, item: int) -> int:
    """As one heap: melded in pairs from the first on, and then from the last back."""
    child, pairs, heap = int64(items[uint32(item)].child), int64(-1), int64(-1)
    while child >= 0:
        second = int64(items[uint32(child)].sibling)
        rest = int64(items[uint32(second)].sibling if second >= 0 else -1)
        pair = _meld(items, child, second)
        items[uint32(pair)].sibling, pairs, child = pairs, pair, rest
    while pairs >= 0:
        rest = int64(items[uint32(pairs)].sibling)
        heap, pairs = _meld(items, heap, pairs), rest
    return heap


@inlined
def without(items: Array, heap: int, item: int) -> int:
    if item == heap:
        return _children(items, int64(item))
    before, sibling = items[uint32(item)].before, items[uint32(item)].sibling
    if items[uint32(before)].child == item:
        items[uint32(before)].child = sibling
    else:
        items[uint32(before)].sibling = sibling
    if sibling >= 0:
        items[uint32(sibling)].before = before
    return _meld(items, int64(heap), _children(items, int64(item)))
