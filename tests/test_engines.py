"""What must hold in the grid and the network engine alike."""

import os

import cases
import numpy as np
import pytest
import shapely
from random_minds import mindful
from random_plans import crowd_on, gates_on

import wayout
from wayout import examples
from wayout.scenario.calibrations import CALIBRATIONS
from wayout.scenario.engines import ENGINE_NAMES, FEATURES

pytestmark = pytest.mark.parametrize("engine", ["grid", "network"])


def run(case, engine, seed=None, record=0.5):
    """Nobody is lost, or off the floor."""
    result = wayout.run(wayout.load(case, {"engine": engine}), seed, record)
    summary = result.summary
    assert summary["placed"] == summary["evacuated"] + summary["remaining"] == len(result.people)
    assert sum(summary["exits"].values()) == summary["evacuated"]
    if record:
        tracks = result.trajectories
        assert np.isfinite(tracks[["x", "y", "speed", "panic"]]).all(axis=None)
        for name, area in cases.floor_areas(result).items():
            assert shapely.contains_xy(area.buffer(0.002), tracks[tracks.floor == name][["x", "y"]]).all()
    return result


def flow(result):
    times = np.sort(result.people.exit_time)
    return (len(times) - 21) / (times[-11] - times[10])


@pytest.mark.parametrize("calibration", CALIBRATIONS)
@pytest.mark.parametrize("width", [0.5, 0.79, 0.81, 1.0, 1.15, 1.9])
def test_a_door_passes_what_its_real_width_does(engine, calibration, width):
    result = run(
        cases.door(width, [{"count": 120, "area": [0, 0, 7.9, 8]}], calibration=calibration), engine, record=None
    )
    assert flow(result) == pytest.approx(CALIBRATIONS[calibration].doorway_flow(width), rel=0.06)


@pytest.mark.parametrize("speed", [0.5, 1.3, 2.5])
@pytest.mark.parametrize("degrees", [0, 22, 45])
def test_a_lone_walker_keeps_their_speed_in_any_direction(engine, speed, degrees):
    way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    goal = shapely.Point(2 + 41 * way).buffer(1)
    result = run(cases.scenario([0, 0, 50, 40], [goal.wkt], [cases.at((2, 2), speed=speed)]), engine)
    assert result.evacuation_time == pytest.approx(40 / speed, rel=0.03)


def test_nobody_slips_through_a_thin_wall(engine):
    result = run(cases.thin([{"count": 40, "area": [0, 0, 4.9, 6]}]), engine, record=0.1)
    assert result.status == "finished"
    assert (result.trajectories.groupby("id").y.max() > 7).all()


def test_a_slit_is_no_way(engine):
    obstacles = [[5, 0, 5.1, 3.85], [5, 4.15, 5.1, 8]]
    result = run(cases.room([{"count": 20, "area": [0, 2, 4, 6]}], obstacles=obstacles), engine, record=0.1)
    assert (result.trajectories.groupby("id").y.max() > 8).all()


def test_a_slow_zone_slows(engine):
    case = cases.scenario([0, 0, 30, 2], [{"line": [[30, 0], [30, 2]]}], [cases.at((2, 1))])
    slowed = case | {"slow_zones": [{"area": [10, 0, 22, 2], "speed_factor": 0.5}]}
    assert run(slowed, engine).evacuation_time - run(case, engine).evacuation_time == pytest.approx(10, abs=0.6)


def test_nobody_passes_what_is_shut(engine):
    shut = run(cases.two(events=[{"at": 10.23, "close": "west"}]), engine)
    assert shut.status == "finished"
    assert 9 < shut.people.query("exit == 'west'").exit_time.max() <= 10.23
    events = [{"at": 0, "close": "door"}, {"at": 130, "open": "door"}]
    waited = run(cases.door(1.0, declared=True, events=events), engine)
    assert waited.status == "finished"
    assert 130 <= waited.crossings.query("name == 'door'").time.min() < 131


def test_those_shut_in_are_trapped(engine):
    result = run(cases.door(1.0, declared=True, events=[{"at": 10, "close": "door"}]), engine)
    assert result.status == "incomplete"
    assert result.summary["trapped"] == result.summary["remaining"] > 30


def test_waypoints_arrivals_and_stairs(engine):
    case = cases.storeys(5) | {"waypoints": [{"name": "desk", "floor": "floor 1", "area": [8, 4, 10, 6], "wait": 20}]}
    case["people"] += [{"name": "late", "floor": "floor 2", "count": 4, "arrival": 30, "via": ["desk"], "speed": 1.2}]
    result = run(case, engine)
    late = result.people.query("group == 'late'")
    assert (late.entry_time >= 30).all()
    assert late.exit_time.between(30 + 20 + 35, 30 + 20 + 65).all()
    assert result.crossings.groupby("name").direction.sum().to_dict() == {"out": 14, "stair 1": 14, "stair 2": 9}


@pytest.mark.parametrize("case", [cases.counterflow(0.5, 6), cases.counterflow(1.2, 15), cases.crossing()])
def test_opposing_streams_do_not_lock(engine, case):
    assert run(case, engine).evacuation_time < 120


def test_those_who_wait_let_others_by(engine):
    people = [cases.at((10, 0.3), premovement=90), cases.at((2, 0.3), (3, 0.3))]
    times = run(cases.scenario([0, 0, 20, 0.6], [{"line": [[20, 0], [20, 0.6]]}], people), engine).people.exit_time
    assert times[1:].max() < 30 < 90 < times[0]


