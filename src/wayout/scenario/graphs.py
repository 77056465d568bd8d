"""The short forms of a typed network, written out: a NetworkX graph, a GraphML file, and what is left to default."""

import difflib
import io
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from wayout.scenario.parameters import keys_of
from wayout.scenario.problems import KeyPath, Problem
from wayout.scenario.reading import entries_of, file_bytes, plain
from wayout.scenario.typed import MOST_LINKS, MOST_NODES, NetworkLink, NetworkNode

_HOW = "give nodes and links, the name of a .graphml file, or a NetworkX graph"


def _graph(source: Any, folder: Path) -> Any:
    import networkx

    graph = source
    if isinstance(source, str | Path):
        if Path(source).suffix.lower() != ".graphml":
            raise ValueError(_HOW)
        content = file_bytes(folder / source)
        try:
            graph = networkx.read_graphml(io.BytesIO(content), force_multigraph=True)
        except (networkx.NetworkXError, SyntaxError, ValueError, LookupError) as error:
            raise ValueError(f"this is not GraphML that can be read: {error}") from None
    if not isinstance(graph, networkx.Graph):
        raise ValueError(_HOW)
    if not 0 < len(graph) <= MOST_NODES or graph.number_of_edges() > MOST_LINKS:
        raise ValueError(f"a network has 1 to {MOST_NODES:,} nodes, and at most {MOST_LINKS:,} links")
    return graph


def _known(attributes: dict[Any, Any], section: type[BaseModel], what: str) -> dict[str, Any]:
    """Graphs carry attributes for other uses too. One that looks meant for a key that is missing is an error."""
    keys = [key for key in keys_of(section) if key not in ("name", "from", "to", "position")]
    missing = [key for key in keys if key not in attributes]
    for attribute in map(str, attributes.keys() - keys):
        words = attribute.casefold().replace("_", " ").split()
        meant = [key for key in missing if key in words] or difflib.get_close_matches(
            attribute.casefold(), missing, 1, 0.8
        )
        if meant and not attribute.endswith("_source"):
            raise ValueError(f"{what} has the attribute '{attribute}'; rename it to '{meant[0]}', or remove it")
    return {key: plain(attributes[key]) for key in keys if attributes.get(key) is not None}


def _nodes_and_links(graph: Any) -> dict[str, list[dict[str, Any]]]:
    nodes, links = {}, []
    on_one_floor = len({str(floor) for _, floor in graph.nodes(data="floor")}) == 1
    for key, own in graph.nodes(data=True):
        values = graph.graph.get("node_default", {}) | own
        nodes[key] = {"name": str(key)} | _known(values, NetworkNode, f"the node '{key}'")
        position = values.get("position", values.get("pos", [values.get("x"), values.get("y")]))
        if on_one_floor and not isinstance(position, str) and plain(position) != [None, None]:
            nodes[key]["position"] = plain(position)
    for origin, target, own in graph.edges(data=True):
        if origin == target:
            continue
        if not graph.is_directed() and nodes[origin].get("kind") == "exit":
            origin, target = target, origin
        values, link = graph.graph.get("edge_default", {}) | own, {"from": str(origin), "to": str(target)}
        # On a plan, the way into an exit has the exit's name.
        named = {"name": values["name"]} if values.get("name") not in (None, link["to"]) else {}
        two_ways = {} if graph.is_directed() or nodes[target].get("kind") == "exit" else {"both_ways": True}
        links.append(named | link | two_ways | _known(values, NetworkLink, f"the link from '{origin}' to '{target}'"))
    return {"nodes": list(nodes.values()), "links": links}


def inline_graph(data: dict[str, Any], folder: Path) -> list[Problem]:
    """Replace a graph by its nodes and links, so that it travels with the scenario."""
    path: KeyPath = ("network", "graph")
    if not isinstance(data.get("network"), dict | None):
        data["network"], path = {"graph": data["network"]}, ("network",)
    network = data.get("network") or {}
    if (source := network.pop("graph", None)) is None:
        return []
    try:
        if network.get("nodes") or network.get("links"):
            raise ValueError("give a graph, or nodes and links, and not both")
        network |= _nodes_and_links(_graph(source, folder))
    except ValueError as error:
        return [Problem(path, str(error), source if isinstance(source, str) else None)]
    return []


def name_links(data: dict[str, Any]) -> None:
    seen: Counter[str] = Counter()
    for _, link in entries_of(data.get("network"), "links"):
        if link.get("name") is None and None not in (link.get("from"), link.get("to")):
            seen[name := f"{link['from']} to {link['to']}"] += 1
            link["name"] = name + f" {seen[name]}" * (seen[name] > 1)


def fill_in_network(data: dict[str, Any], lines: dict[KeyPath, int]) -> list[Problem]:
    """Set the defaults that differ without a plan, and make groups of the people on the nodes."""
    if not (nodes := list(entries_of(data.get("network"), "nodes"))):
        return []
    data.setdefault("engine", "network")
    for section, key, value in (("choice", "model", "load"), ("knowledge", "closures", "known")):
        if isinstance(data.setdefault(section, {}), dict):
            data[section].setdefault(key, value)
    peopled = [(i, node) for i, node in nodes if node.get("people") and node.get("kind") != "exit" and "name" in node]
    rule, groups = data["network"].get("node_people"), data.get("people")
    if peopled and groups and rule is None:
        message = "there are people on the nodes too; say which count, with network.node_people: add or ignore"
        return [Problem(("people",), message)]
    for position, node in peopled:
        count = node.pop("people")
        if rule != "ignore" and isinstance(groups := data.setdefault("people", []), list):
            if line := lines.get(("network", "nodes", position)):
                lines["people", len(groups)] = line
            groups.append({"name": node["name"], "node": node["name"], "count": count})
    return []
