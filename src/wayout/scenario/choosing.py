"""The keys for how people choose their way, and keep together. docs/choice.md has the rules."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, WithJsonSchema, model_validator

from wayout.scenario.entries import Duration
from wayout.scenario.parameters import LONGEST_TIME, Number, Section, assumed, parameter

USUAL_HERDING = 0.3


def _usual_if_true(value: Any) -> Any:
    return USUAL_HERDING * value if isinstance(value, bool) else value


class Styles(Section):
    """The share of people who choose in each style. The rest are ordinary."""

    hesitant: Number = parameter(0.0, about="They reconsider every 10 s.", ge=0, le=1)
    decisive: Number = parameter(0.0, about="They never reconsider, unless their route is lost.", ge=0, le=1)
    following: Number = parameter(0.0, about="They take the exit of the person ahead.", ge=0, le=1)
    exploring: Number = parameter(0.0, about="They try routes that few others take.", ge=0, le=1)
    lingering: Number = parameter(0.0, about="They stop once, to look or to take pictures.", ge=0, le=1)

    @model_validator(mode="after")
    def _at_most_everyone(self) -> Self:
        if (total := sum(self.model_dump().values())) > 1 + 1e-9:
            raise ValueError(f"the shares add up to {total:g}, and may come to 1 at most")
        return self


class Choice(Section):
    """How people without an exit of their own choose one. See [Knowledge and choice](choice.md)."""

    model: Literal["nearest", "quickest", "congestion", "utility", "load"] = parameter(
        "nearest",
        about="What they go by: distance; time; distance and queue; capacity, time and distance; or time and load.",
    )
    congestion_factor: Number = assumed(
        3.0, "For `load`: what a link at its capacity adds to its time. Usually 2 to 5.", "", 20
    )
    distance_sensitivity: Number = assumed(1.0, "The power of distance in the cost of a route.", "", 3, 0.1)
    preference: Number = assumed(0.3, "The share by which a group's `prefers` lowers the cost of that exit.", "", 0.99)
    herding: Annotated[
        Number,
        BeforeValidator(_usual_if_true),
        WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0, "maximum": 0.99}, {"type": "boolean"}]}),
    ] = assumed(0.0, f"The pull of the exit that those in sight head for; `true` is {USUAL_HERDING}.", "", 0.99)
    noise: Number = assumed(0.0, "The greatest share by which a person misjudges a route.", "", 0.1)
    memory: Literal["none", "short", "long"] = parameter(
        "short", about="For how long people shun a way that they gave up: not at all, 60 s, or for good."
    )
    styles: Styles = parameter(Styles(), about="Shares of people with a style of their own.")
    lingering_time: Duration = parameter(15.0, about="For how long the lingering stop.", unit="s", source="assumed")
    commitment: Number = assumed(30.0, "For how long a choice is kept, unless its route is lost.", "s", LONGEST_TIME, 5)
    least_gain: Number = assumed(0.15, "The share of the cost that a change must save.", "", 0.9)
    patience: Number = assumed(2.0, "After which a calm person who is blocked acts.", "s", 600, 0.5)
    stepping_aside: Number = assumed(0.2, "The chance that they then step aside, and go on to try another route.")


class Families(Section):
    """How families keep together. Who belongs to one is a key of their group."""

    spread: Number = assumed(1.0, "How far ahead of the last of the family someone walks at full pace.", "m", 50, 0.5)
    missing: Number = assumed(8.0, "One who is this far off, or out of sight, is missing.", "m", 1000, 1)
    search: Number = assumed(120.0, "For how long, in all, a family looks for the missing.", "s", LONGEST_TIME)
