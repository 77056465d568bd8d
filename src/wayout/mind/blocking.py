"""Being blocked: getting nowhere, and not in a queue that moves."""

import math

from wayout.building.arrays import Routes, Ways
from wayout.building.routes import SHUT_COST
from wayout.compiled import Array, Record, inlined, steady_kernel
from wayout.mind.queues import FORESIGHT
from wayout.state.chance import next_chance
from wayout.state.minds import NONE
from wayout.state.people import WALKING
from wayout.state.state import metres_left, route_of

INTERVAL = 1.0
"""Seconds between two looks."""
HEADWAY = 0.15
SET_BACK = 1.5
"""Metres nearer to their goal than before that count as moving; and further, from which they count anew."""
QUIET = 5.0
"""Seconds. A queue moves if someone who is bound for a portal on the way has moved in this time."""
SIDESTEP = 0.7
SIDESTEP_TIME = 1.5
STILL_BLOCKED = 30.0
"""Seconds after a step aside in which being blocked again makes someone try another route."""

STEPS_ASIDE, GIVES_UP = range(2)


@inlined
def _in_moving_queue(ways: Ways, routes: Routes, moved_at: Array, person: Record, now: float) -> bool:
    route, station = route_of(person, ways), person.station
    for _ in range(FORESIGHT):
        if now < moved_at[ways.gates[ways.vertices[station].gate].crossing] + QUIET:
            return True
        twin = ways.vertices[station].twin
        if twin < 0 or routes.onward[route, twin] < 0 or routes.onward[route, twin] == station:
            return False
        station = routes.onward[route, twin]
    return True


@steady_kernel
def find_blocked(
    people: Array, minds: Array, ways: Ways, routes: Routes, moved_at: Array, choice: Array, now: float, todo: Array
) -> int:
    """Make the blocked step aside. Returns how many rows of `todo` it has filled, with a person and what they do."""
    rows = 0
    for who in range(len(people)):
        person, mind = people[who], minds[who]
        if person.activity == WALKING and person.station >= 0:
            togo = metres_left(person, ways, routes)
            moved = togo < mind.nearest - HEADWAY
            mind.blocked_for = 0.0 if moved or person.haste == 0 or mind.errand != NONE else mind.blocked_for + INTERVAL
            mind.nearest = togo if moved or togo > mind.nearest + SET_BACK else mind.nearest
            # Those who shuffle aside in the block are no sign that it moves.
            if moved and now > mind.stepped_at + QUIET:
                moved_at[ways.gates[ways.vertices[person.station].gate].crossing] = now
            todo[rows, 0] = who
            rows += mind.blocked_for > 0 and mind.blocked_for >= choice[0].patience * (1 - mind.panic)
    impatient, rows = rows, 0
    for row in range(impatient):
        who = todo[row, 0]
        person, mind = people[who], minds[who]
        mind.blocked_for = 0
        waits = routes.togo[route_of(person, ways), person.station] >= SHUT_COST
        if waits or _in_moving_queue(ways, routes, moved_at, person, now):
            continue
        if next_chance(mind) < choice[0].stepping_aside:
            todo[rows, 0], todo[rows, 1] = who, GIVES_UP if now < mind.stepped_at + STILL_BLOCKED else STEPS_ASIDE
            side, rows, mind.stepped_at = math.copysign(SIDESTEP, next_chance(mind) - 0.5), rows + 1, now
            person.spot_x = person.x + side * person.way_y - 0.5 * SIDESTEP * person.way_x
            person.spot_y = person.y - side * person.way_x - 0.5 * SIDESTEP * person.way_y
            person.steered_for = SIDESTEP_TIME
    return rows
