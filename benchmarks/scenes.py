"""The three scenes of the speed ratio. Each gives its walkable area, its exits as lines on the wall, and its crowd."""

from dataclasses import dataclass

import shapely


@dataclass(frozen=True)
class Scene:
    name: str
    walkable: shapely.Polygon
    exits: list[list[list[float]]]
    groups: list[dict]
    seconds: float
    """The simulated interval that is timed."""

    def scenario(self, **settings):
        floors, exits = [{"walkable": self.walkable.wkt}], [{"line": line} for line in self.exits]
        return {"floors": floors, "exits": exits, "people": self.groups} | settings


def rimea_9():
    exits = [[[x, y], [x + 1, y]] for x in (4, 25) for y in (0, 20)]
    return Scene("RiMEA 9", shapely.box(0, 0, 30, 20), exits, [{"count": 1000}], 60)


def hall():
    exits = [[[x, y], [x + 2, y]] for x in range(5, 120, 12) for y in (0, 60)]
    return Scene("Hall", shapely.box(0, 0, 120, 60), exits, [{"count": 10_000}], 30)


def offices():
    parts, groups = [shapely.box(0, -1, 100, 1)], []
    for x in range(0, 100, 5):
        for side in (1, -1):
            office = shapely.box(x + 0.1, 1.2 * side, x + 4.9, 7 * side)
            parts += [office, shapely.box(x + 2, 1 * side, x + 2.9, 1.2 * side)]
            groups.append({"count": 20, "area": office.wkt})
    return Scene("Offices", shapely.union_all(parts), [[[x, -1], [x, 1]] for x in (0, 100)], groups, 60)


SCENES = [rimea_9(), hall(), offices()]
