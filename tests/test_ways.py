"""Ways through awkward and real plans."""

import numpy as np
import pytest
import real_plans
import shapely
from cases import SEEDS, at, finished, run, scenario, track
from random_plans import EXIT, crowd_on, gates_on, random_plan, start_area
from shortest import shortest_clear_path

import wayout


@pytest.mark.parametrize("seed", range(25))
def test_a_lone_walker_stays_within_five_percent_of_the_shortest_clear_path(seed):
    plan = random_plan(seed)
    start = min(shapely.get_coordinates(start_area(plan)).tolist())
    shortest = shortest_clear_path(plan, start, EXIT, radius=0.21)
    result = finished(scenario(plan.wkt, [{"area": EXIT.wkt}], [at(start)]))
    assert result.people.distance[0] <= 1.05 * shortest + 0.12


@pytest.mark.parametrize("seed", [*range(10), 55, 71, 172, 346, 646, 1389])
def test_a_crowd_empties_an_awkward_plan(seed):
    finished(crowd_on(seed, calibration=["design", "laboratory"][seed % 2]), seed)


@pytest.mark.parametrize("seed", [*range(5), 104])
def test_nobody_wedges_for_good_in_the_mouth_of_a_gate(seed):
    finished(gates_on(seed, calibration="design"), seed)


@pytest.mark.skipif(not real_plans.FOLDER.is_dir(), reason="the real plans in ../shared are not here")
@pytest.mark.parametrize("name", real_plans.PLANS)
def test_a_real_plan_empties(name):
    case = real_plans.PLANS[name]()
    case["people"][0]["count"] = min(case["people"][0]["count"], 1500)
    assert wayout.run(case, record=None).status == "finished"


def necks(case):
    return [portal for portal in wayout.check(case).plan["portals"] if portal["kind"] == "neck"]


def test_a_neck_is_found_where_no_door_is_declared():
    case = scenario([0, 0, 12, 8], [[11, 3, 12, 5]], [at((1, 1))], obstacles=[[8, 0, 8.2, 3.5], [8, 4.5, 8.2, 8]])
    assert [neck["width"] for neck in necks(case)] == [1.0]
    assert not necks(case | {"doors": [{"line": [[8.1, 3.5], [8.1, 4.5]]}]})


def test_columns_make_no_necks():
    columns = [[x, y, x + 0.4, y + 0.4] for x in range(2, 10, 2) for y in range(2, 8, 2)]
    assert not necks(scenario([0, 0, 12, 8], [[11, 3, 12, 5]], [at((1, 1))], obstacles=columns))


@pytest.mark.parametrize("wall", [[5, 0, 5 + 1e-8, 7], [[5, 0], [5, 7]], "POLYGON((5 0,5.0000001 0,5 7,5 0))"])
def test_a_wall_of_no_thickness_holds(wall):
    case = scenario([0, 0, 10, 8], [[5.5, 0, 6.5, 1]], [{"count": 40, "area": [0, 0, 5, 6]}], obstacles=[wall])
    assert (finished(case).trajectories.groupby("id").y.max() > 7).all()


def test_obstacles_that_meet_in_a_point_let_nobody_through():
    obstacles = [[4, 0, 5, 3], [5, 3, 6, 6.8]]
    result = finished(scenario([0, 0, 10, 8], [[6, 0, 7, 1]], [at((4, 4))], obstacles=obstacles))
    assert track(result).y.max() > 6.8


@pytest.mark.parametrize("seed", SEEDS)
def test_a_post_just_behind_a_door_is_walked_round(seed):
    obstacles = [[8, 0, 8.2, 2.8], [8, 5.2, 8.2, 8], [8.28, 3.6, 8.6, 4.4]]
    doors = [{"line": [[8.2, 2.8], [8.2, 5.2]]}]
    people = [at((1, 4)), {"count": 40, "area": [2, 0, 7, 8]}]
    finished(scenario([0, 0, 12, 8], [[11, 3, 12, 5]], people, obstacles=obstacles, doors=doors), seed)


def test_each_body_takes_the_nearest_gap_that_it_fits():
    wall = [[8, 0, 8.2, 3.75], [8, 4.25, 8.2, 6.4], [8, 7.6, 8.2, 8]]
    people = [at((6, 4), radius=0.2), at((2, 4), radius=0.35)]
    result = finished(scenario([0, 0, 12, 8], [[11, 3, 12, 5]], people, obstacles=wall))
    assert track(result, 0).y.max() < 4.3
    assert track(result, 1).y.max() > 6.7


@pytest.mark.parametrize("seed", SEEDS)
def test_bodies_of_all_sizes_get_through_a_door_together(seed):
    people = [{"count": 60, "area": [0, 0, 7, 8], "radius": {"uniform": {"min": 0.15, "max": 0.4}}}]
    wall = [[8, 0, 8.2, 3.5], [8, 4.5, 8.2, 8]]
    result = run(scenario([0, 0, 12, 8], [[11, 3, 12, 5]], people, obstacles=wall), seed)
    assert result.status == "finished"
    assert np.ptp(result.people.radius) > 0.2
