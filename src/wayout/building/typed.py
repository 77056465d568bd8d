"""Putting the values of a typed network in place of the geometry of its schematic.

A node is a room that takes no time and adds nothing to a route. A way is a flight that is entered at its top.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.building.arrays import STAIR
from wayout.building.capacities import GIVEN, rule_capacity
from wayout.building.model import Building, Portal, Surface
from wayout.building.sheet import STATION_SETBACK
from wayout.scenario.entries import MOST_PEOPLE
from wayout.scenario.kinds import KINDS
from wayout.scenario.layout import Layout
from wayout.scenario.schematic import Schematic, Way

UNLIMITED = 1e6
"""The capacity of an exit, and the area of a link, on which nobody slows anybody down."""
SLOWEST = 0.4
"""Metres a second. A link without a time has room for a full stream at this speed."""
_AT_THE_ENDS = 4 * STATION_SETBACK + 2e-3
"""Metres that a route counts for a flight's two portals, and for the legs through it and the next room."""


def _capacity(layout: Layout, schematic: Schematic, way: Way) -> tuple[float, str]:
    if way.link.capacity:
        return way.link.capacity, GIVEN
    along = all(schematic.nodes[end].kind in ("corridor", "ramp") for end in (way.origin, way.target))
    return rule_capacity(layout.scenario, way.width, is_stair=way.is_stair, is_corridor=along)


def typed_portals(layout: Layout, schematic: Schematic, portals: list[Portal]) -> list[Portal]:
    """With their capacities, and one-way. A shut exit stays open, and the ways into it are shut in its stead."""
    ways, typed = {way.name: way for way in schematic.ways}, []
    for portal in portals:
        if portal.kind == "exit":
            typed.append(replace(portal, capacity=(UNLIMITED, "no limit")))
            continue
        way, target = ways[portal.name], schematic.nodes[ways[portal.name].target]
        facts: dict[str, Any] = {"family": way.link.name, "open": way.link.open and target.open, "barred": -1}
        facts |= {"capacity": _capacity(layout, schematic, way), "exit": target.name if target.kind == "exit" else None}
        typed.append(replace(portal, **facts))
    return typed


def _between_stations(way: Way) -> float:
    """Metres from the start of its flight to where its walk ends, so that a route counts just its length."""
    return max(way.length - _AT_THE_ENDS, 0.01)


def _zones(building: Building, schematic: Schematic) -> tuple[list[int], list[int]]:
    """The zone of each node, and of each way."""
    rooms = building.zones_at(0, np.array(schematic.middles) - building.surfaces[0].sheet.outline.origin).tolist()
    flights = {flight.name: zone for zone, flight in enumerate(building.layout.flights, len(rooms))}
    return rooms, [flights[way.name] for way in schematic.ways]


def straightened(building: Building, schematic: Schematic) -> Building:
    """With routes that count the typed lengths and nothing else.

    All ways out of a room start at one point, so that none is nearer than another; all ways in end opposite to it.
    """
    ways, crossings, origin = building.ways, building.places.crossings, building.surfaces[0].sheet.outline.origin
    rooms, flights = _zones(building, schematic)
    metres = np.zeros(len(ways.zones), np.float32)
    metres[flights] = list(map(_between_stations, schematic.ways))
    stations = [ways.vertices[zone["first_vertex"] :][: zone["stations"]] for zone in ways.zones]
    for zone in flights:
        is_far = ways.gates["nx"][stations[zone]["gate"]] > 0
        stations[zone]["x"], stations[zone]["y"] = STATION_SETBACK + is_far * metres[zone], 0
    for zone, middle in zip(rooms, np.array(schematic.middles) - origin, strict=True):
        if len(own := stations[zone]):
            leads_out = crossings["direction"][ways.gates["crossing"][own["gate"]]] > 0
            first = own[own["gate"] == own["gate"][leads_out.argmax()]]
            out = np.array([first["x"].mean(), first["y"].mean()])
            own["x"], own["y"] = np.where(leads_out[:, None], out, 2 * middle - out).T
    sizes = ways.zones["stations"].astype(np.int64) * ways.zones["vertices"]
    ways.zones["field"] = np.cumsum(sizes) - sizes
    straight_on = np.concatenate([np.repeat(np.arange(zone["stations"]), zone["vertices"]) for zone in ways.zones])
    distance, following = (np.tile(row, (len(ways.girths), 1)) for row in (np.repeat(metres, sizes), straight_on))
    return replace(building, ways=ways._replace(distance=distance, following=following.astype(np.int32)))


