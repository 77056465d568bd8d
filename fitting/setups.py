"""The laboratory runs and the design cases as scenarios, drawn from their published dimensions.

People walk towards +x. Each set-up also says where flow is counted, and where density and speed are measured.
"""

from dataclasses import dataclass

import shapely
from shapely import box

VOLUNTEERS = {"normal": {"mean": 1.55, "sd": 0.18}}
HOLDING_DENSITY = 3.0


@dataclass(frozen=True)
class Setup:
    scenario: dict
    line: tuple[str, float]
    """The axis, and the value on it, at which people are counted."""
    area: tuple[float, float, float, float]


def _wkt(shape):
    return shapely.to_wkt(shape.simplify(0), rounding_precision=3)


def _band(x0, x1, width):
    return box(x0, -width / 2, x1, width / 2)


def _scenario(parts, exits, groups, calibration="laboratory"):
    speed = {"speed": VOLUNTEERS} if calibration == "laboratory" else {}
    return {
        "calibration": calibration,
        "floors": [{"walkable": _wkt(shapely.union_all(parts))}],
        "exits": [{"name": name, "area": _wkt(area)} for name, area in exits.items()],
        "people": [group | speed | {"area": _wkt(group["area"])} for group in groups],
    }


def _feed(count, entrance, floor_width=5.0):
    """A holding area 5 m wide, its entrance, and 4 m of open floor that end at x = -4."""
    holding = _band(-8.1 - count / 5 / HOLDING_DENSITY, -8.1, 5)
    return holding, [holding, _band(-8.1, -8, entrance), _band(-8, -4, floor_width)]


def one_way(count, entrance, width, exit_width):
    holding, parts = _feed(count, entrance)
    parts += [_band(-4, 4, width), _band(4, 4.1, exit_width), _band(4.1, 9, 10)]
    scenario = _scenario(parts, {"out": _band(8, 9, 10)}, [{"count": count, "area": holding}])
    return Setup(scenario, ("x", 4.05 if exit_width < width else 0.0), _band(0, 2, width).bounds)


