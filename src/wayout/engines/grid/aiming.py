"""From each person's intent to the field that they follow."""

import math

from wayout.building.arrays import DOORWAY, EXIT_AREA
from wayout.building.wayfinding import walk_to
from wayout.compiled import Array, Record, float64, helper, inlined, int64
from wayout.engines.grid.board import ASTRAY, ON_ROUTE, STANDS, TO_SPOT, Board, log, note_wish
from wayout.engines.grid.raster import CELL
from wayout.engines.site import Site, can_head_for, may_cross, plan, skip_corners
from wayout.state.people import CHECKING_OUT, FALLEN, GONE, LEAVING, PAUSING, SHELTERED, WALKING

THERE = 0.3
"""Metres from their spot within which no other cell is nearer to it."""
PATIENCE = 2.0
"""Seconds after which someone who cannot get to their place in a waypoint or refuge stays where they are."""
SHORTEST_LOOK = 0.7
LONGEST_LOOK = 4.0
"""Metres that people walk between two looks at the way, which tell the mind how far they have to go."""


@inlined
def _face(person: Record, x: float, y: float) -> float:
    """Returns the distance."""
    x, y = x - person.x, y - person.y
    distance = math.sqrt(x * x + y * y) + 1e-9
    person.way_x = person.heading_x = x / distance
    person.way_y = person.heading_y = y / distance
    return distance


@helper
def _look(site: Site, person: Record) -> None:
    ways = site.ways
    if person.station < 0:
        plan(site, person)
        if person.station < 0:
            return
    else:
        skip_corners(site, person)
        if not can_head_for(site, person, ways.vertices[person.vertex].x, ways.vertices[person.vertex].y):
            zone, x, y, station = ways.zones[person.zone], float64(person.x), float64(person.y), int64(person.station)
            vertex = walk_to(site.sight, ways, zone, int64(person.width_class), x, y, station, math.inf)[1]
            person.vertex = vertex if vertex >= 0 else person.vertex
    vertex = ways.vertices[person.vertex]
    person.until_look = min(max(0.5 * _face(person, vertex.x, vertex.y), SHORTEST_LOOK), LONGEST_LOOK)
    if person.vertex == person.station and vertex.twin >= 0 and person.until_look == SHORTEST_LOOK:
        # Right beside a station, its direction would not tell up a flight from down.
        _face(person, person.x + ways.gates[vertex.gate].nx, person.y + ways.gates[vertex.gate].ny)
    note_wish(site, person)


@inlined
def _aim_at_spot(site: Site, person: Record, walker: Record) -> None:
    there = _face(person, person.spot_x, person.spot_y) < THERE or person.haste == 0
    walker.aim = STANDS if there else TO_SPOT
    if there:
        person.way_x = person.way_y = 0
    note_wish(site, person)


@inlined
def _aim(site: Site, board: Board, person: Record, walker: Record) -> int:
    """Returns the gate whose field they lack, or -1."""
    walker.aim = STANDS
    if person.activity == PAUSING or person.activity == SHELTERED:
        if walker.stuck_for > PATIENCE:
            person.spot_x, person.spot_y = person.x, person.y
        _aim_at_spot(site, person, walker)
    elif person.activity == WALKING and (person.steered_for > 0 or person.haste == 0):
        _aim_at_spot(site, person, walker)
        person.until_look = 0
    elif person.activity == WALKING:
        if person.station < 0 or person.until_look <= 0:
            _look(site, person)
        walker.aim = ASTRAY
        if person.station >= 0:
            gate = int64(site.ways.vertices[person.station].gate)
            start = board.field_starts[person.width_class, gate]
            if start < 0:
                return gate
            walker.field, walker.crossing = start - board.first_cell[person.zone], site.ways.gates[gate].crossing
            walker.aim = ON_ROUTE if board.fields[walker.field + walker.cell] < math.inf else ASTRAY
    return int64(-1)


@inlined
def take_aim(site: Site, board: Board, people: Array, count: int, missing: Array) -> tuple[int, int]:
    """Returns how many are still present, and how many rows of `missing` it has filled with a class and a gate."""
    present = lacking = 0
    for k in range(count):
        who = board.present[k]
        person, walker = people[who], board.walkers[who]
        if person.activity >= FALLEN:
            if walker.cell >= 0:
                board.occupants[walker.cell], walker.cell = -1, -1
            person.activity = GONE if person.activity == LEAVING else person.activity
            continue
        board.present[present], present = who, present + 1
        gate = _aim(site, board, person, walker)
        if gate >= 0:
            missing[lacking, 0], missing[lacking, 1], lacking = person.width_class, gate, lacking + 1
    return present, lacking


@inlined
def arrives(site: Site, board: Board, person: Record, who: int) -> bool:
    """Whether someone stands in the exit area or waypoint that they are bound for."""
    walker, rule = board.walkers[who], board.rule[0]
    if walker.aim != ON_ROUTE or board.fields[walker.field + walker.cell] > 0.01 * CELL:
        return False
    crossing = site.places.crossings[walker.crossing]
    if crossing.kind <= DOORWAY:
        return False
    if may_cross(site, walker.crossing, person) and site.accepts[person.goal, crossing.portal]:
        log(board, who, walker.crossing, max(walker.ready_at, rule.now))
        person.activity = CHECKING_OUT if crossing.kind == EXIT_AREA else person.activity
    return True
