"""The page of an ensemble or a comparison, with the reports of its typical runs."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wayout.report import study_answer, study_charts
from wayout.report.charts import colour
from wayout.report.engine_answer import accord, engine_answer
from wayout.report.page import write_report
from wayout.report.rendering import render, signed, write_whole
from wayout.report.study_maps import panic_maps
from wayout.results.storage import REPORT
from wayout.studies.agreement import EngineComparison
from wayout.studies.comparisons import Comparison
from wayout.studies.ensembles import Ensemble
from wayout.studies.samples import Job, simulate
from wayout.studies.storage import Study, ensembles_of, saving
from wayout.version import __version__

RECORD = 0.5
MOST_EXITS = 12


def _exits(ensembles: list[Ensemble]) -> tuple[list[str], int]:
    """The busiest exits, in the order of the scenario, and how many there are."""
    people = pd.DataFrame([some.summary["exits"] for some in ensembles]).max()
    return list(people.index[people.rank(method="first", ascending=False) <= MOST_EXITS]), len(people)


def answer_of(study: Study) -> list[study_answer.Sentence]:
    return engine_answer(study) if isinstance(study, EngineComparison) else study_answer.answer(study)


def _page(study: Study) -> str:
    ensembles = ensembles_of(study)
    unfinished = sum(some.unfinished for some in ensembles)
    measure = "last_exit_time" if unfinished else "evacuation_time"
    engines = study if isinstance(study, EngineComparison) else None
    # Each variant has charts of its own, in which an engine keeps its colour.
    charted = {name: list(each.values()) for name, each in engines.variants.items()} if engines else {"": ensembles}
    return render(
        "study.html",
        name=study.name,
        ensembles=ensembles,
        engines=engines,
        colours={some.name: colour(index) for group in charted.values() for index, some in enumerate(group)},
        contrasts=study.contrasts if isinstance(study, Comparison) else [],
        answer=answer_of(study),
        accord=accord,
        unfinished=unfinished,
        measure=measure,
        time_label=study_answer.TIME_LABELS[measure],
        time_labels=study_answer.TIME_LABELS,
        time_strips=study_charts.time_strips(ensembles, measure),
        evacuation_charts=list(map(study_charts.evacuation_chart, charted.values())),
        panic_charts=list(filter(None, map(study_charts.panic_chart, charted.values()))),
        panic_maps=panic_maps(ensembles),
        exits=_exits(ensembles),
        amount=study_answer.amount,
        endings=study_answer.endings,
        signed=signed,
        written=lambda value: json.dumps(value, ensure_ascii=False),
        version=__version__,
    )


def write_study(
    study: Study,
    folder: str | os.PathLike[str],
    *,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Path:
    """Save an ensemble or a comparison: its tables, its page, and the report of each variant's median run.

    Those runs are done again, with frames, on at most `workers` cores. The folder must be new or empty, or hold an
    earlier study of this kind; ResultError is raised for any other. Returns the path of the page.
    """
    ensembles = ensembles_of(study)
    with saving(study, Path(folder)) as staging:
        for index, some in enumerate(ensembles):
            if progress:
                progress(index, len(ensembles))
            result = simulate(Job(some.scenario, some.typical_seed), RECORD, workers)
            # Apart from its fellow variants, it would be warned of settings that only they use.
            result = replace(result, summary=result.summary | {"warnings": some.summary["warnings"]})
            if len(ensembles) > 1:
                title = f"{study.name} · {some.name}"
                result = replace(result, scenario=result.scenario.model_copy(update={"name": title}))
            write_report(result, staging / f"typical-{index + 1}.html")
        write_whole(staging / REPORT, _page(study))
    return Path(folder).absolute() / REPORT
