"""Exits and crowds for four real plans. The plans belong to others, and are read from ../shared where it exists."""

from pathlib import Path

import shapely

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "plans" / "wkt"


def _one_floor(walkable, exits, people):
    return {"floors": [{"name": "ground", "walkable": str(walkable)}], "exits": exits, "people": people}


def _file(pattern):
    return next(FOLDER.glob(pattern))


def university():
    exits = [{"line": [[30.01, 8.27], [32.07, 8.27]]}, {"line": [[58.73, 26.8], [58.73, 28.85]]}]
    return _one_floor(_file("*BUW*"), exits, [{"count": 600}])


def arena():
    exits = [{"area": [48.3, 64.8, 49.5, 65.4]}, {"area": [54.5, 64.8, 55.7, 65.4]}]
    return _one_floor(_file("*arena*"), exits, [{"count": 400}])


def festival():
    x0, y0, x1, y1 = shapely.from_wkt(_file("*SiB*").read_text()).bounds
    ends = [[x0, y0, x0 + 5, y1], [x1 - 5, y0, x1, y1], [x0, y0, x1, y0 + 5], [x0, y1 - 5, x1, y1]]
    return _one_floor(_file("*SiB*"), [{"area": end} for end in ends], [{"count": 10_000}])


def winding():
    walkable, exits, start, *_ = shapely.from_wkt(_file("*verwinkelt*").read_text()).geoms
    areas = [{"area": area.wkt} for area in shapely.get_parts(exits)]
    return _one_floor(walkable.wkt, areas, [{"count": 1000, "area": start.wkt}])


PLANS = {"university": university, "arena": arena, "festival": festival, "winding": winding}
