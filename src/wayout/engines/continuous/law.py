"""The one law of force of which `helbing` and `light` are cases. Forces are per kilogram."""

from dataclasses import asdict, dataclass

import numpy as np

from wayout.building.arrays import constants
from wayout.compiled import Array
from wayout.scenario.walking import Walking

RANGES_FELT = 8
"""Beyond this many of its ranges the exponential repulsion is under 0.04% of its strength, and is left out."""
RANGES_APART = 2
"""In a crowd with gaps of fewer ranges, Helbing's repulsion holds more energy than the people have when they walk."""
WALL_GIVE = 0.5
"""The share of their radius by which a body can be pressed against a wall that pushes back."""
SEPARATING = 1500.0
"""Per s². Moves the bodies of `light` apart in about a tenth of a second."""


@dataclass(frozen=True)
class Law:
    """Metres and seconds."""

    relaxation_time: float
    stiffness: float
    """Times the overlap."""
    exponential: float = 0.0
    exponential_range: float = 1.0
    inverse_square: float = 0.0
    reach: float = 0.0
    reach_of_gap: float = 0.0
    """Neighbours count within `reach` of the centre, and within `reach_of_gap` of the body."""
    separation: float = 0.0
    """People are in contact at this distance, however slim."""
    friction: float = 0.0
    """Times the overlap and the speed of sliding."""
    damping: float = 0.0
    """Times the speed at which bodies in contact close or part."""
    wall_give: float = 0.0
    """Without any, walls only stop people."""
    starting_gap: float = 0.0

    def as_array(self) -> Array:
        return constants(**asdict(self))

    def starting_distance(self, bodies: Array) -> Array:
        """What a crowd needs between centres at the start, for these sums of two radii."""
        return np.asarray(np.maximum(bodies + self.starting_gap, self.separation))


def law_of(walking: Walking) -> Law | None:
    """None for a model without forces."""
    if walking.model == "helbing":
        helbing = walking.helbing
        return Law(
            relaxation_time=helbing.relaxation_time,
            stiffness=helbing.stiffness / helbing.mass,
            exponential=helbing.strength / helbing.mass,
            exponential_range=helbing.range,
            reach_of_gap=RANGES_FELT * helbing.range,
            friction=helbing.friction / helbing.mass,
            wall_give=WALL_GIVE,
            starting_gap=RANGES_APART * helbing.range,
        )
    if walking.model == "light":
        light = walking.light
        return Law(
            relaxation_time=light.relaxation_time,
            stiffness=SEPARATING,
            inverse_square=light.strength,
            reach=light.range,
            separation=light.separation,
            damping=(2 * SEPARATING) ** 0.5,  # Critical for a pair, so that they part without bouncing.
        )
    return None
