"""What the sections of a scenario file are made of."""

from typing import Annotated

from pydantic import Field

from wayout.scenario.distributions import Varying, ranged
from wayout.scenario.parameters import LONGEST_TIME, Name, Number, Section, parameter

Speed = Annotated[Varying, *ranged(0.05, 5, "m/s")]
Radius = Annotated[Varying, *ranged(0.1, 0.45, "m")]
Time = Annotated[Number, Field(ge=0, le=LONGEST_TIME)]
Share = Annotated[Varying, *ranged(0, 1, "")]
Factor = Annotated[Varying, *ranged(0, 10, "")]
Duration = Annotated[Varying, *ranged(0, LONGEST_TIME, "s")]

ON_FLOOR = "The floor that it is on. May be left out where there is one storey."


def exactly_one(section: Section, *keys: str) -> None:
    if sum(getattr(section, key) is not None for key in keys) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys[:-1])} and {keys[-1]}")


class Entry(Section):
    """A list entry with a name."""

    name: Name = parameter("", about="Its name. Entries without one are numbered.")


class Placed(Entry):
    """An entry that lies on a floor. On a repeated floor it is on every storey."""

    floor: Name | None = parameter(None, about=ON_FLOOR)
