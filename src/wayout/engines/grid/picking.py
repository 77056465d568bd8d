"""Picking a step: a free cell or staying put, with chances in proportion to exp(k_s × S)."""

import math

import numpy as np

from wayout.compiled import Array, Record, float64, inlined, int64, uint32
from wayout.engines.grid.board import (
    ON_ROUTE,
    Board,
    gain_of,
    is_free,
    meter_allows,
)
from wayout.engines.grid.thresholds import BEYOND
from wayout.engines.looking import in_crowd
from wayout.engines.site import Site, may_cross
from wayout.scenario.entries import CELL
from wayout.state.chance import next_chance

STAYING = 0.6 * CELL
"""A timed step costs its length, since it takes that long; and staying put costs this many metres."""
HEED = 0.3
HEED_IN_A_CROWD = 0.55
"""How far someone goes by their way and not by S; and how much further in a crowd."""

NEGLIGIBLE = 16.0
"""A cell whose chance is under exp(-NEGLIGIBLE) times that of staying is left out."""
_PER_METRE = 8192.0
_NO_GAIN = int(1.5 * CELL * _PER_METRE)


def plain_weights(attraction: float) -> Array:
    """exp(k_s × gain) for the gains of an ordinary step, an eighth of a millimetre apart. Row 0 is for a taken cell."""
    return np.append(0, np.exp(attraction * np.arange(1 - _NO_GAIN, _NO_GAIN) / _PER_METRE))


@inlined
def out_at(person: Record, walker: Record, link: Record) -> float:
    """When someone can be at the line of a doorway."""
    return float64(walker.ready_at + (link.length - BEYOND) / person.wished_speed)


@inlined
def _can_take(site: Site, board: Board, person: Record, walker: Record, link: Record) -> bool:
    if link.to >= 0 and not is_free(board, link.to):
        return False
    if link.crossing < 0:
        return True
    rule = board.rule[0]
    if link.to < 0 and rule.timed and out_at(person, walker, link) > rule.now + rule.dt:
        return False
    return may_cross(site, link.crossing, person) and meter_allows(site, board, link.crossing)


@inlined
def progress(board: Board, person: Record, walker: Record, link: Record) -> float:
    """Metres that a step gains in S; with timed stepping, partly along someone's way instead.

    All shortest ways touch a corner. So a crowd must keep to its lanes, or a street would pass no more than an alley.
    """
    gain = gain_of(board, person, walker, link)
    if board.rule[0].timed and link.crossing < 0 and walker.aim == ON_ROUTE and gain > -math.inf:
        to, heed = board.cells[uint32(link.to)], HEED + HEED_IN_A_CROWD * in_crowd(person)
        gain += heed * ((to.x - person.x) * person.way_x + (to.y - person.y) * person.way_y - gain)
    return float64(gain)


@inlined
def _weigh(site: Site, board: Board, person: Record, walker: Record, first: int, end: int) -> float:
    """Fill `weights` with the running sum, in which staying put is the first 1. Returns the whole."""
    rule, total, best = board.rule[0], 1.0, -math.inf
    walker.wanted = -1
    for index in range(first, end):
        link = board.links[np.uint64(index)]
        gain = progress(board, person, walker, link)
        power = rule.attraction * (gain + (STAYING - link.length) * rule.timed)
        if gain > 0 and power > best:
            walker.wanted, best = index, power
        if power > -NEGLIGIBLE and _can_take(site, board, person, walker, link):
            total += math.exp(power)
        board.weights[np.uint64(index - first)] = total
    return total


@inlined
def _weigh_plainly(board: Board, walker: Record, first: int, end: int) -> float:
    """The same for most plain steps: down a field, from an ordinary cell. It has no branch to mispredict."""
    until, total, best = board.rule[0].now + board.rule[0].dt, 1.0, 0
    field, fields = int64(walker.field), board.fields
    here = fields[np.uint64(field + walker.cell)] * _PER_METRE + (_NO_GAIN + 0.5)
    for slot in range(end - first):
        to = board.links[np.uint64(first + slot)].to
        row = int64(here - fields[np.uint64(field + to)] * _PER_METRE)
        best = max(best, row << 3 | slot)
        total += board.plain_weights[np.uint64(row & -int64(board.free_at[uint32(to)] < until))]
        board.weights[np.uint64(slot)] = total
    walker.wanted = first + (best & 7) if best >> 3 > _NO_GAIN else -1
    return total


@inlined
def pick(site: Site, board: Board, person: Record, walker: Record) -> None:
    cell = board.cells[uint32(walker.cell)]
    first, end = int64(cell.first_link), int64(cell.end_link)
    if not board.rule[0].timed and walker.aim == ON_ROUTE and cell.is_ordinary:
        total = _weigh_plainly(board, walker, first, end)
    else:
        total = _weigh(site, board, person, walker, first, end)
    draw, passed = next_chance(person) * total, 0
    for index in range(end - first):
        passed += board.weights[np.uint64(index)] <= draw
    walker.link = first + passed if draw >= 1 else -1
