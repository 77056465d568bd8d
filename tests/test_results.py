"""Repeatability, the step-by-step interface, the measures, and the saved folder."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from cases import at, door, room, scenario, storeys, two

import wayout
from wayout.results import frames, storage

TABLES = ("people", "trajectories", "crossings", "neck_crossings", "queues", "density")


def assert_same(one, other):
    assert (one.summary, one.scenario, one.plan, one.record) == (
        other.summary,
        other.scenario,
        other.plan,
        other.record,
    )
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)


def in_new_process(code, tmp_path, case, **environment):
    (tmp_path / "case.json").write_text(json.dumps(case))
    command = [sys.executable, "-c", f"import os, signal, wayout\n{code}"]
    return subprocess.run(
        command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


class TestRepeatability:
    CASE = two(choice={"model": "quickest"})

    def test_twice_and_with_or_without_frames(self):
        first = wayout.run(self.CASE)
        assert_same(first, wayout.run(self.CASE))
        assert first.people.equals(wayout.run(self.CASE, record=None).people)
        assert not first.people.exit_time.equals(wayout.run(self.CASE, seed=2).people.exit_time)

    def test_in_a_new_process(self, tmp_path):
        in_new_process("wayout.run('case.json', out='out')", tmp_path, self.CASE)
        assert wayout.Result.open(tmp_path / "out").people.equals(wayout.run(self.CASE).people)

    def test_on_any_number_of_threads(self):
        case = storeys(people_each=1600, time_limit=30, choice={"model": "quickest"})
        for floor in case["floors"][1:]:
            floor["walkable"] = [0, 0, 40, 30]
        single = wayout.run(case, threads=1)
        assert single.summary["evacuated"] > 0
        for threads in (2, 3):
            assert_same(single, wayout.run(case, threads=threads))

    def test_from_the_saved_scenario(self, tmp_path):
        first = wayout.run(self.CASE, seed=7, out=tmp_path)
        assert_same(first, wayout.run(tmp_path / "scenario.json"))

    def test_with_checked_indices_and_no_place_for_a_cache(self, tmp_path):
        case = storeys(
            choice={"model": "quickest"}, exits=[{"floor": "floor 0", "area": [8, 0, 10, 1]}, *storeys()["exits"]]
        )
        (tmp_path / "file").touch()
        environment = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache")}
        done = in_new_process("print(wayout.run('case.json').evacuation_time)", tmp_path, case, **environment)
        assert float(done.stdout or "nan") == wayout.run(case).evacuation_time, done.stderr


class TestSimulation:
    def test_advancing_in_pieces_changes_nothing(self):
        simulation = wayout.Simulation(door(1.0))
        for _ in range(40):
            simulation.advance(0.25)
        assert (simulation.time, simulation.status, simulation.result().status) == (10, None, "interrupted")
        assert simulation.people.x.notna().sum() == simulation.remaining < 60
        simulation.advance(1000)
        assert_same(simulation.result(), wayout.run(door(1.0)))

    def test_shutting_by_hand_is_an_event(self):
        simulation = wayout.Simulation(door(1.0, declared=True))
        simulation.advance(5)
        simulation.close("door")
        simulation.advance(95)
        assert (simulation.time, simulation.status) == (100, "incomplete")
        simulation.open("door")
        assert simulation.status is None
        simulation.advance(1000)
        result = simulation.result()
        assert result.evacuation_time > 110
        assert result.people.equals(wayout.run(result.scenario).people)

    @pytest.mark.parametrize("options", [{"record": 0}, {"record": "1"}, {"threads": 0}, {"seed": -1}, {"seed": 1.5}])
    def test_senseless_options_are_named(self, options):
        with pytest.raises(ValueError, match=next(iter(options))):
            wayout.run(door(1.0), **options)


class TestMeasures:
    def test_frames_start_at_time_0_and_keep_their_interval(self):
        result = wayout.run(door(1.0), record=0.5)
        assert np.array_equal(result.trajectories.time.unique(), np.arange(0, result.evacuation_time, 0.5))
        first = result.trajectories.query("time == 0")
        assert np.array_equal(first[["x", "y"]], result.people[["start_x", "start_y"]])

    def test_direction_1_is_the_way_that_most_cross(self):
        for line in ([[8.1, 3.5], [8.1, 4.5]], [[8.1, 4.5], [8.1, 3.5]]):
            crossings = wayout.run(door(1.0, [at((1, 1))], doors=[{"line": line}])).crossings
            assert crossings.direction.tolist() == [1, 1]

    def test_density_is_right_beside_walls_and_in_the_open(self):
        grid = [(x, y) for x in np.arange(0.25, 5, 0.5) for y in np.arange(0.25, 5, 0.5)]
        case = scenario([0, 0, 5, 5], [{"line": [[0, 0], [0, 1]]}], [at(*grid, premovement=99)], time_limit=5)
        density = wayout.run(case).density
        assert (len(density), set(density.peak_density), set(density.congested_time)) == (25, {4}, {0})

    def test_density_is_not_averaged_through_a_wall(self):
        file = [(x, y) for x in np.arange(0.2, 10, 0.4) for y in (0.25, 0.75)]
        case = room(
            [at(*file, premovement=99)], obstacles=[[0, 1, 9, 1.02]], doors=[{"line": [[9, 1], [10, 1]]}], time_limit=9
        )
        density = wayout.run(case).density.query("2 < x < 8")
        assert density.peak_density.tolist() == pytest.approx([5] * 6)
        assert density.congested_time.tolist() == [10] * 6

    def test_waiting_adds_up_and_is_not_premovement(self):
        result = wayout.run(door(1.0, declared=True))
        assert result.people.waiting_time.sum() == result.density.waiting_time.sum() == result.queues.people.sum()
        assert result.queues.query("name == 'door'").people.max() > 35
        assert wayout.run(door(1.0, [at((1, 1), premovement=30.95)])).people.waiting_time[0] == 0


class TestFolder:
    def test_a_result_takes_its_frames_to_another_process(self):
        copy = pickle.loads(pickle.dumps(wayout.run(door(1.0))))
        assert_same(copy, wayout.run(door(1.0)))

    def test_an_interrupted_run_does_not_replace_a_whole_one(self, tmp_path):
        whole = wayout.run(door(1.0), out=tmp_path)
        partial = wayout.run(door(0.8), out=tmp_path, progress=lambda _: signal.raise_signal(signal.SIGINT))
        assert_same(whole, wayout.Result.open(tmp_path))
        assert_same(partial, wayout.Result.open(next(tmp_path.glob("unfinished-*"))))

    @pytest.mark.parametrize("record", [0.5, None])
    def test_a_saved_result_opens_whole(self, tmp_path, record):
        result = wayout.run(storeys(name="三层楼", time_limit=20), record=record)
        result.save(tmp_path / "out")
        assert_same(result, opened := wayout.Result.open(tmp_path / "out"))
        opened.save(tmp_path / "out")
        assert_same(result, wayout.Result.open(tmp_path / "out"))
        manifest = json.loads((tmp_path / "out" / "result.json").read_bytes())
        assert (manifest["format"], manifest["seed"], manifest["wayout"]) == (1, 1, wayout.__version__)

    def test_a_result_is_replaced_and_notes_beside_it_stay(self, tmp_path):
        wayout.run(door(1.0), out=tmp_path)
        for name in ("notes.txt", "report.html", "trajectories/_notes.txt"):
            (tmp_path / name).write_text("of the first run")
        second = wayout.run(door(0.8), out=tmp_path)
        assert_same(second, wayout.Result.open(tmp_path))
        assert len(list(tmp_path.rglob("*notes.txt"))) == 2
        assert not (tmp_path / "report.html").exists()
        assert len(pd.read_parquet(tmp_path / "trajectories")) == len(second.trajectories)

    @pytest.mark.parametrize("name", ["thesis.tex", "result.json"])
    def test_nothing_else_is_overwritten(self, tmp_path, name):
        (tmp_path / name).write_text("{}")
        for target in (tmp_path, tmp_path / name):
            with pytest.raises(wayout.ResultError, match="choose a new or empty folder"):
                wayout.run(door(1.0)).save(target)
        assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]

    def test_a_failed_save_leaves_the_earlier_result(self, tmp_path, monkeypatch):
        first = wayout.run(door(1.0), out=tmp_path)

        def full_disk(*_):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(storage, "write_manifest", full_disk)
        with pytest.raises(wayout.ResultError, match="No space left"):
            wayout.run(door(0.8)).save(tmp_path)
        assert_same(first, wayout.Result.open(tmp_path))

    def test_a_save_that_is_cut_short_while_replacing_is_finished_on_opening(self, tmp_path, monkeypatch):
        wayout.run(door(1.0), out=tmp_path)
        second, replace = wayout.run(door(0.8)), type(tmp_path).replace

        def cut_short(path, target):
            if path.name == "queues.parquet":
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(type(tmp_path), "replace", cut_short)
            with pytest.raises(KeyboardInterrupt):
                second.save(tmp_path)
        assert_same(second, wayout.Result.open(tmp_path))

    @pytest.mark.parametrize(
        ("name", "content", "expected"),
        [
            ("people.parquet", "", "damaged"),
            ("result.json", "", "not a Wayout result"),
            ("result.json", '{"kind": "wayout result", "format": 2, "wayout": "9.0"}', "Wayout 9.0 or later"),
        ],
    )
    def test_what_cannot_be_opened_says_why(self, tmp_path, name, content, expected):
        wayout.run(door(1.0), out=tmp_path)
        (tmp_path / name).write_text(content)
        with pytest.raises(wayout.ResultError, match=expected):
            wayout.Result.open(tmp_path)


class TestOutput:
    def test_size_does_not_follow_the_time_step(self, tmp_path):
        for dt in (0.02, 0.1):
            wayout.run(door(1.0, dt=dt), out=tmp_path / str(dt))
        assert size(tmp_path / "0.02") == pytest.approx(size(tmp_path / "0.1"), rel=0.15)

    def test_ctrl_c_keeps_what_was_run(self, tmp_path):
        def press(simulation):
            if simulation.time == 15:
                signal.raise_signal(signal.SIGINT)

        assert wayout.run(door(1.0), out=tmp_path, progress=press).status == "interrupted"
        result = wayout.Result.open(tmp_path)
        assert (result.status, result.evacuation_time, result.trajectories.time.max()) == ("interrupted", None, 15)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def test_what_a_killed_process_wrote_opens_as_interrupted(self, tmp_path):
        code = """
import time
def kill(simulation):
    time.sleep(0.5)
    if wayout.Result.open('out').summary['simulated_time'] >= 1:
        os.kill(os.getpid(), signal.SIGKILL)
wayout.run('case.json', out='out', progress=kill)"""
        assert in_new_process(code, tmp_path, door(1.0)).returncode == -signal.SIGKILL
        result = wayout.Result.open(tmp_path / "out")
        assert (result.status, result.evacuation_time) == ("interrupted", None)
        assert result.trajectories.time.max() == result.summary["simulated_time"] >= 1

    def test_memory_does_not_grow_with_duration(self, monkeypatch):
        monkeypatch.setattr(frames, "ROWS_PER_PART", 5000)
        simulation = wayout.Simulation(room([{"count": 200, "premovement": 5000}]))
        simulation.advance(100)
        tracemalloc.start()
        simulation.advance(1000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(simulation.result().trajectories) == 200 * 2201
        assert peak < 2_000_000
