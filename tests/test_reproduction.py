"""Reproducing Wang and Liu 2023."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

import wayout
from wayout.cli.commands import app
from wayout.report.plots import chart_of
from wayout.studies.reproduction import wang_liu
from wayout.studies.reproduction.batches import Batch, run_batches
from wayout.studies.reproduction.wang_liu_settings import CALM, MAIN, SCENARIO, SETTINGS, Setting, scenario_for
from wayout.studies.verification.cases import Plot, Series


def command(*arguments):
    return CliRunner().invoke(app, ["reproduce", *map(str, arguments)])


def as_in_the_paper(setting):
    """Made-up runs that do what Wang and Liu describe."""
    seconds, share = np.arange(211), setting.people / 900
    mean = 156.5 + 10.1 * setting.panic * max(0.5 - setting.threshold, 0) / 0.4
    mean += 300 * (share - 1 / 3) + 600 * max(share - 0.5, 0) - 40 * (setting.exit_cells - 1)
    spread = np.array([-15, -15, -10, 40] if setting == MAIN else [-2, -1, 1, 2])
    hump = np.interp(seconds, [0, 10, 150], [0.1, 1, 0])
    fading = {0.1: hump, 0.15: np.interp(seconds, [100, 150], [0.3, 0])}
    panic = fading.get(setting.decay, np.interp(seconds, [0, 50], [0.3, 0]))
    return Batch(mean + spread, np.tile(panic, (4, 1)), np.tile(hump * 20 / setting.threshold, (4, 1)))


def differing(batches):
    experiments = wang_liu.experiments_of({setting: as_in_the_paper(setting) for setting in SETTINGS} | batches)
    claims = [claim.row.what for experiment in experiments for claim in experiment.claims if claim.differs]
    return claims, [reason for experiment in experiments for reason in experiment.reasons]


def test_the_targets_are_met():
    batches = run_batches({setting: scenario_for(setting) for setting in (MAIN, CALM)}, 10, 1, None)
    calm, panic = batches[CALM].time.value, batches[MAIN].time.value
    assert (calm, panic) == pytest.approx((156.5, 166.6), rel=0.05)
    assert 1.03 < panic / calm < 1.10
    last = wayout.run(SCENARIO, seed=10, record=None)
    assert batches[MAIN].times[-1] == last.evacuation_time
    assert batches[MAIN].panicking[-1, : len(last.panic)].tolist() == last.panic.panicking.tolist()


def test_a_setting_changes_only_what_it_names():
    assert scenario_for(MAIN).to_dict() == wayout.load(SCENARIO).to_dict()
    changed = scenario_for(Setting(threshold=0.3, decay=0.2, people=450, exit_cells=2))
    assert [group.count for group in changed.people] == [360, 90]
    assert [np.ptp(way_out.line, axis=0).tolist() for way_out in changed.exits] == [pytest.approx([0, 0.8])] * 2
    assert (changed.panic.sis.threshold, changed.panic.sis.decay) == (0.3, 0.2)


def test_results_like_theirs_agree_and_need_no_excuse():
    assert differing({}) == ([], [])


def test_a_difference_is_named_and_explained():
    wide = Setting(exit_cells=2)
    claims, reasons = differing({wide: replace(as_in_the_paper(wide), times=np.full(4, 85.0))})
    assert claims == ["Saved by exits of two cells, with 300 people"]
    assert len(reasons) == 1
    assert "two lanes" in reasons[0]


def test_an_empty_room_is_not_a_fall_in_panic():
    until_the_end = np.tile(np.interp(np.arange(211), [0, 10, 160, 161], [0.1, 1, 1, 0]), (4, 1))
    assert differing({MAIN: replace(as_in_the_paper(MAIN), panic=until_the_end)})[0] == ["Mean panic at decay 0.1"]


def test_an_unfinished_run_misses_the_target(monkeypatch, tmp_path):
    batches = {setting: as_in_the_paper(setting) for setting in SETTINGS}
    batches[CALM].times[0] = np.nan
    monkeypatch.setattr(wang_liu, "run_batches", lambda *_: batches)
    done = command("--out", tmp_path)
    assert done.exit_code == 1
    assert "miss: Mean time without panic: not measured" in done.stdout


def test_the_command_writes_the_page_the_figures_and_the_markdown(tmp_path):
    out, markdown = tmp_path / "out", tmp_path / "docs" / "paper.md"
    done = command("--runs", 2, "--workers", 1, "--out", out, "--markdown", markdown, "--json")
    summary, text = json.loads(done.stdout), markdown.read_text("utf-8")
    assert done.exit_code == (not summary["targets_met"])
    times = [wayout.run(out / SCENARIO.name, seed=seed, record=None).evacuation_time for seed in (1, 2)]
    ours = summary["experiments"]["times"][1]["ours"]
    assert ours.startswith(f"{np.mean(times):.1f} s")
    assert ours in text
    assert ours in (out / "report.html").read_text("utf-8")
    figures = re.findall(r"!\[.*\]\((.*)\)", text)
    assert len(set(figures)) == 6
    for name in figures:
        assert ElementTree.parse(markdown.parent / name).findall(".//{*}path")
        assert (out / name).read_bytes() == (markdown.parent / name).read_bytes()


def test_bad_input_is_refused_before_any_run(monkeypatch, tmp_path):
    monkeypatch.delattr(wang_liu, "run_batches")
    assert "the only one is wang-liu-2023" in command("helbing").stderr
    assert isinstance(command("--out", tmp_path, "--markdown", tmp_path).exception, IsADirectoryError)


def test_an_axis_may_start_above_zero():
    plot = Plot("x", "y", [Series("line", [1, 2], [152, 178])])
    assert chart_of(plot).y.ticks[0] == 0
    axis = chart_of(plot, from_zero=False).y
    assert axis.ticks == [150, 155, 160, 165, 170, 175]
    assert (axis.at(150), axis.at(axis.end)) == (0, 100)
