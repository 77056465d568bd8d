"""What bodies bring about at a portal, for the engines that have none. It is fitted to the continuous engine."""

from wayout.compiled import Record, float64, inlined
from wayout.engines.looking import in_crowd

HURRY = 0.42
FASTEST = 1 + HURRY
"""No urgency makes a portal pass more than this many times its capacity."""
NARROW = 1.5
"""Metres. People who push get wedged in a narrower opening."""
PRESSING = 0.17
MOST_LOAD = 0.12


@inlined
def headway(crossing: Record, urgency: float, wedging: float) -> float:
    """Seconds between two people. Urgency shortens it, until in a narrow opening it lengthens it."""
    wedged = 1 + wedging * max(NARROW - crossing.width, 0.0) * urgency**4
    return float64(wedged / (crossing.capacity * (1 + HURRY * urgency)))


@inlined
def nominal_load(person: Record) -> float:
    """Metres: the usual load in a queue at this urgency. It frightens people, but is too rough to hurt them."""
    return float64(in_crowd(person) * min(PRESSING * person.urgency**2, MOST_LOAD))
