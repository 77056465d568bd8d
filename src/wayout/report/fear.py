"""Panic in a run: its course, and what raised it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wayout.report.charts import INK, MOST_STEPS, Axis, Chart, Curve
from wayout.report.maps import Scale
from wayout.report.wording import SOURCES
from wayout.state.minds import FEAR

PANIC = Scale((0.0, FEAR / 2, FEAR, 0.6, 0.8), ("#a9cfe8", "#f2b134", "#e2672a", "#b01e56", "#3b0f70"))
"""Each colour is darker than the last, so that the order shows without telling hues apart."""


@dataclass(frozen=True)
class Course:
    levels: Chart
    numbers: Chart
    highest: dict[str, float]
    """The row of `result.panic` with the highest mean."""
    most: dict[str, float]
    """The row with the most people panicking; of equals, with the most afraid."""


def _path(x: Axis, y: Axis, table: pd.DataFrame, column: str) -> str:
    """Of a long run it keeps the highest point of each stretch, so that no peak is lost."""
    stretch = np.arange(len(table)) * MOST_STEPS // len(table)
    points = table.loc[table.groupby(stretch)[column].idxmax(), ["time", column]].to_numpy(float).tolist()
    return "M" + " ".join(f"{x.at(time):g} {100 - y.at(value):.2f}" for time, value in points)


def course(panic: pd.DataFrame, duration: float) -> Course | None:
    if panic.empty:
        return None
    x, level, number = Axis.up_to(duration), Axis(1.04, 0.2), Axis.up_to(panic["inside"].max())
    afraid, panicking = PANIC.colours[2], PANIC.colours[4]

    def chart(y: Axis, *curves: tuple[str, str, str, bool]) -> Chart:
        return Chart(x, y, [Curve(name, shade, _path(x, y, panic, key), dashed) for name, key, shade, dashed in curves])

    def highest(*columns: str) -> dict[str, float]:
        row = panic.sort_values(list(columns), ascending=False, kind="stable").iloc[0]
        return {str(key): float(value) for key, value in row.items()}

    return Course(
        chart(level, ("Mean", "mean", INK, False), ("Highest of anyone", "peak", PANIC.colours[3], True)),
        chart(
            number,
            ("Panicking", "panicking", panicking, False),
            ("Afraid", "afraid", afraid, False),
            ("Not yet safe", "inside", "#7b8794", True),
        ),
        highest("mean"),
        highest("panicking", "afraid"),
    )


@dataclass(frozen=True)
class Source:
    words: str
    share: float
    """Of all the panic that was added."""
    chief_for: int
    """People to whom it added more than any other source did."""


def sources(people: pd.DataFrame) -> list[Source]:
    """Those that added any panic, the greatest first."""
    raised = people[[f"panic_from_{name}" for name in SOURCES]].to_numpy(float)
    chief = np.bincount(raised[raised.any(axis=1)].argmax(axis=1), minlength=len(SOURCES))
    found = zip(SOURCES.values(), raised.sum(axis=0).tolist(), chief.tolist(), strict=True)
    return sorted((Source(words, s / raised.sum(), n) for words, s, n in found if s), key=lambda one: -one.share)
