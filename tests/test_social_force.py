"""The walking models helbing and light."""

import math
import re

import cases
import numpy as np
import pytest
import shapely
from cases import at, scenario

import wayout
from wayout.engines.continuous import engine
from wayout.studies.verification.social_force import has_arch

both = pytest.mark.parametrize("model", ["helbing", "light"])


def run(source, model, record=0.1, **options):
    return wayout.run(source | {"walking": {"model": model}}, record=record, **options)


def errors(source, model):
    return cases.errors(source | {"walking": {"model": model}})


def corridor(*people, **rest):
    return scenario([0, 0, 30, 4], [{"line": [[30, 0], [30, 4]]}], people or [at((2, 2))], **rest)


def assert_within_walls(result):
    tracks = result.trajectories.sort_values(["id", "time"])
    points = tracks[["x", "y"]].to_numpy()
    steps = np.stack([points[:-1], points[1:]], axis=1)[np.diff(tracks.id) == 0]
    assert shapely.covers(cases.floor_areas(result)["ground"].buffer(0.002), shapely.linestrings(steps)).all()


@both
@pytest.mark.parametrize("dt", [0.1, 0.013])
def test_a_lone_walker_loses_one_relaxation_time(model, dt):
    result = run(corridor(dt=dt), model)
    assert result.evacuation_time == pytest.approx(28 / 1.2 + 0.5, abs=0.03)
    assert cases.track(result).speed.max() == pytest.approx(1.2, abs=0.01)
    assert result.people.peak_load[0] == 0


@both
def test_urgency_and_slow_zones_set_the_desired_speed(model):
    urgent = run(corridor(at((2, 2), urgency=1)), model)
    slowed = run(corridor(slow_zones=[{"area": [0, 0, 30, 4], "speed_factor": 0.5}]), model)
    assert urgent.evacuation_time == pytest.approx(28 / (1.4 * 1.2) + 0.5, abs=0.03)
    assert slowed.evacuation_time == pytest.approx(28 / 0.6 + 0.5, abs=0.03)


@pytest.mark.parametrize(
    ("model", "speed", "distance"),
    [
        ("helbing", 1.2, 0.4 + 0.08 * math.log(2000 / (80 * 1.2 / 0.5))),
        ("light", 0.6, math.sqrt(1.0 / (0.6 / 0.5))),
    ],
)
def test_two_who_meet_head_on_stop_where_repulsion_equals_their_drive(model, speed, distance):
    exits = [{"name": name, "line": [[x, 0], [x, 0.5]]} for name, x in (("west", 0), ("east", 10))]
    people = [at((4, 0.25), exit="east", speed=speed), at((6, 0.25), exit="west", speed=speed)]
    tracks = run(scenario([0, 0, 10, 0.5], exits, people, time_limit=4.6), model).trajectories
    assert np.ptp(tracks[tracks.time == tracks.time.max()].x) == pytest.approx(distance, abs=0.02)


def test_a_wall_pushes_alike_however_it_is_divided():
    def drift(wall):
        source = scenario([*wall, [30, 4], [0, 4]], [{"line": [[30, 0], [30, 4]]}], [at((2.1, 0.25))], time_limit=3)
        return cases.track(run(source, "helbing")).y.iloc[-1] - 0.25

    whole = drift([[0, 0], [30, 0]])
    assert whole > 0.3
    assert drift([[0, 0], *([1 + n / 5, n % 2 * -0.004] for n in range(20)), [30, 0]]) == pytest.approx(whole, rel=0.05)


@both
def test_nobody_is_felt_through_a_wall(model):
    walker, behind_wall = at((4.7, 1)), at((5.25, 1.2), premovement=100)
    alone, beside = (run(cases.thin(people, time_limit=2), model) for people in ([walker], [walker, behind_wall]))
    assert np.array_equal(cases.track(alone)[["x", "y"]], cases.track(beside)[["x", "y"]])


