"""What a step is in every walking model: facing the way, waiting, and moving on to a goal."""

import math
from typing import NamedTuple

import numpy as np

from wayout.building.arrays import EXIT_AREA, OUTSIDE, record
from wayout.building.routes import OPEN
from wayout.compiled import Array, Record, inlined
from wayout.engines.continuous.stepping import EASING, MOST_CROSSINGS, WALL_MARGIN, step_among_lines
from wayout.engines.continuous.world import World
from wayout.engines.looking import look
from wayout.engines.site import free_speed_at
from wayout.state.chance import next_chance
from wayout.state.people import CHECKING_OUT, GONE, LEAVING, PAUSING, SHELTERED, STANDING, WAITING, WALKING
from wayout.state.speeds import is_inside

REACTION_TIME = 0.23
"""Seconds in which heading, and speed as others see it, follow what a person wants."""
MEMORY = 1.0
"""Seconds over which hurry, crowding and load are smoothed."""
HINDERED = 0.5
PATIENCE = 2.0
"""After PATIENCE seconds below the HINDERED share of their speed, people look for the best way afresh."""
STUCK_OUTSIDE = 8.0
"""Seconds after which one who is out, but held up by others who are out, is gone anyway."""
REPLAN_AFTER = 1.0
"""Metres. Nearer than this to where they last sought it, the best way is still the same."""
DRIFTING = 0.1
"""Those who lean aside by more than this, because of a stream that comes their way, keep seeking the best way."""
HELD = 0.01
REST_CHANCE = 0.3
REST = 1.0
"""One who has not moved HELD metres in that time may stop pressing on for REST seconds. This undoes a wedge."""
GLANCE = 0.5
NUDGE = 0.02
RETURNING = 0.15
"""Every GLANCE seconds, those who have not started notice whether someone presses NUDGE metres into them. They give
way, and afterwards drift back to their place at RETURNING metres per second."""

SLOTS = MOST_CROSSINGS + 1
"""Rows for each person in the log of a step: the portals passed, and an area reached."""
BATCH = 64

_FELT = record(
    person="i8",
    speed="f8",
    turn="f8",
    oncoming="f8",
    confronting="f8",
    hurry="f8",
    held_back="f8",
    pushing="f8",
    load="f8",
    step_x="f8",
    step_y="f8",
    length="f8",
    clearance="f8",
)


class Work(NamedTuple):
    """One thread's scratch space."""

    found: Array
    felt: Array


def work_space(most_lines: int) -> Work:
    return Work(np.zeros((2, max(most_lines, 64)), np.int32), np.zeros(BATCH, _FELT))


@inlined
def is_alert(person: Record, dt: float) -> bool:
    """Whether one who has not started attends to their neighbours in this step."""
    person.resting_for -= dt
    return bool(person.resting_for <= 0)


@inlined
def give_way(person: Record, felt: Record, dt: float) -> None:
    """The velocity of one who has not started."""
    x, y = person.spot_x - person.x, person.spot_y - person.y
    distance = math.sqrt(x * x + y * y)
    if distance < 1e-3 and felt.load < NUDGE:
        person.resting_for, felt.step_x, felt.step_y, felt.clearance = GLANCE, 0.0, 0.0, math.inf
    else:
        back = min(RETURNING / (distance + 1e-9), 1 / dt)
        felt.step_x, felt.step_y = felt.step_x + back * x, felt.step_y + back * y


@inlined
def _face_the_spot(person: Record, near_enough: float) -> bool:
    """Returns whether they are there."""
    x, y = person.spot_x - person.x, person.spot_y - person.y
    distance = math.sqrt(x * x + y * y)
    there = distance < near_enough
    person.way_x, person.way_y = (0.0, 0.0) if there else (x / distance, y / distance)
    return bool(there)


