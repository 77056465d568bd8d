"""Doors, events, stairs, ramps, slow zones, waypoints and repeated floors at work."""

import math

import numpy as np
import pytest
from cases import SEEDS, at, door, errors, finished, room, run, scenario, storeys, track, two

import wayout
from wayout import examples
from wayout.building.flights import USUAL_SLOPE


def net(result, name):
    return result.crossings[result.crossings.name == name].direction.sum()


def corridor(people, **rest):
    return scenario([0, 0, 40, 2], [{"line": [[40, 0], [40, 2]]}], people, **rest)


class TestCounts:
    @pytest.mark.parametrize("seed", SEEDS)
    @pytest.mark.parametrize("count", [1, 60])
    def test_a_door_counts_each_person_once(self, count, seed):
        assert net(finished(door(1.0, [{"count": count, "area": [0, 0, 7, 8]}], declared=True), seed), "door") == count

    @pytest.mark.parametrize("until", [30, 200])
    def test_all_wait_behind_a_shut_door_and_that_is_no_stall(self, until):
        result = finished(door(1.0, declared=True, events=[{"at": 0, "close": "door"}, {"at": until, "open": "door"}]))
        assert until <= result.crossings.time.min() < until + 2
        assert net(result, "door") == 60

    def test_a_time_limit_gives_no_evacuation_time(self):
        result = run(door(1.0, declared=True, time_limit=10))
        assert (result.status, result.evacuation_time, result.summary["simulated_time"]) == ("time_limit", None, 10)
        assert 0 < result.summary["evacuated"] < 60
        assert result.summary["clear_times"] == {"ground": None}

    def test_summary_and_tables_show_the_same_time(self):
        result = finished(door(1.0, declared=True))
        times = [result.people.exit_time.max(), result.crossings.time.max(), result.summary["clear_times"]["ground"]]
        assert times == [result.evacuation_time] * 3


@pytest.mark.parametrize("seed", SEEDS)
class TestExitChoice:
    def test_nearest(self, seed):
        assert finished(two(), seed).summary["exits"] == {"west": 150, "east": 0}

    @pytest.mark.parametrize("calibration", ["laboratory", "design"])
    def test_quickest(self, calibration, seed):
        result = finished(two(choice={"model": "quickest"}, calibration=calibration), seed)
        assert 30 < result.summary["exits"]["east"] < 90
        assert result.evacuation_time < 0.8 * finished(two(calibration=calibration), seed).evacuation_time
        assert result.people.changes.max() <= 2

    @pytest.mark.parametrize("model", ["nearest", "quickest"])
    @pytest.mark.parametrize("assigned", [None, "west"])
    @pytest.mark.parametrize("west", [{"line": [[0, 4.5], [0, 5.5]]}, {"area": [0, 4.5, 1, 5.5]}])
    def test_nobody_passes_or_is_caught_in_a_shut_exit(self, west, assigned, model, seed):
        people = [{"count": 150, "area": [1, 0, 9, 10], "exit": assigned}]
        case = two(people, events=[{"at": 10, "close": "west"}], choice={"model": model})
        case["exits"][0] = {"name": "west", **west}
        people = finished(case, seed).people
        assert 5 < people.exit_time[people.exit == "west"].max() <= 10


def test_an_assigned_exit_is_used_however_far_and_through_another_exit_area():
    case = room([{"count": 40, "area": [0, 0, 3, 10], "exit": "far"}])
    case["exits"] = [{"name": "near", "area": [4, 0, 6, 10]}, {"name": "far", "line": [[10, 4], [10, 6]]}]
    assert finished(case).summary["exits"] == {"near": 0, "far": 40}


def test_quickest_uses_a_second_door_to_the_same_exit():
    wall = [[8, 0, 8.2, 1], [8, 2, 8.2, 6], [8, 7, 8.2, 8]]
    doors = [{"name": "near", "line": [[8.1, 1], [8.1, 2]]}, {"name": "far", "line": [[8.1, 6], [8.1, 7]]}]
    case = scenario([0, 0, 14, 8], [[13, 0, 14, 4]], [{"count": 90, "area": [0, 0, 8, 4]}], obstacles=wall, doors=doors)
    assert net(finished(case), "far") < 10 < 25 < net(finished(case | {"choice": {"model": "quickest"}}), "far")


