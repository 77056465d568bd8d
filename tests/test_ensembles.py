"""Many runs of one scenario, and the statistics of them."""

import json
import multiprocessing
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from cases import two
from scipy import stats

import wayout
from wayout.studies import intervals, samples, workers

SMALL = two([{"count": 20}])


@pytest.fixture(scope="module")
def ensemble():
    return wayout.ensemble(SMALL | {"seed": 7}, runs=6)


def test_any_run_is_repeated_by_its_seed(ensemble):
    assert ensemble.runs["seed"].tolist() == list(range(7, 13))
    row, again = ensemble.runs.iloc[4], wayout.run(SMALL, seed=11, record=None)
    assert row["evacuation_time"] == again.evacuation_time
    assert {name: row[f"exits.{name}"] for name in ("west", "east")} == again.summary["exits"]


def test_the_summary_and_the_curve(ensemble):
    times, summary = ensemble.runs["evacuation_time"], ensemble.summary["evacuation_time"]
    assert (summary["mean_low"], summary["mean_high"]) == pytest.approx(
        tuple(stats.ttest_1samp(times, 0).confidence_interval())
    )
    assert (summary["sd"], summary["p95"]) == pytest.approx((times.std(), times.max()))
    assert times[ensemble.runs["seed"] == ensemble.typical_seed].item() == summary["median"] == sorted(times)[2]
    assert ensemble.curve.iloc[-1][["low", "high"]].tolist() == [20, 20]


def test_what_is_not_modelled_is_missing(ensemble):
    assert ensemble.runs[["casualties", "peak_panic", "mean_panic"]].isna().all(axis=None)
    assert ensemble.summary["casualties"]["mean"] is None


def test_unfinished_runs_rank_last_and_are_not_averaged_in(ensemble):
    times = sorted(ensemble.runs["evacuation_time"])
    summary = wayout.ensemble(SMALL | {"time_limit": (times[-2] + times[-1]) / 2}, runs=6, seed=7).summary
    assert summary["statuses"] == {"finished": 5, "time_limit": 1}
    assert [summary["evacuation_time"][key] for key in ("mean", "sd", "p95", "median")] == [None, None, None, times[2]]
    assert summary["finished_runs_time"]["mean"] == pytest.approx(np.mean(times[:5]))


def test_the_panic_map_is_pooled_by_the_time_spent():
    afraid = two([{"count": 20, "panic": 0.6}], panic={"model": "emotion"})
    tiles = pd.concat([wayout.run(afraid, seed=seed, record=None).density for seed in (1, 2, 3)])
    pooled = wayout.ensemble(afraid, runs=3).panic_map
    busiest = pooled.loc[pooled["person_time"].idxmax()]
    there = tiles[(tiles["x"] == busiest["x"]) & (tiles["y"] == busiest["y"])]
    assert busiest["mean_panic"] == pytest.approx(np.average(there["mean_panic"], weights=there["person_time"]))
    assert 3 * pooled["person_time"].sum() == pytest.approx(tiles["person_time"].sum())


def test_workers_change_nothing_and_need_no_guard_in_a_script(ensemble, tmp_path):
    script = f"""
import multiprocessing, wayout, wayout.studies.workers
wayout.studies.workers.WORTH_WORKERS = -1
seen = []
found = wayout.ensemble({SMALL!r}, 6, seed=7, workers=2, progress=lambda *_: seen.extend(multiprocessing.active_children()))
found.runs.to_parquet("runs.parquet")
print(len(set(seen)))
"""  # noqa: E501
    (tmp_path / "study.py").write_text(script)
    assert json.loads(subprocess.check_output([sys.executable, "study.py"], cwd=tmp_path)) == 2
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "runs.parquet"), ensemble.runs, check_exact=True)


def test_a_few_small_runs_start_no_workers(monkeypatch):
    monkeypatch.delattr(workers.loky, "ProcessPoolExecutor")
    assert len(wayout.ensemble(SMALL, runs=3, workers=8).runs) == 3


def test_an_interruption_leaves_no_workers(monkeypatch):
    def interrupt(done, _):
        if done == 2:
            assert multiprocessing.active_children()
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "WORTH_WORKERS", -1)
    with pytest.raises(KeyboardInterrupt):
        wayout.ensemble(SMALL, runs=1000, workers=2, progress=interrupt)
    assert not multiprocessing.active_children()


def test_a_seed_that_is_refused_is_named():
    crowded = wayout.load(SMALL).model_copy(update={"people": wayout.check(two([{"count": 9000}])).scenario.people})
    with pytest.raises(wayout.ScenarioError, match="with seed 5 of variant 'full'"):
        samples.take_sample(samples.Job(crowded, 5, "full"))


@pytest.mark.parametrize("bad", [{"runs": 0}, {"runs": 2.5}, {"runs": True}, {"seed": -1}, {"workers": 0}], ids=str)
def test_bad_arguments(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be a whole number"):
        wayout.ensemble(SMALL, **bad)


def test_the_interval_of_the_spread_covers_the_truth_for_skewed_times(monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 200)
    random, found = np.random.default_rng(1), []
    for _ in range(200):
        luck, one, other = random.gumbel(size=(3, 30))
        found.append(intervals.spread_ratio(2 * (luck + one), luck + other))
    assert np.mean([estimate.side(2) == 0 for estimate in found]) >= 0.9
    assert np.mean([estimate.side(1) == 1 for estimate in found]) >= 0.8


def test_equal_or_absent_spreads_are_no_finding():
    times = np.random.default_rng(1).normal(100, 5, 10)
    assert intervals.spread_ratio(times + 0.1, times).side(1) == 0
    assert intervals.spread_ratio(times, np.full(10, 3.3)) is None