@inlined
def face_the_way(world: World, person: Record, dt: float, found: Array) -> float:
    """Bring a person's way up to date. Returns the speed at which they would go along it."""
    person.hindered_for = person.hindered_for + dt if person.speed < HINDERED * person.wished_speed else 0.0
    if person.activity == WALKING:
        if person.hindered_for > PATIENCE:
            person.until_look, person.hindered_for = 0, 0
            if person.walked - person.planned_at > REPLAN_AFTER:
                person.station = -1
            held = abs(person.x - person.held_x) + abs(person.y - person.held_y) < HELD
            person.resting_for = REST if held and next_chance(person) < REST_CHANCE else 0.0
            person.held_x, person.held_y = person.x, person.y
        if person.steered_for > 0 or person.haste == 0:
            _face_the_spot(person, person.radius if person.haste > 0 else math.inf)
            person.steered_for, person.until_look = person.steered_for - dt, 0
            if person.steered_for <= 0 and person.haste > 0:
                person.station = person.pivot = -1
        elif person.until_look <= 0:
            if person.drift > DRIFTING and person.walked - person.planned_at > REPLAN_AFTER:
                person.station = -1
            look(world, person, found, world.rule[0].wide_turns, world.rule[0].wide_aims)
    elif person.activity in (PAUSING, SHELTERED) and _face_the_spot(
        person, math.inf if person.hindered_for > PATIENCE else person.radius
    ):
        person.spot_x, person.spot_y = person.x, person.y
    if person.heading_x == 0 and person.heading_y == 0:
        person.heading_x, person.heading_y = person.way_x, person.way_y
    speed = free_speed_at(world, person, person.x, person.y, person.way_x >= 0) * person.haste
    person.wished_speed = max(speed, STANDING)
    if person.resting_for > 0:
        person.resting_for -= dt
        return 0.0
    return 0.0 if person.activity == CHECKING_OUT or (person.way_x == 0 and person.way_y == 0) else speed


@inlined
def _goal_reached(world: World, person: Record) -> int:
    """The crossing of the exit area or waypoint that a person is in and wants, or -1."""
    surface = world.sight.surfaces[person.surface]
    for index in range(surface.first_region, surface.end_region):
        region = world.places.regions[index]
        if region.crossing >= 0 and is_inside(world.places, region, person.x, person.y):
            portal = world.places.crossings[region.crossing].portal
            if world.accepts[person.goal, portal] and world.passage[region.crossing] == OPEN:
                return int(region.crossing)
    return -1


@inlined
def move(
    world: World, person: Record, felt: Record, dt: float, found: Array, log: Array, logged: int, give: float = 0.0
) -> int:
    """Take the step. Returns the rows now used in the log, whose new times are shares of the step.

    The body may overlap a wall by `give` metres.
    """
    speed, length, was_out, before = felt.speed, felt.length, person.activity == LEAVING, logged
    person.until_look -= length
    if felt.clearance > length + person.radius + WALL_MARGIN + EASING * dt:
        person.x, person.y = person.x + felt.step_x, person.y + felt.step_y
    else:
        left = person.until_look
        made, logged = step_among_lines(world, person, felt.step_x, felt.step_y, dt, found, log, logged, give)
        if was_out:
            # A wall behind an exit area stands for the way on, and must not hold anyone up.
            held = made < 0.3 * length and world.sight.surfaces[person.surface].kind != OUTSIDE
            person.until_look = 0.0 if held else left
        speed, length = speed * min(made / (length + 1e-12), 1.0), made
    person.speed += dt / REACTION_TIME * (speed - person.speed)
    if was_out and (person.until_look <= 0 or person.hindered_for > STUCK_OUTSIDE):
        person.activity = GONE
    if person.activity >= LEAVING or person.activity == WAITING:
        return before if was_out else logged
    person.walked += length
    crossing = _goal_reached(world, person) if person.activity == WALKING else -1
    if crossing >= 0:
        log[logged].crossing, log[logged].time = crossing, 1.0
        if world.places.crossings[crossing].kind == EXIT_AREA:
            person.activity = CHECKING_OUT
        return logged + 1
    return logged