@both
def test_people_wait_in_place_and_give_way(model):
    waiting = at((8, 2.1), (8, 2.65), premovement=20)
    result = run(corridor(waiting, at((2, 2))), model)
    track = cases.track(result).set_index("time")
    moved = np.hypot(track.x - 8, track.y - 2.1)
    assert moved.loc[:2].max() < 1e-3
    assert 0.02 < moved.loc[:20].max() < 1
    assert moved.loc[19:20].max() < 0.01
    assert result.people.exit_time[2] < 27
    assert result.people.exit_time[0] > 20 + 22 / 1.2


@both
def test_a_waypoint_is_visited_once(model):
    waypoints = [{"name": "desk", "area": [10, 1, 12, 3], "wait": 10}, {"name": "coats", "area": [4, 1, 6, 3]}]
    result = run(corridor(at((2, 2), via=["desk", "coats"]), waypoints=waypoints), model)
    track = cases.track(result).set_index("time")
    assert track.x.loc[9:17].between(10, 12.5).all()
    assert track.x.loc[17:].min() < 6
    assert result.status == "finished"


@both
def test_stairs_are_walked_at_their_speed_and_a_crowd_gets_down(model):
    lone = cases.storeys() | {"people": [at((3, 0.6), floor="floor 1", stair_speed={"down": 0.5})]}
    track = cases.track(run(lone, model))
    assert track[track.floor == "stair 1"].speed.median() == pytest.approx(0.5, abs=0.01)
    assert run(cases.storeys(), model).status == "finished"


def stair_at_a_corner(people, model, **rest):
    """The head of the stair reaches to the corner of its well, at (5, 4)."""
    floors = [{"name": name, "walkable": [0, 0, 12, 10], "obstacles": [[5, 4, 10, 6]]} for name in ("low", "high")]
    ends = {end: {"floor": floor, "line": [[5, 4], [5, 5.2]]} for end, floor in (("top", "high"), ("bottom", "low"))}
    return {
        "walking": {"model": model},
        "floors": floors,
        "stairs": [ends | {"length": 6}],
        "exits": [{"floor": "low", "line": [[0, 4], [0, 6]]}],
        "people": [people | {"floor": "high"}],
    } | rest


def test_one_who_grazes_the_head_of_a_stair_stays_within_its_walls():
    simulation = wayout.Simulation(stair_at_a_corner(at((4.5, 4.5)), "light"), record=None)
    person = simulation._state.people[0]
    person["x"], person["y"] = person["x"] + 0.4985, person["y"] - 0.4999
    person["heading_x"], person["heading_y"], simulation._engine._motion.pace[0] = 0.96, -0.28, 5
    simulation.advance(0.1)
    assert simulation.people.floor[0] not in ("low", "high")
    assert abs(person["y"]) < 0.6


def test_the_corner_at_the_head_of_a_stair_keeps_a_crowd_off_its_side_wall():
    crowd = {"count": 60, "area": [0, 0, 12, 4], "speed": 2}
    simulation = wayout.Simulation(stair_at_a_corner(crowd, "helbing"), record=None)
    people, widest = simulation._state.people, 0
    for _ in range(400):
        simulation.advance(0.1)
        widest = np.abs(people["y"][people["surface"] == 2]).max(initial=widest)
    assert 0.2 < widest < 0.6 - 0.15


@both
def test_an_exit_area_takes_everyone_once(model):
    result = run(cases.room([{"count": 40, "area": [0, 0, 7, 10]}]), model)
    assert list(result.summary["exits"].values()) == [40]


@both
@pytest.mark.parametrize("dt", [0.1, 0.001])
def test_a_rush_at_a_shut_door_is_stable_and_passes_no_wall(model, dt):
    people = [{"count": 60, "area": [2, 0, 8, 8], "speed": 5, "urgency": 1}]
    source = cases.door(1.0, people, declared=True, dt=dt, time_limit=6, events=[{"at": 1, "close": "door"}])
    result = run(source | {"events": [*source["events"], {"at": 100, "open": "door"}]}, model)
    assert_within_walls(result)
    tracks = result.trajectories
    assert result.crossings.query("name == 'door'").time.max() <= 1
    assert tracks.speed.max() < 8
    assert tracks[tracks.time > 5].speed.median() < 0.3
    assert 0.02 < result.people.peak_load.max() < 0.6


