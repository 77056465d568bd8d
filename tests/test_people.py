"""Placing people, and drawing their traits."""

import re

import numpy as np
import pytest
from cases import SEEDS, at, door, errors, finished, room, scenario
from scipy.spatial.distance import pdist

import wayout


def square(*groups):
    return scenario([0, 0, 5, 5], [{"line": [[5, 2], [5, 3]]}], list(groups))


def start(case, seed=1):
    return wayout.Simulation(case, seed=seed, record=None).people


def hall(**group):
    case = scenario([0, 0, 100, 100], [{"line": [[0, 0], [0, 5]]}], [])
    return case | {"people": [{"count": 5000} | group]}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("counts", [[100], [125], [150], [50, 50], [75, 75]])
def test_up_to_six_a_square_metre_are_placed_without_overlap(counts, seed):
    people = start(square(*({"count": count} for count in counts)), seed)
    points = people[["x", "y"]].to_numpy()
    assert people.group.value_counts(sort=False).tolist() == counts
    assert pdist(points).min() >= 0.399
    assert 0.2 <= points.min() < points.max() <= 4.8


def test_too_many_are_refused_with_the_number_that_fits():
    (error,) = errors(square({"count": 250}))
    fits = int(re.search(r"(\d+) fit;", error)[1])
    assert 150 <= fits < 180
    assert len(start(square({"count": fits}))) == fits


def test_a_dense_block_and_a_few_wide_bodies_share_a_floor():
    people = start(room([{"count": 150, "area": [0, 0, 5, 5]}, {"count": 5, "radius": 0.4}]))
    needed = pdist(people[["radius"]], lambda one, other: one[0] + other[0])
    assert (pdist(people[["x", "y"]]) >= needed - 0.002).all()


def test_seat_rows_are_filled():
    seats = [[1, y, 10, y + 0.3] for y in np.arange(0.5, 7, 0.8)]
    people = start(room([{"count": 150, "area": [1, 0, 10, 6.2]}], exit_area=(0, 9, 1, 10), obstacles=seats))
    assert pdist(people[["x", "y"]]).min() >= 0.399


def test_density_counts_the_walkable_part_of_an_area():
    assert len(start(room([{"density": 1.5, "area": [-5, 0, 6, 10]}], obstacles=[[0, 0, 2, 10]]))) == 60


def test_a_density_over_no_floor_is_an_error_and_not_an_empty_group():
    (error,) = errors(room([{"count": 5}, {"name": "lost", "density": 1, "area": [20, 0, 30, 10]}]))
    assert error.startswith("people.lost.area")


def test_adults_walk_at_weidmanns_speeds_by_default():
    speed = start(hall()).speed
    assert (speed.mean(), speed.std()) == pytest.approx((1.34, 0.25), abs=0.012)
    assert 0.69 <= speed.min() < speed.max() <= 1.99


@pytest.mark.parametrize(
    ("kind", "low", "high"), [("child", 0.6, 1.2), ("elderly", 0.5, 1.1), ("impaired", 0.37, 1.06)]
)
def test_each_kind_has_its_speeds(kind, low, high):
    speed = start(hall(kind=kind)).speed
    assert (speed.min(), speed.max()) == pytest.approx((low, high), abs=0.005)


@pytest.mark.parametrize(
    ("written", "mean", "sd"),
    [
        ({"lognormal": {"mean": 60, "sd": 30}}, 60, 30),
        ({"normal": {"mean": 60, "sd": 10}}, 60, 10),
        ({"uniform": {"min": 10, "max": 100}}, 55, 90 / 12**0.5),
        ({"normal": {"mean": 60, "sd": 0}}, 60, 0),
    ],
)
def test_mean_and_sd_describe_the_quantity_itself(written, mean, sd):
    times = start(hall(premovement=written)).start_time
    assert (times.mean(), times.std()) == pytest.approx((mean, sd), rel=0.04)


def test_a_cut_that_would_move_the_mean_must_be_asked_for():
    (error,) = errors(hall(premovement={"normal": {"mean": 30, "sd": 30}}))
    assert "16% of this distribution lies beyond 0" in error
    assert start(hall(premovement={"normal": {"mean": 30, "sd": 30, "min": 0}})).start_time.min() > 0


