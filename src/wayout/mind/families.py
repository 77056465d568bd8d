"""Families: they start together, share a goal, keep to their slowest, and go back for one who is missing."""

import math
from typing import NamedTuple

import numpy as np

from wayout.building.arrays import record
from wayout.building.routes import SHUT_COST
from wayout.compiled import Array, Record, float64, inlined, int64, kernel, steady_kernel
from wayout.mind.choosing import head_for
from wayout.mind.feeling import own_haste
from wayout.mind.learning import pass_on
from wayout.mind.roaming import seek
from wayout.mind.scene import REFUGE, ROAM, UNDECIDED, Scene, metres_to, on_a_floor, tell
from wayout.mind.vision import sees
from wayout.state.minds import CHANGED_EXIT, CHOSE, GAVE_UP, NONE, OTHERS, STARTED_EARLY, WENT_BACK
from wayout.state.people import CHECKING_OUT, WAITING, WALKING

_FAMILY = record(first="i4", end="i4", searched="f4")

DAWDLE = 0.25
"""The least share of their pace for one who is ahead. If they stood, they could block the way for the rest."""
NO_DAWDLING = 0.7
NO_TURNING = 3.0
"""Strangers close by, among whom nobody slows down, or turns back."""
MISSED_AFTER = 3.0
REUNITED = 2.0
"""Seconds and metres."""


class Families(NamedTuple):
    """Each family's range of `members`, in which the children come last."""

    families: Array
    members: Array
    is_child: Array


def families_of(people: Array, is_child: Array) -> Families:
    members = np.flatnonzero(people["family"] >= 0)
    members = members[np.lexsort((is_child[members], people["family"][members]))]
    _, first, counts = np.unique(people["family"][members], return_index=True, return_counts=True)
    families = np.zeros(len(first), _FAMILY)
    families["first"], families["end"] = first, first + counts
    return Families(families, members, is_child[members])


@inlined
def _is_with_them(scene: Scene, who: int) -> bool:
    person = scene.people[who]
    return bool(person.activity == WALKING and person.family >= 0 and scene.minds[who].target != UNDECIDED)


@inlined
def _go_alone(person: Record, mind: Record) -> None:
    person.family, mind.errand, mind.pace, mind.searching = NONE, NONE, 1, False
    person.chooses |= mind.led


@kernel
def leave_family(people: Array, minds: Array, some: Array) -> None:
    for who in some:
        _go_alone(people[who], minds[who])


@inlined
def _follow(scene: Scene, leader: int, who: int) -> None:
    """Share what is known, and take the leader's goal."""
    person, mind, head, plan = scene.people[who], scene.minds[who], scene.people[leader], scene.minds[leader]
    pass_on(scene, leader, who, int64(OTHERS))
    pass_on(scene, who, leader, int64(OTHERS))
    mind.led, person.chooses = mind.led | person.chooses, False
    if mind.led and mind.target != plan.target and plan.target != REFUGE and plan.last_leg:
        if plan.target != ROAM and metres_to(scene, who, int64(mind.belief), int64(plan.target)) >= SHUT_COST:
            return
        if plan.exit != NONE:
            changed = person.walked > 1
            person.changes += changed
            tell(scene, who, CHANGED_EXIT if changed else CHOSE, OTHERS, scene.exits[plan.exit].portal)
        head_for(scene, person, mind, plan.target)
    if person.zone == head.zone and person.goal == head.goal and head.station >= 0:
        gate = scene.ways.vertices[head.station].gate
        if person.station >= 0 and scene.ways.vertices[person.station].gate != gate and person.gate != gate:
            person.gate, person.station, person.until_look = gate, -1, 0


@inlined
def _apart(scene: Scene, one: int, other: int, metres: float) -> bool:
    """Whether two are further than this from each other; out of sight, by half as much."""
    a, b = scene.people[one], scene.people[other]
    if a.surface != b.surface:
        return bool(abs(scene.minds[one].togo - scene.minds[other].togo) > metres)
    distance = math.hypot(a.x - b.x, a.y - b.y)
    return distance > metres or (distance > 0.5 * metres and not sees(scene.vision, a.surface, a.x, a.y, b.x, b.y))


