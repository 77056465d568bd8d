"""The five experiments of Wang and Liu 2023: what they found, and what we find."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from wayout.studies.reproduction.batches import Batch, Progress, Values, run_batches
from wayout.studies.reproduction.findings import Claim, Experiment, Reproduction
from wayout.studies.reproduction.wang_liu_settings import (
    CALM,
    CELLS,
    DECAYS,
    MAIN,
    NARROW,
    SCENARIO,
    SETTINGS,
    THRESHOLDS,
    WIDE,
    Setting,
    chosen_values,
    known_values,
    scenario_for,
)
from wayout.studies.verification.cases import Plot, Series
from wayout.studies.verification.criteria import Row, between, figure, holds, listed, near, record, rising

Batches: TypeAlias = Mapping[Setting, Batch]

CITATION = (
    "Wang and Liu 2023, Journal of Safety and Environment 23(4), 1225-1230, doi 10.13637/j.issn.1009-6094.2021.2106"
)
CAVEAT = (
    "Their values come from a summary of the paper; we have neither its text nor its curves. Ours were chosen on other "
    "seeds than those shown, but with their results in view: the wrong choices for the delay, the infection share for "
    "the count at 10 s, and the highest starting panic for the threshold at which time turns flat. Those three "
    "agreements are fits, and not predictions."
)
THEIR_CALM_TIME, THEIR_PANIC_TIME = 156.5, 166.6
THEIR_CALM_RANGE, THEIR_PANIC_RANGE, THEIR_FLAT_RANGE = (150, 160), (150, 210), (156, 157)
THEIR_FLAT_FROM, THEIR_STEEP_FROM = 0.5, 0.5
THEIR_COUNT, THEIR_COUNT_AT = 200, 10
THEIR_GONE_AT, THEIR_SAVING = 50.0, 40.0

TAKEN_HOLD = 0.5
"""The mean panic from which a run counts as an outbreak."""
TIME = "Evacuation time, s"


def _span(limits: Sequence[float]) -> str:
    return f"{limits[0]:.0f} to {limits[1]:.0f} s"


def _times(batches: Batches, settings: Sequence[Setting]) -> Values:
    return np.array([batches[setting].time.value for setting in settings])


def _falling(what: str, values: Values, unit: str, expected: str) -> Row:
    met = bool((np.diff(values) < 0).all())
    return holds(what, met, listed(values.tolist(), unit), "each below the one before", expected=expected)


def _rises_and_falls(what: str, curves: Values, times: Values) -> Row:
    """Judged up to the end of the shortest run, since an empty room would make a fall of any curve."""
    curve = curves.mean(axis=0)[: int(np.nanmin(times, initial=curves.shape[1]))]
    met = bool(curve.max() > 2 * max(curve[0], curve[-1]))
    simulated = f"from {figure(curve[0])} up to {figure(curve.max())}, and {figure(curve[-1])} at {len(curve) - 1} s"
    return holds(what, met, simulated, "a peak over twice the start and the end", expected="rises, then falls")


def _outbreaks(batches: Batches, settings: Sequence[Setting]) -> Claim:
    shares = (f"{(batches[setting].panic.max(axis=1) > TAKEN_HOLD).mean():.0%}" for setting in settings)
    return Claim(record(f"Runs in which mean panic passes {TAKEN_HOLD}, for each value", ", ".join(shares)))


def _with_and_without(batches: Batches) -> Experiment:
    calm, panic = batches[CALM], batches[MAIN]
    delay, their_delay = panic.time.value / calm.time.value - 1, THEIR_PANIC_TIME / THEIR_CALM_TIME - 1
    usual = 100 * float(np.mean((calm.times >= THEIR_CALM_RANGE[0]) & (calm.times <= THEIR_CALM_RANGE[1])))
    ours, theirs = (panic.times.min(), panic.times.max()), THEIR_PANIC_RANGE
    wide = bool(np.ptp(ours) >= 0.75 * np.ptp(theirs))
    claims = [
        Claim(near("Mean time without panic", calm.time.value, THEIR_CALM_TIME, "s", share=0.05), target=True),
        Claim(near("Mean time with panic", panic.time.value, THEIR_PANIC_TIME, "s", share=0.05), target=True),
        Claim(between("Delay", 100 * delay, 3, 10, "%", expected=100 * their_delay), target=True),
        Claim(between(f"Runs without panic in {_span(THEIR_CALM_RANGE)}", usual, 50, None, "%", expected="most")),
        Claim(
            holds("Range with panic", wide, _span(ours), "at least 75% as wide", expected=_span(theirs)),
            "Our times with panic spread less. Both queues reach full panic in nearly every run, and the delay is the "
            "sum of many lost steps of a second each, so the runs are alike. A tail up to 210 s needs rare, long "
            "hold-ups, which our wrong choices do not make.",
        ),
    ]
    runs = np.arange(1, len(calm.times) + 1)
    ends = [1, len(runs)]
    series = [
        Series("Without panic", runs, calm.times, "points", colour=0),
        Series("With panic", runs, panic.times, "points", colour=1),
        Series("Our mean without", ends, [calm.time.value] * 2, colour=0),
        Series("Our mean with", ends, [panic.time.value] * 2, colour=1),
        Series("Their mean without", ends, [THEIR_CALM_TIME] * 2, reference=True, colour=0),
        Series("Their mean with", ends, [THEIR_PANIC_TIME] * 2, reference=True, colour=1),
    ]
    for name, (low, high), colour in (("without", THEIR_CALM_RANGE, 0), ("with", THEIR_PANIC_RANGE, None)):
        series.append(Series(f"Their range {name}", ends, [low] * 2, "band", True, [high] * 2, colour))
    return Experiment("times", "With and without panic", claims, Plot("Run", TIME, series), from_zero=False)


def _time_by_threshold(batches: Batches) -> Experiment:
    thresholds, times = np.array([setting.threshold for setting in THRESHOLDS]), _times(batches, THRESHOLDS)
    flat, (low, high) = times[thresholds > THEIR_FLAT_FROM], THEIR_FLAT_RANGE
    level = bool(np.ptp(flat) <= high - low and 0.98 * low <= flat.min() and flat.max() <= 1.02 * high)
    falling = times[(thresholds >= 0.2) & (thresholds <= THEIR_FLAT_FROM)]
    criterion = "within 1 s of each other, and 2% of theirs"
    claims = [
        Claim(_falling("Time at thresholds 0.2, 0.3, 0.4, 0.5", falling, "s", "falls")),
        Claim(holds("Time at 0.6, 0.7", level, listed(flat.tolist(), "s"), criterion, expected=_span((low, high)))),
        _outbreaks(batches, THRESHOLDS),
    ]
    means, above = [batches[setting].time for setting in THRESHOLDS], [THEIR_FLAT_FROM, thresholds[-1]]
    series = [
        Series("Ours", thresholds, times, "marked", colour=0),
        Series("95% interval", thresholds, [m.low for m in means], "band", top=[m.high for m in means], colour=0),
        Series("Theirs at 0.1", [MAIN.threshold], [THEIR_PANIC_TIME], "points", reference=True),
        Series("Theirs above 0.5", above, [low] * 2, "band", True, [high] * 2),
    ]
    note = (
        "A higher threshold makes an outbreak rarer, and hardly milder. From 0.5 up nobody starts infected, so the "
        "time is that without panic."
    )
    plot = Plot("Threshold", TIME, series)
    return Experiment("threshold", "Time against the threshold", claims, plot, note, from_zero=False)


def _number_panicking(batches: Batches) -> Experiment:
    curves = {s.threshold: batches[s].panicking.mean(axis=0) for s in THRESHOLDS if s.threshold <= THEIR_FLAT_FROM}
    main, peaks = curves[MAIN.threshold], np.array([curve.max() for curve in curves.values()])
    claims = [
        Claim(_rises_and_falls("Number at threshold 0.1", batches[MAIN].panicking, batches[MAIN].times)),
        Claim(near(f"Number after {THEIR_COUNT_AT} s", main[THEIR_COUNT_AT], THEIR_COUNT, share=0.15)),
        Claim(_falling("Peak at thresholds 0.1 to 0.5", peaks, "", "less at higher ones")),
    ]
    series = [Series(f"Threshold {value:g}", np.arange(len(curve)), curve) for value, curve in curves.items()]
    series.append(Series("Theirs at 0.1", [THEIR_COUNT_AT], [THEIR_COUNT], "points", reference=True, colour=0))
    note = (
        "Above 0.1 the number first dips, while people still stand apart and the mildly frightened recover. It "
        "rises as the queues form, and falls because people leave: in a queue nobody recovers."
    )
    return Experiment("panicking", "The number panicking", claims, Plot("Time, s", "People panicking", series), note)


def _mean_panic(batches: Batches) -> Experiment:
    curves = [batches[setting].panic.mean(axis=0) for setting in DECAYS]
    start, peak = curves[1][0], curves[1].max()
    holding = bool(peak <= 1.5 * start and curves[1][int(THEIR_GONE_AT)] >= 0.5 * start)
    gone_at = float(np.median((batches[DECAYS[-1]].panic > 0).sum(axis=1)))
    claims = [
        Claim(
            _rises_and_falls("Mean panic at decay 0.1", batches[MAIN].panic, batches[MAIN].times),
            "At decay 0.1 ours rises, and stays up until the room is empty: one neighbour in full panic gives more "
            "than the decay takes. If those who have left counted as calm, it would fall as the number panicking "
            "does. We do not know over whom they take the mean.",
        ),
        Claim(
            holds(
                "Mean panic at decay 0.15",
                holding,
                f"from {figure(start)} to a peak of {figure(peak)}",
                "never half as high again as at the start, and at least half of it at 50 s",
                expected="holds, then falls",
            ),
            "At decay 0.15 ours does not hold its starting level. The gain grows with P and the loss does not, so no "
            "level between 0 and 1 is stable: a queue goes to full panic or to none. The plateaus in the figure are "
            "the share of the queues that caught it.",
        ),
        Claim(
            near("Panic is gone at decay 0.25, in the median run", gone_at, THEIR_GONE_AT, "s", share=0.5),
            "Above 0.2 ours is gone much sooner. A loss of 0.25 a second ends any panic within 4 s unless neighbours "
            "keep it up, and if they do it lasts until the room is empty. A fade over 50 s needs gain and loss almost "
            "in balance, or a slower decay than we take theirs to be.",
        ),
        _outbreaks(batches, DECAYS),
    ]
    series = [
        Series(f"Decay {s.decay:g}", np.arange(len(curve)), curve) for s, curve in zip(DECAYS, curves, strict=True)
    ]
    series.append(Series("Theirs above 0.2: gone", [THEIR_GONE_AT], [0], "points", reference=True))
    note = "The mean is over those inside, and an empty room counts as 0. That makes the drop at the end of each curve."
    return Experiment("decay", "Mean panic against the decay", claims, Plot("Time, s", "Mean panic", series), note)


def _density_and_width(batches: Batches) -> Experiment:
    shares, times = np.array([setting.people / CELLS for setting in NARROW]), _times(batches, NARROW)
    knee = int(np.searchsorted(shares, THEIR_STEEP_FROM))
    below, above = np.diff(times[[0, knee, -1]]) / np.diff(shares[[0, knee, -1]])
    saving = batches[MAIN].time.value - batches[Setting(exit_cells=2)].time.value
    claims = [
        Claim(rising("Time at 0.1, 0.33, 0.5, 0.6, 0.7 of the cells", times.tolist(), "s", expected="grows")),
        Claim(
            between("Slope above 0.5, over that below", above / below, 1.5, None, expected="much steeper"),
            "Ours has no knee at 0.5. Both exits have a queue from the first seconds and pass people at the same rate "
            "however long it is, so time is in proportion to the number of people. A knee needs exits that pass fewer "
            "in a denser crowd, or a layout that jams elsewhere; we know neither of theirs.",
        ),
        Claim(
            near("Saved by exits of two cells, with 300 people", saving, THEIR_SAVING, "s", share=0.25),
            "Wider exits save us more. Two cells are two lanes, which almost halves the time. Saving only 40 s of "
            "166.6 s means a third more flow, so something else must limit theirs, such as the obstacles. We also do "
            "not know at which density they measured it: with fewer people ours saves less.",
        ),
    ]
    series = [
        Series("Exits of one cell", shares, times, "marked", colour=0),
        Series("Two cells", [setting.people / CELLS for setting in WIDE], _times(batches, WIDE), "marked", colour=1),
        Series("Theirs, one cell", [MAIN.people / CELLS], [THEIR_PANIC_TIME], "points", True, colour=0),
        Series(
            "That less their 40 s", [MAIN.people / CELLS], [THEIR_PANIC_TIME - THEIR_SAVING], "points", True, colour=1
        ),
    ]
    plot = Plot(f"People, as a share of the {CELLS} cells", TIME, series)
    return Experiment("density", "Density and exit width", claims, plot, "All of these runs are with panic.")


def experiments_of(batches: Batches) -> list[Experiment]:
    five = _with_and_without, _time_by_threshold, _number_panicking, _mean_panic, _density_and_width
    return [experiment(batches) for experiment in five]


def reproduce(*, runs: int, workers: int | None = None, progress: Progress | None = None) -> Reproduction:
    """Run every setting on the same `runs` seeds. `progress` is given the runs done and their total."""
    scenarios = {setting: scenario_for(setting) for setting in SETTINGS}
    room, experiments = scenarios[MAIN], experiments_of(run_batches(scenarios, runs, workers, progress))
    return Reproduction(
        SCENARIO.stem, CITATION, room, runs, known_values(room), chosen_values(room), CAVEAT, experiments
    )
