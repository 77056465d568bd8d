"""The keys for leaving by a timetable."""

from wayout.scenario.parameters import Section


class Reservation(Section):
    """Leaving by a timetable. See [Reservation](reservation.md)."""
