"""The keys of a scenario file. Metres and seconds throughout."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, StrictBool, model_validator

from wayout.scenario.distributions import Varying, ranged
from wayout.scenario.kinds import KINDS
from wayout.scenario.parameters import LONGEST_TIME, Name, Number, Section, Whole, parameter
from wayout.scenario.problems import Origin, Problem
from wayout.scenario.shapes import Line, Obstacle, Point, Shape
from wayout.scenario.walking import Walking

FORMAT = 1
MOST_PEOPLE = 1_000_000
LARGEST_SEED = 2**63 - 1

Speed = Annotated[Varying, *ranged(0.05, 5, "m/s")]
Radius = Annotated[Varying, *ranged(0.1, 0.45, "m")]
Time = Annotated[Number, Field(ge=0, le=LONGEST_TIME)]
Share = Annotated[Varying, *ranged(0, 1, "")]
Duration = Annotated[Varying, *ranged(0, LONGEST_TIME, "s")]
if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*KINDS]

_ON_FLOOR = "The floor that it is on. May be left out where there is one storey."


def _exactly_one(section: Section, *keys: str) -> None:
    if sum(getattr(section, key) is not None for key in keys) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys[:-1])} and {keys[-1]}")


class Entry(Section):
    """A list entry with a name."""

    name: Name = parameter("", about="Its name. Entries without one are numbered.")


class Placed(Entry):
    """An entry that lies on a floor. On a repeated floor it is on every storey."""

    floor: Name | None = parameter(None, about=_ON_FLOOR)


class Floor(Entry):
    """A level surface that people walk on. A half-landing is a small floor."""

    walkable: Shape = parameter(about="Where people can be.")
    obstacles: tuple[Obstacle, ...] = parameter((), about="Taken out of `walkable`. A line is a wall 1 cm thick.")
    elevation: Number | None = parameter(
        None,
        about="Gives stairs their slope. A repeated floor starts here, or one `height` above the floor before it.",
        unit="m",
        ge=-1e4,
        le=1e4,
    )
    repeat: Whole | None = parameter(None, about="Makes this many storeys, named `NAME 1`, `NAME 2`...", ge=1, le=300)
    height: Number | None = parameter(None, about="From one repeated storey to the next.", unit="m", gt=0, le=50)
    first: Whole = parameter(1, about="The number of the lowest repeated storey.", ge=-300, le=300)

    @model_validator(mode="after")
    def _height_goes_with_repeat(self) -> Self:
        if (self.repeat is None) != (self.height is None):
            raise ValueError("a repeated floor needs both repeat and height; a single floor has neither")
        return self


class Door(Placed):
    """A line across an opening. It counts crossings and can be shut."""

    line: Line = parameter(about="From one side of the opening to the other.")
    open: StrictBool = parameter(True, about="Whether it is open at time 0.")
    towards: Point | None = parameter(None, about="Makes it one-way: people pass only to the side of this point.")


class Exit(Placed):
    """A way out: a doorway, or an area that takes people."""

    line: Line | None = parameter(None, about="A doorway on a wall, or a line across a passage.")
    area: Shape | None = parameter(None, about="Takes people no faster than a doorway as wide as its longest side.")
    open: StrictBool = parameter(True, about="Whether it is open at time 0.")

    @model_validator(mode="after")
    def _line_or_area(self) -> Self:
        _exactly_one(self, "line", "area")
        return self


class End(Section):
    """Where a stair or a ramp meets a floor."""

    floor: Name = parameter(about="The floor.")
    line: Line = parameter(about="On the floor's edge: the outer wall, or an obstacle that stands for the stairwell.")


class Stair(Entry):
    """A flight between two floors, as wide as its lines."""

    top: End = parameter(about="The upper end.")
    bottom: End = parameter(about="The lower end.")
    length: Number = parameter(about="Measured along the slope.", unit="m", ge=0.3, le=1000)
    path: tuple[Point, ...] = parameter((), about="Its course in plan, from top to bottom. For drawing only.")
    open: StrictBool = parameter(True, about="Whether people may step onto it at time 0.")


class Ramp(Stair):
    """A slope between two floors."""

    speed_factor: Number = parameter(
        1.0, about="Multiplies level speed.", source="SFPE treats a ramp as a corridor", ge=0.05, le=1
    )


class Stairwell(Entry):
    """The same flight between each floor and the next. Flights are named `NAME, UPPER to LOWER`."""

    floors: tuple[Name, ...] = parameter(
        (), about="The floors that it serves; without elevations, from the lowest up. Default: all."
    )
    down: Line = parameter(about="Where the flight down leaves each floor.")
    up: Line = parameter(about="Where the flight up leaves each floor.")
    length: Number = parameter(about="From floor to floor, along the slope.", unit="m", ge=0.3, le=1000)
    path: tuple[Point, ...] = parameter((), about="A flight's course in plan, from top to bottom. For drawing only.")
    open: StrictBool = parameter(True, about="Whether people may step onto it at time 0.")


class SlowZone(Placed):
    """An area where people walk more slowly. It does not change their route."""

    area: Shape = parameter(about="Where it applies.")
    speed_factor: Number = parameter(
        about="Multiplies free speed. Of overlapping zones the lowest holds.", ge=0.05, le=1
    )


class Waypoint(Placed):
    """A place that a group visits before it leaves."""

    area: Shape = parameter(about="It is reached on entering this area.")
    wait: Duration = parameter(0.0, about="How long each person stays.", unit="s")


class StairSpeed(Section):
    """Free speeds on stairs, along the slope."""

    down: Speed | None = parameter(None, about="Going down. Default: from `kind`.", unit="m/s", source="Fruin")
    up: Speed | None = parameter(None, about="Going up. Default: from `kind`.", unit="m/s", source="Fruin")


class Group(Placed):
    """People who start in one place and share their settings."""

    area: Shape | None = parameter(None, about="Where they start. Default: the whole floor.")
    count: Whole | None = parameter(None, about="How many; on a repeated floor, per storey.", ge=0, le=MOST_PEOPLE)
    density: Number | None = parameter(None, about="Of the walkable part of `area`.", unit="1/m²", ge=0, le=30)
    positions: tuple[Point, ...] | None = parameter(None, about="One point for each person.", max_length=MOST_PEOPLE)
    kind: KindName = parameter("adult", about="Sets speeds and size; see [Kinds](#kinds).")
    speed: Speed | None = parameter(None, about="Free speed on the level. Default: from `kind`.", unit="m/s")
    stair_speed: StairSpeed = parameter(StairSpeed(), about="Free speeds on stairs.")
    radius: Radius | None = parameter(None, about="Half a body's width. Default: from `kind`.", unit="m")
    premovement: Duration = parameter(0.0, about="From the alarm to a person's first step.", unit="s")
    urgency: Share = parameter(0.0, about="From 0, calm, to 1, pushing as hard as they can.")
    arrival: Duration | None = parameter(
        None, about="When each enters at their place, if not there at first.", unit="s"
    )
    arrivals: tuple[Time, ...] | None = parameter(None, about="Instead of `arrival`: a time for each person.", unit="s")
    via: tuple[Name, ...] = parameter((), about="Waypoints to visit, in order.", max_length=100)
    exit: Name | None = parameter(None, about="Their exit. They choose if it is absent, or once it is shut.")
    panic: Literal[0] = parameter(0, about="Panic at the start. Not modelled in this version.")

    @model_validator(mode="after")
    def _one_way_to_count(self) -> Self:
        _exactly_one(self, "count", "density", "positions")
        if self.positions is not None and self.area is not None:
            raise ValueError("positions say where people are, so leave out area")
        count = self.count if self.positions is None else len(self.positions)
        if self.arrivals is not None and (self.arrival is not None or len(self.arrivals) != count):
            raise ValueError("arrivals needs one time for each of count or positions, and no arrival beside it")
        return self

    @property
    def body_radius(self) -> Varying:
        """`radius`, or else that of the kind."""
        return KINDS[self.kind].radius if self.radius is None else self.radius

    @property
    def comes_later(self) -> bool:
        return self.arrival is not None or self.arrivals is not None


class Alarm(Section):
    """When people are told to leave."""

    at: Number = parameter(0.0, about="Pre-movement counts from here.", unit="s", ge=0, le=LONGEST_TIME)


class Choice(Section):
    """How people without an exit of their own choose one."""

    model: Literal["nearest", "quickest"] = parameter(
        "nearest", about="`nearest` by walking distance, or `quickest` given the queues."
    )


class Panic(Section):
    """Panic is not modelled in this version."""

    model: Literal["none"] = parameter("none", about="The model of panic.")


class Guides(Section):
    """Guides are not modelled in this version."""

    count: Literal[0] = parameter(0, about="How many guides there are.")


class Event(Section):
    """Something that the building does at a set time."""

    at: Number = parameter(about="When.", unit="s", ge=0, le=LONGEST_TIME)
    close: Name | None = parameter(None, about="The door, exit, stair, ramp or stairwell to shut.")
    open: Name | None = parameter(None, about="The one to open.")

    @model_validator(mode="after")
    def _close_or_open(self) -> Self:
        _exactly_one(self, "close", "open")
        return self


class Scenario(Section):
    """A building, its people and what happens."""

    format: Literal[1] = parameter(FORMAT, about="The version of this file format.")
    name: Name = parameter("Scenario", about="Heads the report. Default: the file's name.")
    seed: Whole = parameter(1, about="The same seed gives the same run.", ge=0, le=LARGEST_SEED)
    time_limit: Number | None = parameter(
        None, about="Without it a run goes on until it finishes or stalls.", unit="s", gt=0, le=LONGEST_TIME
    )
    dt: Number = parameter(0.1, about="The time step.", unit="s", ge=0.001, le=0.1)
    engine: Literal["continuous"] = parameter("continuous", about="What moves the people.")
    walking: Walking = parameter(Walking(), about="The walking model.")
    calibration: Literal["design", "laboratory"] = parameter(
        "design", about="Tunes `headway`: `design` to the SFPE hand method's door flows, `laboratory` to measured ones."
    )
    alarm: Alarm = parameter(Alarm(), about="When people are told to leave. Time 0 is ignition.")
    floors: tuple[Floor, ...] = parameter(about="The levels of the building.", min_length=1)
    doors: tuple[Door, ...] = parameter((), about="Openings to count at, or to shut.")
    stairs: tuple[Stair, ...] = parameter((), about="Single flights.")
    ramps: tuple[Ramp, ...] = parameter((), about="Slopes between floors.")
    stairwells: tuple[Stairwell, ...] = parameter((), about="Stairs that serve many floors.")
    exits: tuple[Exit, ...] = parameter(about="The ways out.", min_length=1)
    slow_zones: tuple[SlowZone, ...] = parameter((), about="Areas that slow people down.")
    waypoints: tuple[Waypoint, ...] = parameter((), about="Places that groups visit.")
    people: tuple[Group, ...] = parameter(about="The groups of people.", min_length=1)
    choice: Choice = parameter(Choice(), about="How people choose an exit.")
    panic: Panic = parameter(Panic(), about="Panic.")
    guides: Guides = parameter(Guides(), about="Guides.")
    events: tuple[Event, ...] = parameter((), about="Timed shutting and opening.")

    _origin: Origin = PrivateAttr(default_factory=Origin)

    def to_dict(self) -> dict[str, Any]:
        """The scenario as plain data, with defaults filled in and files read. `wayout.load` takes it back."""
        return self.model_dump(mode="json", exclude_none=True)

    def locate(self, problem: Problem) -> Problem:
        """The problem, with its place in the file that this scenario came from."""
        return self._origin.locate(problem)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self.__dict__ == other.__dict__

    def __hash__(self) -> int:
        return hash(tuple(self.__dict__.values()))


NAMED_LISTS = {
    "floors": "floor",
    "doors": "door",
    "stairs": "stair",
    "ramps": "ramp",
    "stairwells": "stairwell",
    "exits": "exit",
    "slow_zones": "slow zone",
    "waypoints": "waypoint",
    "people": "group",
}
"""The lists whose entries have names, and what one entry is called."""
