"""The time between two people at a portal, in the engines that have no bodies to bring it about."""

from wayout.compiled import Record, float64, inlined

HURRY = 0.5
FASTEST = 1 + HURRY / 4
"""No urgency makes a portal pass more than this many times its capacity."""


@inlined
def headway(crossing: Record, urgency: float, wedging: float) -> float:
    """Seconds. As in the continuous engine, a door is faster under some urgency, and a narrow one slower under more."""
    wedged = 1 + wedging / crossing.width * urgency**4
    return float64(wedged / (crossing.capacity * (1 + HURRY * urgency * (1 - urgency))))
