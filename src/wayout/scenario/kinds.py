"""Kinds of people, and where their speeds and sizes come from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from wayout.scenario.distributions import Bell, Distribution, Uniform, quantiles

ADULT_RADIUS = 0.2


@dataclass(frozen=True)
class Kind:
    """Defaults for a group. Stair speeds belong to a person of the kind's mean level speed."""

    speed: Distribution
    mean_speed: float
    radius: float
    stair_down: float
    stair_up: float
    source: str
    along_slope: bool = False
    """Whether the stair speeds are along the slope. Otherwise they are horizontal."""
    parts: tuple[tuple[float, "Kind"], ...] = ()
    """For a mix, the share of each kind in it. People are drawn from these; the fields above only sum them up."""
    susceptibility: float = 1.0
    frailty: float = 1.0
    """How much faster than an adult they catch panic, and lose health in a crush."""
    step_free: bool = False
    """Whether they take no stairs."""

    def speeds(self, shares: NDArray[np.float64], given: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        """Rows of level, down and up speeds, from a uniform random number a person, or from `given` level speeds."""
        if given is not None or not self.parts:
            level = quantiles(self.speed, shares) if given is None else given
            # Those who are fast on the level are fast on stairs.
            return np.array([level, self.stair_down * level / self.mean_speed, self.stair_up * level / self.mean_speed])
        speeds, below = np.zeros((3, len(shares))), 0.0
        for share, part in self.parts:
            later = shares >= below
            speeds[:, later] = part.speeds(np.minimum((shares[later] - below) / share, 1))
            below += share
        return speeds


def _between(low: float, high: float) -> Distribution:
    return Distribution(uniform=Uniform(min=low, max=high))


def _mix(weighted: Sequence[tuple[float, Kind]], source: str) -> Kind:
    """A mix of kinds whose level speeds are uniform."""
    shares, kinds = np.array([weight for weight, _ in weighted]), [kind for _, kind in weighted]
    shares = shares / shares.sum()
    ends = np.array([kind.speeds(np.array([0.0, 1.0])) for kind in kinds])
    (mean, down, up), (low, high) = (shares @ ends.mean(axis=2)).tolist(), ends[:, 0].T
    sd = math.sqrt(shares @ (low**2 + low * high + high**2) / 3 - mean**2)
    summary = Bell(mean=round(mean, 2), sd=round(sd, 2), min=round(low.min(), 2), max=round(high.max(), 2))
    return replace(
        kinds[0],
        speed=Distribution(normal=summary),
        mean_speed=mean,
        stair_down=down,
        stair_up=up,
        source=f"{source} The speeds of a mix are not normal: only their mean, sd and range are as listed.",
        parts=tuple(zip(shares.tolist(), kinds, strict=True)),
    )


def _rimea_adults() -> Kind:
    """Bands of five years, each with its stretch of the curve of speed against age."""
    curve = {10: 1.2, 20: 1.62, 30: 1.54, 40: 1.48, 50: 1.41, 60: 1.27, 70: 1.07, 85: 0.7}
    bands = []
    for youngest, oldest, down, up in ((10, 30, 0.76, 0.55), (30, 50, 0.65, 0.50), (50, 85, 0.55, 0.42)):
        ages = np.arange(youngest, oldest + 1, 5)
        shares, speeds = np.diff(ndtr((ages - 50) / 20)), np.interp(ages, list(curve), list(curve.values()))
        mean = float(np.average((speeds[1:] + speeds[:-1]) / 2, weights=shares))
        for share, ends in zip(shares, pairwise(speeds), strict=True):
            bands.append((share, Kind(_between(*sorted(ends)), mean, ADULT_RADIUS, down, up, "")))
    return _mix(
        bands,
        "RiMEA 4.1.1: ages are normal (50, sd 20) within 10 to 85, and level speed is the mean for the age, from 1.62 "
        "at 20 to 1.07 at 70. Wayout assumes 1.2 at 10 and 0.7 at 85, and an adult's radius. Stairs: Fruin, by age.",
    )


def _imo(who: str, level: tuple[float, float], down: tuple[float, float], up: tuple[float, float]) -> Kind:
    source = f"IMO MSC.1/Circ.1533, {who}. Stair speeds are along the slope, not horizontal. Radius: an adult's."
    return Kind(_between(*level), sum(level) / 2, ADULT_RADIUS, sum(down) / 2, sum(up) / 2, source, along_slope=True)


_IMO_PASSENGERS = {
    # Per cent of the passengers, and the ranges of speed on the level, down stairs and up stairs.
    "imo-women-under-30": (7, _imo("women under 30", (0.93, 1.55), (0.56, 0.94), (0.47, 0.79))),
    "imo-women-30-50": (7, _imo("women of 30 to 50", (0.71, 1.19), (0.49, 0.81), (0.44, 0.74))),
    "imo-women-over-50": (16, _imo("women over 50", (0.56, 0.94), (0.45, 0.75), (0.37, 0.61))),
    "imo-women-impaired-1": (10, _imo("women over 50, impaired (1)", (0.43, 0.71), (0.34, 0.56), (0.28, 0.46))),
    "imo-women-impaired-2": (10, _imo("women over 50, impaired (2)", (0.37, 0.61), (0.29, 0.49), (0.23, 0.39))),
    "imo-men-under-30": (7, _imo("men under 30", (1.11, 1.85), (0.76, 1.26), (0.50, 0.84))),
    "imo-men-30-50": (7, _imo("men of 30 to 50", (0.97, 1.62), (0.64, 1.07), (0.47, 0.79))),
    "imo-men-over-50": (16, _imo("men over 50", (0.84, 1.40), (0.50, 0.84), (0.38, 0.64))),
    "imo-men-impaired-1": (10, _imo("men over 50, impaired (1)", (0.64, 1.06), (0.38, 0.64), (0.29, 0.49))),
    "imo-men-impaired-2": (10, _imo("men over 50, impaired (2)", (0.55, 0.91), (0.33, 0.55), (0.25, 0.41))),
}


def _imo_crew(like: str) -> Kind:
    kind = _IMO_PASSENGERS[like][1]
    return replace(kind, source=kind.source.replace("under 30", "of the crew"))


KINDS = {
    "adult": Kind(
        speed=Distribution(normal=Bell(mean=1.34, sd=0.26, min=0.69, max=1.99)),
        mean_speed=1.34,
        radius=ADULT_RADIUS,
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
        susceptibility=1.5,
        frailty=2.0,
    ),
    "elderly": Kind(
        speed=_between(0.50, 1.10),
        mean_speed=0.80,
        radius=ADULT_RADIUS,
        stair_down=0.55,
        stair_up=0.42,
        source="Level speed, and size relative to an adult: FDS+Evac (Korhonen). Stairs: Fruin, over 50.",
        susceptibility=1.3,
        frailty=2.0,
    ),
    "impaired": Kind(
        speed=_between(0.37, 1.06),
        mean_speed=0.715,
        radius=ADULT_RADIUS,
        stair_down=0.42,
        stair_up=0.32,
        source="Level speed: the span of the four impaired groups of IMO MSC.1/Circ.1533. Stairs: Fruin, impaired. "
        "Radius: an adult's; these people walk, and use no wheelchair.",
        frailty=2.0,
    ),
    "wheelchair": Kind(
        speed=_between(0.5, 1.1),
        mean_speed=0.8,
        radius=0.38,
        stair_down=0.42,
        stair_up=0.32,
        source="Mean speed and a width of over 0.75 m: NIST TN 1822, test 2.10. The spread is assumed. "
        "They take ramps, and no stairs.",
        step_free=True,
    ),
    "rimea-adult": _rimea_adults(),
    "imo-passenger": _mix(
        list(_IMO_PASSENGERS.values()),
        "IMO MSC.1/Circ.1533: each person is drawn from the ten groups of passengers by their shares, so a small "
        "group holds the shares only roughly. Stair speeds are along the slope, not horizontal. Radius: an adult's.",
    ),
    **{name: kind for name, (_, kind) in _IMO_PASSENGERS.items()},
    "imo-crew-women": _imo_crew("imo-women-under-30"),
    "imo-crew-men": _imo_crew("imo-men-under-30"),
}
