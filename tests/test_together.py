"""Guides, families and wheelchairs under way; and everything at once."""

import os

import cases
import numpy as np
import pytest
from minds import hall, last_out, told, variant, variant_of
from random_minds import mindful

import wayout
from wayout import examples

TOWER = {
    "floors": [{"name": "level", "first": 0, "repeat": 3, "height": 3, "walkable": [0, 0, 20, 12]}],
    "stairwells": [{"name": "stair", "down": [[0, 1], [0, 2.2]], "up": [[0, 3], [0, 4.2]], "length": 8}],
    "exits": [{"name": "front", "floor": "level 0", "line": [[20, 5], [20, 7]]}],
}
SEATED = {"name": "seated", "floor": "level 1", "kind": "wheelchair"}


@pytest.mark.parametrize("duty", ["post", "patrol", "crowd"])
@pytest.mark.parametrize("seed", [1, 2])
def test_guides_leave_last_and_block_nothing(duty, seed):
    case = TOWER | {"people": [{"floor": f"level {number}", "count": 80} for number in (1, 2)]}
    alone, guided = wayout.run(case, seed, None), wayout.run(case | {"guides": {"count": 3, "duty": duty}}, seed, None)
    times = guided.people.groupby("kind").exit_time
    assert times.min()["guide"] > times.max()["adult"]
    assert times.max()["adult"] < 1.08 * alone.evacuation_time
    assert guided.evacuation_time < times.max()["adult"] + 35


def test_guides_stand_patrol_or_go_to_the_crowd():
    posts = [{"position": [25, 2]}, {"position": [25, 8], "round": [[15, 8]]}, {"position": [25, 5], "duty": "crowd"}]
    result = wayout.run(hall([{"count": 200, "area": [0, 0, 12, 10]}], guides={"posts": posts}) | {"time_limit": 60})
    post, patrol, crowd = (cases.track(result, who) for who in (200, 201, 202))
    assert np.ptp(post.x) < 0.1
    assert (patrol.x.min(), patrol.query("time > 15").x.max()) == pytest.approx((15, 25), abs=1.2)
    assert 2 < crowd.x.iloc[-1] < 10


def test_guides_start_people_and_tell_them_the_way():
    people = [{"count": 40, "area": [8, 2, 14, 8], "knows": ["west"], "premovement": 300}]
    result = wayout.run(hall(people, guides={"posts": [{"position": [11, 9], "exit": "east"}]}), record=None)
    assert set(told(result, "started early").why) == {"guide"}
    assert result.summary["exits"]["east"] > 35
    assert result.evacuation_time < 150


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_families_share_a_goal_and_keep_to_their_slowest(seed):
    parents = {"name": "parents", "count": 20, "family_size": 2, "familiarity": 0.6}
    people = [parents, {"count": 10, "kind": "child", "family_of": "parents"}]
    result = wayout.run(hall(people, size=(60, 10), choice={"noise": 0.1}), seed, None)
    families = result.people.groupby("family")
    assert (families.exit.nunique() == 1).all()
    assert (families.exit_time.max() - families.exit_time.min()).max() < 10


def test_a_parent_goes_back_for_a_missing_child_and_gives_up_in_the_end():
    people = [{"name": "parent", "positions": [[5, 2]], "family_size": 1, "speed": 1.3}]
    people.append({"positions": [[22, 8]], "kind": "child", "family_of": "parent", "speed": 0.3})
    case = hall(people, size=(60, 10), obstacles=[[15, 0, 15.2, 7], [19, 3, 19.2, 10]])
    result = wayout.run(case)
    assert told(result, "went back").id.tolist() == [0]
    assert cases.track(result).x.max() > 14
    assert np.ptp(result.people.exit_time) < 10
    impatient = wayout.run(case | {"families": {"search": 2}})
    assert len(told(impatient, "gave up")) == 2
    assert np.ptp(impatient.people.exit_time) > 60


def test_wheelchairs_wait_in_a_refuge_and_the_result_says_so():
    people = [SEATED | {"count": 2}, {"floor": "level 1", "count": 20}]
    result = wayout.run(
        TOWER | {"people": people, "refuges": [{"name": "bay", "floor": "level 1", "area": [16, 8, 20, 12]}]}
    )
    seated = result.people.query("kind == 'wheelchair'")
    assert (result.status, result.summary["in_refuge"], result.summary["evacuated"]) == ("finished", 2, 20)
    assert set(seated.outcome) == {"refuge"}
    assert set(seated.refuge) == {"bay"}
    assert result.evacuation_time == max(seated.refuge_time.max(), result.summary["last_exit_time"])
    assert set(result.trajectories.query("id < 2").floor) == {"level 1"}