@inlined
def _go_to(scene: Scene, who: int, other: int) -> None:
    there = scene.people[other]
    seek(scene, who, int64(there.zone), float64(there.x), float64(there.y))


@inlined
def _heed_the_last(scene: Scene, who: int, last: int, is_child: bool, child_is_last: bool) -> bool:
    """Slow down for them; or, if they are missing, go back, while a child waits. Returns whether they are missing.

    On a flight or in a crowd people go with the flow, and regroup where there is room.
    """
    person, mind, rules = scene.people[who], scene.minds[who], scene.settings.families[0]
    others = mind.strangers if on_a_floor(scene, person) else math.inf
    apart = who != last and _apart(scene, who, last, min(REUNITED, rules.missing) if mind.searching else rules.missing)
    mind.apart_for = mind.apart_for + scene.clock[0].tick if apart else 0.0
    # A grown-up who is coming along in the stream needs no fetching.
    needed = child_is_last or scene.minds[last].strangers < NO_TURNING
    missing = apart and on_a_floor(scene, scene.people[last]) and needed
    missing = missing and (mind.searching or (mind.apart_for >= MISSED_AFTER and others < NO_TURNING))
    if missing:
        mind.pace = not is_child
        mind.fresh_starts += person.speed > DAWDLE * person.free_speed
        if not is_child:
            _go_to(scene, who, last)
            if not mind.searching:
                tell(scene, who, WENT_BACK, NONE, NONE)
    elif others < NO_DAWDLING:
        mind.pace *= min(max(2 - (scene.minds[last].togo - mind.togo) / rules.spread, DAWDLE), 1.0)
    mind.searching = missing
    return bool(missing)


@inlined
def _start_together(scene: Scene, members: Array, family: Record) -> None:
    now, started = scene.clock[0].now, False
    for k in range(family.first, family.end):
        started |= scene.people[members[k]].activity == WALKING
    for k in range(family.first, family.end if started else 0):
        person = scene.people[members[k]]
        if person.activity == WAITING and person.start_time > now:
            person.start_time = now
            tell(scene, members[k], STARTED_EARLY, OTHERS, NONE)


@steady_kernel
def keep_together(scene: Scene, kin: Families) -> None:
    """One tick of all families. The first grown-up leads, and everyone heeds the one with the farthest to go."""
    rules, members = scene.settings.families[0], kin.members
    for number in range(len(kin.families)):
        family, leader, last, slowest, searching = kin.families[number], int64(NONE), int64(NONE), math.inf, False
        child_is_last, slowest_togo = False, 0.0
        _start_together(scene, members, family)
        for k in range(family.first, family.end):
            who = members[k]
            if _is_with_them(scene, who):
                person, mind = scene.people[who], scene.minds[who]
                if mind.errand != NONE and mind.target != ROAM:
                    mind.togo = metres_to(scene, who, int64(mind.belief), int64(mind.target))
                leader = who if leader == NONE else leader
                if last == NONE or mind.togo > scene.minds[last].togo:
                    last, child_is_last = who, kin.is_child[k]
                if person.free_speed * own_haste(scene, mind) < slowest:
                    slowest, slowest_togo = person.free_speed * own_haste(scene, mind), mind.togo
        for k in range(family.first, family.end):
            who = members[k]
            person, mind = scene.people[who], scene.minds[who]
            if not _is_with_them(scene, who):
                mind.pace = 1.0 if person.activity < CHECKING_OUT else mind.pace
                continue
            if who == leader:
                person.chooses, mind.led = person.chooses | mind.led, False
            else:
                _follow(scene, leader, who)
            catching_up = 1 + max(mind.togo - slowest_togo, 0.0) / rules.spread
            mind.errand, mind.pace = NONE, min(catching_up * slowest / (person.free_speed * own_haste(scene, mind)), 1)
            if scene.minds[leader].target != ROAM:
                searching |= _heed_the_last(scene, who, last, kin.is_child[k], child_is_last)
            elif who != leader:
                mind.pace = 1
                _go_to(scene, who, leader)
        family.searched += scene.clock[0].tick * searching
        for k in range(family.first, family.end if searching and family.searched > rules.search else 0):
            if _is_with_them(scene, members[k]):
                tell(scene, members[k], GAVE_UP, NONE, NONE)
            _go_alone(scene.people[members[k]], scene.minds[members[k]])
