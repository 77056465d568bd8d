"""The quickest flow: maximum flows through the graph expanded in time, whose cuts prove that a time is too short.

A crossing's clock runs ahead by the least time from it to an exit. So a shortest way stays in one layer of time, and
coarse layers cost nothing along it. Every arrival is rounded down to the start of its layer.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, dijkstra, maximum_flow

from wayout.compiled import Array

USUAL_ARCS, MOST_ARCS = 100_000, 1_000_000
FEW_LAYERS, MOST_LAYERS = 12, 128
"""A larger graph gets fewer layers, and so a lower bound: fewer than FEW_LAYERS only to keep within MOST_ARCS."""
MOST_TRIES = 30
FINEST, NEVER = 0.02, 1e9
"""Seconds."""
_PLENTY = 2**29
"""The solver counts in 32 bits."""


@dataclass(frozen=True)
class Arcs:
    """Each takes at least this many seconds."""

    tail: Array
    head: Array
    seconds: Array

    def shortest(self) -> "Arcs":
        """Of those with the same ends, only one."""
        order = np.flatnonzero(np.isfinite(self.seconds))
        order = order[np.argsort(self.seconds[order], kind="stable")]
        keys = self.tail[order].astype(np.int64) * (self.head.max(initial=0) + 1) + self.head[order]
        order = order[np.unique(keys, return_index=True)[1]]
        return Arcs(self.tail[order], self.head[order], self.seconds[order])


@dataclass(frozen=True)
class Cut:
    """For one deadline."""

    time: float
    short: float
    """By how many the people outnumber those who can be out before it. Above 0, that is a proof."""
    rate: float
    """People a second that a later deadline adds."""
    passed: Array
    """How many each crossing of the cut can pass."""


class Flow:
    """People, each with the soonest time at which they can be at some crossings, and the legs between crossings."""

    def __init__(self, firsts: Arcs, legs: Arcs, exits: Array, capacity: Array, epochs: Array, is_open: Array) -> None:
        count, legs, firsts = len(capacity), legs.shortest(), firsts.shortest()
        backwards = csr_array((legs.seconds + 1e-12, (legs.head, legs.tail)), shape=(count, count))
        ahead = dijkstra(backwards, indices=np.flatnonzero(exits), min_only=True)
        useful, some = np.isfinite(ahead[legs.head]), np.isfinite(ahead[firsts.head])
        tail, head = legs.tail[useful], legs.head[useful]
        self._detours = Arcs(tail, head, np.maximum(legs.seconds[useful] + ahead[head] - ahead[tail], 0))
        who = np.unique(firsts.tail[some], return_inverse=True)[1]
        self._firsts = Arcs(who, firsts.head[some], (firsts.seconds + ahead[firsts.head])[some])
        self._ahead, self._exits, self._capacity = np.where(np.isfinite(ahead), ahead, 0), exits, capacity
        self._epochs, self._is_open, self._people = epochs, is_open, int(who.max()) + 1
        arcs = len(tail) + 2 * count
        self._layers = min(max(USUAL_ARCS // arcs, FEW_LAYERS), MOST_LAYERS, max(MOST_ARCS // arcs, 1))

    def _edges(self, time: float, layers: int) -> Array:
        """Short layers at both ends, where queues form and where they must be gone."""
        first = min(self._firsts.seconds.min(), time)
        return np.asarray(first + (time - first) * (1 - np.cos(np.linspace(0, math.pi, layers + 1))) / 2)

    def _open_seconds(self, edges: Array) -> Array:
        """For each crossing and layer."""
        clock, seconds = edges - self._ahead[:, None], np.zeros((len(self._ahead), len(edges) - 1))
        for since, until, is_open in zip(self._epochs, self._epochs[1:], self._is_open, strict=False):
            seconds += np.diff(clock.clip(since, until)) * is_open[:, None]
        return seconds

    def _cut(self, edges: Array) -> Cut:
        room, layers = self._open_seconds(edges) * self._capacity[:, None], len(edges) - 1
        before = np.arange(room.size).reshape(room.shape)
        after, people = before + room.size, 2 * room.size + np.arange(self._people)
        source, sink, unit = people[-1] + 1, people[-1] + 2, min(_PLENTY // 2 // self._people, 4096)
        detours, firsts = self._detours, self._firsts
        reached = np.searchsorted(edges, edges[:-1] + detours.seconds[:, None], "right") - 1
        entered = np.searchsorted(edges, firsts.seconds, "right") - 1
        parts: list[tuple[Array | int, ...]] = [
            (source, people, unit),
            (people[firsts.tail], firsts.head * layers + entered, _PLENTY * (entered < layers)),
            (before[:, :-1], before[:, 1:], _PLENTY),
            (before, after, np.ceil(room * unit).clip(max=_PLENTY)),
            (after[detours.tail], detours.head[:, None] * layers + reached, _PLENTY * (reached < layers)),
            (after[self._exits], sink, _PLENTY),
        ]
        flat = ([column.ravel() for column in np.broadcast_arrays(*part)] for part in parts)
        tail, head, most = (np.concatenate(columns).astype(np.int32) for columns in zip(*flat, strict=True))
        graph = csr_array((most[most > 0], (tail[most > 0], head[most > 0])), shape=(sink + 1, sink + 1))
        spare = (graph - maximum_flow(graph, source, sink).flow) > 0
        behind = np.zeros(sink + 1, bool)
        behind[breadth_first_order(spare, source, return_predecessors=False)] = True
        # The solver only finds the cut. What passes it is counted anew, in people, of whom the first takes no time.
        cut = behind[before] & ~behind[after] & (room > 0)
        spells = (np.diff(cut.astype(int), prepend=0) > 0).sum(axis=1)
        reopenings = (np.diff(self._is_open.astype(int), axis=0) > 0).sum(axis=0)
        passed = (room * cut).sum(axis=1) + spells + reopenings * (spells > 0)
        return Cut(edges[-1], behind[people].sum() - passed.sum(), self._capacity[cut[:, -1]].sum(), passed)

    def for_ever(self) -> Cut | None:
        """A proof that ways shut for good before everyone can have passed, if there is one."""
        if not (self._is_open.any(axis=0) & ~self._is_open[-1]).any():
            return None
        cut = self._cut(np.append(self._edges(self._epochs[-2] + self._ahead.max(), self._layers), NEVER))
        return cut if cut.short > 0 else None

    def quickest(self, least: float) -> Cut | None:
        """The longest time from `least` on that is proved too short, by Newton's method; None if `least` is not."""
        proved, enough = self._cut(self._edges(least + FINEST, self._layers)), math.inf
        if proved.short <= 0:
            return None
        for _ in range(MOST_TRIES):
            tolerance = max(FINEST, proved.time / 2000)
            step = proved.short / proved.rate if proved.rate else proved.time + 1
            if min(step, enough - proved.time) < 2 * tolerance:
                break
            time = proved.time + step - tolerance
            time = time if time < enough else enough - (enough - proved.time) / 4
            if (cut := self._cut(self._edges(time, self._layers))).short > 0:
                proved = cut
            else:
                enough = time
        return proved
