"""A scenario written out in full: repeated floors and stairwells expanded, and names resolved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Generic, TypeVar

from wayout.scenario.entries import Placed
from wayout.scenario.feeling import Danger
from wayout.scenario.knowing import GUIDES, Post, Sign
from wayout.scenario.model import (
    NAMED_LISTS,
    Door,
    Event,
    Exit,
    Floor,
    Group,
    Ramp,
    Refuge,
    Scenario,
    SlowZone,
    Stair,
    Stairwell,
    Waypoint,
)
from wayout.scenario.network_checks import network_problems, stray_network_keys
from wayout.scenario.problems import KeyPath, Problem, suggestion
from wayout.scenario.schematic import Schematic, drawn_as_plan
from wayout.scenario.shapes import XY

PlacedT = TypeVar("PlacedT", bound=Placed)

MOST_STOREYS = 1000
_SHUTTABLE = ("doors", "exits", "stairs", "ramps", "stairwells")


@dataclass(frozen=True)
class Storey:
    """One level: a floor, or one copy of a repeated floor."""

    name: str
    number: int | None
    elevation: float | None
    floor: Floor


@dataclass(frozen=True)
class Item(Generic[PlacedT]):
    """An entry on one storey. The copies on a repeated floor are numbered like their storeys."""

    name: str
    storey: int
    entry: PlacedT
    path: KeyPath


@dataclass(frozen=True)
class Flight:
    """A stair, a ramp, or one storey of a stairwell. Each pair holds the top, then the bottom."""

    name: str
    storeys: tuple[int, int]
    lines: tuple[tuple[XY, XY], tuple[XY, XY]]
    line_paths: tuple[KeyPath, KeyPath]
    entry: Stair | Ramp | Stairwell
    path: KeyPath


@dataclass
class Layout:
    """Everything in a scenario, one item for each storey that it is on."""

    scenario: Scenario
    """For a typed network, with the floor, exits and flights of its `schematic`."""
    schematic: Schematic | None = None
    storeys: list[Storey] = field(default_factory=list)
    doors: list[Item[Door]] = field(default_factory=list)
    exits: list[Item[Exit]] = field(default_factory=list)
    flights: list[Flight] = field(default_factory=list)
    slow_zones: list[Item[SlowZone]] = field(default_factory=list)
    waypoints: list[Item[Waypoint]] = field(default_factory=list)
    refuges: list[Item[Refuge]] = field(default_factory=list)
    signs: list[Item[Sign]] = field(default_factory=list)
    dangers: list[Item[Danger]] = field(default_factory=list)
    posts: list[Item[Post]] = field(default_factory=list)
    event_storeys: dict[int, list[int]] = field(default_factory=dict)
    """Where each incident happens and each announcement is heard, by the event's place in the list."""
    groups: list[Item[Group]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class _Expander:
    def __init__(self, layout: Layout, dropped: frozenset[str]) -> None:
        self.layout = layout
        self.dropped = dropped
        self.storeys_named: dict[str, list[int]] = {}

    def complain(self, path: KeyPath, message: str, value: object = None) -> None:
        self.layout.problems.append(Problem(path, message, value))

    def known(self, name: str, names: Iterable[str], what: str, path: KeyPath) -> bool:
        """Whether a name is defined. An entry that was dropped for its own faults causes no second error."""
        if name not in names and not {name, name.rpartition(" ")[0]} & self.dropped:
            self.complain(path, f"there is no {what} of this name; {suggestion(name, names)}", name)
        return name in names

    def add_storeys(self, floor: Floor) -> None:
        elevation, storeys = floor.elevation, self.layout.storeys
        if floor.height is not None and elevation is None:
            below = storeys[-1].elevation if storeys else -floor.height
            elevation = (below or 0.0) + floor.height
            if storeys and (below is None or floor.first < 0):
                self.complain(("floors", floor.name), "say how high its lowest storey is: add an elevation")
        for copy in range(floor.repeat or 1):
            storey = Storey(floor.name, None, elevation, floor)
            if floor.height is not None and elevation is not None:
                number = floor.first + copy
                storey = Storey(f"{floor.name} {number}", number, round(elevation + copy * floor.height, 6), floor)
            for name in dict.fromkeys((floor.name, storey.name)):
                self.storeys_named.setdefault(name, []).append(len(self.layout.storeys))
            self.layout.storeys.append(storey)

    def storeys(self, name: str | None, path: KeyPath) -> list[int]:
        if name is None:
            if len(self.layout.storeys) > 1:
                self.complain(path, f"say which floor this is on; {suggestion('', self.storeys_named)}")
            return [0] if len(self.layout.storeys) == 1 and not self.dropped else []
        return self.storeys_named[name] if self.known(name, self.storeys_named, "floor", path) else []

    def items(self, section: str, entries: Sequence[PlacedT]) -> list[Item[PlacedT]]:
        items = []
        for entry in entries:
            storeys = self.storeys(entry.floor, (section, entry.name, "floor"))
            for storey in storeys:
                number = f" {self.layout.storeys[storey].number}" if len(storeys) > 1 else ""
                items.append(Item(entry.name + number, storey, entry, (section, entry.name)))
        return items

    def add_posts(self) -> None:
        for position, post in enumerate(self.layout.scenario.guides.posts):
            path = ("guides", "posts", position)
            storeys = self.storeys(post.floor, (*path, "floor"))
            self.layout.posts += [Item(post.name, storey, post, path) for storey in storeys]
        scenario, posts = self.layout.scenario, len(self.layout.posts)
        if scenario.guides.count is not None and scenario.guides.count < posts:
            each = ", counting each storey of a repeated floor" if posts > len(scenario.guides.posts) else ""
            message = f"this counts all guides, and there are {posts} posts{each}; raise it, or leave it out"
            self.complain(("guides", "count"), message, scenario.guides.count)
        if len(scenario.groups) > len(scenario.people) and any(group.name == GUIDES for group in scenario.people):
            self.complain(("people", GUIDES, "name"), "the guides make a group of this name; choose another", GUIDES)

    def add_event(self, position: int, event: Event) -> None:
        if event.incident:
            storeys = self.storeys(event.incident.floor, ("events", position, "incident", "floor"))
        elif event.announce and (event.announce.floor or event.announce.area):
            storeys = self.storeys(event.announce.floor, ("events", position, "announce", "floor"))
        else:
            return
        self.layout.event_storeys[position] = storeys

    def add_stair(self, section: str, stair: Stair) -> None:
        path = (section, stair.name)
        ends = []
        for key, end in (("top", stair.top), ("bottom", stair.bottom)):
            storeys = self.storeys(end.floor, (*path, key, "floor"))
            if len(storeys) > 1:
                example = self.layout.storeys[storeys[0]].name
                message = f"this floor is repeated; name one storey, like '{example}', or use a stairwell"
                self.complain((*path, key, "floor"), message, end.floor)
            elif storeys:
                ends.append(storeys[0])
        if len(ends) == 2:
            lines, paths = (stair.top.line, stair.bottom.line), ((*path, "top", "line"), (*path, "bottom", "line"))
            self.layout.flights.append(Flight(stair.name, (ends[0], ends[1]), lines, paths, stair, path))

    def add_stairwell(self, well: Stairwell) -> None:
        path, storeys = ("stairwells", well.name), self.layout.storeys
        listed = [self.storeys(name, (*path, "floors", i)) for i, name in enumerate(well.floors)]
        served = list(dict.fromkeys(index for some in listed or [list(range(len(storeys)))] for index in some))
        unknown = [storeys[index].name for index in served if storeys[index].elevation is None]
        if not unknown:
            served.sort(key=lambda index: storeys[index].elevation or 0.0)
        elif len(unknown) < len(served) or not well.floors:
            message = f"it is not clear which way is down: give '{unknown[0]}' an elevation"
            self.complain(
                path, message + (", or list its floors from the lowest up" if len(unknown) == len(served) else "")
            )
        if len(served) < 2 and all(listed) and not self.dropped:
            self.complain((*path, "floors"), "a stairwell joins two or more storeys")
        for lower, upper in pairwise(served):
            name = f"{well.name}, {storeys[upper].name} to {storeys[lower].name}"
            paths = ((*path, "down"), (*path, "up"))
            self.layout.flights.append(Flight(name, (upper, lower), (well.down, well.up), paths, well, path))

    def check_families(self) -> None:
        groups = {group.name: group for group in self.layout.scenario.people}
        for group in groups.values():
            name, path = group.family_of, ("people", group.name)
            if name is None or name in self.dropped or not self.known(name, groups, "group", (*path, "family_of")):
                continue
            if groups[name].family_size is None:
                advice = "name another group" if name == group.name else "give it a family_size, which may be 1"
                self.complain((*path, "family_of"), f"that group has no families to join; {advice}", name)
            for key in ("exit", "via"):
                if getattr(group, key) != getattr(groups[name], key):
                    self.complain((*path, key), f"a family stays together, so this must be the same as for '{name}'")

    def check_names(self) -> None:
        layout, scenario = self.layout, self.layout.scenario
        written = {key: [(entry.name, (key, entry.name)) for entry in getattr(scenario, key)] for key in NAMED_LISTS}
        parts: list[Item[Door] | Item[Exit] | Flight] = [*layout.doors, *layout.exits, *layout.flights]
        copies = [(part.name, part.path) for part in parts if part.name != part.entry.name]
        storeys = [(s.name, ("floors", s.floor.name)) for s in layout.storeys if s.number is not None]
        shuttable = [named for key in _SHUTTABLE for named in written[key]] + copies
        # Results list stairs beside doors and exits as crossings, and beside floors as places.
        surfaces = written["floors"] + storeys + [(flight.name, flight.path) for flight in layout.flights]
        apart = ("slow_zones", "waypoints", "refuges", "signs", "dangers", "people", "variants")
        for named in [shuttable, surfaces] + [written[key] for key in apart]:
            counts = Counter(name for name, _ in named)
            for name, path in dict(named).items():
                if counts[name] > 1:
                    self.complain((*path, "name"), "this name is used twice; give each its own", name)

        exits = dict.fromkeys([*(entry.name for entry in scenario.exits), *(item.name for item in layout.exits)])
        stops = dict.fromkeys([*(entry.name for entry in scenario.waypoints), *(i.name for i in layout.waypoints)])
        signs = dict.fromkeys([*(entry.name for entry in scenario.signs), *(item.name for item in layout.signs)])
        named_exits: list[tuple[str | None, KeyPath]] = [(s.to, ("signs", s.name, "to")) for s in scenario.signs]
        named_exits += [(post.exit, ("guides", "posts", i, "exit")) for i, post in enumerate(scenario.guides.posts)]
        for group in scenario.people:
            named_exits += [(getattr(group, key), ("people", group.name, key)) for key in ("exit", "prefers")]
            named_exits += [(name, ("people", group.name, "knows", i)) for i, name in enumerate(group.knows or ())]
            for position, name in enumerate(group.via):
                self.known(name, stops, "waypoint", ("people", group.name, "via", position))
        for position, event in enumerate(scenario.events):
            at = ("events", position)
            passages: dict[KeyPath, str | None] = {("close",): event.close, ("open",): event.open}
            if event.announce:
                passages["announce", "shut"] = event.announce.shut
                named_exits.append((event.announce.use, (*at, "announce", "use")))
            if event.turn:
                self.known(event.turn.sign, signs, "sign", (*at, "turn", "sign"))
                named_exits.append((event.turn.to, (*at, "turn", "to")))
            for keys, passage in passages.items():
                if passage is not None:
                    what = "link or exit" if layout.schematic else "door, exit or stair"
                    self.known(passage, dict(shuttable), what, (*at, *keys))
        for way_out, path in named_exits:
            if way_out is not None:
                self.known(way_out, exits, "exit", path)


def expand(scenario: Scenario, dropped: frozenset[str] = frozenset()) -> Layout:
    """Write a scenario out in full. `dropped` names entries whose faults have been reported already."""
    problems, schematic = stray_network_keys(scenario), None
    if scenario.network.nodes:
        problems = network_problems(scenario, dropped)
        sound = not dropped and all(problem.severity == "warning" for problem in problems)
        if not (drawn := sound and drawn_as_plan(scenario, problems)):
            return Layout(scenario, problems=problems)
        scenario, schematic = drawn
    expander = _Expander(Layout(scenario, schematic, problems=problems), dropped)
    layout = expander.layout
    if sum(floor.repeat or 1 for floor in scenario.floors) > MOST_STOREYS:
        expander.complain(("floors",), f"a building may have at most {MOST_STOREYS} storeys")
        return layout
    for floor in scenario.floors:
        expander.add_storeys(floor)
    layout.doors = expander.items("doors", scenario.doors)
    layout.exits = expander.items("exits", scenario.exits)
    layout.slow_zones = expander.items("slow_zones", scenario.slow_zones)
    layout.waypoints = expander.items("waypoints", scenario.waypoints)
    layout.refuges = expander.items("refuges", scenario.refuges)
    layout.signs = expander.items("signs", scenario.signs)
    layout.dangers = expander.items("dangers", scenario.dangers)
    expander.add_posts()
    for position, event in enumerate(scenario.events):
        expander.add_event(position, event)
    layout.groups = expander.items("people", scenario.people)
    for stair in scenario.stairs:
        expander.add_stair("stairs", stair)
    for ramp in scenario.ramps:
        expander.add_stair("ramps", ramp)
    for well in scenario.stairwells:
        expander.add_stairwell(well)
    expander.check_names()
    expander.check_families()
    for path in dict.fromkeys(item.path for item in layout.exits if item.name != item.entry.name):
        message = "this floor is repeated, so there is such an exit on every storey; name one storey if there is not"
        layout.problems.append(Problem((*path, "floor"), message, severity="warning"))
    return layout