@pytest.mark.parametrize(("model", "share"), [("helbing", 0.05), ("light", 0.15)])
def test_the_time_step_changes_a_queue_little(model, share):
    sources = [cases.door(1.2, dt=dt, walking={"model": model}) for dt in (0.1, 0.003)]
    coarse, fine = (cases.mean_time(source, range(1, 13)) for source in sources)
    assert coarse == pytest.approx(fine, rel=share)


def test_friction_slows_a_rush():
    def time(friction):
        people = [{"count": 60, "area": [0, 0, 8, 8], "speed": 5, "radius": 0.3}]
        walking = {"model": "helbing", "helbing": {"friction": friction}}
        return wayout.run(cases.door(1.0, people, walking=walking), record=None).evacuation_time

    assert time(2.4e5) > 1.5 * time(0)


@both
def test_neither_threads_nor_calibration_change_the_result(model, monkeypatch):
    monkeypatch.setattr(engine, "PEOPLE_PER_THREAD", 10)
    source = cases.storeys(time_limit=15)
    one = run(source, model, threads=1)
    for other in (run(source, model, threads=3), run(source | {"calibration": "design"}, model, threads=1)):
        assert one.trajectories.equals(other.trajectories)
        assert one.crossings.equals(other.crossings)


@both
@pytest.mark.parametrize("others", [[], [{"name": "staff", "count": 20}]])
def test_too_dense_a_start_is_refused_with_what_would_fit(model, others):
    def source(count):
        return scenario([0, 0, 6, 6], [{"line": [[0, 2], [0, 4]]}], [{"name": "fans", "count": count}, *others])

    assert not cases.errors(source(160 if others else 180))
    (message,) = (error for error in errors(source(160 if others else 180), model) if "people.fans.count" in error)
    fit = int(re.search(r"(\d+) fit", message)[1])
    assert not errors(source(fit), model)
    assert errors(source(fit + 1), model)


@both
def test_given_positions_are_refused_as_a_block_and_not_as_a_file(model):
    block = [(5 + 0.42 * column, 1 + 0.42 * row) for column in range(3) for row in range(3)]
    assert "too dense" in errors(corridor(at(*block)), model)[0]
    assert not errors(corridor(at(*block[:3])), model)


def test_helbing_refuses_a_body_in_a_wall():
    assert "too near a wall" in errors(corridor(at((2, 0.1))), "helbing")[0]


def test_light_moves_bodies_apart():
    tracks = run(corridor(at((5, 2), (5.41, 2), premovement=10), time_limit=1), "light").trajectories
    assert np.ptp(tracks[tracks.time == tracks.time.max()].x) == pytest.approx(0.5, abs=0.01)


@both
def test_the_warning_and_the_report_name_the_model(model, tmp_path):
    result = run(corridor(), model)
    assert any(f"{model} are not validated" in warning for warning in result.summary["warnings"])
    wayout.write_report(result, tmp_path / "report.html")
    assert f"<dt>Walking model</dt><dd><em>{model}</em>" in (tmp_path / "report.html").read_text("utf-8")


def test_parameters_of_another_model_are_warned_of():
    assert not wayout.check(corridor()).warnings
    assert [w.key for w in wayout.check(corridor(walking={"light": {"strength": 2}})).warnings] == ["walking.light"]


def test_an_arch_needs_every_link():
    arch = np.array([[14.8, 6.9, 0.3], [14.5, 7.3, 0.3], [14.5, 7.7, 0.3], [14.8, 8.1, 0.3]])
    assert has_arch(arch)
    assert not any(has_arch(np.delete(arch, link, axis=0)) for link in range(4))
