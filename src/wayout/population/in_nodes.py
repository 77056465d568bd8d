"""People in a typed network, whose nodes hold a number of them whatever their size."""

from wayout.building import Building
from wayout.population.placing import Party
from wayout.scenario.layout import Item
from wayout.scenario.model import Group
from wayout.scenario.problems import Problem
from wayout.state.chance import stream


def place_in_nodes(parties: list[Party], seed: int) -> None:
    """Anywhere in their node's room."""
    for party in parties:
        assert party.room is not None
        random = stream(seed, f"place {party.item.name}", party.item.entry.name)
        party.people["x"], party.people["y"] = party.room.random_points(len(party.people), random).T


def why_no_way(building: Building, girth: float, *, step_free: bool) -> str:
    """What may keep people from an exit."""
    causes = ["a link is missing or points the other way"]
    for link in building.layout.scenario.network.links:
        if link.width and link.width < girth - 1e-3:
            causes.append(f"'{link.name}' is {link.width:.2f} m wide, and a body needs {girth:.2f} m")
            break
    return "; ".join(causes + ["they take no link of a stair"] * step_free)


def stranded(item: Item[Group], cause: str) -> Problem:
    return Problem((*item.path, "node"), f"there is no way out from here: {cause}", item.entry.node)
