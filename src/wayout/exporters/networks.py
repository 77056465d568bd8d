"""The graph that the network engine runs on, for NetworkX."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wayout.building.capacities import GIVEN
from wayout.building.graph import graph_of
from wayout.building.routes import OPEN, first_passage
from wayout.scenario import ScenarioError
from wayout.scenario.validation import Source
from wayout.simulation import check

_MEAN_ADULT = "the mean adult's speed"


def _values(part: dict[str, Any], *keys: str) -> dict[str, Any]:
    """GraphML has no None."""
    return {key: part[key] for key in keys if part[key] is not None}


def network_of(scenario: Source, overrides: Mapping[str, Any] | None = None) -> Any:
    """A `networkx.MultiDiGraph` of a plan or a typed network. `wayout.load({"network": graph})` takes it back.

    docs/typed-networks.md lists the attributes. Raises ScenarioError, listing every problem.
    """
    import networkx

    checked = check(scenario, {**(overrides or {}), "engine": "network"})
    if checked.building is None or checked.people is None:
        raise ScenarioError(checked.errors)
    building, network = checked.building, checked.building.layout.scenario.network
    plain, passage = graph_of(building), first_passage(building)
    people = np.bincount(checked.people["zone"], minlength=len(building.ways.zones))
    given_holds = {*network.holds, *(node.name for node in network.nodes if node.holds)}
    typed = {(link.name, link.origin): link for link in network.links if link.both_ways}
    typed |= {(link.name, link.to): link for link in network.links}
    graph = networkx.MultiDiGraph(name=building.layout.scenario.name)
    for node in plain["nodes"]:
        values = _values(node, "kind", "floor", "x", "y", "area", "holds")
        if node["holds"] is not None:
            values["holds_source"] = GIVEN if node["name"] in given_holds else f"{network.density:g} a square metre"
            values["people"] = int(people[node["zones"]].sum())
        graph.add_node(node["name"], **values)
    for number, link in enumerate(plain["links"]):
        values, own = (
            _values(link, "name", "width", "length", "time", "capacity"),
            typed.get((link["name"], link["to"])),
        )
        values["length_source"] = "the plan" if own is None else _MEAN_ADULT if own.length is None else GIVEN
        values["time_source"] = _MEAN_ADULT if own is None or own.time is None else GIVEN
        values |= {"capacity_source": link["source"], "open": bool(passage[link["crossing"]] == OPEN)}
        # GraphML takes the key for the link's id, which must be the only one of its kind.
        graph.add_edge(link["from"], link["to"], key=number, **values)
    return graph
