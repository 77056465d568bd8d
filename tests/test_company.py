"""Guides, families and wheelchairs at time 0, and mistakes in the keys of the mind."""

import numpy as np
import pytest
from scipy.spatial import KDTree

import wayout

EXITS = [{"name": "narrow", "line": [[0, 9], [0, 10]]}, {"name": "wide", "line": [[30, 5], [30, 7]]}]
WALL = [[[15, 0], [15, 9]], [[15, 10], [15, 20]]]


def hall(*people, obstacles=(), **rest):
    floors = [{"walkable": [0, 0, 30, 20], "obstacles": list(obstacles)}]
    return {"floors": floors, "exits": EXITS, "people": list(people) or [{"count": 400}]} | rest


def tower(*people, **rest):
    return {
        "floors": [
            {"name": "ground", "walkable": [0, 0, 20, 12], "elevation": 0},
            {"name": "upper", "repeat": 2, "height": 3, "walkable": [0, 0, 20, 12]},
        ],
        "stairwells": [{"name": "stair", "down": [[0, 1], [0, 2.2]], "up": [[0, 3], [0, 4.2]], "length": 8}],
        "exits": [{"name": "front", "floor": "ground", "line": [[20, 5], [20, 7]]}],
        "people": list(people),
    } | rest


def start(scenario, overrides=None):
    checked = wayout.check(scenario, overrides)
    assert not checked.errors
    people = checked.people
    return people, checked.building.to_plan(people["surface"], people["x"], people["y"])


def said(scenario, overrides=None):
    return {(p.key, p.severity): p.message for p in wayout.check(scenario, overrides).problems}


def least_gap(people, points):
    one, other = KDTree(points).query_pairs(1.0, output_type="ndarray").T
    return (np.hypot(*(points[one] - points[other]).T) - people["radius"][one] - people["radius"][other]).min()


def spans(people, points):
    """The greatest distance within each family, and whether it is in one zone."""
    families = [np.flatnonzero(people["family"] == number) for number in np.unique(people["family"]) if number >= 0]
    widths = [np.linalg.norm(points[some, None] - points[some], axis=2).max() for some in families]
    return np.array(widths), np.array([len(set(people["zone"][some])) == 1 for some in families])


@pytest.mark.parametrize("density", [0.5, 3.5])
def test_guides_move_nobody(density):
    alone, _ = start(hall({"density": density}))
    people, points = start(hall({"density": density}, guides={"count": 4, "posts": [{"position": [15, 15]}]}))
    assert (people[:-4] == alone).all()
    assert people[["guide", "group", "index"]][-4:].tolist() == [(True, 1, index) for index in range(4)]
    assert np.hypot(*(points[-4] - (15, 15))) < 3
    assert least_gap(people, points) > 0


def test_guides_stand_aside_before_the_longest_queues():
    _, points = start(hall(guides={"count": 3}))
    offsets = points[-3:] - [(0, 9.5), (30, 6), (0, 9.5)]
    first, second, third = np.hypot(*offsets.T)
    assert 3.5 < first < 6
    assert 3.5 < second < 6
    assert 8 < third < 13
    assert (np.abs(offsets[:2, 1]) > 1.5).all()


def test_guides_go_to_the_exit_that_people_know():
    _, points = start(hall({"count": 400, "knows": ["wide"]}, guides={"count": 1}))
    assert points[-1, 0] > 24


def test_one_stream_does_not_take_two_guides_while_another_has_none():
    lobby = [[[6, 0], [6, 9]], [[6, 10], [6, 20]]]
    crowds = [{"count": 200, "area": [7, 0, 14, 20]}, {"count": 100, "area": [22, 0, 30, 20]}]
    _, points = start(hall(*crowds, obstacles=lobby, guides={"count": 2}))
    assert sorted(points[-2:, 0] > 20) == [False, True]


def test_guides_stand_before_stairs_and_inner_doors():
    people, points = start(tower({"floor": "upper", "count": 80}, guides={"count": 2}))
    assert people["surface"][-2:].tolist() == [1, 2]
    assert np.allclose(np.hypot(*(points[-2:] - (0, 1.6)).T), 4.5, atol=1.5)
    _, points = start(
        hall({"count": 200, "area": [0, 0, 14, 20]}, obstacles=WALL, exits=EXITS[1:], guides={"count": 1})
    )
    assert points[-1, 0] < 15
    assert 3 < np.hypot(*(points[-1] - (15, 9.5))) < 6


