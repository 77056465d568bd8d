"""The keys of a network that is typed in, with no plan. docs/typed-networks.md has the rules."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from wayout.scenario.entries import MOST_PEOPLE
from wayout.scenario.parameters import Name, Number, Section, Whole, parameter
from wayout.scenario.shapes import Point

MOST_NODES, MOST_LINKS = 1000, 3000
FASTEST = 20.0
"""Metres a second. A link whose length and time make more has a wrong unit."""

Capacity = Annotated[Number, Field(ge=0.01, le=1000)]
Holds = Annotated[Whole, Field(ge=1, le=MOST_PEOPLE)]


class NetworkNode(Section):
    """A place in a [typed network](typed-networks.md). Passing through it takes no time."""

    name: Name = parameter(about="Its name.")
    kind: Literal["room", "corridor", "passage", "ramp", "stair", "exit"] = parameter(
        "room", about="The links of a `stair` are stairs. At an `exit` people are out."
    )
    holds: Holds | None = parameter(None, about="How many fit in. Default: `area` times `network.density`.")
    area: Number | None = parameter(None, about="Its floor.", unit="m²", gt=0, le=1e5)
    people: Whole | None = parameter(
        None, about="Makes a group of this many, named like the node.", ge=0, le=MOST_PEOPLE
    )
    position: Point | None = parameter(None, about="Where it is drawn. Give all nodes one, or none.")
    open: StrictBool = parameter(True, about="For an exit, whether it is open at time 0.")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        sized = self.holds is not None or self.area is not None
        if self.kind == "exit" and (sized or self.people):
            raise ValueError("an exit takes everyone who reaches it, so leave out holds, area and people")
        if self.kind != "exit" and not sized:
            raise ValueError("say how many it holds: give holds or area; or, for a way out, kind: exit")
        if self.kind != "exit" and not self.open:
            raise ValueError("only an exit or a link can be shut")
        return self


class NetworkLink(Section):
    """A way from one node of a [typed network](typed-networks.md) to another."""

    name: Name = parameter("", about="Its name. Default: `FROM to TO`.")
    origin: Name = parameter(alias="from", about="The node that it leaves.")
    to: Name = parameter(about="The node that it leads to.")
    length: Number | None = parameter(
        None, about="Default: what the mean adult walks in `time`.", unit="m", ge=0, le=1000
    )
    time: Number | None = parameter(
        None, about="To walk it, for anyone. Default: `length` at each one's own speed.", unit="s", ge=0, le=1000
    )
    capacity: Capacity | None = parameter(None, about="Default: from `width`, by `network.capacities`.", unit="1/s")
    width: Number | None = parameter(None, about="Its clear width.", unit="m", ge=0.3, le=30)
    both_ways: StrictBool = parameter(False, about="Adds a link back, with the same values and a capacity of its own.")
    open: StrictBool = parameter(True, about="Whether people may step onto it at time 0.")

    @model_validator(mode="after")
    def _has_a_time_and_a_capacity(self) -> Self:
        lacking = ["time (s) or length (m)"] * (self.length is None and self.time is None)
        lacking += ["capacity (people a second) or width (m)"] * (self.capacity is None and self.width is None)
        if lacking:
            raise ValueError(f"give it a {', and a '.join(lacking)}")
        if self.length and self.time is not None and self.length > FASTEST * self.time:
            raise ValueError(f"{self.length:g} m in {self.time:g} s is over {FASTEST:g} m/s; use metres and seconds")
        return self
