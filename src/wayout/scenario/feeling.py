"""The keys for panic, what causes it, and harm. docs/panic.md has the equations."""

from typing import Literal, Self

from pydantic import model_validator

from wayout.scenario.entries import ON_FLOOR, Placed
from wayout.scenario.parameters import LONGEST_TIME, Name, Number, Section, assumed, parameter
from wayout.scenario.shapes import Point

_SIS = "Wang and Liu 2023"
SHARED_WITH_SIS = (
    "model",
    "sis",
    "danger",
    "wall_damping",
    "guide_calming",
    "haste",
    "urgency",
    "rationality",
    "startling",
    "sight",
)
"""The keys of `Panic` that count under `sis` too."""


class Sis(Section):
    """The parameters of `panic.model: sis`. See [Panic](panic.md#panic-as-an-infection)."""

    threshold: Number = parameter(0.1, about="The panic above which someone is infected.", source=_SIS, ge=0, le=1)
    infection: Number = assumed(0.25, "The share of each infected neighbour's panic that someone gains.", "1/s", 5)
    radius: Number = parameter(0.8, about="Within which it spreads.", unit="m", source=_SIS, ge=0.4, le=5)
    decay: Number = parameter(0.1, about="The panic that people lose.", unit="1/s", source=_SIS, ge=0, le=5)
    decay_model: Literal["constant", "personal"] = parameter(
        "constant", about="`personal` multiplies `decay` by exp(emotion × (expressiveness − 1) − scene × neighbours)."
    )
    emotion: Number = assumed(1.0, "How much faster extraverts, who are the expressive, lose their panic.", "", 5)
    scene: Number = assumed(0.05, "How much more slowly panic fades for each person within `radius`.", "", 2)
    mistakes: Number = assumed(0.2, "The share of the time in which someone in full panic goes the wrong way.")


class Panic(Section):
    """How panic rises and falls, and what it does. See [Panic](panic.md). A rate of 0 switches its term off."""

    model: Literal["none", "emotion", "sis"] = parameter(
        "none", about="With `none` nobody panics. `emotion` is graded, and `sis` an infection."
    )
    sis: Sis = parameter(Sis(), about="Used by `sis`.")

    frustration: Number = assumed(0.003, "Alpha: threat from making no progress at all.", "1/s", 5)
    danger: Number = assumed(0.15, "Threat from standing at a danger of strength 1.", "1/s", 5)
    lostness: Number = assumed(0.006, "Threat from knowing none of the open exits.", "1/s", 5)
    confusion: Number = assumed(0.015, "Threat after two announcements that conflict.", "1/s", 5)

    contagion: Number = assumed(0.3, "Beta: how fast panic follows the mean of those seen.", "1/s", 5)
    sight: Number = assumed(6.0, "Within which people notice each other, where no crowd is in the way.", "m", 15, 1)
    kinship: Number = assumed(2.0, "How much more a member of one's own family counts than a stranger.", "", 20)
    hearing: Number = assumed(0.06, "How fast panic follows that of a voice close by.", "1/s", 5)
    rumour_from: Number = assumed(0.4, "The panic from which people talk of their fear.")
    rumour_range: Number = assumed(5.0, "How far such talk carries.", "m", 100)
    scream_from: Number = assumed(0.8, "The panic from which people scream.")
    scream_range: Number = assumed(20.0, "How far a scream carries.", "m", 100)
    wall_damping: Number = assumed(15.0, "The range that a wall or a shut door takes from a sound.", "m", 1000)

    crowding: Number = assumed(0.0015, "Stress for each person per m² above `comfort`.", "1/s", 5)
    comfort: Number = assumed(3.0, "The density up to which people are at ease.", "1/m²", 15)
    contact: Number = assumed(0.02, "Stress from a compression load of 0.1 m.", "1/s", 5)
    stopping: Number = assumed(0.001, "Stress from being brought to a full stop.", "1/s", 5)

    recovery: Number = assumed(0.03, "The share of their panic that people lose each second.", "1/s", 5)
    guide_calming: Number = assumed(0.5, "Further recovery right beside a guide.", "1/s", 5)
    sign_calming: Number = assumed(0.03, "Further recovery right at a clear sign.", "1/s", 5)
    relief: Number = assumed(0.1, "Further recovery at the moment when the way clears.", "1/s", 5)

    haste: Number = assumed(0.5, "Gamma: the share by which full panic raises the wished speed.", "", 2)
    urgency: Number = assumed(1.0, "The urgency that full panic gives a calm person.")
    rationality: Number = assumed(0.4, "People whose 1 − P is below this no longer weigh their routes.")
    following: Number = assumed(0.5, "Of the time without reason, the share in which they follow those ahead.")
    scattering: Number = assumed(0.15, "The share in which they make for where it is emptier.")
    wandering: Number = assumed(0.15, "The share in which they wander or turn back. In the rest they keep their way.")
    whim_time: Number = assumed(4.0, "For how long they keep to one of these, on average.", "s", 60, 1)
    startling: Number = assumed(0.5, "How soon fear, and seeing others flee, end pre-movement.", "1/s", 10)

    @property
    def panicking(self) -> float:
        """The panic above which someone counts as in a panic."""
        return self.sis.threshold if self.model == "sis" else 1 - self.rationality

    @model_validator(mode="after")
    def _at_most_all_the_time(self) -> Self:
        if (total := self.following + self.scattering + self.wandering) > 1 + 1e-9:
            raise ValueError(f"following, scattering and wandering add up to {total:g}, and may come to 1 at most")
        return self


class Harm(Section):
    """How a crush hurts people. See [Panic](panic.md#harm)."""

    model: Literal["none", "crush"] | None = parameter(None, about="Default: `crush` with panic, and else `none`.")
    safe_load: Number = assumed(0.14, "The compression load that does no harm.", "m", 2)
    compression: Number = assumed(0.06, "Health lost for each 0.1 m of load above that.", "1/s", 5)
    extreme_density: Number = assumed(7.0, "The density that does no harm.", "1/m²", 30, 1)
    suffocation: Number = assumed(
        0.005, "Health lost for each person per m² above that, at 0.1 m of load or more.", "1/s", 5
    )
    slowing: Number = assumed(0.6, "The share of their speed that someone about to fall has lost.", "", 0.9)


class Danger(Placed):
    """Something that frightens those who can see it. It hurts nobody, and bars no way."""

    position: Point = parameter(about="Where it is.")
    radius: Number = parameter(15.0, about="Its effect falls evenly to 0 at this distance.", unit="m", gt=0, le=1000)
    strength: Number = parameter(1.0, about="Multiplies `panic.danger`.", ge=0, le=10)
    starting_panic: Number = parameter(
        0.0, about="At time 0, for one who stands at it. It falls with distance too.", ge=0, le=1
    )


class Incident(Section):
    """A sudden fright, such as a bang. It is heard round corners, and damped by walls."""

    floor: Name | None = parameter(None, about=ON_FLOOR)
    position: Point = parameter(about="Where it happens.")
    radius: Number = parameter(20.0, about="Its effect falls evenly to 0 at this distance.", unit="m", gt=0, le=1000)
    strength: Number = parameter(1.0, about="The panic that it adds for one who stands at it.", ge=0, le=10)
    lasts: Number = parameter(0.0, about="For how long it stays, as a visible danger.", unit="s", ge=0, le=LONGEST_TIME)
