"""The graph of a run of the network engine, and how many people are in each of its nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from wayout.building import Building
from wayout.building.arrays import THROUGH
from wayout.building.graph import graph_of
from wayout.compiled import Array
from wayout.results.labels import labels
from wayout.results.log import Log

Graph: TypeAlias = dict[str, list[dict[str, Any]]]


class Traffic(NamedTuple):
    """docs/results.md describes both."""

    graph: Graph
    occupancy: pd.DataFrame


def _running_totals(names: list[str], node: Array, time: Array, change: Array) -> pd.DataFrame:
    """Node by node, a row for the first change and for each later time at which the total differs. -1 is no node."""
    order = np.lexsort((time, node))[np.count_nonzero(node < 0) :]
    node, time, change = node[order], time[order], change[order]
    total = change.cumsum()
    people = total - (total - change)[np.searchsorted(node, np.arange(len(names)))][node]
    last = np.append((np.diff(node) != 0) | (np.diff(time) != 0), True)
    node, time, people = node[last], time[last], people[last].astype(np.int32)
    new = np.append(True, (np.diff(node) != 0) | (np.diff(people) != 0))
    return pd.DataFrame({"node": labels(names, node[new]), "time": time[new], "people": people[new]})


@dataclass(frozen=True, eq=False)
class LazyTraffic:
    """Works out its `Traffic` on request, since that takes as long as the run, and a study never asks."""

    building: Building
    log: Log
    zones: Array
    entry_times: Array
    """Where and when people came into the building."""

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.building)

    @cached_property
    def zone_names(self) -> dict[Any, str]:
        """The node, or in a typed network the link, that each zone is."""
        return {zone: part["name"] for part in self.graph["nodes"] + self.graph["links"] for zone in part["zones"]}

    @cached_property
    def occupancy(self) -> pd.DataFrame:
        ways, crossings, nodes, log = self.building.ways, self.building.places.crossings, self.graph["nodes"], self.log
        node_of, origins = np.full(len(ways.zones), -1), np.full(len(crossings), -1)
        for index, node in enumerate(nodes):
            node_of[node["zones"]] = index
        gates = np.arange(len(ways.gates))
        origins[ways.gates["crossing"]] = node_of[np.searchsorted(ways.zones["end_gate"], gates, side="right")]
        exits = {node["name"]: index for index, node in enumerate(nodes) if node["kind"] == "exit"}
        way_out = np.array([exits.get(portal.name, -1) for portal in self.building.portals])[crossings["portal"]]
        targets = np.where(crossings["kind"] == THROUGH, node_of[crossings["zone"]], way_out)
        changed = (np.arange(len(nodes)), node_of[self.zones], origins[log.crossing], targets[log.crossing])
        times = (np.zeros(len(nodes)), self.entry_times.round(3), log.time, log.time)
        change = np.repeat([0, 1, -1, 1], list(map(len, changed)))
        return _running_totals([node["name"] for node in nodes], np.concatenate(changed), np.concatenate(times), change)

    def __reduce__(self) -> tuple[type, tuple[Graph, pd.DataFrame]]:
        """A copy, such as one sent to another process, goes without the building."""
        return Traffic, (self.graph, self.occupancy)
