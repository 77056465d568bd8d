"""What a study found, in sentences for its page and for the terminal."""

from collections import Counter
from dataclasses import dataclass

from wayout.report.rendering import count, seconds
from wayout.studies.comparisons import Comparison
from wayout.studies.contrasts import Contrast
from wayout.studies.ensembles import Ensemble
from wayout.studies.intervals import Estimate

MOST_TOLD = 3
"""Variants. With more, only the best and the worst get a sentence."""
TIME_LABELS = {"evacuation_time": "Evacuation time", "last_exit_time": "Last person out"}
ENDINGS = {"incomplete": "left people behind", "time_limit": "reached the time limit", "stalled": "stalled"}
_LOSSES = {"left_behind": "left behind", "in_refuge": "left in a refuge"}
_VERDICTS = {
    "better": "{} is better than {}",
    "worse": "{} is worse than {}",
    "unclear": "{} cannot be ranked against {}",
    "within noise": "{} and {} are within the noise of the seeds",
    "same": "{} gives the same results as {}",
}


@dataclass(frozen=True)
class Sentence:
    """Plain text. `claim` can stand alone, and `grounds` goes on from it."""

    claim: str
    grounds: str = "."

    def __str__(self) -> str:
        return self.claim + self.grounds


def amount(number: float) -> str:
    """A mean number of people. It never rounds some to none."""
    return f"{number:.1g}" if 0 < abs(number) < 0.1 else f"{round(number, 1) + 0.0:,.1f}".removesuffix(".0")


def listed(parts: list[str]) -> str:
    return ", and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def endings(ensemble: Ensemble) -> str:
    """How the unfinished runs ended."""
    statuses = ensemble.summary["statuses"]
    return ", ".join(f"{count(statuses[status])} {words}" for status, words in ENDINGS.items() if status in statuses)


def _time(pair: Contrast, time: Estimate) -> str:
    subject = "everyone is out" if pair.time_measure == "evacuation_time" else "the last person out leaves"
    sign = -1 if time.value < 0 else 1
    low, high = (f"{sign * end + 0.0:.1f}".replace("-", "−") for end in (time.low, time.high)[::sign])
    noise = "" if time.side() or pair.verdict == "within noise" else ", within the noise"
    when = f"{seconds(abs(time.value))} {'sooner' if sign < 0 else 'later'}"
    return f"{subject} {when} (95% interval {low} to {high}\N{NO-BREAK SPACE}s{noise})"


def _people(difference: Estimate, what: str) -> str:
    size = amount(abs(difference.value))
    more = f"{size} {'more' if difference.value > 0 else 'fewer'} {'person' if size == '1' else 'people'} a run"
    return f"{more} {'is' if size == '1' else 'are'} {what}{'' if difference.side() else ' (within the noise)'}"


def _losses(comparison: Comparison, pair: Contrast) -> list[str]:
    both = [comparison.variants[name].summary for name in (pair.variant, pair.against)]
    own, base = (summary["casualties"]["mean"] for summary in both)
    only_casualties = all(summary["left_behind"]["mean"] == (summary["casualties"]["mean"] or 0) for summary in both)
    counted = {"in_refuge": "left in a refuge"} if only_casualties else _LOSSES
    told = [_people(pair.differences[key], what) for key, what in counted.items() if pair.differences[key].value]
    if own is None and base:
        told.append(f"casualties, {amount(base)} a run in the other, are not modelled")
    elif own or base:
        against = "" if base is None else f" against {amount(base)}"
        found = pair.differences.get("casualties")
        noise = " (within the noise)" if found and found.value and not found.side() else ""
        told.append(f"casualties average {amount(own)} a run{against}{noise}")
    return told


def _of_pair(comparison: Comparison, pair: Contrast) -> Sentence:
    claim = _VERDICTS[pair.verdict].format(f"“{pair.variant}”", f"“{pair.against}”")
    if pair.verdict == "same":
        return Sentence(claim)
    losses, times = _losses(comparison, pair), [_time(pair, pair.time)] if pair.time else []
    if pair.spread and (side := pair.spread.side(1.0)):
        factor = pair.spread.value**side
        times.append(f"the time varies {factor:.1f} times {'more' if side > 0 else 'less'} between runs")
    # What decided the verdict comes first.
    grounds = losses + times if pair.doubt or pair.differences["left_behind"].side() else times + losses
    return Sentence(
        claim, (f", since {pair.doubt}" if pair.doubt else "") + (f": {listed(grounds)}." if grounds else ".")
    )


def _of_comparison(comparison: Comparison) -> list[Sentence]:
    ensembles = list(comparison.variants.values())
    pairs = comparison.contrasts[: len(ensembles) - 1]
    # Losing one exit is no step on from losing another.
    if len(ensembles) == MOST_TOLD and not ensembles[-1].variant.lost_exit:
        step = _of_pair(comparison, comparison.contrasts[-1])
        overall = f" Against “{ensembles[0].name}”: {pairs[-1].verdict}."
        return [_of_pair(comparison, pairs[0]), Sentence(step.claim, step.grounds + overall)]
    if len(ensembles) <= MOST_TOLD:
        return [_of_pair(comparison, pair) for pair in pairs]
    tally = Counter(pair.verdict for pair in pairs)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in tally)
    ranked = sorted(
        pairs, key=lambda pair: (pair.differences["left_behind"].value, pair.time.value if pair.time else 0)
    )
    best = [pair for pair in ranked if pair.verdict == "better"][:1]
    worst = [pair for pair in ranked if pair.verdict == "worse"][-1:]
    overview = Sentence(f"{len(pairs)} variants against “{ensembles[0].name}”", f": {counts}.")
    if not best + worst:
        return [overview]
    told = " and the ".join(["best"] * len(best) + ["worst"] * len(worst))
    return [
        Sentence(overview.claim, f"{overview.grounds} The {told}:"),
        *(_of_pair(comparison, pair) for pair in best + worst),
    ]


def _of_ensemble(ensemble: Ensemble) -> list[Sentence]:
    summary, runs = ensemble.summary, count(len(ensemble.runs))
    time, finished = summary["evacuation_time"], summary["finished_runs_time"]
    if time["p95"] is None:
        tail = "There is no 95th percentile, since unfinished runs rank last."
    else:
        tail = f"95% of runs are over within {seconds(time['p95'])}."
    if ensemble.unfinished:
        behind = f"up to {count(ensemble.runs['left_behind'].max())} in a run"
        grounds = f" ({endings(ensemble)}). People neither out nor in a refuge: {behind}."
        if summary["finished"]:
            grounds += f" The finished runs alone average {seconds(finished['mean'])}, which flatters the building."
        return [Sentence(f"{count(ensemble.unfinished)} of {runs} runs did not finish", f"{grounds} {tail}")]
    claim = f"Everyone is out{' or in a refuge' * bool(summary['in_refuge']['mean'])} after {seconds(time['mean'])}"
    if time["sd"] is None:
        return [Sentence(claim, ", in one run.")]
    interval = f"95% interval {time['mean_low']:.1f} to {seconds(time['mean_high'])}; sd {seconds(time['sd'])}"
    return [Sentence(f"{claim} on average", f" over {runs} runs ({interval}). {tail}")]


def answer(study: Comparison | Ensemble) -> list[Sentence]:
    return _of_comparison(study) if isinstance(study, Comparison) else _of_ensemble(study)
