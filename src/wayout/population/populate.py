"""From the groups of a scenario to the people array."""

from functools import lru_cache
from itertools import groupby

import numpy as np
import shapely

from wayout.building import Building
from wayout.building.arrays import BODY_MARGIN
from wayout.building.outline import Outline
from wayout.compiled import Array
from wayout.population.families import form_families, start_together
from wayout.population.guides import place_guides
from wayout.population.in_nodes import place_in_nodes
from wayout.population.placing import Party
from wayout.population.pooling import place_with_families
from wayout.population.reach import Reach
from wayout.population.refuges import refuge_warnings
from wayout.population.scatter import Room
from wayout.population.traits import draw_traits
from wayout.scenario.distributions import quantiles
from wayout.scenario.entries import MOST_PEOPLE
from wayout.scenario.kinds import KINDS
from wayout.scenario.layout import Item
from wayout.scenario.model import Group
from wayout.scenario.problems import Problem
from wayout.scenario.shapes import Geometry, Written, geometry, polygons
from wayout.state.people import PERSON

SMALLEST_ROOM = 2.0
"""Square metres. A smaller space with no way out is a shaft or a cavity, and is left empty."""


@lru_cache(maxsize=16)
def _clear_of_walls(outline: Outline, distance: float) -> Geometry:
    return outline.area.buffer(-distance)


@lru_cache(maxsize=1024)
def _room(outline: Outline, area: Written | None, radius: float) -> Room:
    free = _clear_of_walls(outline, radius + BODY_MARGIN / 2)
    return Room(shapely.MultiPolygon(polygons(free.intersection(outline.local(geometry(area))) if area else free)))


def _head_count(item: Item[Group], outline: Outline) -> int:
    group = item.entry
    if group.density is None:
        return len(group.positions or ()) if group.count is None else group.count
    floor = outline.area.intersection(outline.local(geometry(group.area))) if group.area else outline.area
    return int(group.density * floor.area + 0.5 + 1e-6)


def _room_for(item: Item[Group], building: Building, reach: Reach | None, problems: list[Problem]) -> Room | None:
    """Where a group may stand on a storey; None, with the reason, if there is no such place."""
    surface, group = building.surfaces[item.storey], item.entry
    radius = quantiles(group.body_radius, np.ones(1))
    room = _room(surface.sheet.outline, group.area, float(radius[0]))
    if room.area.is_empty:
        message = f"no part of this area on '{surface.name}' is walkable and wide enough for a body"
        problems.append(Problem((*item.path, "area"), message, group.area))
        return None
    if reach is None or building.layout.schematic:
        return room
    pieces, width_class = np.array(polygons(room.area)), int(building.width_class(radius)[0])
    points = shapely.get_coordinates(shapely.point_on_surface(pieces))
    # From a point exactly on a door's line, no way leads to either side.
    sealed = np.all(
        [np.isinf(reach.metres(item.storey, points + off, width_class)) for off in (0, [0.003, 0.004])], axis=0
    )
    if not sealed.any():
        return room
    sizes = shapely.area(shapely.buffer(pieces, radius[0])) * sealed
    if sizes.max() >= SMALLEST_ROOM or sealed.all():
        problems.append(
            reach.cut_off(item.storey, item.path, "people", points[sizes.argmax()], width_class, shut=False)
        )
        return None
    message = (
        f"nobody is placed in {sealed.sum()} small space(s) with no way out, "
        f"such as the one at {surface.sheet.outline.text(points[sizes.argmax()])}"
    )
    problems.append(Problem(item.path, message, severity="warning"))
    return Room(shapely.MultiPolygon(list(pieces[~sealed])))


def populate(building: Building, seed: int, *, check_routes: bool = True) -> tuple[Array, list[Problem]]:
    """Everyone at time 0, and all problems with them. After an error the array must not be used."""
    layout = building.layout
    counts = [_head_count(item, building.surfaces[item.storey].sheet.outline) for item in layout.groups]
    if sum(counts) > MOST_PEOPLE:
        message = f"there are {sum(counts):,} people, and the limit is {MOST_PEOPLE:,}"
        return np.zeros(0, PERSON), [Problem(("people",), message)]
    people, starts = np.zeros(sum(counts), PERSON), np.cumsum([0, *counts])
    numbers = {group.name: number for number, group in enumerate(layout.scenario.people)}
    for _, run in groupby(range(len(counts)), lambda index: layout.groups[index].path):
        indices = list(run)
        group, members = layout.groups[indices[0]].entry, people[starts[indices[0]] : starts[indices[-1] + 1]]
        members["group"], members["index"] = numbers[group.name], np.arange(len(members))
        draw_traits(members, group, layout.scenario, seed)
    people["width_class"] = building.width_class(people["radius"])
    rows = [(item, people[start:end]) for item, start, end in zip(layout.groups, starts, starts[1:], strict=False)]
    form_families(rows, seed)

    problems: list[Problem] = []
    reach = Reach(building) if check_routes else None
    step_free = Reach(building, reach) if reach and people["step_free"].any() else None

    def reach_of(item: Item[Group]) -> Reach | None:
        return step_free if KINDS[item.entry.kind].step_free else reach

    storeys: dict[int, list[Party]] = {}
    for item, members in rows:
        given = item.entry.positions is not None
        # A density over an area that misses the floor comes to nobody, and must not pass unnoticed.
        room = None
        if not given and (len(members) or item.entry.density):
            room = _room_for(item, building, reach_of(item), problems)
        if len(members) and (given or room):
            storeys.setdefault(item.storey, []).append(Party(item, members, room))
    for storey, parties in storeys.items():
        surface = building.surfaces[storey]
        if layout.schematic:
            place_in_nodes(parties, seed)
        faults = [] if layout.schematic else place_with_families(parties, surface.sheet, surface.name, seed)
        problems += faults
        for party in () if faults else parties:
            party.people["surface"] = storey
            party.people["zone"] = building.zones_at(storey, np.column_stack([party.people["x"], party.people["y"]]))
            problems += own.check(party.item, party.people) if (own := reach_of(party.item)) else []
    start_together(people)
    if step_free:
        placed = all(problem.severity == "warning" for problem in problems)
        problems += refuge_warnings(step_free, people if placed else people[:0])
    if reach and len(people) and all(problem.severity == "warning" for problem in problems):
        guides, faults = place_guides(building, reach, people, seed)
        people, problems = np.concatenate([people, guides], dtype=PERSON), problems + faults
    people["station"] = people["gate"] = people["pivot"] = -1
    people["spot_x"], people["spot_y"] = people["x"], people["y"]
    if check_routes and not len(people) and not problems:
        problems.append(Problem(("people",), "there is nobody in the building; give a group a count above 0"))
    # A repeated floor would give the same problem for each storey.
    return people, list({(p.path, p.severity): p for p in reversed(problems)}.values())[::-1]
