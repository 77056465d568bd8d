"""Room in the nodes. Links into a full node take turns, and a cycle of full nodes moves on by one person each."""

import math

from wayout.building.routes import OPEN
from wayout.compiled import helper, inlined, int64
from wayout.engines.network.calendar import enter
from wayout.engines.network.net import Net, call
from wayout.engines.site import Site

CYCLE_SEARCH = 0.5
"""Seconds between two searches for cycles, while any link is blocked."""
_UNSEEN, _ON_PATH, _DONE = range(3)


@inlined
def _grant(site: Site, net: Net, index: int) -> None:
    """Keep a place for a blocked link."""
    link, crossing = net.links[index], site.places.crossings[index]
    node, before = net.nodes[crossing.zone], int64(-1)
    if node.first_blocked == index:
        node.first_blocked = link.next_blocked
    else:
        before = int64(node.first_blocked)
        while net.links[before].next_blocked != index:
            before = int64(net.links[before].next_blocked)
        net.links[before].next_blocked = link.next_blocked
    node.last_blocked = before if node.last_blocked == index else node.last_blocked
    link.blocked, link.granted, node.count = False, True, node.count + 1
    call(net, crossing.portal)


@inlined
def vacate(site: Site, net: Net, zone: int) -> None:
    node = net.nodes[zone]
    node.count -= 1
    if node.first_blocked >= 0 and node.count < node.holds:
        _grant(site, net, int64(node.first_blocked))


@inlined
def _search_soon(net: Net) -> None:
    clock = net.clock[0]
    if not clock.searching:
        clock.searching = True
        enter(net.calendar, len(net.calendar.places) - 1, (math.floor(clock.now / CYCLE_SEARCH) + 1) * CYCLE_SEARCH)


@inlined
def has_room(site: Site, net: Net, index: int) -> bool:
    """Whether someone may enter the node that a link leads to. If not, the link waits its turn."""
    link, node = net.links[index], net.nodes[site.places.crossings[index].zone]
    if link.granted or node.count < node.holds:
        return True
    if not link.blocked:
        link.blocked, link.next_blocked = True, -1
        if node.first_blocked < 0:
            node.first_blocked = index
        else:
            net.links[node.last_blocked].next_blocked = index
        node.last_blocked = index
    _search_soon(net)
    return False


@inlined
def _turn_cycle(site: Site, net: Net, zone: int, closing: int) -> None:
    """`closing` leads into `zone` from a node on the path, which runs against the links."""
    start = net.links[closing].origin
    _grant(site, net, closing)
    while zone != start:
        index = int64(net.nodes[zone].parent)
        _grant(site, net, index)
        zone = int64(site.places.crossings[index].zone)


@helper
def undo_cycles(site: Site, net: Net) -> None:
    """A depth-first search over the blocked links. After a find it is done with the nodes on its path."""
    nodes = net.nodes
    net.clock[0].searching = False
    for zone in range(len(nodes)):
        nodes[zone].mark, nodes[zone].cursor = _UNSEEN, nodes[zone].first_blocked
    for root in range(len(nodes)):
        if nodes[root].mark != _UNSEEN or nodes[root].first_blocked < 0:
            continue
        zone, found, nodes[root].mark, nodes[root].parent = int64(root), False, _ON_PATH, -1
        while zone >= 0:
            node, index = nodes[zone], int64(nodes[zone].cursor)
            if index < 0 or found:
                node.mark, zone = _DONE, int64(site.places.crossings[node.parent].zone if node.parent >= 0 else -1)
                continue
            link = net.links[index]
            node.cursor = link.next_blocked
            if link.queue < 0 or site.passage[index] != OPEN:
                continue
            if nodes[link.origin].mark == _UNSEEN:
                zone, nodes[link.origin].mark, nodes[link.origin].parent = int64(link.origin), _ON_PATH, index
            elif nodes[link.origin].mark == _ON_PATH:
                _turn_cycle(site, net, zone, index)
                _search_soon(net)
                found = True
