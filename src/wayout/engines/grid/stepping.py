"""One parallel update: everyone picks among the cells that are free, conflicts are settled, and the winners move."""

import math

import numpy as np

from wayout.compiled import Array, Record, float64, inlined, int64, steady_kernel, uint32
from wayout.engines.grid.aiming import arrives, take_aim
from wayout.engines.grid.board import (
    STANDS,
    URGENT_GAP,
    Board,
    is_free,
    meter_allows,
    note_wish,
    pass_portal,
    put,
    vacate,
)
from wayout.engines.grid.passing import HESITATION, get_past, is_in_line
from wayout.engines.grid.picking import out_at, pick, progress
from wayout.engines.grid.thresholds import BEYOND
from wayout.engines.metering import nominal_load
from wayout.engines.site import Site
from wayout.scenario.entries import CELL
from wayout.state.chance import next_chance
from wayout.state.people import GONE, WALKING

ZIGZAG = math.cos(math.pi / 8)
"""A line at any angle is at least this share of the steps that stand for it. Those take only as long as the line."""
SLOWING = 0.4
"""The share of their speed that people give up with every cell around them taken."""
CROWD_MEMORY = 0.3
"""The weight of the latest step in how crowded someone feels."""
PATIENCE = 1.0
REPLAN_AFTER = 1.0
"""Seconds and metres."""
SMOOTHING = 0.5
"""Seconds in which speed as others see it follows someone's steps."""


@inlined
def _crowding(board: Board, cell: int) -> float:
    """The share of a cell's neighbours that are not free, without the one that its occupant has just left."""
    first, end, taken = board.cells[cell].first_link, board.cells[cell].end_link, -1
    for index in range(first, end):
        taken += board.links[index].to >= 0 and not is_free(board, board.links[index].to)
    return float64(max(taken, 0) / (end - first))


@inlined
def _claim(board: Board, person: Record, who: int, cell: int) -> None:
    """By lot. With timed stepping those who have been in their zone for longer have more lots, so streams merge."""
    claim, rule = board.claims[uint32(cell)], board.rule[0]
    step, lots = rule.step, (1 + rule.now - board.walkers[who].since) ** 4 if rule.timed else 1.0
    if claim.step != step:
        claim.step, claim.count, claim.winner, claim.urgency, claim.lots = step, 1, who, person.urgency, lots
    else:
        claim.count, claim.urgency, claim.lots = claim.count + 1, claim.urgency + person.urgency, claim.lots + lots
        claim.winner = who if next_chance(person) * claim.lots < lots else claim.winner


@inlined
def _wins(board: Board, person: Record, who: int, link: Record) -> bool:
    claim, rule = board.claims[uint32(link.to)], board.rule[0]
    if claim.winner != who:
        return False
    if claim.count > 1 and claim.urgency > 0 and next_chance(person) * claim.count < rule.friction * claim.urgency:
        board.free_at[link.to] = rule.now + (link.length / person.wished_speed if rule.timed else rule.dt)
        return False
    return True


@inlined
def _move(site: Site, board: Board, person: Record, who: int) -> None:
    walker, rule = board.walkers[who], board.rule[0]
    link, left = board.links[uint32(walker.link)], uint32(walker.cell)
    gain, begins, seconds = progress(board, person, walker, link), max(walker.ready_at, rule.now), rule.dt
    metres = float64(link.length)
    if rule.timed:
        note_wish(site, board, person)
        if link.crossing < 0:
            to = board.cells[link.to]
            metres = max((to.x - person.x) * person.way_x + (to.y - person.y) * person.way_y, ZIGZAG * link.length)
        seconds = metres / (person.wished_speed * (1 - SLOWING * person.crowded))
    if link.crossing >= 0:
        at_the_line = max(out_at(person, walker, link), rule.now) if link.to < 0 else begins
        passes = pass_portal(site, board, person, who, link.crossing, at_the_line)
        begins = passes if rule.timed else begins
    walker.ready_at, walker.rate, gap = begins + seconds, max(gain, 0.0) / seconds, 0.0
    if rule.timed:
        gap = board.cells[left].hold * person.gap_factor * (1 - URGENT_GAP * person.urgency)
        gap *= min(max(gain, 0.0) / CELL, math.sqrt(2))
    else:
        person.speed = walker.rate
    vacate(board, left, begins + gap)
    if link.to < 0:
        person.activity, person.walked, walker.cell = GONE, person.walked + link.length - BEYOND, -1
    else:
        person.walked += metres
        put(board, person, who, link)


