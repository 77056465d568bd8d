"""One parallel update: everyone picks among the cells that are free, conflicts are settled, and the winners move."""

import math

from wayout.compiled import Array, Record, float64, inlined, int64, steady_kernel
from wayout.engines.grid.aiming import arrives, take_aim
from wayout.engines.grid.board import (
    ON_ROUTE,
    STANDS,
    URGENT_GAP,
    Board,
    gain_of,
    is_free,
    meter_allows,
    note_wish,
    pass_portal,
    put,
)
from wayout.engines.grid.passing import HESITATION, get_past
from wayout.engines.grid.raster import CELL
from wayout.engines.grid.thresholds import BEYOND
from wayout.engines.looking import in_crowd
from wayout.engines.site import Site, may_cross
from wayout.state.chance import next_chance
from wayout.state.people import GONE, WALKING

STAYING = 0.6 * CELL
"""A timed step costs its length, since it takes that long; and staying put costs this many metres."""
HEED = 0.3
HEED_IN_A_CROWD = 0.55
"""How far someone goes by their way and not by S; and how much further in a crowd."""
ZIGZAG = math.cos(math.pi / 8)
"""A line at any angle is at least this share of the steps that stand for it. Those take only as long as the line."""
SLOWING = 0.4
"""The share of their speed that people give up with every cell around them taken."""
CROWD_MEMORY = 0.3
"""The weight of the latest step in how crowded someone feels."""
SMOOTHING = 0.5
"""Seconds in which speed as others see it follows someone's steps."""
NEGLIGIBLE = 16.0
"""A cell whose chance is under exp(-NEGLIGIBLE) times that of staying is left out."""


@inlined
def _out_at(person: Record, walker: Record, link: Record) -> float:
    """When someone can be at the line of a doorway."""
    return float64(walker.ready_at + (link.length - BEYOND) / person.wished_speed)


@inlined
def _can_take(site: Site, board: Board, person: Record, walker: Record, link: Record) -> bool:
    if link.to >= 0 and not is_free(board, link.to):
        return False
    if link.crossing < 0:
        return True
    rule = board.rule[0]
    if link.to < 0 and rule.timed and _out_at(person, walker, link) > rule.now + rule.dt:
        return False
    return may_cross(site, link.crossing, person) and meter_allows(site, board, link.crossing)


@inlined
def _crowding(board: Board, cell: int) -> float:
    """The share of a cell's neighbours that are not free, without the one that its occupant has just left."""
    first, end, taken = board.cells[cell].first_link, board.cells[cell].end_link, -1
    for index in range(first, end):
        taken += board.links[index].to >= 0 and not is_free(board, board.links[index].to)
    return float64(max(taken, 0) / (end - first))


@inlined
def _progress(board: Board, person: Record, walker: Record, link: Record) -> float:
    """Metres that a step gains in S; with timed stepping, partly along someone's way instead.

    All shortest ways touch a corner. So a crowd must keep to its lanes, or a street would pass no more than an alley.
    """
    gain = gain_of(board, person, walker, link)
    if board.rule[0].timed and link.crossing < 0 and walker.aim == ON_ROUTE and gain > -math.inf:
        to, heed = board.cells[link.to], HEED + HEED_IN_A_CROWD * in_crowd(person)
        gain += heed * ((to.x - person.x) * person.way_x + (to.y - person.y) * person.way_y - gain)
    return float64(gain)


@inlined
def _pick(site: Site, board: Board, person: Record, walker: Record) -> None:
    """A free cell or staying put, with chances in proportion to exp(k_s × S)."""
    rule, cell, weights = board.rule[0], board.cells[walker.cell], board.weights
    first, total, best = int64(cell.first_link), 1.0, -math.inf
    walker.wanted = walker.link = -1
    for index in range(first, cell.end_link):
        link = board.links[index]
        gain = _progress(board, person, walker, link)
        power = rule.attraction * (gain + (STAYING - link.length) * rule.timed)
        if gain > 0 and power > best:
            walker.wanted, best = index, power
        if power > -NEGLIGIBLE and _can_take(site, board, person, walker, link):
            total += math.exp(power)
        weights[index - first] = total
    if total > 1:
        draw, index = next_chance(person) * total, 0
        if draw >= 1:
            while weights[index] <= draw:
                index += 1
            walker.link = first + index


@inlined
def _claim(board: Board, person: Record, who: int, cell: int) -> None:
    """By lot, in which those who have been in their zone for longer have more lots. So two streams merge evenly."""
    claim, step, lots = board.claims[cell], board.rule[0].step, (1 + board.rule[0].now - board.walkers[who].since) ** 4
    if claim.step != step:
        claim.step, claim.count, claim.winner, claim.urgency, claim.lots = step, 1, who, person.urgency, lots
    else:
        claim.count, claim.urgency, claim.lots = claim.count + 1, claim.urgency + person.urgency, claim.lots + lots
        claim.winner = who if next_chance(person) * claim.lots < lots else claim.winner