def test_those_shut_in_for_good_are_trapped_and_the_run_has_no_time():
    result = run(door(1.0, declared=True, events=[{"at": 10, "close": "door"}]))
    summary = result.summary
    assert (result.status, result.evacuation_time) == ("incomplete", None)
    assert summary["trapped"] == summary["remaining"] == 60 - net(result, "door") > 20
    assert summary["left"][0]["people"] == (result.people.outcome == "trapped").sum()
    assert "trapped" in summary["warnings"][0]


def test_a_run_without_progress_stalls_and_says_who_is_left():
    """Two people meet in a passage that is one body wide."""
    exits = [{"name": "west", "area": [0, 0, 2, 3]}, {"name": "east", "area": [58, 0, 60, 3]}]
    people = [at((28, 0.23), name="eastbound", exit="east"), at((32, 0.23), name="westbound", exit="west")]
    result = run(scenario([0, 0, 60, 3], exits, people, obstacles=[[3, 0.45, 57, 3]]))
    assert (result.status, result.evacuation_time) == ("stalled", None)
    (left,) = result.summary["left"]
    assert (left["floor"], left["groups"], left["ids"]) == ("ground", ["eastbound", "westbound"], [0, 1])


@pytest.mark.parametrize("line", [[[5, 0], [5, 2]], [[5, 2], [5, 0]]])
def test_a_one_way_door_is_passed_only_towards_its_point(line):
    exits = [{"name": "west", "line": [[0, 0], [0, 2]]}, {"name": "east", "line": [[40, 0], [40, 2]]}]
    case = scenario([0, 0, 40, 2], exits, [at((6, 1))])
    assert finished(case | {"doors": [{"line": line, "towards": [0, 1]}]}).people.exit[0] == "west"
    assert finished(case | {"doors": [{"line": line, "towards": [9, 1]}]}).people.exit[0] == "east"


def test_an_exit_across_a_passage_takes_people_from_both_sides():
    result = finished(scenario([0, 0, 20, 2], [{"line": [[10, 0], [10, 2]]}], [at((4, 1), (19, 1))]))
    assert result.people.exit_time.tolist() == pytest.approx([6 / 1.2, 9 / 1.2], abs=0.02)


def test_premovement_counts_from_the_alarm():
    result = finished(corridor([at((4, 1), premovement=7)], alarm={"at": 20}))
    assert result.people.start_time[0] == 27
    assert result.evacuation_time == pytest.approx(27 + 36 / 1.2, abs=0.02)
    assert not result.summary["movement_time_only"]


def test_a_slow_zone_slows():
    result = finished(corridor([at((4, 1))], slow_zones=[{"area": [10, 0, 22, 2], "speed_factor": 0.5}]))
    assert result.evacuation_time == pytest.approx(24 / 1.2 + 12 / 0.6, abs=0.2)


def test_waypoints_are_visited_in_order_with_their_waits():
    stops = [{"name": "desk", "area": [30, 0, 31, 2]}, {"name": "locker", "area": [9, 0, 10, 2], "wait": 20}]
    result = finished(corridor([at((20, 1), via=["desk", "locker"])], waypoints=stops))
    assert result.evacuation_time == pytest.approx((10 + 20 + 30.5) / 1.2 + 20, abs=1.5)
    assert track(result).x.between(9, 10).sum() >= 200


@pytest.mark.parametrize("seed", SEEDS)
def test_a_crowd_gathers_at_a_waypoint_on_another_floor(seed):
    case = storeys(waypoints=[{"name": "meeting", "floor": "floor 2", "area": [5, 1, 9, 5], "wait": 30}])
    case["people"][0]["via"] = ["meeting"]
    result = finished(case, seed)
    visitors = result.trajectories.query("id < 20 and floor == 'floor 2' and x > 3.5")
    assert (visitors.groupby("id").size().reindex(range(20)) >= 300).all()


