"""The keys for leaving by a timetable."""

from wayout.scenario.parameters import Number, Section, assumed, parameter


class Reservation(Section):
    """Leaving by a timetable. See [Reservation](reservation.md)."""

    slot: Number = parameter(0.5, about="The length of the time slots that people book.", unit="s", ge=0.1, le=10)
    jitter: Number = assumed(0.3, "The most by which someone leaves before or after their booked time.", "s", 600)
