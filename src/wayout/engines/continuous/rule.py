"""The constants of the walking rule. `fitting/fit.py` finds them, and docs/model.md gives the rule in full."""

from dataclasses import asdict, dataclass, replace

from wayout.building.arrays import constants
from wayout.compiled import Array


@dataclass(frozen=True)
class Rule:
    """Metres and seconds."""

    time_gap: float
    """That the mean person keeps to the one ahead."""
    spare_gap: float
    """The gap between bodies at which one would stand."""
    lane_share: float
    side_relief: float
    """Per metre. A neighbour further to the side than `lane_share` of both radii is that much less in the way."""
    right_of_way: float
    """Added to the gap to one who does not lead, so that of two who meet, one goes first."""
    following: float
    """The share of a neighbour's speed that one counts on."""
    oncoming_speed: float
    """At which people still edge past one who comes straight at them."""
    hurry: float
    crowd_ahead: float
    """Those close behind shorten the time gap, as far as they outweigh `crowd_ahead` times those in front."""
    avoidance: float
    avoidance_range: float
    avoidance_of_followers: float
    sidestep: float
    sidestep_width: float
    overtaking: float
    """Seconds per metre: how far each m/s by which someone ahead is slower counts like their coming the other way."""
    keeping_right: float
    drift_memory: float
    widest_drift: float
    """Each person in view who comes the other way makes one lean to the right, up to the tangent `widest_drift`."""
    sharpest_turn: float
    """The tangent of the greatest angle by which neighbours turn someone from their way."""
    wide_turns: float
    """How widely a crowd spreads over the room round a corner."""
    wide_aims: float
    """The same for how widely it spreads over an opening that it comes to from the side."""
    contact: float
    """Metres per second for each metre of overlap."""
    jam_load: float
    """One whose overlaps add up to this moves half as fast."""
    care: float
    care_range: float
    """Near the jamb of a 1 m door the speed that others allow is divided by 1 + `care`."""
    care_in_narrows: float
    care_fade: float
    """There is no care where others allow this many times the free speed."""
    least_room: float
    """Care grows with 1 / room² by the share `care_in_narrows`, until the room beside a corner is this small."""
    care_abreast: float
    """With care people also walk less abreast: `side_relief` is divided by 1 + this times care."""
    stair_gap: float
    stair_care: float
    """On a stair the time gap is multiplied by `stair_gap`, and care is `stair_care` over the square of its effective
    width."""
    stair_relief: float
    """Multiplies `side_relief` there. People sway on steps, and so walk staggered and not in lanes."""
    urgent_care: float
    """The share of care that is left at full urgency."""
    urgent_gap: float
    """The share of the time gap that full urgency takes away."""
    push: float
    """The speed at which one of full urgency presses on, whoever is in the way."""
    friction: float
    """Per metre of overlap: how much harder bodies that press at full urgency find it to slip past each other."""

    def as_array(self) -> Array:
        return constants(**asdict(self))


LABORATORY = Rule(
    time_gap=1.377,
    spare_gap=0.007,
    lane_share=0.836,
    side_relief=15.628,
    right_of_way=0.076,
    following=0.575,
    oncoming_speed=0.77,
    hurry=1.42,
    crowd_ahead=0.33,
    avoidance=4.44,
    avoidance_range=0.687,
    avoidance_of_followers=1.128,
    sidestep=6.247,
    sidestep_width=0.67,
    overtaking=0.597,
    keeping_right=4.975,
    drift_memory=2.051,
    widest_drift=0.77,
    sharpest_turn=0.918,
    wide_turns=1.021,
    wide_aims=0.75,
    contact=5.182,
    jam_load=0.3,
    care=2.55,
    care_range=1.54,
    care_in_narrows=1.125,
    care_fade=2.262,
    least_room=0.985,
    care_abreast=0.0,
    stair_gap=0.85,
    stair_care=0.0,
    stair_relief=0.2,
    urgent_care=0.0,
    urgent_gap=0.3,
    push=0.8,
    friction=10.0,
)

DESIGN = replace(
    LABORATORY,
    time_gap=1.693,
    hurry=0.0,
    care=1.55,
    care_range=1.476,
    care_in_narrows=0.68,
    care_fade=6.0,
    least_room=0.35,
    care_abreast=0.159,
    stair_gap=0.87,
    stair_care=0.498,
    urgent_care=0.8,
    friction=22.0,
)
"""Nobody is hurried by those behind, all take more care at jambs and on stairs, and pushing gains less."""

RULES = {"laboratory": LABORATORY, "design": DESIGN}
