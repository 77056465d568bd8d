"""Adding the guides to those who are placed already, none of whom moves for them."""

from collections.abc import Callable
from functools import cache

import numpy as np
import shapely
from scipy.spatial import KDTree

from wayout.building import Building
from wayout.compiled import Array
from wayout.population.ground import CLEAR_OF_PORTALS, PASSAGE, Ground
from wayout.population.placing import off_portals
from wayout.population.queues import Queues
from wayout.population.reach import Reach
from wayout.population.traits import draw_traits
from wayout.scenario.knowing import Post
from wayout.scenario.layout import Item
from wayout.scenario.problems import KeyPath, Problem
from wayout.state.people import PERSON

TOO_NEAR_A_PORTAL = 1.5
NOTICEABLE = 1.5
"""Metres from their post at which a guide's start is worth a warning."""


def _point_problems(ground: Ground, reach: Reach, path: KeyPath, given: tuple[float, float]) -> list[Problem]:
    point = np.array(given) - ground.outline.origin
    spot = ground.surface.spot(point)
    if not shapely.intersects_xy(ground.outline.area, *point):
        return [Problem(path, f"this is not on the walkable part of '{ground.surface.name}'", list(given), spot=spot)]
    # A point on a wall is judged from just before it.
    near = point + np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]) * 0.003
    near = near[shapely.contains_xy(ground.outline.area, near)]
    if ground.has_way_out(near).any():
        return []
    shut = bool(np.isfinite(reach.metres(ground.storey, near, ground.width_class)).any())
    return [reach.cut_off(ground.storey, path, "guides", point, ground.width_class, shut=shut)]


def _post_warnings(ground: Ground, item: Item[Post], wish: Array, spot: Array, stands: bool) -> list[Problem]:
    doubts = []
    if stands and len(near := ground.near_portals(wish[None], TOO_NEAR_A_PORTAL)[1]):
        name = ground.portals[near[0]].name
        doubts.append(f"this is within {TOO_NEAR_A_PORTAL} m of '{name}', where a guide would be in the way")
    elif stands and ground.blocks(wish[None])[0]:
        doubts.append(f"a guide who stands here leaves less than {PASSAGE} m for others to pass")
    if (moved := float(np.hypot(*(spot - wish)))) > NOTICEABLE:
        doubts.append(f"the crowd leaves no room here, so the guide starts {moved:.1f} m away")
    path, position, place = (*item.path, "position"), list(item.entry.position), ground.surface.spot(wish)
    return [Problem(path, "; ".join(doubts), position, "warning", spot=place)] if doubts else []


def _at_post(ground: Ground, reach: Reach, item: Item[Post], problems: list[Problem]) -> Array | None:
    post, path = item.entry, (*item.path, "position")
    faults = _point_problems(ground, reach, path, post.position)
    for number, point in enumerate(post.round):
        faults += _point_problems(ground, reach, (*item.path, "round", number), point)
    problems += faults
    if faults:
        return None
    wish = np.array(post.position) - ground.outline.origin
    if (spot := ground.take(wish, anywhere=True)) is None:
        message = "there is no room for a guide within 10 m of here; move the post, or thin the crowd around it"
        problems.append(Problem(path, message, list(post.position), spot=ground.surface.spot(wish)))
        return None
    duty = reach.building.layout.scenario.guides.duty_at(post)
    problems += _post_warnings(ground, item, wish, spot, stands=duty == "post")
    return spot


def _anywhere(people: Array, ground_of: Callable[[int], Ground]) -> tuple[int, Array] | None:
    """The free spot that is nearest to somebody, for when there is none before any portal."""
    for storey in np.unique(people["surface"]).tolist():
        ground, here = ground_of(storey), people[people["surface"] == storey]
        if len(spots := ground.free(ground.spots)):
            distance = KDTree(np.column_stack([here["x"], here["y"]])).query(spots)[0]
            if (spot := ground.take(spots[distance.argmin()], anywhere=False)) is not None:
                return storey, spot
    return None


def place_guides(building: Building, reach: Reach, people: Array, seed: int) -> tuple[Array, list[Problem]]:
    """The rows of the guides: first those of the posts, then those that Wayout places."""
    scenario, posts = building.layout.scenario, building.layout.posts
    guides = np.zeros(max(scenario.guides.count or 0, len(posts)), PERSON)
    problems: list[Problem] = []
    if not len(guides):
        return guides, problems
    guides["group"], guides["index"], guides["guide"] = len(scenario.people), np.arange(len(guides)), True
    draw_traits(guides, scenario.groups[-1], scenario, seed)
    guides["width_class"] = building.width_class(guides["radius"])

    @cache
    def ground_of(storey: int) -> Ground:
        return Ground(building, reach, storey, people, float(guides["radius"].max()))

    spots = [(item.storey, _at_post(ground_of(item.storey), reach, item, problems)) for item in posts]
    places = [(storey, spot) for storey, spot in spots if spot is not None]
    if len(places) == len(posts) < len(guides):
        queues = Queues(building, people, ground_of)
        for storey, spot in places:
            queues.allow_for(ground_of(storey), spot)
        while len(places) < len(guides) and (place := queues.next_place() or _anywhere(people, ground_of)):
            places.append(place)
        if len(places) < len(guides):
            message = (
                f"there is room for {len(places):,} guides only: each needs a free spot {CLEAR_OF_PORTALS:g} m from "
                "every door, stair and exit that blocks no passage; lower the count, thin the crowd, or give posts"
            )
            problems.append(Problem(("guides", "count"), message, len(guides)))
    for guide, (storey, spot) in zip(guides, places, strict=False):
        points = off_portals(spot[None], building.surfaces[storey].sheet)
        guide["surface"], guide["zone"] = storey, building.zones_at(storey, points)[0]
        guide["x"], guide["y"] = points[0]
    return guides, problems
