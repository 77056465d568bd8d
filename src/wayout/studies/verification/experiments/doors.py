"""Steady flow through doors from 0.5 to 5 m."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Row, between, figure, holds, record, rising
from wayout.studies.verification.experiments import peer, tables
from wayout.studies.verification.experiments.tables import FLOW, PUPILS, SWEEP, Run, door_name
from wayout.studies.verification.experiments.trials import RUN_SEEDS, attempt, mean_flow, seeds, trial_of, trials

MEAN_ERROR, WORST_ERROR = 0.08, 0.15
KINK = 0.05
"""Lanes 0.45 m wide would put some width about 10% or more off the line between its neighbours."""
WIDTH_SEEDS = 16


@dataclass(frozen=True)
class Door:
    """A simulated flow, and the least and the most that were measured."""

    name: str
    what: str
    width: float
    flow: float
    low: float
    high: float
    fitted: bool

    def error_of(self, flow: float) -> float:
        """As a share of the nearest end of the range, and 0 within it."""
        return float(flow / np.clip(flow, self.low, self.high) - 1)

    @property
    def error(self) -> float:
        return self.error_of(self.flow)

    @property
    def row(self) -> Row:
        span = " to ".join(dict.fromkeys((figure(self.low), figure(self.high))))
        row = holds(
            f"{self.what}, {tables.use(self.fitted)}",
            abs(self.error) <= WORST_ERROR,
            figure(self.flow, FLOW) + (f" ({self.error:+z.1%})" if math.isfinite(self.error) else ""),
            f"within {WORST_ERROR:.0%}",
            expected=f"{span} {FLOW}",
        )
        return peer.beside(row, self.name, "flow", FLOW)


def _measured(run: Run) -> Door:
    flow = mean_flow(trials(run.name, RUN_SEEDS))
    return Door(run.name, f"{run.width:g} m, {run.name}", run.width, flow, run.flow, run.flow, run.fitted)


def _flow_at(width: float) -> float:
    return mean_flow(trials(door_name(width), WIDTH_SEEDS))


def _mean_errors(doors: Sequence[Door]) -> list[Row]:
    rows = []
    for which, some in (("all", doors), ("held out alone", [door for door in doors if not door.fitted])):
        error = 100 * fmean(abs(door.error) for door in some)
        row = between(f"Mean error, {which} ({len(some)})", error, None, 100 * MEAN_ERROR, "%")
        theirs = [abs(door.error_of(flow)) for door in some if math.isfinite(flow := peer.value(door.name, "flow"))]
        shown = f"{fmean(theirs):.1%} on the {len(theirs)} where it gave a flow" if theirs else "locked"
        rows.append(replace(row, simulated=f"{row.simulated}; JuPedSim {shown}"))
    return rows


def _plot(names: Sequence[str], widths: Sequence[float], flows: Sequence[float], *, joined: bool = False) -> Plot:
    published = [(width, flow) for width, studies in tables.published_flows().items() for flow in studies.values()]
    x, y = zip(*published, *((run.width, run.flow) for run in tables.door_runs()), strict=True)
    series = [
        Series(who, widths, values, "marked" if joined else "points")
        for who, values in (("Wayout", flows), ("JuPedSim", [peer.value(name, "flow") for name in names]))
    ]
    return Plot("Width (m)", "Steady flow (people/s)", [*series, Series("Measured", x, y, "points", reference=True)])


def _findings(doors: Sequence[Door], more: Sequence[Row], note: str) -> Findings:
    plot = _plot([door.name for door in doors], [door.width for door in doors], [door.flow for door in doors])
    return Findings([*(door.row for door in doors), *more], [plot], f"{note} {peer.settings()}")


def ends() -> Findings:
    doors = [_measured(run) for run in tables.runs_of("door") if run.name != PUPILS]
    note = f"The narrowest and the widest measured door, with one set of constants. Means of {RUN_SEEDS} seeds."
    return _findings(doors, [], note)


def measured_runs() -> Findings:
    doors = [_measured(run) for run in tables.door_runs()]
    small = mean_flow(trial_of(PUPILS, attempt(PUPILS, seed, {"people.0.kind": "child"})) for seed in seeds(RUN_SEEDS))
    more = [
        *_mean_errors(doors),
        record("Mean error without the pupils", 100 * fmean(abs(d.error) for d in doors if d.name != PUPILS), "%"),
        record("The pupils with `kind: child`", small, FLOW, expected=next(d.low for d in doors if d.name == PUPILS)),
    ]
    note = (
        f"Each run against its own measurement, as the mean of {RUN_SEEDS} seeds. {PUPILS} is of pupils of grades 5 "
        "and 6. Only a free speed may be set for a run, so they have adults' bodies; and as their free speed was not "
        "measured, they have the speed at which they walked away from the door, which is probably lower. No "
        "rule for adults can meet this run: 15% under its flow is still 31% over the most that adults gave at 0.8 m."
    )
    return _findings(doors, more, note)


def published_widths() -> Findings:
    doors = []
    for width, studies in tables.published_flows().items():
        what, flows = f"{width:g} m ({', '.join(studies)})", studies.values()
        fitted = width in tables.FITTED_WIDTHS
        doors.append(Door(door_name(width), what, width, _flow_at(width), min(flows), max(flows), fitted))
    note = (
        f"A plain door in a wall 0.4 m thick, as the mean of {WIDTH_SEEDS} seeds. The range runs from the lowest to "
        "the highest study's mean, and an error is the distance from it. An archive run of adults at the same width "
        "counts as a study, and if that run was used in the fit, so was the width. The studies' own rooms, people and "
        "ways of counting differ, and are not rebuilt. Kretz's 0.4 m is below the range of widths that is judged."
    )
    return _findings(doors, _mean_errors(doors), note)


def kinks(widths: Sequence[float], flows: Sequence[float]) -> list[float]:
    """For each width but the first and last, the share by which its flow is off the line between its neighbours."""
    return [
        float(flows[at] / np.interp(widths[at], widths[at - 1 : at + 2 : 2], flows[at - 1 : at + 2 : 2]) - 1)
        for at in range(1, len(widths) - 1)
    ]


def smoothness() -> Findings:
    flows = [_flow_at(width) for width in SWEEP]
    off = 100 * np.abs(kinks(SWEEP, flows))
    rows = [
        rising(f"Flow from {SWEEP[0]:g} to {SWEEP[-1]:g} m", flows, FLOW),
        between(f"Largest kink, at {SWEEP[1 + int(off.argmax())]:g} m", float(off.max()), None, 100 * KINK, "%"),
        peer.beside(
            record("Flow at 5 m, used in the fit", flows[-1], FLOW, expected="not measured; 11.5 to 12 assumed"),
            door_name(SWEEP[-1]),
            "flow",
            FLOW,
        ),
    ]
    note = (
        f"Plain doors in steps of 0.1 m up to 2 m, of 0.25 m up to 3 m and of 0.5 m up to 5 m; means of {WIDTH_SEEDS} "
        "seeds. A kink is how far a width's flow lies off the straight line between its two neighbours. A staircase "
        "of lanes would show as a step that does not rise, or as a kink of 10% or more. No door over 3 m was "
        f"measured. Of these widths the fit saw {', '.join(f'{width:g}' for width in tables.FITTED_WIDTHS)} m."
    )
    return Findings(rows, [_plot([door_name(width) for width in SWEEP], SWEEP, flows, joined=True)], note)
