"""Seeded scenarios with every part of the mind switched on at random, on awkward plans of one or two storeys."""

import numpy as np
import shapely
from random_plans import EXIT, random_plan, start_area


def mindful(seed):
    random = np.random.default_rng([seed, 7])

    def maybe(chance=0.5):
        return bool(random.random() < chance)

    def pick(*options):
        return options[random.integers(len(options))]

    plan = random_plan(seed)
    area = start_area(plan)
    places = shapely.points(random.uniform([0, 0], [20, 14], (400, 2)))
    spots = [[point.x, point.y] for point in places[shapely.contains(area, places)]]
    floors = [{"name": "ground", "walkable": plan.union(shapely.box(20, 5, 26, 9)).wkt}]
    exits = [
        {"name": "a", "floor": "ground", "line": [[21, 9], [22, 9]]},
        {"name": "b", "floor": "ground"} | pick({"line": [[24, 5], [25.2, 5]]}, {"area": [24.5, 5, 26, 6]}),
    ]
    knowledge = pick({}, {"knows": ["a"]}, {"familiarity": 0}, {"familiarity": 0.5}, {"prefers": "b"})
    crowd = {"floor": "ground", "area": area.difference(EXIT).wkt, "premovement": {"uniform": {"min": 0, "max": 15}}}
    people = [crowd | knowledge | {"name": "adults", "count": min(60, int(area.area / 2))}]
    case = {
        "seed": seed,
        "calibration": pick("design", "laboratory"),
        "floors": floors,
        "exits": exits,
        "people": people,
    }
    if maybe(0.4):
        people[0]["family_size"] = pick(2, 3)
        people.append(crowd | {"name": "children", "kind": "child", "count": 6, "family_of": "adults"})
    if maybe():
        line = [[26, 7], [26, 8.4]]
        floors.append({"name": "upper", "walkable": [14, 2, 26, 12], "obstacles": [[20, 2, 20.2, 10]]})
        ends = {"top": {"floor": "upper", "line": line}, "bottom": {"floor": "ground", "line": line}}
        case["stairs"] = [{"name": "stair", "length": 6} | ends]
        people.append(knowledge | {"name": "above", "floor": "upper", "count": 30} | pick({}, {"family_size": 3}))
        if maybe():
            people.append({"name": "seated", "floor": "upper", "kind": "wheelchair", "positions": [[16, 4]]})
            case["refuges"] = [{"floor": "upper", "area": [21, 2, 24, 4]}]
    events = [{"at": float(random.uniform(0, 30)), "close": "a"}] * maybe(0.4)
    events += [{"at": 45, "open": "a"}, {"at": 50, "close": "b"}] * maybe(0.2)
    events += [{"at": float(random.uniform(0, 30)), "announce": {"use": pick("a", "b")}} for _ in range(pick(0, 0, 2))]
    if maybe(0.7):
        case["panic"] = {"model": "emotion"}
        events.append({"at": 5, "incident": {"floor": "ground", "position": spots[0], "lasts": pick(0, 60)}})
    styles = dict.fromkeys(("hesitant", "decisive", "following", "exploring", "lingering"), 0.15 * maybe())
    model = pick("nearest", "quickest", "congestion", "utility")
    return case | {
        "events": events,
        "signs": [{"floor": "ground", "position": spot} for spot in spots[1 : pick(1, 4)]],
        "guides": {"count": pick(0, 1, 3), "duty": pick("post", "patrol", "crowd")},
        "choice": {"model": model, "herding": maybe(), "noise": 0.1 * maybe(), "styles": styles},
    }