def flight(people, *, up=False, key="stairs", rise=5.0, **more):
    ends = {
        "top": {"floor": "upper", "line": [[4, 0], [4, 2]]},
        "bottom": {"floor": "lower", "line": [[12, 0], [12, 2]]},
    }
    goal = {"floor": "upper", "line": [[0, 0], [0, 2]]} if up else {"floor": "lower", "line": [[16, 0], [16, 2]]}
    start = at((14, 1), floor="lower") if up else at((2, 1), floor="upper")
    floors = [{"name": "lower", "elevation": 0, "walkable": [12, 0, 16, 2]}]
    floors.append({"name": "upper", "elevation": rise, "walkable": [0, 0, 4, 2]})
    return {
        "floors": floors,
        key: [{"name": "way", "length": 10, **ends, **more}],
        "exits": [goal],
        "people": [start | people],
    }


@pytest.mark.parametrize(
    ("people", "options", "speed"),
    [
        ({"speed": 1.34}, {}, 0.65 / math.cos(USUAL_SLOPE)),
        ({"speed": 1.34}, {"up": True}, 0.50 / math.cos(USUAL_SLOPE)),
        ({"speed": 0.8, "kind": "elderly"}, {}, 0.55 / math.cos(USUAL_SLOPE)),
        ({"speed": 1.34}, {"rise": 7.071}, 0.65 / math.cos(USUAL_SLOPE) * math.sqrt(178 / 279)),  # At 45°.
        ({"speed": 1.34, "stair_speed": {"down": 1.0}}, {}, 1.0),
        ({"speed": 1.34, "stair_speed": {"up": 0.4}}, {"up": True}, 0.4),
        ({"speed": 1.34}, {"key": "ramps", "rise": 0.8}, 1.34),
        ({"speed": 1.34}, {"key": "ramps", "rise": 0.8, "speed_factor": 0.5, "up": True}, 0.67),
    ],
)
def test_a_flight_is_walked_at_its_speed(people, options, speed):
    result = finished(flight(people, **options))
    assert result.evacuation_time == pytest.approx(6 / people["speed"] + 10 / speed, abs=0.25)
    on_flight = track(result).query("floor == 'way'")
    assert on_flight.x.between(4, 12).all()
    assert np.allclose(on_flight.y, 1, atol=0.25)


def test_a_flight_follows_its_path_in_plan():
    on_flight = track(finished(flight({}, path=[[6, 1], [8, 4], [10, 1]]))).query("floor == 'way'")
    assert on_flight.y.max() == pytest.approx(4, abs=0.15)


def test_those_on_a_stair_that_shuts_can_still_leave():
    case = storeys(events=[{"at": 8, "close": "stair 1"}])
    result = run(case)
    assert result.status == "incomplete"
    assert result.summary["evacuated"] == net(result, "stair 1") > 0
    assert result.crossings.query("name == 'stair 1'").time.max() <= 8


def test_a_tower_is_written_once():
    tower = wayout.load(examples.TOWER, {"floors.office.repeat": 4, "people.staff.count": 10})
    result = finished(tower)
    assert [floor["elevation"] for floor in result.plan["floors"]] == pytest.approx([0, 3.6, 7.2, 10.8, 14.4])
    assert result.people.start_floor.value_counts().to_dict() == {f"office {n}": 10 for n in range(1, 5)}
    assert sum(net(result, f"{side} stair, office 1 to lobby") for side in ("west", "east")) == 40
    assert result.people.speed.nunique() == 40
    shut = wayout.load(tower, {"events": [{"at": 0, "close": "west stair"}]})
    assert net(finished(shut), "east stair, office 1 to lobby") == 40


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"doors": [{"line": [[8.1, 3.5], [8.1, 4.2]]}]}, "is 0.30 m from the nearest wall"),
        ({"doors": [{"line": [[8.1, 0.5], [8.1, 2]]}]}, "it lies in a wall"),
        ({"doors": [{"line": [[0, 2], [12, 2]]}]}, "crosses a wall or an obstacle"),
        ({"doors": [{"line": [[8.1, 3.5], [8.1, 4.5]]}] * 2}, "it overlaps 'door 1'"),
        ({"doors": [{"line": [[8.1, 3.5], [8.1, 4.5]], "towards": [8.1, 9]}]}, "in line with the door"),
        ({"doors": [{"line": [[8.1, 3.5], [8.1, 4.5]], "open": False}]}, "shut and never opens"),
        ({"exits": [{"line": [[12, 7], [12, 8.5]]}]}, "runs past the end of its wall at (12, 8)"),
        ({"exits": [{"area": [20, 0, 22, 2]}]}, "no part of it is on the walkable floor"),
        ({"slow_zones": [{"area": [20, 0, 22, 2], "speed_factor": 0.5}]}, "no part of it is on the walkable floor"),
    ],
)
def test_what_does_not_fit_its_floor_is_refused(change, expected):
    (error,) = errors(door(1.0) | change)
    assert expected in error


