"""The charts of a study. As in all charts, coordinates are percentages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wayout.report.charts import MOST_STEPS, Axis, Chart, Curve, colour, round_step, ticks
from wayout.studies.ensembles import Ensemble
from wayout.studies.intervals import mean_of

_GOLDEN = 0.618034


@dataclass(frozen=True)
class Span:
    """An axis that need not start at 0. Dots, unlike bars, do not mislead on one."""

    low: float
    high: float

    def at(self, value: float) -> float:
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[float]:
        return ticks(self.low, self.high, round_step(self.high - self.low, 7))


@dataclass(frozen=True)
class Strip:
    """The runs of one variant along an axis of time."""

    finished: str
    unfinished: str
    mean: tuple[float, float, float] | None
    """The low end of its interval, the mean, and the high end."""


def time_strips(ensembles: list[Ensemble], measure: str) -> tuple[Span, list[Strip]]:
    means = [mean_of(some.values(measure)) for some in ensembles]
    ends = pd.Series([end for mean in means if mean for end in (mean.low, mean.high) if np.isfinite(end)], dtype=float)
    every = pd.concat([ends, *(some.values(measure) for some in ensembles)]).dropna()
    low, high = (every.min(), every.max()) if len(every) else (0.0, 1.0)
    margin = max(0.06 * (high - low), 0.5)
    span, strips = Span(max(low - margin, 0.0), high + margin), []
    for some, mean in zip(ensembles, means, strict=True):
        times, done = some.values(measure), some.runs["status"] == "finished"
        # Heights a golden section apart keep equal times from hiding each other.
        dots = pd.Series([f"M{span.at(time):g} {12 + 50 * (n * _GOLDEN % 1):.0f}h0" for n, time in enumerate(times)])
        marks = (span.at(mean.low), span.at(mean.value), span.at(mean.high)) if mean and len(times) > 1 else None
        strips.append(Strip("".join(dots[done & times.notna()]), "".join(dots[~done & times.notna()]), marks))
    return span, strips


def _banded(ensembles: list[Ensemble], tables: list[pd.DataFrame], middle: str, y: Axis) -> Chart:
    x = Axis.up_to(max(some.curve["time"].max() for some in ensembles))
    lines, bands = [], []
    for index, (some, table) in enumerate(zip(ensembles, tables, strict=True)):
        if len(table):
            table = table.iloc[np.unique(np.linspace(0, len(table) - 1, MOST_STEPS).round().astype(int))]
            low, line, high = (
                [f"{x.at(time):g} {100 - y.at(value):.2f}" for time, value in table[["time", key]].to_numpy().tolist()]
                for key in ("low", middle, "high")
            )
            lines.append(Curve(some.name if len(ensembles) > 1 else "", colour(index), "M" + " ".join(line)))
            bands.append(Curve("", colour(index), "M" + " ".join(low + high[::-1]) + "Z", look="band"))
    return Chart(x, y, lines + bands)


def evacuation_chart(ensembles: list[Ensemble]) -> Chart:
    y = Axis.up_to(max(some.summary["placed"] for some in ensembles))
    return _banded(ensembles, [some.curve for some in ensembles], "median", y)


def panic_chart(ensembles: list[Ensemble]) -> Chart | None:
    """A curve ends when most of its runs have, since the few that go on are not typical."""
    tables = [some.panic[2 * some.panic["runs"] >= len(some.runs)] for some in ensembles]
    if not any(map(len, tables)):
        return None
    top = max(0.05, *(float(table[["high", "mean"]].to_numpy().max(initial=0)) for table in tables))
    return _banded(ensembles, tables, "mean", Axis(1.04 * top, round_step(top, 6)))
