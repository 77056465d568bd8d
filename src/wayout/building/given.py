"""Mistakes in the capacities and holds that are given for a plan. Some of their names exist only once it is built."""

from wayout.building.capacities import names_of
from wayout.building.graph import nodes_of
from wayout.building.model import Building
from wayout.scenario.problems import Problem, suggestion


def given_problems(building: Building) -> list[Problem]:
    scenario, problems = building.layout.scenario, []
    for key, what in (("given", "door, exit, stair or link"), ("holds", "node")):
        if not (values := getattr(scenario.network, key)):
            continue
        if not scenario.models("graph"):
            message = f"this has no effect in the {scenario.engine} engine"
            problems.append(Problem(("network", key), message, severity="warning"))
            continue
        passed = [portal for portal in building.portals if portal.kind not in ("waypoint", "refuge")]
        names = [name for portal in passed for name in names_of(portal)[::-1]]
        names = names if key == "given" else [node.name for node in nodes_of(building)]
        for name in (name for name in values if name not in names):
            problems.append(
                Problem(("network", key, name), f"there is no {what} of this name; {suggestion(name, names)}")
            )
    return problems
