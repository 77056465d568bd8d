"""The timetable of a reservation: who leaves when, and by which way."""

import os
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from wayout.building import Building
from wayout.compiled import Array
from wayout.mind.booking import TRAPPED, UNBOOKED, Bookings, make_bookings
from wayout.scenario import Scenario, ScenarioError
from wayout.scenario.reserving import Reservation
from wayout.scenario.validation import Source
from wayout.simulation import check
from wayout.studies.bound import BestTime, bound_of
from wayout.studies.storage import as_text


@dataclass(frozen=True, eq=False, repr=False)
class Timetable:
    """docs/reservation.md describes the columns."""

    scenario: Scenario
    """With `reservation` set and the seed that was used, so that running it replays the timetable."""
    table: pd.DataFrame
    time: float | None
    """By when all who have a booking are out; None if nobody has one, or no way out was found for someone."""
    warnings: list[str]

    @property
    def trapped(self) -> int:
        """For how many no way out was found."""
        return self.unbooked.get(UNBOOKED[TRAPPED], 0)

    @cached_property
    def unbooked(self) -> dict[str, int]:
        """How many have no booking, by reason. They are not in `time`."""
        return {str(why): int(count) for why, count in self.table["unbooked"].value_counts().items()}

    def best_time(self) -> BestTime:
        """The bound to hold the timetable against: on the same graph and capacities, and like it without panic."""
        checked = check(self.scenario, {"panic.model": "none"})
        assert checked.building is not None
        assert checked.people is not None
        return bound_of(checked.building, checked.people)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """For a spreadsheet, in which names stay text."""
        self.table.round(2).astype(object).map(as_text).to_csv(path, index=False, encoding="utf-8-sig")

    def __repr__(self) -> str:
        booked = f"{self.table['leave'].count():,} of {len(self.table):,} booked"
        return f"<Timetable of {self.scenario.name!r}: {booked}" + (
            f", out by {self.time:.1f} s>" if self.time else ">"
        )


def _in_words(building: Building, way: tuple[int, ...]) -> str:
    """A stairwell is named once for each spell on it. The cuts across corridors are no landmarks."""
    portals = [building.portals[portal] for portal in building.places.crossings["portal"][list(way)]]
    names, flights = [], ("top", "bottom")
    for index, portal in enumerate(portals):
        if portal.kind in flights:
            names.append(portal.family)
        elif not portal.in_corridor:
            on_landing = portal.kind == "neck" and index and portals[index - 1].kind in flights
            if not (on_landing and portals[index + 1].kind in flights):
                names.append(portal.name)
    return " > ".join(name for name, _ in groupby(names))


def _table(building: Building, people: Array, bookings: Bookings) -> pd.DataFrame:
    rows, portals = bookings.rows, building.places.crossings["portal"]
    x, y = building.to_plan(people["surface"], people["x"], people["y"]).T

    def named(names: list[str], numbers: Array) -> Array:
        return np.asarray(np.array([*names, None], object)[numbers])

    table = pd.DataFrame(
        {
            "id": np.arange(len(people)),
            "group": named([group.name for group in building.layout.scenario.groups], people["group"]),
            "floor": named([surface.name for surface in building.surfaces], people["surface"]),
            "x": x,
            "y": y,
            "ready": rows["ready"],
            "leave": rows["leave"],
            "way": named([_in_words(building, way) for way in bookings.ways], rows["way"]),
            "exit": named([building.portals[portals[way[-1]]].name for way in bookings.ways], rows["way"]),
            "out": rows["out"],
            "waiting": np.maximum(rows["just_in_time"] - rows["leave"], 0),
            "unbooked": named(list(UNBOOKED[1:]), rows["unbooked"] - 1),
        }
    )
    return table.sort_values("leave", kind="stable", ignore_index=True)


def reserve(scenario: Source, seed: int | None = None) -> Timetable:
    """Book everyone a slot at each portal of their way. Raises ScenarioError, listing every problem."""
    checked = check(scenario, None if seed is None else {"seed": seed})
    if checked.scenario and not checked.errors and not checked.scenario.reservation:
        checked = check(checked.scenario.model_copy(update={"reservation": Reservation()}))
    if checked.scenario is None or checked.building is None or checked.people is None:
        raise ScenarioError(checked.errors)
    bookings = make_bookings(checked.building, checked.people)
    time = bookings.end if bookings.ways and not bookings.trapped else None
    warnings = [f"{warning.key}: {warning.message}" for warning in checked.warnings]
    return Timetable(checked.scenario, _table(checked.building, checked.people, bookings), time, warnings)
