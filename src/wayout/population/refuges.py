"""Whether the refuges have room for those who need them."""

import numpy as np

from wayout.building.model import FLOOR_FOR_EACH
from wayout.building.routes import SHUT_COST, find_routes
from wayout.building.wayfinding import metres_to_go
from wayout.compiled import Array
from wayout.population.reach import Reach
from wayout.scenario.problems import Problem


def refuge_warnings(reach: Reach, people: Array) -> list[Problem]:
    """`reach` is that of those who take no stairs."""
    building, warnings = reach.building, []
    refuges = [index for index, portal in enumerate(building.portals) if portal.kind == "refuge"]
    if not refuges:
        return []
    people, exits = people[people["step_free"]], reach.goals["exit", ""][: -len(reach.refuges) or None]
    points, classes = np.column_stack([people["x"], people["y"]]).astype(float), people["width_class"]
    used, which = np.unique(classes, return_inverse=True)

    def metres(goal: tuple[int, ...]) -> Array:
        routes = find_routes(building, reach.last_passage, [(goal, width) for width in used.tolist()])
        return metres_to_go(building.sight, building.ways, routes, points, people["zone"], classes, which)

    nearest, least = np.full(len(people), -1), np.where(metres(exits) < SHUT_COST, 0, SHUT_COST)
    for refuge in reach.refuges if least.any() else ():
        togo = metres((refuge,))
        nearest[togo < least], least = refuge, np.minimum(least, togo)
    for refuge in refuges:
        portal, coming = building.portals[refuge], int((nearest == refuge).sum())
        if refuge not in reach.refuges:
            message = f"a wheelchair cannot get into '{portal.name}'; enlarge it, or move it away from the wall"
        elif coming > portal.room:
            message = (
                f"'{portal.name}' is the nearest refuge of {coming:,} who need one, and has room for "
                f"{portal.room:,} at {FLOOR_FOR_EACH:.2f} m² each; enlarge it, or add another"
            )
        else:
            continue
        warnings.append(Problem((*portal.path[:2], "area"), message, severity="warning"))
    return warnings
