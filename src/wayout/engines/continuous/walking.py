"""One time step for a range of people. Each reads the snapshot and writes only their own row."""

import math

from wayout.building.arrays import EXIT_AREA, RAMP, STAIR
from wayout.building.routes import OPEN
from wayout.compiled import Array, Record, inlined, kernel
from wayout.engines.continuous.feeling import VIEW_AHEAD, VIEW_MARGIN, feel, gather_lines
from wayout.engines.continuous.looking import look
from wayout.engines.continuous.stepping import EASING, MOST_CROSSINGS, WALL_MARGIN, step_among_lines
from wayout.engines.continuous.world import World, is_inside
from wayout.state.chance import next_chance
from wayout.state.people import CHECKING_OUT, GONE, LEAVING, PAUSING, WAITING, WALKING

REACTION_TIME = 0.23
"""Seconds in which heading, and speed as others see it, follow what a person wants."""
SHARPEST_TURN = 0.7
"""The tangent of the greatest angle by which neighbours turn someone from their way."""
JAM_LOAD = 0.3
LEAST_MOBILITY = 0.08
"""One whose overlaps add up to JAM_LOAD metres moves half as fast, and nobody slower than this share."""
HINDERED = 0.5
PATIENCE = 2.0
"""After PATIENCE seconds below the HINDERED share of their speed, people look for the best way afresh."""
HELD = 0.01
REST_CHANCE = 0.3
REST = 1.0
"""One who has not moved HELD metres in that time may stop pressing on for REST seconds. This undoes a wedge."""
GONE_AT = 1.8
"""Metres beyond a doorway at which a body no longer matters to those behind."""

SLOTS = MOST_CROSSINGS + 1
"""Rows for each person in the log of a step: the portals passed, and an area reached."""


@inlined
def _wished_speed(world: World, person: Record) -> float:
    surface = world.sight.surfaces[person.surface]
    if surface.kind == STAIR:
        speed, level = (
            (person.speed_down, person.level_down) if person.way_x >= 0 else (person.speed_up, person.level_up)
        )
        return float(min(speed * surface.speed_factor, person.free_speed) if level else speed)
    factor = surface.speed_factor if surface.kind == RAMP else 1.0
    for index in range(surface.first_region, surface.end_region):
        region = world.places.regions[index]
        if region.speed_factor < factor and is_inside(world, region, person.x, person.y):
            factor = region.speed_factor
    return float(factor * person.free_speed)


@inlined
def _face_the_way(world: World, person: Record, dt: float) -> float:
    """Bring a person's way up to date. Returns the speed at which they would go along it."""
    person.hindered_for = person.hindered_for + dt if person.speed < HINDERED * person.wished_speed else 0.0
    if person.activity == WALKING:
        if person.hindered_for > PATIENCE:
            person.station, person.until_look, person.hindered_for = -1, 0, 0
            held = abs(person.x - person.held_x) + abs(person.y - person.held_y) < HELD
            person.resting_for = REST if held and next_chance(person) < REST_CHANCE else 0.0
            person.held_x, person.held_y = person.x, person.y
        if person.until_look <= 0:
            person.wished_speed = max(person.wished_speed, 0.01)
            look(world, person)
    elif person.activity == PAUSING:
        x, y = person.spot_x - person.x, person.spot_y - person.y
        distance = math.sqrt(x * x + y * y)
        if distance < person.radius or person.hindered_for > PATIENCE:
            person.spot_x, person.spot_y, person.way_x, person.way_y = person.x, person.y, 0, 0
        else:
            person.way_x, person.way_y = x / distance, y / distance
    if person.heading_x == 0 and person.heading_y == 0:
        person.heading_x, person.heading_y = person.way_x, person.way_y
    person.wished_speed = speed = _wished_speed(world, person)
    if person.resting_for > 0:
        person.resting_for -= dt
        return 0.0
    return 0.0 if person.activity == CHECKING_OUT or (person.way_x == 0 and person.way_y == 0) else speed


@inlined
def _turn(person: Record, turn: float, rate: float) -> None:
    turn = min(max(turn, -SHARPEST_TURN), SHARPEST_TURN)
    scale = rate / math.sqrt(1 + turn * turn)
    x = (1 - rate) * person.heading_x + scale * (person.way_x + turn * person.way_y)
    y = (1 - rate) * person.heading_y + scale * (person.way_y - turn * person.way_x)
    if person.heading_x * person.way_x + person.heading_y * person.way_y < -0.9:
        # One who faces exactly the wrong way has no side to turn to, and would walk on for ever.
        side = math.copysign(0.5 * rate, person.heading_x * person.way_y - person.heading_y * person.way_x)
        x, y = x - side * person.heading_y, y + side * person.heading_x
    scale = 1 / (math.sqrt(x * x + y * y) + 1e-12)
    person.heading_x, person.heading_y = x * scale, y * scale


@inlined
def _reach_goal(world: World, person: Record, log: Record) -> None:
    surface = world.sight.surfaces[person.surface]
    for index in range(surface.first_region, surface.end_region):
        region = world.places.regions[index]
        if region.crossing >= 0 and is_inside(world, region, person.x, person.y):
            crossing = world.places.crossings[region.crossing]
            if world.accepts[person.goal, crossing.portal] and world.passage[region.crossing] == OPEN:
                log.crossing = region.crossing
                if crossing.kind == EXIT_AREA:
                    person.activity = CHECKING_OUT
                return


@kernel
def walk(
    world: World, people: Array, log: Array, found: Array, widest: float, dt: float, time: float, first: int, end: int
) -> int:
    """Move the people in these columns of the snapshot. Returns how many rows it wrote to their part of the log."""
    rate, logged = dt / REACTION_TIME, SLOTS * first
    for column in range(first, end):
        person = people[world.near.order[column]]
        if person.activity == WAITING:
            continue
        wished = _face_the_way(world, person, dt)
        view = person.radius + widest + VIEW_MARGIN
        screens, joins, clearance = gather_lines(world, person, view + VIEW_AHEAD, found)
        allowed, turn, load, push_x, push_y = feel(world, person, view, found, screens, joins)

        _turn(person, turn, rate)
        speed, squeeze = min(wished, allowed), (load * (1 / JAM_LOAD)) ** 2
        mobility = max(1 / (1 + squeeze * squeeze), LEAST_MOBILITY)
        step_x = dt * mobility * (speed * person.heading_x + push_x)
        step_y = dt * mobility * (speed * person.heading_y + push_y)

        speed, length = mobility * speed, math.sqrt(step_x * step_x + step_y * step_y)
        person.until_look -= length
        for slot in range(logged, logged + SLOTS):
            log[slot].crossing = -1
        if clearance > length + person.radius + WALL_MARGIN + EASING * dt:
            person.x, person.y = person.x + step_x, person.y + step_y
        else:
            made = step_among_lines(world, person, step_x, step_y, dt, log, logged)
            speed, length = speed * min(made / (length + 1e-12), 1.0), made
        person.speed += rate * (speed - person.speed)
        person.walked += length if person.activity != LEAVING else 0.0
        while log[logged].crossing >= 0:
            log[logged].person, log[logged].time = world.near.order[column], time + dt * log[logged].time
            logged += 1
        if person.activity == WALKING:
            _reach_goal(world, person, log[logged])
            if log[logged].crossing >= 0:
                log[logged].person, log[logged].time = world.near.order[column], time + dt
                logged += 1
        elif person.activity == LEAVING and person.x > GONE_AT:
            person.activity = GONE
    return logged - SLOTS * first
