"""Panic as an infection, in every engine."""

import math

import numpy as np
import pytest
from minds import after, hall

import wayout

STEPPINGS = {
    "continuous": {},
    "grid": {"engine": "grid"},
    "plain": {"engine": "grid", "grid": {"stepping": "plain"}},
    "network": {"engine": "network"},
}
everywhere = pytest.mark.parametrize("engine", STEPPINGS)


def at(column, row=0, **rest):
    """Someone who stands in the middle of a cell, and does not start."""
    return {"positions": [[2.2 + 0.4 * column, 2.2 + 0.4 * row]], "radius": 0.19, "premovement": 1000} | rest


def room(people, engine="plain", obstacles=(), more=None, **sis):
    groups = [{"name": f"group {number}"} | group for number, group in enumerate(people)]
    panic = {"model": "sis", "startling": 0, "sis": sis}
    return hall(groups, (8, 8), obstacles=list(obstacles), panic=panic, **STEPPINGS[engine], **more or {})


def panic_after(seconds, *arguments, **values):
    return after(seconds, room(*arguments, **values)).people.panic.tolist()


def near(values):
    return pytest.approx(values, abs=0.0011)


@pytest.mark.parametrize("order", [1, -1])
def test_everyone_changes_together_once_a_second(order):
    people = [at(0, panic=0.8), at(2, panic=0.4), at(4)][::order]
    first = [0.8 - 0.1 + 0.3 * 0.4, 0.4 - 0.1 + 0.3 * 0.8, 0 - 0.1 + 0.3 * 0.4]
    second = [0.82 - 0.1 + 0.3 * 0.54, 0.54 - 0.1 + 0.3 * 0.82, 0.02 - 0.1 + 0.3 * 0.54]
    assert panic_after(1, people, infection=0.3)[::order] == near(first)
    assert panic_after(2, people, infection=0.3)[::order] == near(second)


@pytest.mark.parametrize("engine", ["continuous", "grid", "network"])
def test_a_tick_of_half_a_second_changes_half_as_much(engine):
    people = [at(0, panic=0.8), at(2, panic=0.4), at(4)]
    assert panic_after(0.5, people, engine, infection=0.3) == near([0.81, 0.47, 0.01])


@everywhere
def test_the_infected_within_two_cells_add_up(engine):
    """Panic that is not above the threshold, or a knight's move away, adds nothing."""
    full = {"panic": 1, "composure": 0}
    sources = [at(2, **full), at(-1, 1, **full), at(1, -2, **full)]
    mild = at(-1, -1, panic=0.5, composure=0, susceptibility=0)
    panic = panic_after(2, [at(0), *sources, mild], engine, threshold=0.5, infection=0.15)
    assert panic[0] == near(2 * (2 * 0.15 - 0.1))


@pytest.mark.parametrize(
    ("engine", "more"), [*((engine, {}) for engine in STEPPINGS), *(("continuous", {"dt": dt}) for dt in (0.02, 0.05))]
)
def test_rates_are_per_second(engine, more):
    people = [at(0, panic=1, composure=0), at(1), at(8, panic=0.9)]
    assert panic_after(4, people, engine, more=more) == near([1, 4 * (0.25 - 0.1), 0.9 - 4 * 0.1])


@everywhere
def test_a_wall_stops_it(engine):
    people = [at(0, panic=1, composure=0), at(2), at(-2)]
    assert panic_after(2, people, engine, [[2.55, 0, 2.65, 4]]) == near([1, 0, 0.3])


@everywhere
def test_one_who_comes_down_to_the_threshold_has_recovered(engine):
    result = after(12, room([at(0, panic=1)], engine))
    assert result.panic.panicking.tolist()[:12] == [1] * 9 + [0] * 3
    assert result.people.panic[0] == 0


def test_the_recovered_can_be_infected_again():
    scenario = room([at(0, panic=0.3), at(1, panic=1, composure=0, arrival=5)])
    assert after(9, scenario).panic.panicking.tolist()[:9] == [1, 1, 0, 0, 0, 0, 2, 2, 2]


@everywhere
def test_personal_decay_is_faster_for_extraverts_and_slower_in_company(engine):
    alone = [at(-4, 8, panic=1, expressiveness=1.5), at(4, 8, panic=1, expressiveness=0.5)]
    people = [*alone, at(0, panic=1, expressiveness=1), at(1), at(-1), at(0, 2), at(3)]
    panic = panic_after(3, people, engine, infection=0, decay_model="personal", emotion=0.8, scene=0.2)
    assert panic[:3] == near([1 - 3 * 0.1 * math.exp(power) for power in (0.8 * 0.5, 0.8 * -0.5, -0.2 * 3)])


def test_susceptibility_scales_what_is_caught():
    people = [at(0, panic=1, composure=0), at(2, susceptibility=2), at(-2, susceptibility=0)]
    assert panic_after(1, people) == near([1, 2 * 0.25 - 0.1, 0])


def test_one_who_is_in_a_refuge_infects_nobody():
    """Their own panic no longer fades."""
    seated = at(0, panic=1, composure=0, kind="wheelchair", premovement=0)
    shut = {
        "refuges": [{"area": [1.8, 1.8, 2.6, 2.6]}],
        "events": [{"at": 0, "close": name} for name in ("west", "east")],
    }
    beside = at(-2, 0, arrival=6)
    people = after(10, room([seated, beside], "continuous", more=shut, radius=1.5)).people
    assert people.outcome[0] == "refuge"
    assert math.dist(*people[["x", "y"]].to_numpy()) < 1.5
    assert people.panic.tolist() == [1, 0]


@everywhere
def test_mistakes_grow_with_panic_above_the_threshold(engine):
    def seconds(panic, mistakes=0.5):
        group = {"count": 12, "area": [13, 0, 17, 10], "panic": panic, "composure": 0, "speed": 1.2}
        sis = {"threshold": 0.3, "infection": 0, "mistakes": mistakes}
        scenario = hall([group], panic={"model": "sis", "haste": 0, "urgency": 0, "sis": sis}, **STEPPINGS[engine])
        return wayout.run(scenario, record=None, threads=1).people.exit_time.mean()

    assert seconds(0.3) == seconds(0.3, mistakes=0)
    assert seconds(0.5) > 1.08 * seconds(0.3)
    assert seconds(1) > 1.2 * seconds(0.5)


@everywhere
@pytest.mark.parametrize("start", ["people", "incident"])
def test_by_default_it_takes_a_crowd_and_spares_a_thin_one(engine, start):
    def share_panicked(count):
        people, events = [{"name": "crowd", "count": count}], []
        if start == "people":
            people.append({"name": "frightened", "count": count // 10, "panic": 1})
        else:
            events = [{"at": 1, "incident": {"position": [3, 5], "radius": 2.5}}]
        scenario = hall(people, (10, 10), panic={"model": "sis"}, events=events, **STEPPINGS[engine])
        summary = wayout.run(scenario, record=None, threads=1).summary
        assert summary["status"] == "finished"
        return summary["panicked"] / summary["placed"]

    assert share_panicked(150) > 0.4
    assert share_panicked(10) < 0.4


def test_a_guide_calms_and_hardly_catches_it():
    guides = {"guides": {"posts": [{"position": [2.6, 2.2]}]}}
    guided, alone = (after(1, room([at(0, panic=1)], more=more)).people.panic for more in (guides, {}))
    assert guided[0] < alone[0] - 0.1
    assert np.max(guided[1:]) == 0
