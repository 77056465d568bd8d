"""Seeded awkward plans: rooms with doors, thin and slanting walls, columns and clutter."""

import numpy as np
import shapely
from cases import scenario
from shapely import affinity

EXIT = shapely.box(19, 6, 20, 8)


def random_plan(seed):
    """The walkable part of a 20 by 14 m floor from which a body of 0.5 m can reach EXIT, and a little more."""
    random = np.random.default_rng(seed)
    obstacles = []
    for x in random.uniform(3, 17, random.integers(0, 4)):
        wall = shapely.box(x, -3, x + random.choice([0.002, 0.02, 0.2, 1.0]), 17)
        for y in random.uniform(0, 13, 3):
            wall = wall.difference(shapely.box(0, y, 20, y + random.uniform(0.3, 1.8)))
        obstacles.append(affinity.rotate(wall, random.choice([0, 0, random.uniform(-25, 25)])))
    for x, y in random.uniform([0, 0], [17, 14], (random.integers(0, 25), 2)):
        shapes = [
            shapely.box(x, y, x + random.uniform(0.01, 1), y + random.uniform(0.3, 5)),
            shapely.Point(x, y).buffer(random.uniform(0.1, 1.2), quad_segs=int(random.integers(1, 9))),
            shapely.MultiPoint(random.normal([x, y], 1, (3, 2))).convex_hull,
        ]
        obstacles.append(affinity.rotate(shapes[random.integers(3)], random.choice([0, random.uniform(0, 180)])))
    return shapely.box(0, 0, 20, 14).difference(shapely.union_all(obstacles).difference(shapely.box(18, 5, 20, 9)))


def start_area(plan):
    return next(part for part in shapely.get_parts(plan.buffer(-0.25)) if part.intersects(EXIT))


def crowd_on(seed, count=120, **rest):
    plan = random_plan(seed)
    area = start_area(plan)
    people = [{"count": min(count, int(area.area)), "area": area.wkt, "speed": None}]
    return scenario(plan.wkt, [{"area": EXIT.wkt}], people, **rest)


def gates_on(seed, count=60, **rest):
    """A row of gates that are one body wide, with uneven mouths, which a crowd comes at from both sides."""
    random = np.random.default_rng(seed)
    posts, x = [], 0.0
    for post in range(4):
        width = 5 if post in (0, 3) else random.uniform(0.05, 0.7)
        bevel, front = random.uniform(0, min(0.3, width / 2)), 4 + random.uniform(-0.2, 0.2)
        mouth = [(x, front + bevel), (x + bevel, front), (x + width - bevel, front), (x + width, front + bevel)]
        posts.append(shapely.Polygon([*mouth, (x + width, 6), (x, 6)]))
        x += width + (random.uniform(0.43, 0.75) if post < 3 else 0)
    plan = shapely.box(0.5, 0, x - 0.5, 9).difference(shapely.union_all(posts))
    people = [{"count": count, "area": [0, 1, x, 4], "speed": None}]
    return scenario(plan.wkt, [[0, 8, x, 9]], people, **rest)