def test_posts_are_on_every_storey_and_survive_a_round_trip():
    scenario = tower({"floor": "upper", "count": 9}, guides={"posts": [{"floor": "upper", "position": [5, 6]}]})
    checked = wayout.check(wayout.load(scenario).to_dict())
    assert [start[:2] for start in checked.starts()[-2:]] == [("upper 1", "guides"), ("upper 2", "guides")]
    assert "2 posts" in said(scenario, {"guides.count": 1})["guides.count", "error"]


@pytest.mark.parametrize(
    ("post", "key", "severity", "words"),
    [
        ({"position": [40, 9]}, "position", "error", "not on the walkable"),
        ({"position": [5, 5], "round": [[9, 9], [28, 18]]}, "round[1]", "error", "no way out"),
        ({"position": [1, 9.5]}, "position", "warning", "within 1.5 m of 'narrow'"),
        ({"position": [15, 0.5]}, "position", "warning", "to pass"),
    ],
)
def test_bad_posts(post, key, severity, words):
    obstacles = [[[26, 16], [26, 20]], [[26, 16], [30, 16]], [10, 1, 20, 3]]
    scenario = hall({"count": 5, "area": [0, 0, 9, 20]}, obstacles=obstacles, guides={"posts": [post]})
    assert words in said(scenario)[f"guides.posts[0].{key}", severity]


def test_no_room_or_name_for_guides():
    cell = hall({"count": 2}, guides={"count": 1}, floors=[{"walkable": [0, 9, 2, 10.5]}], exits=EXITS[:1])
    assert "room for 0" in said(cell)["guides.count", "error"]
    assert ("people.guides.name", "error") in said(hall({"name": "guides", "count": 2}, guides={"count": 1}))


@pytest.mark.parametrize("density", [0.05, 1, 3, 5])
def test_families_stand_and_start_together(density):
    parents = {"name": "parents", "density": density / 2, "family_size": 2}
    children = {"density": density / 2, "kind": "child", "family_of": "parents"}
    children["premovement"] = {"uniform": {"min": 0, "max": 60}}
    people, points = start(hall(parents, children, obstacles=WALL))
    widths, one_zone = spans(people, points)
    assert (widths < 1.6).mean() > 0.97
    assert one_zone.mean() > 0.99
    assert least_gap(people, points) > 0
    assert len(np.unique(people[["family", "start_time"]])) == len(widths)


def test_families_find_each_other_among_strangers():
    people, points = start(hall({"density": 4.5}, {"count": 60, "family_size": 3}))
    assert spans(people, points)[0].max() < 1.6
    assert least_gap(people, points) > 0


def test_families_sit_in_one_row():
    rows = [[2, y, 28, y + 0.4] for y in range(1, 19)]
    widths, one_zone = spans(*start(hall({"count": 500, "family_size": 4}, obstacles=rows)))
    assert widths.max() < 3.5
    assert one_zone.mean() > 0.97


def test_given_positions_and_other_rooms_hold():
    parents = {"name": "parents", "positions": [[2, 2], [9, 9], [5, 15]], "family_size": 2}
    near = {"count": 2, "family_of": "parents"}
    far = {"count": 2, "family_of": "parents", "area": [20, 0, 30, 20]}
    people, points = start(hall(parents, near, far, obstacles=WALL))
    assert people["family"].tolist() == [0, 0, 1, 0, 1, 0, 1]
    assert np.allclose(points[:3], parents["positions"], atol=1e-5)
    assert np.hypot(*(points[4] - points[2])) < 1
    assert (points[5:, 0] > 20).all()


def test_families_keep_to_a_storey_and_arrive_together():
    arrival = {"uniform": {"min": 0, "max": 60}}
    people, points = start(tower({"floor": "upper", "count": 7, "family_size": 3, "arrival": arrival}))
    assert people["family"].tolist() == [0, 0, 0, 1, 1, 1, -1, 3, 3, 3, 4, 4, 4, -1]
    assert len(set(people["entry_time"])) == 6
    assert spans(people, points)[0].max() < 1.6


def test_families_that_cannot_be_joined():
    parents, children = {"name": "parents", "count": 4}, {"name": "children", "count": 4, "family_of": "parents"}
    assert "family_size" in said(hall(parents, children))["people.children.family_of", "error"]
    parents |= {"family_size": 1}
    assert ("people.children.exit", "error") in said(hall(parents | {"exit": "wide"}, children))
    assert not said(hall(parents, children), {"people.children.family_size": 2})


