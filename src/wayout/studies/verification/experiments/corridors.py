"""Speed at the measured density, and capacity, in corridors and corners."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Row, between, exactly, figure, near, record
from wayout.studies.verification.experiments import peer
from wayout.studies.verification.experiments.tables import FLOW, Run, runs_of
from wayout.studies.verification.experiments.tracks import Floats
from wayout.studies.verification.experiments.trials import RUN_SEEDS, mean_flow, trials

SPEED_ERROR, CAPACITY_ERROR = 0.10, 0.12
WINDOW = 0.25
"""People per m² to either side of a density, within which points count towards the speed there."""
LEAST_POINTS = 5
"""On each side, so that no speed is extrapolated."""
FULL = 0.9
"""A run was at capacity if its measured flow per metre is at least this share of the highest of its kind."""
SPECIFIC = "per m and s"

_SPEED_NOTE = (
    f"Each run is simulated on {RUN_SEEDS} seeds, and settles at a density of its own. So the per-second points of all "
    "these runs are pooled, and the speed at a measured density is read from a straight line through the points "
    f"within {WINDOW} per m² of it. With fewer than {LEAST_POINTS} points on either side the density was not reached, "
    "which is a miss. Each row also gives the run's own density, speed and flow. The fit saw a speed-density table "
    "pooled from all one-way and two-way runs, so no speed is fully held out."
)
_CAPACITY_NOTE = (
    " Capacity is the highest steady flow per metre of corridor. It is also judged as the mean over the runs whose "
    f"measured flow is within {1 - FULL:.0%} of the highest, where a breakdown under overload would show. In the other "
    "runs the entrance or the exit sets the flow."
)


def speed_at(points: Floats, density: float) -> float:
    """NaN if the points do not surround this density."""
    offsets = points[:, 0] - density
    close = np.abs(offsets) <= WINDOW
    if min((offsets[close] < 0).sum(), (offsets[close] > 0).sum()) < LEAST_POINTS:
        return math.nan
    return float(np.polyfit(offsets[close], points[close, 1], 1)[1])


def _points(run: Run) -> Floats:
    return np.vstack([one.points for one in trials(run.name, RUN_SEEDS)])


def _flow(run: Run) -> float:
    return mean_flow(trials(run.name, RUN_SEEDS))


def _run_row(run: Run, speed: float) -> Row:
    own = _points(run)
    density, own_speed = own.mean(axis=0) if len(own) else (math.nan, math.nan)
    pooled = "Not reached" if math.isnan(speed) else f"{speed:.2f} m/s ({speed - run.speed:+z.2f})"
    simulated = f"{pooled}. Own: {own_speed:.2f} m/s at {density:.2f} per m², {figure(_flow(run), FLOW)}"
    measured = f"{run.speed:.2f} m/s at {run.density:.2f} per m², {figure(run.flow, FLOW)}"
    return peer.beside(record(run.label, simulated, expected=measured), run.name, "flow", FLOW)


def _groups(runs: Sequence[Run]) -> list[tuple[str, Sequence[Run]]]:
    """All, and those held out if that is another set."""
    held_out = [run for run in runs if not run.fitted]
    if 0 < len(held_out) < len(runs):
        return [(f"all ({len(runs)})", runs), (f"held out alone ({len(held_out)})", held_out)]
    return [(", ".join(run.label for run in runs), runs)]


def _speed_rows(speeds: dict[Run, float]) -> list[Row]:
    errors = {run: speed - run.speed for run, speed in speeds.items() if math.isfinite(speed)}
    rows = [exactly("Measured densities that were reached", len(errors), len(speeds))]
    for which, some in _groups(list(errors)) if errors else ():
        error = fmean(abs(errors[run]) for run in some)
        rows.append(between(f"Mean error of speed, {which}", error, None, SPEED_ERROR, "m/s"))
    return [
        *rows,
        record("Mean error of speed with its sign", f"{fmean(list(errors.values()) or [math.nan]):+z.2f} m/s"),
    ]


def _capacity_rows(runs: Sequence[Run]) -> list[Row]:
    measured, simulated = {run: run.flow / run.width for run in runs}, {run: _flow(run) / run.width for run in runs}
    most = max(measured.values())
    rows = [near("Capacity, all runs", float(np.max(list(simulated.values()))), most, SPECIFIC, share=CAPACITY_ERROR)]
    for which, some in _groups([run for run in runs if measured[run] >= FULL * most]):
        ours, theirs = (fmean(flows[run] for run in some) for flows in (simulated, measured))
        rows.append(near(f"Mean flow at capacity, {which}", ours, theirs, SPECIFIC, share=CAPACITY_ERROR))
    return rows


def _plots(speeds: dict[Run, float], points: Floats) -> list[Plot]:
    densities, flows = [run.density for run in speeds], [run.flow for run in speeds]
    shown = points[:: 1 + len(points) // 400]
    diagram = [
        Series("Wayout at the measured densities", densities, list(speeds.values()), "points"),
        Series("Wayout, a sample of single seconds", shown[:, 0], shown[:, 1], "points"),
        Series("Measured", densities, [run.speed for run in speeds], "points", reference=True),
    ]
    runs = [
        Series("Wayout", flows, [_flow(run) for run in speeds], "points"),
        Series("Equal", [0, max(flows)], [0, max(flows)], reference=True),
    ]
    return [
        Plot("Density (people/m²)", "Speed (m/s)", diagram),
        Plot("Measured flow (people/s)", "Simulated flow (people/s)", runs),
    ]


def diagram(kind: str, *also: str, capacity: bool = True) -> Findings:
    """The runs of the kinds in `also` count for speed, and not for capacity."""
    runs = sorted(runs_of(kind, *also), key=lambda run: run.density)
    points = np.vstack([_points(run) for run in runs])
    speeds = {run: speed_at(points, run.density) for run in runs}
    rows = [
        *_speed_rows(speeds),
        *(_capacity_rows(runs_of(kind)) if capacity else ()),
        *(_run_row(run, speed) for run, speed in speeds.items()),
    ]
    return Findings(rows, _plots(speeds, points), _SPEED_NOTE + (_CAPACITY_NOTE if capacity else ""))