def test_variants_share_their_luck():
    staff = {"name": "staff", "count": 30, "speed": None, "premovement": {"uniform": {"min": 0, "max": 60}}}
    before = start(room([staff]))
    after = start(room([{"name": "guests", "count": 9}, staff | {"count": 40}])).query("group == 'staff'")
    assert np.array_equal(before[["speed", "start_time"]], after[["speed", "start_time"]][:30])
    assert not np.array_equal(before.speed, start(room([staff]), seed=2).speed)


class TestNoWayOut:
    SEALED = ([0, 4, 4.2, 4.2], [4, 0, 4.2, 4])

    @pytest.mark.parametrize("group", [{"count": 5, "area": [0, 0, 4, 4]}, {"count": 1}, at((2, 2))])
    def test_people_in_a_sealed_room_are_named(self, group):
        (error,) = errors(room([{"name": "prisoners"} | group], obstacles=self.SEALED))
        assert re.match(r"people.prisoners: .* at \(2, 2\) on 'ground' have no way out: .* no exit", error)

    def test_a_narrow_gap_is_named(self):
        (error,) = errors(door(0.3))
        assert re.search(r"the gap at \(8(.2)?, 4\) is 0.30 m wide, and a body needs 0.42 m", error)

    def test_a_narrow_exit_is_named(self):
        (error,) = errors(room([{"count": 5}]) | {"exits": [{"line": [[10, 4], [10, 4.3]]}]})
        assert "the gap at (10, 4.15) is 0.30 m wide" in error

    def test_a_cavity_is_left_empty_with_a_warning(self):
        case = room([{"count": 300}], obstacles=[[0, 1, 1.2, 1.2], [1, 0, 1.2, 1]])
        assert "nobody is placed in 1 small space" in str(wayout.check(case).warnings[0])
        assert start(case).query("x < 1 and y < 1").empty

    def test_a_seat_row_too_narrow_for_a_body_is_pointed_out(self):
        (warning,) = wayout.check(room([{"count": 5}], obstacles=[[2, 2, 8, 2.5], [2, 2.85, 8, 3.3]])).warnings
        assert "0.35 m at (2, 2.67)" in str(warning).replace("2.68", "2.67")

    def test_an_assigned_exit_that_cannot_be_reached_is_refused(self):
        case = room([at((8, 8), exit="inner")], obstacles=self.SEALED)
        case["exits"].append({"name": "inner", "line": [[0, 1], [0, 2]]})
        (error,) = errors(case)
        assert error.startswith("people.group 1.exit = 'inner': no way leads there from where they start")


class TestArrivals:
    def test_each_enters_at_their_time_and_place(self):
        result = finished(room([at((1, 5), (1, 5), (3, 5), arrivals=[0, 100, 7.5])]))
        assert result.people.entry_time.tolist() == result.people.start_time.tolist() == [0, 100, 7.5]
        assert result.people.exit_time.tolist() == pytest.approx([8 / 1.2, 100 + 8 / 1.2, 7.5 + 6 / 1.2], abs=0.15)
        assert result.trajectories.groupby("id").time.min().tolist() == [0.1, 100.1, 7.6]
        assert result.summary["movement_time_only"]

    def test_a_full_entrance_makes_them_wait_their_turn(self):
        people = finished(
            room([{"count": 80, "area": [0, 4, 1, 6], "arrival": {"uniform": {"min": 2, "max": 4}}}])
        ).people
        assert people.entry_time.min() >= 2
        assert people.entry_time.max() > 10

    def test_a_run_is_not_finished_before_the_last_has_come(self):
        result = wayout.run(room([at((1, 5), (1, 5), arrivals=[0, 100])], time_limit=50))
        assert (result.status, result.summary["remaining"], result.summary["left"]) == ("time_limit", 1, [])
        assert result.people.outcome.tolist() == ["evacuated", "expected"]

    def test_times_must_match_people(self):
        assert "one time for each" in errors(room([{"count": 3, "arrivals": [1, 2]}]))[0]
