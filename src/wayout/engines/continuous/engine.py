"""Driving the kernels of the continuous engine, on as many threads as are worth it."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np

from wayout.building import Building
from wayout.compiled import Array
from wayout.engines.continuous.going import SLOTS, work_space
from wayout.engines.continuous.rule import RULES
from wayout.engines.continuous.walking import walk
from wayout.engines.continuous.world import World
from wayout.state import State
from wayout.state.neighbours import neighbours_for, sort_people
from wayout.state.people import CROSSED, GONE

PEOPLE_PER_THREAD = 1000
"""With fewer, waking a thread costs more than it saves."""


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(workers, thread_name_prefix="wayout")


class ContinuousEngine:
    """Everyone moves from the same snapshot, so the result does not depend on the number of threads."""

    def __init__(self, building: Building, state: State, threads: int) -> None:
        self._building, self._state, self._threads = building, state, threads
        self._near = neighbours_for(building.sight.surfaces, len(state.people))
        present = np.flatnonzero(state.people["activity"] < GONE)
        self._near.present[: len(present)], self._present = present, len(present)
        self._rule = RULES[building.layout.scenario.calibration].as_array()
        self._widest = float(state.people["radius"].max())
        self._log = np.zeros(SLOTS * len(state.people), CROSSED)
        self._work = [work_space(int(np.diff(building.sight.cells).max())) for _ in range(threads)]

    def step(self) -> None:
        building, state = self._building, self._state
        self._near.present[self._present : self._present + len(state.entered)] = state.entered
        self._present += len(state.entered)
        self._present = present = sort_people(self._near, building.sight.surfaces, state.people, self._present)
        world = World(
            building.sight,
            building.ways,
            building.places,
            state.routes,
            self._near,
            state.passage,
            state.accepts,
            self._rule,
        )

        def walk_part(part: int, first: int, end: int) -> Array:
            count = walk(
                world, state.people, self._log, self._work[part], self._widest, state.dt, state.time, first, end
            )
            return self._log[SLOTS * first : SLOTS * first + count]

        parts = min(self._threads, present // PEOPLE_PER_THREAD)
        if parts < 2:
            state.crossed = walk_part(0, 0, present)
        else:
            ranges = list(pairwise(present * part // parts for part in range(parts + 1)))
            pool = _pool(self._threads - 1, os.getpid())
            others = [pool.submit(walk_part, part, *ranges[part]) for part in range(1, parts)]
            logs = [walk_part(0, *ranges[0]), *(other.result() for other in others)]
            state.crossed = np.concatenate(logs, dtype=CROSSED)
        state.step += 1
