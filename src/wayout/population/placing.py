"""Placing the groups of one storey."""

from dataclasses import dataclass

import numpy as np
import shapely

from wayout.building.outline import FINEST, left_of
from wayout.building.sheet import Sheet
from wayout.compiled import Array
from wayout.population.scatter import Room, at_random, tight_places
from wayout.scenario.layout import Item
from wayout.scenario.model import Group
from wayout.scenario.problems import Problem
from wayout.state.chance import stream
from wayout.state.people import EXPECTED

TOUCHING = 0.01
"""Metres by which two given positions may overlap, for the sake of rounded coordinates."""
MOST_LISTED = 10


@dataclass
class Party:
    """The members of one group on one storey."""

    item: Item[Group]
    people: Array
    """Their rows of the people array."""
    room: Room | None
    """None for those with given positions."""


def _listed(problems: list[Problem]) -> list[Problem]:
    if len(problems) <= MOST_LISTED:
        return problems
    rest = Problem(problems[MOST_LISTED].path[:3], f"and {len(problems) - MOST_LISTED:,} more positions like these")
    return [*problems[:MOST_LISTED], rest]


def _stand_as_given(parties: list[Party], sheet: Sheet, floor: str) -> tuple[Array, list[Problem]]:
    given = [(party, index, point) for party in parties for index, point in enumerate(party.item.entry.positions or ())]
    if not given:
        return np.zeros((0, 3)), []
    points = np.array([point for *_, point in given]) - sheet.outline.origin
    radii = np.concatenate([party.people["radius"] for party in parties]).astype(float)

    def problem(who: int, message: str) -> Problem:
        party, index, point = given[who]
        return Problem((*party.item.path, "positions", index), message, list(point), spot=(floor, point[0], point[1]))

    places, inside = shapely.points(points), shapely.contains_xy(sheet.outline.area, points)
    inside[sheet.outline.sides.tree.query(places, "dwithin", FINEST)[0]] = False
    outside = [
        problem(who, f"this is not on the walkable part of '{floor}'") for who in np.flatnonzero(~inside).tolist()
    ]
    one, other = shapely.STRtree(places).query(places, "dwithin", 2 * radii.max())
    apart, needed = np.hypot(*(points[one] - points[other]).T), radii[one] + radii[other]
    there = np.concatenate([party.people["activity"] for party in parties]) != EXPECTED
    clashes = np.flatnonzero((one > other) & (apart < needed - TOUCHING) & there[one] & there[other])
    overlapping = [
        problem(
            one[k],
            f"this person is {apart[k]:.2f} m from positions[{given[other[k]][1]}] of "
            f"'{given[other[k]][0].item.entry.name}', and their bodies need {needed[k]:.2f} m; move one of them",
        )
        for k in clashes[np.unique(one[clashes], return_index=True)[1]]
    ]
    return np.column_stack([points, radii]), _listed(outside) + _listed(overlapping)


def _one_by_one(parties: list[Party], standing: Array, seed: int) -> list[Array]:
    placed = []
    for party in parties:
        assert party.room is not None
        random = stream(seed, f"place {party.item.name}", party.item.entry.name)
        radii = party.people["radius"].astype(float)
        radii = radii[: party.room.most(radii.min())]
        bodies = at_random(party.room, standing, radii, random)
        if len(bodies) < len(party.people):
            places = random.permutation(tight_places(party.room, standing, radii.max(), len(radii), random))
            places = places[: len(radii)]
            bodies = max(bodies, np.column_stack([places[:, :2], radii[: len(places)]]), key=len)
        placed.append(bodies)
        standing = np.vstack([standing, bodies])
    return placed


def _together(parties: list[Party], standing: Array, seed: int) -> list[Array]:
    """On one lattice, for groups that share an area too tight for them to take turns."""
    rooms = [party.room for party in parties if party.room]
    union, random = Room(shapely.union_all([room.area for room in rooms])), stream(seed, "place together", "")
    radius = max(float(party.people["radius"].max()) for party in parties)
    for wanted in (sum(len(party.people) for party in parties), union.most(radius)):
        places, placed = random.permutation(tight_places(union, standing, radius, wanted, random)), []
        for party, room in zip(parties, rooms, strict=True):
            taken = np.flatnonzero(room.holds(places[:, :2]))[: len(party.people)]
            placed.append(places[taken])
            places = np.delete(places, taken, axis=0)
        if all(len(bodies) == len(party.people) for party, bodies in zip(parties, placed, strict=True)):
            break
    return placed


def off_portals(points: Array, sheet: Sheet) -> Array:
    """Move those who stand exactly on a portal to one side of it, so that their zone is certain."""
    who, span = shapely.STRtree(shapely.linestrings(sheet.spans)).query(shapely.points(points), "dwithin", FINEST)
    who, first = np.unique(who, return_index=True)
    along = sheet.spans[span[first], 1] - sheet.spans[span[first], 0]
    points[who] += 3 * FINEST * left_of(along) / np.hypot(*along.T)[:, None]
    return points


def place(parties: list[Party], sheet: Sheet, floor: str, seed: int) -> list[Problem]:
    """Set x and y for everyone on a storey, or say why that cannot be done."""
    fixed = [party for party in parties if party.room is None]
    given, problems = _stand_as_given(fixed, sheet, floor)
    standing = given[[not party.item.entry.comes_later for party in fixed for _ in party.people]]
    roomed = sorted(((party.room, party) for party in parties if party.room), key=lambda pair: pair[0].area.area)
    free = [party for _, party in roomed if not party.item.entry.comes_later]
    for room, party in roomed:
        # Those who come later wait until their place is free, so it need not be now.
        if party.item.entry.comes_later:
            random = stream(seed, f"place {party.item.name}", party.item.entry.name)
            points = room.random_points(len(party.people), random)
            fixed, given = [*fixed, party], np.vstack([given, np.column_stack([points, party.people["radius"]])])
    placed = _one_by_one(free, standing, seed)
    if len(free) > 1 and sum(map(len, placed)) < sum(len(party.people) for party in free):
        placed = max(placed, _together(free, standing, seed), key=lambda groups: sum(map(len, groups)))
    for party, bodies in zip(free, placed, strict=True):
        if len(bodies) < len(party.people):
            key = "count" if party.item.entry.density is None else "density"
            beside = " beside the others" if len(parties) > 1 else ""
            message = (
                f"{len(party.people):,} people do not fit into this area on '{floor}': {len(bodies):,} fit{beside}; "
                f"lower the {key}, or enlarge the area"
            )
            problems.append(Problem((*party.item.path, key), message, getattr(party.item.entry, key)))
    if not problems:
        points, start = off_portals(np.vstack([given, *placed])[:, :2], sheet), 0
        for party in fixed + free:
            party.people["x"], party.people["y"] = points[start : start + len(party.people)].T
            start += len(party.people)
    return problems