@pytest.mark.parametrize(("second", "status", "sheltered"), [([], "incomplete", 1), ([[8, 0, 12, 3]], "finished", 4)])
def test_a_full_refuge_takes_nobody(second, status, sheltered):
    refuges = [{"floor": "level 1", "area": area} for area in [[18.5, 10.5, 20, 12], *second]]
    result = wayout.run(TOWER | {"people": [SEATED | {"count": 4, "area": [13, 7, 18, 12]}], "refuges": refuges})
    assert (result.status, result.summary["in_refuge"], result.summary["trapped"]) == (status, sheltered, 4 - sheltered)


def test_a_wheelchair_below_does_not_trap_its_family_above():
    people = [{"name": "above", "floor": "level 1", "count": 2, "family_size": 2}]
    people.append(SEATED | {"floor": "level 0", "count": 1, "family_of": "above"})
    assert wayout.run(TOWER | {"people": people}).status == "finished"


@pytest.mark.parametrize("seed", range(int(os.environ.get("WAYOUT_SEEDS", "12"))))
def test_every_mix_of_features_ends_with_everyone_accounted_for(seed):
    result = wayout.run(mindful(seed), record=0.1)
    cases.assert_sound(result, haste=1.5)
    assert result.summary["remaining"] == result.summary["in_refuge"]
    assert result.trajectories.panic.between(0, 1).all()


def test_in_the_demo_an_incident_costs_time_and_guides_win_it_back():
    a, b, c = (last_out(variant("concert", name, range(1, 7))) for name in "ABC")
    assert (b > a).all()
    assert (b > c).all()
    assert b.std() > 3 * a.std()


@pytest.mark.parametrize("seed", [1, 2])
def test_the_demo_is_calm_around_its_guides(seed):
    result = wayout.run(variant_of("concert", "C"), seed, None)
    guides, tiles = result.people.query("kind == 'guide'"), result.density.query("x > 0")
    apart = np.hypot(*(tiles[axis].to_numpy()[:, None] - guides[f"start_{axis}"].to_numpy() for axis in "xy")).min(
        axis=1
    )
    near, far = (np.average(some.mean_panic, weights=some.person_time) for some in (tiles[apart < 3], tiles[apart > 8]))
    assert near < 0.6 * far


@pytest.mark.parametrize("seed", [1, 2])
def test_families_do_not_jam_a_stair(seed):
    people = {"floor": "level", "count": 80}
    alone, together = (wayout.run(TOWER | {"people": [people | more]}, seed, None) for more in ({}, {"family_size": 4}))
    assert together.evacuation_time < 1.3 * alone.evacuation_time


def test_companions_take_the_stairs_when_the_ramp_shuts():
    ends = {end: {"floor": f"level {n}", "line": [[8, 12], [10, 12]]} for end, n in (("top", 1), ("bottom", 0))}
    people = [
        {"name": "walkers", "floor": "level 1", "count": 4, "family_size": 2},
        SEATED | {"count": 2, "family_of": "walkers"},
    ]
    case = TOWER | {"people": people, "ramps": [{"name": "ramp", "length": 40} | ends]}
    case["refuges"] = [{"floor": "level 1", "area": [16, 8, 20, 12]}]
    assert wayout.run(case).crossings.name.value_counts().to_dict() == {"ramp": 6, "front": 6}
    summary = wayout.run(case | {"events": [{"at": 0.5, "close": "ramp"}]}).summary
    assert (summary["status"], summary["evacuated"], summary["in_refuge"]) == ("finished", 4, 2)


def test_a_guide_keeps_nobody_from_entering():
    case = hall([{"positions": [[15, 5]], "arrival": 5}], guides={"posts": [{"position": [15.1, 5]}]})
    assert wayout.run(case).status == "finished"


def test_over_30_seeds_the_demo_differs_beyond_its_intervals():
    study = wayout.compare(examples.DEMO, runs=30)
    a, b, c = study.variants
    assert study.contrast(b, a).time.low > 0
    assert study.contrast(b, a).spread.low > 1
    assert study.contrast(c, b).time.high < 0
    assert study.contrast(c, b).verdict == "better"