def test_wheelchairs_need_a_ramp_or_a_refuge():
    chairs = {"name": "chairs", "floor": "upper", "count": 3, "kind": "wheelchair"}
    message = said(tower(chairs))["people.chairs", "error"]
    assert all(words in message for words in ("no stairs", "ramp", "refuges"))
    refuges = [{"name": "bay", "floor": "upper", "area": [16, 8, 20, 12]}]
    assert not said(tower(chairs, refuges=refuges))
    assert "room for 1" in said(tower(chairs, refuges=refuges), {"refuges.bay.area": [18.5, 11, 20, 12]}).popitem()[1]
    assert set(said(tower(chairs, refuges=refuges), {"refuges.bay.area": [15, 11.7, 20, 12]})) == {
        ("people.chairs", "error"),
        ("refuges.bay.area", "warning"),
    }
    assert "no stairs" in said(tower(chairs | {"exit": "front"}, refuges=refuges))["people.chairs.exit", "warning"]
    desk = [{"name": "desk", "floor": "ground", "area": [5, 5, 7, 7]}]
    problems = said(tower(chairs | {"via": ["desk"]}, refuges=refuges, waypoints=desk))
    assert "no stairs" in problems["people.chairs.via[0]", "error"]


def test_wheelchairs_behind_a_narrow_or_shut_door():
    chairs = {"name": "chairs", "count": 1, "kind": "wheelchair", "area": [0, 0, 9, 9]}
    narrow = hall(chairs, obstacles=[[[15, 0], [15, 9]], [[15, 9.7], [15, 20]]], exits=EXITS[1:])
    assert "a body needs 0.78 m" in said(narrow)["people.chairs", "error"]
    shut = hall(chairs, exits=EXITS[1:], events=[{"at": 5, "close": "wide"}])
    assert "trapped" in said(shut)["people.chairs", "warning"]
    assert not said(shut | {"refuges": [{"area": [0, 0, 3, 3]}]})


def test_settings_without_effect():
    scenario = hall(
        {"name": "all", "count": 5, "panic": 0.5},
        panic={"contagion": 1},
        dangers=[{"name": "fire", "position": [5, 5]}],
        events=[{"at": 1, "incident": {"position": [5, 5]}}],
    )
    keys = {"people.all.panic", "panic.contagion", "dangers.fire", "events[0].incident"}
    assert set(said(scenario)) == {(key, "warning") for key in keys}
    assert not said(scenario, {"panic.model": "emotion"})
    assert not said(scenario | {"variants": [{"set": {"panic.model": "emotion"}}]})
    signs = [{"name": "up", "position": [5, 5], "to": "wide"}]
    split = hall(obstacles=[[[15, 0], [15, 20]]], signs=signs, events=[{"at": 1, "announce": {"shut": "wide"}}])
    assert set(said(split)) == {("signs.up.to", "warning"), ("events[0].announce.shut", "warning")}


def test_new_keys_can_be_set():
    scenario = hall(
        guides={"posts": [{"position": [9, 9]}]},
        signs=[{"name": "up", "position": [5, 5]}],
        events=[{"at": 1, "incident": {"position": [5, 5]}}],
    )
    changes = {"guides.count": 2, "guides.posts.0.duty": "crowd", "events.0.incident.strength": 3}
    loaded = wayout.load(scenario, changes | {"signs.up.brightness": 4})
    assert (loaded.guides.count, loaded.guides.posts[0].duty) == (2, "crowd")
    assert (loaded.events[0].incident.strength, loaded.signs[0].brightness) == (3, 4)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("guides.cuont: 2", "did you mean 'count'"),
        ("panic.model: emotoin", "did you mean 'emotion'"),
        ("harm.model: crsh", "did you mean 'crush'"),
        ("people.al.count: 2", "did you mean 'all'"),
        ("people.all.knows: [back]", "no exit of this name"),
        ("guides.posts.0.duty: crowd", "none is defined"),
        ("seed: 2020-01-01", "must be a number"),
    ],
)
def test_mistakes_in_variants_have_their_line(tmp_path, line, words):
    path = tmp_path / "study.yaml"
    path.write_text(
        "floors: [{walkable: [0, 0, 9, 9]}]\nexits: [{line: [[0, 1], [0, 2]]}]\npeople: [{name: all, count: 5}]\n"
        f"variants:\n  - name: B\n    set:\n      dt: 0.05\n      {line}\n"
    )
    [error] = wayout.check(path).errors
    assert (error.line, error.path[:3]) == (8, ("variants", "B", "set"))
    assert words in error.message