@pytest.mark.parametrize(
    "line", [[[8, 3.5], [8, 4.5]], [[8.1, 3], [8.1, 5]], [[8.2, 3.55], [8.2, 4.45]], [[8, 3], [8, 5]]]
)
def test_a_roughly_drawn_door_is_fitted_to_its_opening(line):
    result = finished(door(1.0) | {"doors": [{"name": "door", "line": line}]})
    assert result.plan["portals"][0]["width"] == 1.0
    assert net(result, "door") == 60


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ({"stairs.stair 1.top.line": [[3, 2], [3, 3.2]]}, "must lie along the edge of its floor"),
        ({"stairs.stair 1.length": 3}, "too short for a rise of 3 m"),
        ({"floors.floor 0.elevation": 4}, "is lower than its bottom"),
        ({"stairs.stair 1.top.line": [[0, 1], [0, 2.2]]}, "it overlaps"),
        ({"stairs.stair 1.top.floor": "flor 1"}, "did you mean 'floor 1'?"),
        ({"stairs.stair 1.name": "out"}, "used twice"),
    ],
)
def test_a_stair_that_does_not_fit_is_refused(override, expected):
    (error,) = errors(storeys(), override)
    assert expected in error


@pytest.mark.parametrize(
    ("area", "declared", "expected"),
    [
        ([7.7, 0, 12, 8], False, "a strip of it lies beyond a wall"),
        ([8, 0, 12, 8], True, "it covers the door at (8.1, 4)"),
    ],
)
def test_an_exit_area_does_not_reach_through_a_wall(area, declared, expected):
    (error,) = errors(door(1.0, declared=declared) | {"exits": [{"area": area}]})
    assert expected in error


@pytest.mark.parametrize(("depth", "radius"), [(0.15, 0.2), (0.2, 0.2), (0.25, 0.26), (0.4, 0.42)])
def test_an_exit_line_at_the_mouth_of_a_recess_is_reached(depth, radius):
    plan = [[0, 0], [10, 0], [10, 4], [10 + depth, 4], [10 + depth, 5], [10, 5], [10, 10], [0, 10]]
    finished(scenario(plan, [{"line": [[10, 4], [10, 5]]}], [{"count": 5, "radius": radius}]))


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ({"floors.lobby.elevation": None, "floors.office.elevation": -200}, "give 'lobby' an elevation"),
        ({"floors.office.first": -49}, "add an elevation"),
        ({"exits.west.floor": None}, "say which floor this is on"),
        ({"exits.west.floor": "office"}, "such an exit on every storey"),
        ({"floors.lobby.obstacles.0": [14000, 9000, 22000, 15000]}, "wholly outside the floor"),
    ],
)
def test_a_tower_is_not_guessed_at(override, expected):
    assert expected in str(wayout.check(examples.TOWER, override).problems[0])


def test_an_exit_on_a_lone_repeated_floor_needs_its_storey():
    (error, _) = errors(room([{"count": 5}]), {"floors.ground.repeat": 3, "floors.ground.height": 3})
    assert "say which floor this is on" in error