@inlined
def _wins(board: Board, person: Record, who: int, link: Record) -> bool:
    claim, rule = board.claims[link.to], board.rule[0]
    if claim.winner != who:
        return False
    if claim.count > 1 and claim.urgency > 0 and next_chance(person) * claim.count < rule.friction * claim.urgency:
        board.free_at[link.to] = rule.now + (link.length / person.wished_speed if rule.timed else rule.dt)
        return False
    return True


@inlined
def _move(site: Site, board: Board, person: Record, who: int) -> None:
    walker, rule = board.walkers[who], board.rule[0]
    link, left = board.links[walker.link], int64(walker.cell)
    gain, begins, seconds = _progress(board, person, walker, link), max(walker.ready_at, rule.now), rule.dt
    metres = float64(link.length)
    if rule.timed:
        note_wish(site, person)
        if link.crossing < 0:
            to = board.cells[link.to]
            metres = max((to.x - person.x) * person.way_x + (to.y - person.y) * person.way_y, ZIGZAG * link.length)
        seconds = metres / (person.wished_speed * (1 - SLOWING * person.crowded))
    if link.crossing >= 0:
        at_the_line = max(_out_at(person, walker, link), rule.now) if link.to < 0 else begins
        passes = pass_portal(site, board, person, who, link.crossing, at_the_line)
        begins = passes if rule.timed else begins
    board.occupants[left], walker.ready_at, walker.rate = -1, begins + seconds, max(gain, 0.0) / seconds
    if rule.timed:
        gap = board.cells[left].hold * person.gap_factor * (1 - URGENT_GAP * person.urgency)
        board.free_at[left] = begins + gap * min(max(gain, 0.0) / CELL, math.sqrt(2))
    if link.to < 0:
        person.activity, person.walked, walker.cell = GONE, person.walked + link.length - BEYOND, -1
    else:
        person.walked += metres
        put(board, person, who, link)


@inlined
def _let_out(site: Site, board: Board, people: Array, count: int) -> None:
    """With plain stepping those who leave go first. Their cells are then free, so a lane passes one person a step."""
    for k in range(count):
        who = int64(board.present[k])
        person, walker = people[who], board.walkers[who]
        if walker.aim != STANDS and board.links[board.cells[walker.cell].end_link - 1].crossing >= 0:
            _pick(site, board, person, walker)
            if walker.link >= 0 and board.links[walker.link].to < 0:
                _move(site, board, person, who)
                walker.aim = STANDS


@inlined
def _pick_all(site: Site, board: Board, people: Array, count: int) -> tuple[int, int]:
    """Fill `movers`: from its start with those who step within a zone, from its end with those who pass a portal."""
    rule, movers, within, through = board.rule[0], board.movers, 0, len(board.movers)
    for k in range(count):
        who = int64(board.present[k])
        person, walker = people[who], board.walkers[who]
        walker.wanted = -1
        if walker.aim == STANDS:
            walker.ready_at, walker.since = max(walker.ready_at, rule.now), rule.now
        if walker.aim == STANDS or walker.ready_at >= rule.now + rule.dt or arrives(site, board, person, who):
            continue
        _pick(site, board, person, walker)
        walker.stuck_for += rule.dt
        if rule.timed:
            person.crowded += CROWD_MEMORY * (_crowding(board, walker.cell) - person.crowded)
        if walker.link < 0 or (board.links[walker.link].to < 0 and not rule.timed):
            continue
        link = board.links[walker.link]
        if link.to >= 0:
            _claim(board, person, who, link.to)
        if link.crossing < 0:
            movers[within], within = who, within + 1
        else:
            # Shuffled as they come, so that a portal favours nobody.
            through -= 1
            place = through + int(next_chance(person) * (len(movers) - through))
            movers[through] = movers[place]
            movers[place] = who
    return within, through


@steady_kernel
def update(site: Site, board: Board, people: Array, count: int, missing: Array) -> tuple[int, int]:
    """Returns how many are present, and how many fields it has put in `missing`. With any, nobody has moved yet."""
    count, lacking = take_aim(site, board, people, count, missing)
    if lacking:
        return count, lacking
    rule = board.rule[0]
    if not rule.timed:
        _let_out(site, board, people, count)
    within, through = _pick_all(site, board, people, count)
    for k in range(within + len(board.movers) - through):
        who = int64(board.movers[k if k < within else k - within + through])
        link = board.links[board.walkers[who].link]
        if link.crossing >= 0 and not meter_allows(site, board, link.crossing):
            continue
        if link.to < 0 or _wins(board, people[who], who, link):
            _move(site, board, people[who], who)
    following = min(rule.dt / SMOOTHING, 1.0)
    for k in range(count):
        who = int64(board.present[k])
        person, walker = people[who], board.walkers[who]
        if walker.wanted >= 0 and walker.stuck_for >= HESITATION:
            get_past(site, board, people, who)
        person.speed += following * (walker.rate * (walker.ready_at > rule.now) - person.speed)
        if not rule.timed:
            person.wished_speed = CELL / rule.dt
        if person.steered_for > 0 and person.activity == WALKING:
            person.steered_for -= rule.dt
            person.station = -1 if person.steered_for <= 0 and person.haste > 0 else person.station
    return count, 0
