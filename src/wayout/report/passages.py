"""The places that people pass or queue at, and when each was shut."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wayout.building.plan import Plan
from wayout.scenario.model import Event


@dataclass(frozen=True)
class Passage:
    """A door, exit, stair, ramp, neck or waypoint. A flight is one passage, though it has a portal at each end."""

    name: str
    family: str
    kind: str
    width: float
    shut: tuple[tuple[float, float], ...] = ()
    """From when to when; until infinity if it never opens again."""

    @property
    def is_flight(self) -> bool:
        return self.kind in ("stair", "ramp")


def _shut_spans(open_at_first: bool, events: Iterable[Event]) -> tuple[tuple[float, float], ...]:
    spans, since = [], None if open_at_first else 0.0
    for event in events:
        if event.close is not None and since is None:
            since = event.at
        elif event.open is not None and since is not None:
            spans.append((since, event.at))
            since = None
    if since is not None:
        spans.append((since, math.inf))
    return tuple((start, end) for start, end in spans if start < end)


def passages_of(plan: Plan, events: Iterable[Event]) -> dict[str, Passage]:
    """Every passage by its name. An event applies to the passage of its name, or to the whole family."""
    flights = {flight["name"]: flight for flight in plan["flights"]}
    concerning = defaultdict(list)
    for order, event in enumerate(events):
        concerning[event.close or event.open].append((event.at, order, event))
    passages: dict[str, Passage] = {}
    for portal in plan["portals"]:
        name, family = portal["name"], portal["family"]
        if portal["kind"] in ("neck", "waypoint"):  # These may share a name with a door, and cannot be shut.
            passages.setdefault(name, Passage(name, family, portal["kind"], portal["width"]))
        else:
            whole = flights[name] if portal["kind"] in ("top", "bottom") else portal
            own = sorted(entry for key in {name, family} for entry in concerning[key])
            shut = _shut_spans(portal["open"], (event for *_, event in own))
            passages[name] = Passage(name, family, whole["kind"], whole["width"], shut)
    return passages
