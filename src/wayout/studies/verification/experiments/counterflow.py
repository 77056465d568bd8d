"""Streams that meet form lanes, and never lock."""

from statistics import fmean

import numpy as np

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import between, exactly, figure, holds, record
from wayout.studies.verification.experiments import peer
from wayout.studies.verification.experiments.tables import COUNTERFLOWS, LONE_WALKERS, runs_of, use, was_fitted
from wayout.studies.verification.experiments.tracks import LANE_REACH
from wayout.studies.verification.experiments.trials import LOCK_TIME, RUN_SEEDS, trials

ORDER_SHARE = 0.5
"""Of the real crowd's order above chance, the share that counts as forming lanes."""
LONGEST_PAUSE = 10.0
TIME_ALLOWED = 120.0
CASE_SEEDS = 20

_LOCK_NOTE = f"A run has locked if people are inside and nobody has got out for {LOCK_TIME:g} s."


def lanes() -> Findings:
    runs = [run for run in runs_of("two-way") if run.name != LONE_WALKERS]
    rows, orders, shuffled = [], [], []
    for run in runs:
        some, least = trials(run.name, RUN_SEEDS), ORDER_SHARE * (run.order - run.shuffled)
        orders.append(fmean(one.order for one in some))
        shuffled.append(fmean(one.shuffled for one in some))
        row = holds(
            f"Lane order, {run.label}",
            orders[-1] - shuffled[-1] >= least,
            f"{figure(orders[-1])}, shuffled {figure(shuffled[-1])}",
            f"at least {least:.2f} above shuffled",
            expected=f"{figure(run.order)}, shuffled {figure(run.shuffled)}",
        )
        rows.append(peer.beside(row, run.name, "order"))
    every = [one for run in runs for one in trials(run.name, RUN_SEEDS)]
    errors = [abs(order - run.order) for run, order in zip(runs, orders, strict=True) if not run.fitted]
    rows += [
        record(f"Mean error of the order, held out alone ({len(errors)})", fmean(errors)),
        exactly(f"Runs that locked, of {len(every)}", sum(one.locked for one in every), 0),
        between("Longest time with nobody passing the middle", max(o.pause for o in every), None, LONGEST_PAUSE, "s"),
    ]
    densities = [run.density for run in runs]
    series = [
        Series("Wayout", densities, orders, "points"),
        Series("Wayout, shuffled", densities, shuffled, "points"),
        Series("Measured", densities, [run.order for run in runs], "points", reference=True),
    ]
    note = (
        f"A person's lane holds the others within {LANE_REACH} m to either side, along 8 m of corridor. The order is "
        "the mean of ((same − opposite) / (same + opposite))², counting them by direction: 1 for perfect lanes. "
        "Shuffling the directions gives its value by chance. Lanes have formed if the order is above that by at least "
        f"{ORDER_SHARE:.0%} of what the real crowd's was. Means of {RUN_SEEDS} seeds; the "
        f"run of lone walkers is left out. {_LOCK_NOTE} {peer.settings()}"
    )
    return Findings(rows, [Plot("Measured density of the run (people/m²)", "Lane order", series)], note)


def hard_cases() -> Findings:
    rows, series = [], []
    for place, (name, title) in enumerate(COUNTERFLOWS.items(), 1):
        some = trials(name, CASE_SEEDS)
        times, what = [one.time for one in some], f"{title} ({use(was_fitted(name))})"
        rows += [
            exactly(f"{what}: runs that locked, of {len(some)}", sum(one.locked for one in some), 0),
            between(f"{what}: longest time", float(np.max(times)), None, TIME_ALLOWED, "s"),
            peer.beside(record(f"{what}: mean time", fmean(times), "s"), name, "time", "s"),
        ]
        series.append(Series(title, [place] * len(times), times, "points"))
    plot = Plot("Case", "Time until all are out (s)", series, categories=("1.2 m", "2 m", "Crossing"))
    return Findings(rows, [plot], f"Everyone walks at 1.2 m/s. {_LOCK_NOTE} {peer.settings()}")