def two_way(count, entrances, width, assigned_sides):
    parts, exits, groups = [_band(-4, 4, width)], {}, []
    for entrance, sign, name in zip(entrances, (1, -1), ("east", "west"), strict=True):
        share = round(count * entrance / sum(entrances))
        holding, feed = _feed(share, entrance, 12)
        holding, *feed = (shapely.transform(part, lambda points, sign=sign: sign * points) for part in (holding, *feed))
        parts += feed
        sides = {"left": box(6 * sign, 4, 8 * sign, 6), "right": box(6 * sign, -6, 8 * sign, -4)}
        sides = sides if assigned_sides else {"end": shapely.union_all(list(sides.values()))}
        for index, (side, area) in enumerate(sides.items()):
            exits[f"{name} {side}"] = area
            groups.append({"count": (share + index) // len(sides), "area": holding, "exit": f"{name} {side}"})
    return Setup(_scenario(parts, exits, groups), ("x", 0.0), _band(-1, 1, width).bounds)


def corner(count, entrance, width=2.4):
    holding, parts = _feed(count, entrance)
    parts += [_band(-4, 2 + width, width), box(2, 0, 2 + width, 7), box(-2, 7, 8, 10)]
    scenario = _scenario(parts, {"out": box(-2, 9.5, 8, 10)}, [{"count": count, "area": holding}])
    return Setup(scenario, ("y", width / 2 + 2), _band(-1, 1, width).bounds)


def wide_corner(count=300, width=6):
    start = _band(-count / width / 2.5, 0, width)
    parts = [start, _band(0, 3 + width, width), box(3, 0, 3 + width, 12)]
    scenario = _scenario(parts, {"out": box(3, 11, 3 + width, 12)}, [{"count": count, "area": start}])
    return Setup(scenario, ("y", width / 2 + 2), _band(0, 2, width).bounds)


def open_door(count, width, wall, calibration="laboratory", density=HOLDING_DENSITY):
    """A crowd that stands in a half circle before a door in a long wall."""
    radius = (2 * count / density / 3.1416) ** 0.5
    side = round(2 * radius + 2)
    start = shapely.Point(0, 0).buffer(radius, quad_segs=4).intersection(_band(-radius, 0, side))
    parts = [_band(-side / 2, 0, side), _band(0, wall, width), _band(wall, wall + 6, 20)]
    scenario = _scenario(parts, {"out": _band(wall + 5, wall + 6, 20)}, [{"count": count, "area": start}], calibration)
    return Setup(scenario, ("x", wall / 2), _band(-2.1, -0.1, 2.8).bounds)


def gate(count=75):
    """A pen 5.6 m wide before a gate 0.5 m wide and 1.1 m long, with a bevelled mouth."""
    pen, mouth = _band(-6.7, 0, 5.6), shapely.Polygon([(0, -0.4), (0.15, -0.25), (0.15, 0.25), (0, 0.4)])
    parts = [pen, mouth, _band(0.15, 1.1, 0.5), _band(1.1, 5, 7)]
    scenario = _scenario(parts, {"out": _band(4, 5, 7)}, [{"count": count, "area": _band(-6, 0, 5.6)}])
    return Setup(scenario, ("x", 0.6), _band(-1.3, -0.5, 0.8).bounds)


def full_corridor(density, width, calibration="laboratory"):
    """So long that the middle stays at its first density while it is measured."""
    groups = [{"density": density, "area": _band(-35, 35, width)}]
    scenario = _scenario([_band(-35, 65, width)], {"out": _band(64, 65, width)}, groups, calibration)
    return Setup(scenario, ("x", 0.0), _band(-8, 12, width).bounds)


def room_door(count, width, size):
    """A room of the design cases, evenly filled, with an exit in the middle of one wall."""
    exits = [{"name": "door", "line": [[0, -width / 2], [0, width / 2]]}]
    floors = [{"walkable": [-size[0], -size[1] / 2, 0, size[1] / 2]}]
    return {"floors": floors, "exits": exits, "people": [{"count": count}]}


def corner_door(count, width):
    """The same with the exit in a corner."""
    side = 7 + 2 * width
    exits = [{"line": [[0, 0], [0, width]]}]
    return {"floors": [{"walkable": [-side, 0, 0, side]}], "exits": exits, "people": [{"count": count}]}


def stair(count, width):
    """A room, a flight of 178 by 279 mm steps down from it, and a room with a wide exit."""
    line = [[0, -width / 2], [0, width / 2]]
    top, bottom = {"floor": "upper", "line": line}, {"floor": "lower", "line": [[8, y] for _, y in line]}
    floors = [{"name": "upper", "walkable": [-10, -5, 0, 5]}, {"name": "lower", "walkable": [8, -4, 12, 4]}]
    return {
        "floors": floors,
        "stairs": [{"name": "stair", "top": top, "bottom": bottom, "length": 9.5}],
        "exits": [{"floor": "lower", "line": [[12, -4], [12, 4]]}],
        "people": [{"floor": "upper", "count": count}],
    }


def junction(count, entrance, width=2.4):
    """Two corridors that meet head-on and go on as one. The area lies behind the merge."""
    holding, feed = _feed(count // 2, entrance)
    parts, groups = [_band(-6, 6, width), box(-width / 2, 0, width / 2, 7), box(-3, 7, 3, 10)], []
    for sign in (1, -1):
        start, *arm = (shapely.transform(part, lambda xy, sign=sign: sign * (xy - (2, 0))) for part in (holding, *feed))
        parts += arm
        groups.append({"count": count // 2, "area": start})
    scenario = _scenario(parts, {"out": box(-3, 9.5, 3, 10)}, groups)
    return Setup(scenario, ("y", width / 2 + 2), (-width / 2, width / 2 + 1, width / 2, width / 2 + 3))


def school_door(count, width):
    """Pupils who stand loosely before a door in a wall 0.56 m thick, with the speed that they had behind it."""
    parts = [_band(-6, 0, 8), _band(0, 0.56, width), _band(0.56, 5, 8)]
    scenario = _scenario(parts, {"out": _band(4, 5, 8)}, [{"count": count, "area": _band(-4.9, -0.9, 3.4)}])
    scenario["people"][0]["speed"] = {"normal": {"mean": 1.16, "sd": 0.23}}
    return Setup(scenario, ("x", 0.28), _band(-1.2, -0.2, 1).bounds)


def lone_walkers(count, width, seconds):
    """The two-way corridor, with starts spread so thinly that people seldom meet."""
    setup = two_way(count, (2.0, 2.0), width, True)
    for group in setup.scenario["people"]:
        group["premovement"] = {"uniform": {"min": 0, "max": seconds}}
    return setup


def stairwell(count=50):
    """Three storeys on one stair 1.2 m wide, round whose newel people turn on each floor."""
    floors = [{"name": "level", "first": 0, "repeat": 4, "height": 3.4, "walkable": [0, 0, 12, 8]}]
    return {
        "floors": floors,
        "stairwells": [{"length": 7, "down": [[0, 2], [0, 3.2]], "up": [[0, 3.4], [0, 4.6]]}],
        "exits": [{"floor": "level 0", "line": [[12, 0], [12, 8]]}],
        "people": [{"floor": f"level {number}", "count": count} for number in (1, 2, 3)],
    }