@inlined
def _let_out(site: Site, board: Board, people: Array, count: int) -> None:
    """With plain stepping those who leave go first. Their cells are then free, so a lane passes one person a step."""
    for k in range(count):
        who = uint32(board.present[np.uint64(k)])
        walker = board.walkers[who]
        if not board.cells[uint32(walker.cell)].is_ordinary and walker.aim != STANDS:
            pick(site, board, people[who], walker)
            if walker.link >= 0 and board.links[walker.link].to < 0:
                _move(site, board, people[who], who)
                walker.aim = STANDS


@inlined
def _pass_time(rule: Record, person: Record, walker: Record) -> None:
    if rule.timed:
        person.speed += rule.dt / SMOOTHING * (walker.rate * (walker.ready_at > rule.now) - person.speed)
    else:
        person.speed = 0
    if walker.aim == STANDS:
        walker.ready_at, walker.since = max(walker.ready_at, rule.now), rule.now
    if person.steered_for > 0 and person.activity == WALKING:
        person.steered_for -= rule.dt
        person.station = -1 if person.steered_for <= 0 and person.haste > 0 else person.station


@inlined
def _feel_the_crowd(board: Board, person: Record, walker: Record) -> None:
    person.crowded += CROWD_MEMORY * (_crowding(board, walker.cell) - person.crowded)
    person.load = nominal_load(person)
    # One who is held up, and has been moved, may by now be nearer to another door.
    if walker.stuck_for > PATIENCE and person.walked - person.planned_at > REPLAN_AFTER:
        person.station = -1


@inlined
def _pick_all(site: Site, board: Board, people: Array, count: int) -> tuple[int, int, int]:
    """Fill `movers`: from its start with those who step within a zone, from its end with those who pass a portal.

    Returns where the first end and the others start, and how many it has put in `stuck`.
    """
    rule, movers, within, through, stuck = board.rule[0], board.movers, 0, len(board.movers), 0
    for k in range(count):
        who = uint32(board.present[np.uint64(k)])
        person, walker = people[who], board.walkers[who]
        _pass_time(rule, person, walker)
        if walker.aim == STANDS or walker.ready_at >= rule.now + rule.dt or arrives(site, board, person, who):
            continue
        pick(site, board, person, walker)
        walker.stuck_for += rule.dt
        if rule.timed:
            _feel_the_crowd(board, person, walker)
        board.stuck[np.uint64(stuck)] = who
        stuck += (walker.link != walker.wanted) & (walker.wanted >= 0) & (walker.stuck_for >= HESITATION)
        if walker.link < 0:
            continue
        link = board.links[uint32(walker.link)]
        if link.to >= 0:
            _claim(board, person, who, link.to)
        if link.crossing < 0:
            movers[np.uint64(within)], within = who, within + 1
        elif link.to >= 0 or rule.timed:
            # Shuffled as they come, so that a portal favours nobody.
            through -= 1
            place = through + int(next_chance(person) * (len(movers) - through))
            movers[through] = movers[place]
            movers[place] = who
    return within, through, stuck


@steady_kernel
def update(site: Site, board: Board, people: Array, count: int, missing: Array) -> tuple[int, int]:
    """Returns how many are present, and how many fields it has put in `missing`. With any, nobody has moved yet."""
    count, lacking = take_aim(site, board, people, count, missing)
    if lacking:
        return count, lacking
    if not board.rule[0].timed:
        _let_out(site, board, people, count)
    within, through, stuck = _pick_all(site, board, people, count)
    for k in range(within + len(board.movers) - through):
        who = uint32(board.movers[np.uint64(k if k < within else k - within + through)])
        link = board.links[uint32(board.walkers[who].link)]
        if link.crossing >= 0 and not meter_allows(site, board, link.crossing):
            continue
        if link.to < 0 or _wins(board, people[who], who, link):
            _move(site, board, people[who], who)
    for k in range(stuck):
        who = uint32(board.stuck[np.uint64(k)])
        if board.walkers[who].stuck_for > 0 and not is_in_line(board, board.walkers[who]):
            get_past(site, board, people, int64(who))
    return count, 0
