"""The laboratory experiments: our measures against PedPy's and against known answers, and that a wrong run misses."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pedpy
import pytest
import shapely

import wayout
from wayout.studies.verification import run_suites, runs
from wayout.studies.verification.criteria import record
from wayout.studies.verification.experiments import corridors, doors, invariance, peer, tables, trials
from wayout.studies.verification.experiments.suite import EXPERIMENTS
from wayout.studies.verification.experiments.tracks import FRAME, Tracks, steady_flow

NAMES = list(tables.table("gauges")["name"])


@pytest.fixture
def spoil(monkeypatch):
    """Runs every scenario with some changes, and keeps those runs from other tests."""
    trials.trial_in.cache_clear()
    yield lambda changes: monkeypatch.setattr(runs, "load", lambda path, asked: wayout.load(path, asked | changes))
    trials.trial_in.cache_clear()


def misses(name):
    (outcome,) = run_suites(only=name).outcomes
    return [row.what for row in outcome.misses]


def walkers(ys, directions):
    """One person on each line y, who walks through x = 0 at 1 m/s."""
    x = np.arange(-30, 31)[:, None] * FRAME * np.array(directions)
    return Tracks(np.stack(np.broadcast_arrays(x, np.array(ys, float)), axis=-1), FRAME)


@pytest.mark.parametrize("name", ["crowdqueue-030_c_56_h0", "bot-360-075-075", "eo-240-060-240"])
def test_pedpy_measures_the_same(name):
    result, where = trials.attempt(name, 1), trials.gauge(name)
    ours, frames = trials.trial_of(name, result), result.trajectories
    data = frames[["id", "x", "y"]].assign(frame=(frames.time / FRAME).round().astype(int))
    tracks = pedpy.TrajectoryData(data=data, frame_rate=1 / FRAME)
    axis, value = where.line
    line = pedpy.MeasurementLine([(value, side) if axis == "x" else (side, value) for side in (-20, 20)])
    crossings = np.sort(pedpy.compute_n_t(traj_data=tracks, measurement_line=line)[1].frame) * FRAME
    assert len(crossings) == len(result.people)
    first, last = (int(share * len(crossings)) for share in (0.1, 0.9))
    assert ours.flow == pytest.approx((last - first) / (crossings[last] - crossings[first]), rel=0.01)
    own_tracks = Tracks.of(frames)
    own_crossings = own_tracks.crossings(axis, value)
    assert own_crossings == pytest.approx(crossings, abs=1.01 * FRAME)

    chosen = own_tracks.steady_frames(own_crossings)
    area, floor = pedpy.MeasurementArea(where.area), pedpy.WalkableArea(trials.floor_of(result) & where.view)
    data = data[shapely.contains_xy(where.view, data.x, data.y)]
    some = pedpy.TrajectoryData(data=data[data.frame.isin(chosen)], frame_rate=1 / FRAME)
    cells = pedpy.compute_individual_voronoi_polygons(traj_data=some, walkable_area=floor)
    density, parts = pedpy.compute_voronoi_density(individual_voronoi_data=cells, measurement_area=area)
    speeds = pedpy.compute_individual_speed(
        traj_data=tracks, frame_step=3, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    )
    speed = pedpy.compute_voronoi_speed(
        traj_data=some, individual_speed=speeds, individual_voronoi_intersection=parts, measurement_area=area
    )
    theirs = pd.merge(density, speed, on="frame").set_index("frame").loc[chosen, ["density", "speed"]]
    assert len(chosen) > 10
    assert ours.points == pytest.approx(theirs.to_numpy(), rel=1e-3)


def test_those_who_wait_out_of_sight_do_not_slow_a_lone_walker():
    assert trials.trial(tables.LONE_WALKERS, 1).points[:, 1].mean() == pytest.approx(1.55, abs=0.15)


def test_steady_flow_ignores_the_start_and_the_stragglers():
    assert steady_flow(np.concatenate([[-50], np.arange(98) / 2, [500]])) == pytest.approx(2)
    assert math.isnan(steady_flow(np.array([])))


def test_a_lone_person_has_the_whole_floor():
    assert walkers([0], [1]).voronoi(30, shapely.box(-5, -1, 5, 1), shapely.box(0, -1, 1, 1)) == pytest.approx(
        (0.05, 1)
    )


def test_lane_order_tells_lanes_from_a_mixed_crowd():
    ys = np.repeat([0, 1], 20)
    order, shuffled = walkers(ys, np.repeat([1, -1], 20)).lane_order([10, 20], 4)
    assert order == 1
    assert shuffled < 0.15
    assert walkers(ys, np.tile([1, -1], 20)).lane_order([10, 20], 4)[0] < 0.01


def test_a_speed_is_never_extrapolated():
    densities = np.linspace(1, 2, 200)
    points = np.column_stack([densities, 2 - densities / 2])
    assert corridors.speed_at(points, 1.9) == pytest.approx(1.05)
    assert math.isnan(corridors.speed_at(points, 2.05))


def test_a_staircase_has_kinks_and_a_line_has_none():
    widths = np.array(tables.SWEEP)
    assert doors.kinks(widths, 2.2 * widths) == pytest.approx([0] * (len(widths) - 2))
    half_lanes = widths + 0.45 * (widths // 0.45)
    assert np.abs(doors.kinks(widths, half_lanes)).max() > doors.KINK


def test_a_door_is_judged_against_the_nearest_end_of_its_range():
    door = doors.Door("", "", 1, 2.2, 2, 2.5, fitted=False)
    assert [door.error_of(flow) for flow in (1.8, 2.2, 3)] == pytest.approx([-0.1, 0, 0.2])
    assert [replace(door, flow=flow).row.verdict for flow in (1.71, 1.69, math.nan)] == ["pass", "miss", "miss"]


def test_a_locked_peer_is_shown_as_locked(monkeypatch):
    stored = pd.DataFrame({"name": ["all", "one"], "runs": 2, "locked": [2, 1], "left": 9, "time": [math.nan, 30]})
    monkeypatch.setattr(peer, "table", lambda _: stored)
    shown = [peer.beside(record("", "ours"), name, "time").simulated for name in ("all", "one", "other")]
    assert shown == [
        "ours; JuPedSim locked in 2 of 2 runs with 9 left",
        "ours; JuPedSim 30.0, locked in 1 of 2 runs with 9 left",
        "ours",
    ]


def test_the_tables_and_the_files_agree():
    assert (len(tables.runs_of()), sum(run.fitted for run in tables.runs_of())) == (45, 13)
    assert {path.stem for path in (runs.SCENARIOS / "experiments").iterdir()} == set(NAMES)
    doors_and_cases = {*map(tables.door_name, tables.door_widths()), *tables.COUNTERFLOWS}
    assert set(NAMES) == doors_and_cases | {run.name for run in tables.runs_of()}
    assert set(tables.table("peer")["name"]) >= doors_and_cases | {run.name for run in tables.door_runs()}


@pytest.mark.parametrize("run", tables.runs_of(), ids=lambda run: run.name)
def test_a_run_is_sound_as_it_ships(run):
    checked = wayout.check(trials.path_of(run.name))
    assert checked.errors == []
    assert abs(len(checked.people) - run.people) <= 1, "two equal streams may round an odd count"
    assert checked.scenario.calibration == "laboratory"


def test_a_turned_plan_is_the_same_plan():
    plain, turned = (
        trials.attempt("counterflow-200", 1, c, None) for c in ({}, invariance.turned("counterflow-200", 90))
    )
    assert trials.floor_of(plain).bounds == pytest.approx((0, 0, 30, 2), abs=0.01)
    assert trials.floor_of(turned).bounds == pytest.approx((-2, 0, 0, 30), abs=0.01)


@pytest.mark.parametrize("name", [case.id for case in EXPERIMENTS.cases if case.quick])
def test_a_quick_experiment_holds(name):
    assert misses(name) == []


@pytest.mark.parametrize(
    ("name", "changes", "figure"),
    [
        ("lab-door-ends", {"calibration": "design"}, "ao-300"),
        ("lab-door-ends", {"time_limit": 5}, "ao-300"),
        ("lab-counterflow", {"time_limit": 5}, "locked"),
        ("lab-corner", {"people.0.speed": 1.0}, "Mean error of speed"),
    ],
)
def test_a_wrong_simulation_misses(spoil, name, changes, figure):
    spoil(changes)
    assert any(figure in what for what in misses(name))
