"""Kinds of people, and where their speeds and sizes come from."""

from dataclasses import dataclass

from wayout.scenario.distributions import Bell, Distribution, Uniform


@dataclass(frozen=True)
class Kind:
    """Defaults for a group. Stair speeds are horizontal, and belong to a person of the kind's mean level speed."""

    speed: Distribution
    mean_speed: float
    radius: float
    stair_down: float
    stair_up: float
    source: str


def _between(low: float, high: float) -> Distribution:
    return Distribution(uniform=Uniform(min=low, max=high))


KINDS = {
    "adult": Kind(
        speed=Distribution(normal=Bell(mean=1.34, sd=0.26, min=0.69, max=1.99)),
        mean_speed=1.34,
        radius=0.2,
        stair_down=0.65,
        stair_up=0.50,
        source="Level speed: Weidmann, cut at 2.5 sd. Stairs: Fruin, ages 30 to 50. "
        "Radius: fitted with the walking rule.",
    ),
    "child": Kind(
        speed=_between(0.60, 1.20),
        mean_speed=0.90,
        radius=0.165,
        stair_down=0.44,
        stair_up=0.34,
        source="Level speed, and size relative to an adult: FDS+Evac (Korhonen). "
        "Stairs: Wayout's assumption, the adult's share of level speed.",
    ),
    "elderly": Kind(
        speed=_between(0.50, 1.10),
        mean_speed=0.80,
        radius=0.2,
        stair_down=0.55,
        stair_up=0.42,
        source="Level speed, and size relative to an adult: FDS+Evac (Korhonen). Stairs: Fruin, over 50.",
    ),
    "impaired": Kind(
        speed=_between(0.37, 1.06),
        mean_speed=0.715,
        radius=0.2,
        stair_down=0.42,
        stair_up=0.32,
        source="Level speed: the span of the four impaired groups of IMO MSC.1/Circ.1533. Stairs: Fruin, impaired. "
        "Radius: an adult's; these people walk, and use no wheelchair.",
    ),
}
