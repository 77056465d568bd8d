"""The constants of the walking rule. `fitting/fit.py` finds them, and docs/model.md gives the rule in full."""

from dataclasses import asdict, dataclass, replace

import numpy as np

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
    sharpest_turn: float
    """The tangent of the greatest angle by which neighbours turn someone from their way."""
    wide_turns: float
    """How widely a crowd spreads over the room round a corner."""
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
    """Care grows with 1 / room by the share `care_in_narrows`, until the room beside a corner is this small."""
    stair_gap: float
    stair_care: float
    """On a stair the time gap is multiplied by `stair_gap`, and care is `stair_care` over the square of its width."""
    urgent_gap: float
    """The share of the time gap that full urgency takes away."""
    push: float
    """The speed at which one of full urgency presses on, whoever is in the way."""
    friction: float
    """Per metre of overlap: how much harder bodies that press at full urgency find it to slip past each other."""

    def as_array(self) -> Array:
        values = asdict(self)
        return np.array([tuple(values.values())], [(name, "f4") for name in values])


LABORATORY = Rule(
    time_gap=1.449,
    spare_gap=0.005,
    lane_share=0.737,
    side_relief=10.834,
    right_of_way=0.036,
    following=0.581,
    oncoming_speed=0.924,
    hurry=1.354,
    crowd_ahead=0.188,
    avoidance=2.875,
    avoidance_range=0.632,
    avoidance_of_followers=0.995,
    sidestep=6.249,
    sidestep_width=0.817,
    overtaking=0.431,
    sharpest_turn=1.074,
    wide_turns=1.099,
    contact=5.0,
    jam_load=0.3,
    care=1.206,
    care_range=1.485,
    care_in_narrows=1.386,
    care_fade=1.922,
    least_room=0.729,
    stair_gap=1.0,
    stair_care=0.0,
    urgent_gap=0.3,
    push=0.8,
    friction=7.0,
)

DESIGN = replace(
    LABORATORY,
    time_gap=1.647,
    hurry=0.0,
    care=1.764,
    care_range=1.432,
    care_in_narrows=0.884,
    care_fade=6.0,
    least_room=0.35,
    stair_gap=0.995,
    stair_care=1.202,
)
"""Nobody is hurried by those behind, and all take more care at jambs and on stairs."""

RULES = {"laboratory": LABORATORY, "design": DESIGN}
