"""A reproduction as a page, as figures that stand alone, and as Markdown."""

import base64
import errno
from pathlib import Path

from wayout.report.charts import Chart, Curve
from wayout.report.plan_figure import draw_plan
from wayout.report.plots import chart_of
from wayout.report.rendering import render, write_whole
from wayout.report.verification import PAGE, _table
from wayout.results.storage import MANIFEST
from wayout.simulation import check
from wayout.studies.reproduction.findings import Claim, Experiment, Reproduction
from wayout.version import __version__

FIGURES = "figures"
HEADS = ("Figure", "Ours", "Theirs", "Criterion", "Verdict")
PREAMBLE = (
    "A target must be met. The rest are trends, which agree or differ; where the paper has only words, the criterion "
    "is ours. In the figures their values are rings, dashed lines and bands marked as theirs."
)
WIDTH, MARGIN = 720, 56
KEY_WIDTH, LETTER_WIDTH = 44, 6.6
"""Pixels of a figure: a key of its legend takes KEY_WIDTH beside its letters."""


def _cells(claim: Claim) -> tuple[str, ...]:
    return claim.row.what, claim.row.simulated, claim.row.expected, claim.row.criterion, claim.verdict


def _chart(experiment: Experiment) -> Chart:
    return chart_of(experiment.plot, from_zero=experiment.from_zero)


def _legend(chart: Chart) -> list[tuple[Curve, int, int]]:
    """Each named curve, with its x and its row."""
    keys, x, row = [], MARGIN, 0
    for curve in (curve for curve in chart.curves if curve.name):
        width = KEY_WIDTH + round(LETTER_WIDTH * len(curve.name))
        if x + width > WIDTH:
            x, row = MARGIN, row + 1
        keys.append((curve, x, row))
        x += width
    return keys


def _figure_path(reproduction: Reproduction, name: str) -> str:
    return f"{FIGURES}/{reproduction.study}-{name}.svg"


def _write_figures(reproduction: Reproduction, folder: Path) -> Path:
    """Returns the one of the room."""
    for experiment in reproduction.experiments:
        chart = _chart(experiment)
        values = {"chart": chart, "legend": _legend(chart), "width": WIDTH, "margin": MARGIN}
        figure = render("reproduction.svg", experiment=experiment, **values)
        write_whole(folder / _figure_path(reproduction, experiment.id), figure)
    checked, room = check(reproduction.scenario), folder / _figure_path(reproduction, "room")
    assert checked.plan is not None
    draw_plan(checked.plan, checked.starts(), [], room, reproduction.scenario.name)
    return room


def _values(reproduction: Reproduction) -> list[tuple[str, ...]]:
    sources = (("The paper", reproduction.known), ("Our choice", reproduction.chosen))
    return [(name, text, source) for source, values in sources for name, text in values]


def markdown_of(reproduction: Reproduction) -> str:
    """It holds no date and no timing, so it changes only when a figure does."""
    blocks = [
        f"# Reproducing {reproduction.scenario.name}",
        f"`wayout reproduce --markdown FILE` wrote this page and its figures with Wayout {__version__}, from "
        f"{reproduction.runs} runs of each setting: {reproduction}. It runs the [grid engine](grid.md) with "
        "[panic as an infection](panic.md#panic-as-an-infection), and saves the scenario file beside its report, "
        "for `wayout run`. The exit status is 1 if a target is missed.",
        f"Source: {reproduction.citation}. {reproduction.caveat}",
        PREAMBLE,
        "## The scenario",
        _table(("What", "Value", "From"), _values(reproduction)),
        f"![The room]({_figure_path(reproduction, 'room')})",
    ]
    for number, experiment in enumerate(reproduction.experiments, 1):
        blocks += [
            f"## {number}. {experiment.title}",
            f"![{experiment.title}]({_figure_path(reproduction, experiment.id)})",
            _table(HEADS, list(map(_cells, experiment.claims))),
            experiment.note,
            *experiment.reasons,
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def prepare(out: Path, markdown: Path | None) -> None:
    """Make the folders, so that a bad path shows before the runs."""
    if (out / MANIFEST).exists():
        raise FileExistsError(f"{out} holds the result of a run, whose report would be lost; choose another folder")
    for path in filter(None, (out / PAGE, markdown)):
        (path.parent / FIGURES).mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "this is a folder, and a file is to be written there", str(path))


def write_reproduction(reproduction: Reproduction, source: Path, out: Path, markdown: Path | None = None) -> Path:
    """Returns the page. Beside it go the figures and the scenario file, and beside `markdown` the figures again."""
    prepare(out, markdown)
    room = base64.b64encode(_write_figures(reproduction, out).read_bytes()).decode()
    values = {"heads": HEADS, "preamble": PREAMBLE, "chart_of": _chart, "values": _values(reproduction), "room": room}
    write_whole(out / PAGE, render("reproduction.html", found=reproduction, version=__version__, **values))
    write_whole(out / source.name, source.read_text("utf-8"))
    if markdown:
        _write_figures(reproduction, markdown.parent)
        write_whole(markdown, markdown_of(reproduction))
    return (out / PAGE).absolute()
