"""The standards' populations."""

import numpy as np
import pytest

import wayout
from wayout.scenario.kinds import KINDS

EVENLY = (np.arange(20_000) + 0.5) / 20_000
IMO = {
    "women-under-30": (7, 0.93, 1.55, 0.56, 0.94, 0.47, 0.79),
    "women-30-50": (7, 0.71, 1.19, 0.49, 0.81, 0.44, 0.74),
    "women-over-50": (16, 0.56, 0.94, 0.45, 0.75, 0.37, 0.61),
    "women-impaired-1": (10, 0.43, 0.71, 0.34, 0.56, 0.28, 0.46),
    "women-impaired-2": (10, 0.37, 0.61, 0.29, 0.49, 0.23, 0.39),
    "men-under-30": (7, 1.11, 1.85, 0.76, 1.26, 0.50, 0.84),
    "men-30-50": (7, 0.97, 1.62, 0.64, 1.07, 0.47, 0.79),
    "men-over-50": (16, 0.84, 1.40, 0.50, 0.84, 0.38, 0.64),
    "men-impaired-1": (10, 0.64, 1.06, 0.38, 0.64, 0.29, 0.49),
    "men-impaired-2": (10, 0.55, 0.91, 0.33, 0.55, 0.25, 0.41),
    "crew-women": (0, 0.93, 1.55, 0.56, 0.94, 0.47, 0.79),
    "crew-men": (0, 1.11, 1.85, 0.76, 1.26, 0.50, 0.84),
}


def hall(**group):
    floors, exits = [{"walkable": [0, 0, 60, 60]}], [{"line": [[0, 0], [0, 2]]}]
    return {"floors": floors, "exits": exits, "people": [{"count": 3000, **group}]}


def speeds(**group):
    return wayout.Simulation(hall(**group), record=None, threads=1).people.speed.to_numpy()


@pytest.mark.parametrize("name", IMO)
def test_an_imo_group_spans_its_speeds_on_the_level_and_on_stairs(name):
    assert KINDS[f"imo-{name}"].speeds(np.array([0.0, 1.0])).ravel() == pytest.approx(IMO[name][1:], abs=0.01)


def test_imo_passengers_are_the_ten_groups_in_their_shares():
    table, drawn = np.array(list(IMO.values())), KINDS["imo-passenger"].speeds(EVENLY)
    for values, low, high in zip(drawn, table[:, 1::2].T, table[:, 2::2].T, strict=True):
        for limit in (0.4, 0.6, 0.9, 1.3):
            expected = table[:, 0] @ np.clip((limit - low) / (high - low), 0, 1) / 100
            assert (values < limit).mean() == pytest.approx(expected, abs=0.01)


def test_a_scenario_draws_from_the_mix_and_not_from_its_summary():
    drawn, exact = speeds(kind="imo-passenger"), KINDS["imo-passenger"].speeds(EVENLY)[0]
    assert np.percentile(drawn, [10, 50, 90]) == pytest.approx(np.percentile(exact, [10, 50, 90]), abs=0.03)


def test_rimea_adults_over_70_are_as_many_and_as_slow_as_their_ages_say():
    assert (KINDS["rimea-adult"].speeds(EVENLY)[0] < 1.07).mean() == pytest.approx(0.1186 / 0.9372, abs=0.002)


def test_a_given_speed_replaces_that_of_a_mix():
    assert set(speeds(kind="imo-passenger", speed=1.1)) == {1.1}


@pytest.mark.parametrize("rise", [3, 7])
def test_imo_stair_speeds_are_along_the_slope_however_steep(rise):
    ends = {"top": {"floor": "a", "line": [[2, 0], [2, 2]]}, "bottom": {"floor": "b", "line": [[10, 0], [10, 2]]}}
    scenario = {
        "floors": [
            {"name": "a", "elevation": rise, "walkable": [0, 0, 2, 2]},
            {"name": "b", "elevation": 0, "walkable": [10, 0, 12, 2]},
        ],
        "stairs": [{"name": "stair", "length": 10, **ends}],
        "exits": [{"floor": "b", "line": [[12, 0], [12, 2]]}],
        "people": [{"floor": "a", "positions": [[1, 1]], "kind": "imo-men-30-50", "speed": 1.295}],
    }
    frames = wayout.run(scenario, record=0.1, threads=1).trajectories
    assert 0.1 * (frames.floor == "stair").sum() == pytest.approx(10 / 0.855, abs=0.3)


def test_a_mistyped_kind_gets_a_suggestion():
    with pytest.raises(wayout.ScenarioError, match="did you mean 'imo-passenger'"):
        wayout.load(hall(kind="imo_passengers"))