def test_pushing_is_faster_at_a_wide_door_and_slower_at_a_narrow_one(engine):
    def gain(width):
        calm, urgent = (
            flow(
                run(
                    cases.door(width, [{"count": 120, "area": [0, 0, 7.9, 8], "urgency": urgency}]), engine, record=None
                )
            )
            for urgency in (0, 1)
        )
        return urgent / calm

    assert gain(0.7) < 0.85 < 1.1 < gain(1.6)


def test_a_row_of_gates_limits_the_flow(engine):
    """Its posts are columns, beside which the continuous engine needs no portals."""
    posts = [[x, 5, x + 0.5, 6] for x in (0.6, 1.7)]
    case = cases.scenario([0, -30, 2.8, 9], [{"line": [[0, 9], [2.8, 9]]}], [{"count": 150, "area": [0, -30, 2.8, 4]}])
    case["floors"][0]["obstacles"] = posts
    assert flow(run(case, engine, record=None)) < 3 * CALIBRATIONS["laboratory"].doorway_flow(0.6) * 1.05


@pytest.mark.parametrize("seed", cases.SEEDS)
def test_awkward_plans_empty(engine, seed):
    for case in (crowd_on(seed), gates_on(seed)):
        assert run(case, engine).status == "finished"


@pytest.mark.parametrize("seed", range(int(os.environ.get("WAYOUT_SEEDS", "6"))))
def test_everything_at_once_ends_and_looking_changes_nothing(engine, seed):
    result = run(mindful(seed), engine, record=0.3)
    assert result.status == "finished"
    assert result.people.exit_time.equals(run(mindful(seed), engine, record=None).people.exit_time)


def test_dt_and_the_way_of_advancing_change_nothing(engine):
    source = examples.EXAMPLES["starter"]
    whole = wayout.run(wayout.load(source, {"engine": engine}), record=None)
    simulation = wayout.Simulation(wayout.load(source, {"engine": engine, "dt": 0.02}), record=None)
    while simulation.status is None:
        simulation.advance(0.37)
    assert simulation.result().people.exit_time.equals(whole.people.exit_time)


def test_check_says_what_is_not_modelled(engine):
    case = cases.room([{"count": 5, "kind": "wheelchair", "radius": None}], panic={"model": "emotion"}, dt=0.05)
    assert not wayout.check(case).warnings
    assert [problem.key for problem in wayout.check(case | {"engine": engine}).warnings] == [
        "engine",
        "dt",
        "people.group 1",
    ]


def test_the_manual_has_the_table_of_features(engine, request):
    lines = (request.config.rootpath / "docs" / "engines.md").read_text().splitlines()
    for about, engines in FEATURES.values():
        (row,) = (line.split(" | ")[1:] for line in lines if line.startswith(f"| {about} |"))
        assert row[ENGINE_NAMES.index(engine)].startswith("yes") == (engine in engines)


WAIST = "POLYGON((0 0,8 0,12 2.1,16 0,16 5,12 2.9,8 5,0 5,0 0))"
FUNNEL = "POLYGON((0 0,8 0,16 1.1,24 0,24 3,16 1.9,8 3,0 3,0 0))"
GAP = [[10, 0, 10.2, 4.5], [10, 5.5, 10.2, 10]]
WEST, EAST = ({"name": name, "line": [[x, 3], [x, 7]]} for name, x in (("west", 0), ("east", 20)))
HIDDEN_LIMITS = {
    "waist": cases.scenario(WAIST, [{"line": [[16, 0], [16, 5]]}], [{"count": 80, "area": [0, 0, 8, 5]}]),
    "funnel": cases.scenario(FUNNEL, [{"line": [[24, 0], [24, 3]]}], [{"count": 70, "area": [0, 0, 8, 3]}]),
    "area in a door": cases.scenario(
        [0, 0, 14, 10], [[10, 0, 14, 10]], [{"count": 80, "area": [0, 0, 9, 10]}], obstacles=GAP
    ),
    "wide exit": cases.scenario(
        [0, 0, 18, 1.2], [{"line": [[14, 0], [18, 0]]}], [{"count": 50, "area": [0, 0, 13, 1.2]}]
    ),
    "elderly": cases.scenario(
        [0, 0, 10, 10], [{"line": [[0, 4], [0, 5]]}], [{"count": 80, "kind": "elderly", "speed": None}]
    ),
    "two-way door": cases.scenario(
        [0, 0, 20, 10],
        [WEST, EAST],
        [{"count": 40, "area": [1, 0, 9, 10], "exit": "east"}, {"count": 40, "area": [11, 0, 19, 10], "exit": "west"}],
        obstacles=GAP,
    ),
}


@pytest.mark.parametrize("name", HIDDEN_LIMITS)
def test_no_limit_is_missed_that_bodies_meet(engine, name):
    case = HIDDEN_LIMITS[name] | {"calibration": "design"}
    assert cases.mean_time(case | {"engine": engine}, (1, 2)) == pytest.approx(cases.mean_time(case, (1, 2)), rel=0.3)


@pytest.mark.parametrize("opens", [30.6, 30.9])
def test_nobody_is_trapped_by_a_door_that_has_just_opened(engine, opens):
    events = [{"at": 0, "close": "door"}, {"at": opens, "open": "door"}]
    case = cases.door(
        1.0, [{"count": 3, "area": [5, 0, 7, 8]}], declared=True, events=events, choice={"model": "quickest"}
    )
    assert run(case, engine).status == wayout.run(case).status == "finished"


def test_a_door_on_the_middle_line_seals_nobody_in(engine):
    case = cases.scenario(
        [0, 0, 8, 8], [{"line": [[0, 1], [0, 2]]}], [{"count": 10}], doors=[{"line": [[3, 4], [4, 4]]}]
    )
    case["floors"][0]["obstacles"] = [[[0, 4], [3, 4]], [[4, 4], [8, 4]]]
    assert run(case, engine).status == "finished"