def adult_speed(surface: Surface) -> float:
    """Of the mean adult; on a stair, going down."""
    adult = KINDS["adult"]
    return surface.speed_factor * (adult.stair_down if surface.kind == STAIR else adult.mean_speed)


def zone_facts(building: Building, schematic: Schematic) -> dict[int, dict[str, Any]]:
    """What differs from the geometry in the node of each zone."""
    layout, facts = building.layout, {}
    rooms, flights = _zones(building, schematic)
    for zone, node in zip(rooms, schematic.nodes, strict=True):
        holds = MOST_PEOPLE if node.kind == "exit" else layout.scenario.network.holds_of(node)
        facts[zone] = {"name": node.name, "kind": node.kind, "holds": holds, "pace": 0.0, "metres": 0.0}
    for zone, way in zip(flights, schematic.ways, strict=True):
        time, drawn = way.link.time, _between_stations(way)
        under_way = _capacity(layout, schematic, way)[0] * (way.length / SLOWEST if time is None else time)
        facts[zone] = {
            "kind": "link",
            "holds": math.floor(under_way + 1e-6) + 2,
            "area": UNLIMITED,
            "metres": way.length,
        }
        facts[zone] |= {"extent": drawn, "pace": way.length / drawn if time is None else 0.0, "seconds": time or 0.0}
        facts[zone]["point"] = (STATION_SETBACK + drawn / 2, 0.0)
    return facts


def metres_walked(
    building: Building, schematic: Schematic, who: NDArray[Any], crossed: NDArray[Any], people: int
) -> NDArray[Any]:
    """For each person, the lengths of the links that they have come to the end of."""
    crossings, lengths = building.places.crossings, np.zeros(len(building.surfaces))
    lengths[building.ways.zones["surface"][_zones(building, schematic)[1]]] = [way.length for way in schematic.ways]
    return np.bincount(who, lengths[crossings["from_surface"][crossed]], people)


def typed_graph(building: Building, schematic: Schematic) -> dict[str, list[dict[str, Any]]]:
    """As `graph_of`, with each flight contracted to one link."""
    layout, crossings = building.layout, building.places.crossings
    network, floor = layout.scenario.network, building.surfaces[0].name
    rooms, flights = _zones(building, schematic)
    onto = (crossings["from_surface"] == 0) & (crossings["direction"] > 0)
    entries = dict(zip(crossings["zone"][onto].tolist(), np.flatnonzero(onto).tolist(), strict=True))
    nodes, links = [], []
    for zone, node, (x, y) in zip(rooms, schematic.nodes, schematic.middles, strict=True):
        holds = None if node.kind == "exit" else network.holds_of(node)
        facts = {"floor": floor, "x": x, "y": y, "area": node.area, "holds": holds, "zones": [zone]}
        nodes.append({"name": node.name, "kind": node.kind} | facts)
    for zone, way in zip(flights, schematic.ways, strict=True):
        link, surface = way.link, building.surfaces[crossings["surface"][entries[zone]]]
        time = way.length / adult_speed(surface) if link.time is None else link.time
        capacity, source = _capacity(layout, schematic, way)
        x, y = layout.flights[zone - len(rooms)].entry.path[0]
        links.append(
            {"name": link.name, "from": nodes[way.origin]["name"], "to": nodes[way.target]["name"], "width": link.width}
            | {"length": round(way.length, 4), "time": round(time, 4), "capacity": round(capacity, 4), "source": source}
            | {"floor": floor, "x": round(x, 3), "y": round(y, 3), "crossing": entries[zone], "zones": [zone]}
        )
    return {"nodes": nodes, "links": links}
