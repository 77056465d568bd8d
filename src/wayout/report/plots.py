"""The plots of a study, as charts."""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from wayout.report.charts import Axis, Chart, Curve, colour, round_step, ticks
from wayout.studies.verification.cases import Plot, Series

GREY = "#5b6773"


@dataclass(frozen=True)
class _CutAxis(Axis):
    """From `start` to `end`, for values that lie close together and far from 0."""

    start: float = 0.0

    def at(self, value: float) -> float:
        return round(100 * (value - self.start) / (self.end - self.start), 2)

    @property
    def ticks(self) -> list[float]:
        return ticks(self.start, self.end, self.step)


def _axis(values: list[ArrayLike], *, from_zero: bool = True) -> Axis:
    every = np.concatenate([np.asarray(some, float).ravel() for some in values])
    every = every[np.isfinite(every)]
    most = float(every.max(initial=0)) or 1.0
    span = most - float(every.min(initial=most))
    if from_zero or not span:
        return Axis(most * 1.06, round_step(most, 6))
    step = round_step(span, 6)
    return _CutAxis(most + 0.06 * span, step, start=step * math.floor((most - span) / step))


def _path(x: Axis, y: Axis, xs: ArrayLike, ys: ArrayLike, *, joined: bool) -> str:
    """A line through the points, or a stroke of no length at each, whose round cap makes a dot."""
    moves, drawing = [], False
    for point in np.column_stack([np.asarray(xs, float), np.asarray(ys, float)]):
        if known := bool(np.isfinite(point).all()):
            place = f"{x.at(point[0]):g} {100 - y.at(point[1]):.2f}"
            moves.append(f"{'L' if drawing else 'M'}{place}" if joined else f"M{place}h0")
        drawing = known
    return "".join(moves)


def _curves(x: Axis, y: Axis, series: Series, ink: str) -> list[Curve]:
    """From the top layer down."""
    if series.style == "band":
        xs, ys = np.append(series.x, np.flip(series.x)), np.append(series.y, np.flip(series.top))
        return [Curve(series.name, ink, _path(x, y, xs, ys, joined=True), look="band")]
    curves = []
    if series.style in ("points", "marked"):
        dots = _path(x, y, series.x, series.y, joined=False)
        curves += [Curve("", "#fff", dots, look="dots hole")] if series.reference else []
        curves.append(Curve(series.name, ink, dots, look="dots ring" if series.reference else "dots"))
    if series.style != "points":
        line, look = _path(x, y, series.x, series.y, joined=True), "thin" if series.style == "thin" else ""
        curves.append(Curve("" if curves else series.name, ink, line, series.reference and not look, look))
    return curves


def chart_of(plot: Plot, *, from_zero: bool = True) -> Chart:
    """Unless `from_zero`, the y axis starts at the tick below the lowest value."""
    names = tuple(plot.categories)
    x = Axis(len(names) + 0.9, 1, names) if names else _axis([series.x for series in plot.series])
    y = _axis([values for series in plot.series for values in (series.y, series.top)], from_zero=from_zero)
    curves, fresh = [], count()
    for series in sorted(plot.series, key=lambda series: (series.style == "band", series.reference)):
        index = next(fresh) if series.colour is None and not series.reference else series.colour
        curves += _curves(x, y, series, GREY if index is None else colour(index))
    return Chart(x, y, curves)
