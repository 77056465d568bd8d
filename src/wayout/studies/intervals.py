"""Estimates from a handful of runs, with their 95% confidence intervals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

TAIL = 0.025
FEWEST_FOR_SPREAD = 5
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A value and its interval, which is unbounded where the runs cannot bound it."""

    value: float
    low: float = -math.inf
    high: float = math.inf

    def side(self, of: float = 0.0) -> int:
        """1 if the whole interval lies above a value, -1 if below, and else 0."""
        return (self.low > of) - (self.high < of)


def finite(number: float | None) -> float | None:
    return float(number) if number is not None and math.isfinite(number) else None


def mean_of(values: ArrayLike) -> Estimate | None:
    """The mean with Student's interval. None if any value is missing, since the rest would be a biased sample."""
    sample = np.asarray(values, float)
    if not len(sample) or np.isnan(sample).any():
        return None
    mean, count = float(sample.mean()), len(sample)
    if count < 2:
        return Estimate(mean)
    half = float(stdtrit(count - 1, 1 - TAIL) * sample.std(ddof=1) / math.sqrt(count))
    return Estimate(mean, mean - half, mean + half)


def percentile(values: ArrayLike, share: float) -> float | None:
    """The least value that this share of all are within. Missing ones rank last; None if it falls on one."""
    ranked = np.sort(np.asarray(values, float))
    return finite(ranked[math.ceil(share * len(ranked) - 1e-9) - 1]) if len(ranked) else None


def describe(values: ArrayLike) -> dict[str, float | None]:
    """Mean with its interval, standard deviation and percentiles. What cannot be known is None."""
    sample = np.asarray(values, float)
    mean = mean_of(sample) or Estimate(math.nan)
    return {
        "mean": finite(mean.value),
        "mean_low": finite(mean.low),
        "mean_high": finite(mean.high),
        "sd": finite(sample.std(ddof=1)) if len(sample) > 1 else None,
        "median": percentile(sample, 0.5),
        "p95": percentile(sample, 0.95),
    }


def spread_ratio(values: ArrayLike, base: ArrayLike) -> Estimate | None:
    """The standard deviation of `values` over that of `base`, which is paired with them.

    The interval spans that of Pitman and Morgan and a bootstrap of the pairs. The first alone is too narrow for the
    long tail of evacuation times, and the second for few runs.
    """
    pairs = np.array([values, base], float)
    count = pairs.shape[1]
    if count < FEWEST_FOR_SPREAD or not (np.ptp(pairs, axis=1) > 0).all():
        return None
    ratio = float(pairs[0].std() / pairs[1].std())
    # The margin keeps rounding from making a finding of two spreads that are equal.
    unshared = max(1 - np.corrcoef(pairs)[0, 1] ** 2, 1e-12)
    k = 1 + 2 * unshared * stdtrit(count - 2, 1 - TAIL) ** 2 / (count - 2)
    factor = math.sqrt(k + math.sqrt(k**2 - 1))
    random = np.random.default_rng(0)
    spreads = np.array([pairs[:, random.integers(count, size=count)].std(axis=1) for _ in range(RESAMPLES)])
    spreads = spreads[spreads[:, 1] > 1e-9]
    low, high = np.quantile(spreads[:, 0] / spreads[:, 1], [TAIL, 1 - TAIL]).tolist()
    return Estimate(ratio, min(ratio / factor, low), max(ratio * factor, high))
