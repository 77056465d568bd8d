"""What the report says of panic, casualties, refuges and single people."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from test_report import HOSTILE, TOWER, drawn, table, texts, words

import wayout
from wayout.report import crush, fear, stories, timeline, wording
from wayout.report.charts import Axis
from wayout.state import minds

SCARE = {
    "floors": [{"walkable": [0, 0, 20, 8]}],
    "exits": [{"name": "front", "line": [[0, 3], [0, 5]]}, {"name": HOSTILE, "line": [[20, 3], [20, 4]]}],
    "signs": [{"name": "aisle", "position": [10, 8], "facing": [0, -1], "to": HOSTILE}],
    "dangers": [{"name": HOSTILE, "position": [12, 1], "radius": 3}],
    "people": [{"name": HOSTILE, "count": 40, "premovement": 1}],
    "panic": {"model": "emotion", "contagion": 0.25},
    "guides": {"posts": [{"position": [4, 6]}]},
    "events": [
        {"at": 2, "incident": {"position": [16, 4], "radius": 10, "strength": 1.5}},
        {"at": 5, "close": HOSTILE},
        {"at": 7, "announce": {"shut": HOSTILE, "use": "front"}},
        {"at": 7, "turn": {"sign": "aisle", "to": "front"}},
    ],
}
CRUSH = {
    "calibration": "laboratory",
    "time_limit": 40,
    "floors": [{"name": "club", "walkable": [0, 0, 6, 6]}],
    "exits": [{"name": "front", "line": [[0, 2.6], [0, 3.4]]}],
    "people": [{"count": 80, "panic": 1, "composure": 0}],
    "panic": {"model": "emotion"},
    "harm": {"safe_load": 0.05, "compression": 0.2, "extreme_density": 4},
}
SHELTER = TOWER | {
    "refuges": [{"name": "bay", "floor": "office 2", "area": [9, 0, 12, 3]}],
    "people": [*TOWER["people"], {"name": "wheels", "floor": "office 2", "kind": "wheelchair", "count": 1}],
}


@pytest.fixture(scope="module")
def scare():
    return wayout.run(SCARE)


@pytest.fixture(scope="module")
def crushed():
    return wayout.run(CRUSH, record=None)


@pytest.fixture
def report(tmp_path):
    def written(result):
        wayout.write_report(result, tmp_path / "report.html")
        text = words(tmp_path / "report.html")
        assert not re.search(r"\b(nan|NaN|None)\b", text)
        return text[: text.index("Replay")], text

    return written


@pytest.mark.parametrize("status", ["incomplete", "time_limit"])
def test_casualties_are_the_answer_and_leave_no_evacuation_time(status, crushed, report):
    answer, text = report(replace(crushed, summary=crushed.summary | {"status": status}))
    times = crushed.people["casualty_time"].dropna()
    assert f"No evacuation time {len(times)} casualties" in answer
    assert f"between {times.min():.0f} s and {times.max():.0f} s, near exit “front” on “club”" in answer
    assert not re.search(r"\d\.\d s|trapped", answer)
    assert f"Person {times.idxmin()}" in text
    exposed = crushed.people["extreme_time"]
    assert f"{(exposed > 0).sum()} people spent {exposed.sum():,.0f} person-seconds at extreme density" in text


def test_people_in_a_refuge_are_safe_and_still_in_the_building(report):
    answer, text = report(result := wayout.run(SHELTER, record=None))
    for said in ("until all were out or in a refuge", "20 of 21", "1 person waits in a refuge (“bay”)"):
        assert said in answer
    assert "they are still in the building" in answer
    assert "everyone " not in answer
    assert "still there" not in text
    assert "bay" not in text[text.index("Flow at doors") : text.index("When floors")]
    assert stories.story_of(result, 20)[-1][1].startswith("Reached the refuge “bay”")


def test_what_was_not_modelled_is_never_zero(report):
    answer, text = report(wayout.run(TOWER, record=None))
    assert "panic, harm, smoke and fire are not modelled" in answer
    assert not re.search("panicked|Casualties|Mild fear", text)
    answer, text = report(wayout.run(SCARE | {"harm": {"model": "none"}}, record=None))
    assert "Casualties not modelled" in answer
    assert "Nobody fell" not in text
    _, text = report(wayout.run(CRUSH | {"panic": {}, "harm": {"model": "crush"}, "time_limit": 3}, record=None))
    assert "Nobody fell" in text
    assert "What raised it" not in text


def test_panic_comes_with_its_events_and_its_caveats(scare, report):
    answer, text = report(scare)
    assert f"{scare.summary['panicked']} people panicked" in answer
    assert f"The number panicking peaked at {scare.panic['time'][scare.panic['panicking'].idxmax()]:.0f} s" in text
    for said in (
        "not measured truth",
        "Mild fear can also speed an evacuation up",
        f"7.0 s Announcement: “{HOSTILE}” is shut, use “front”",
        "7.0 s Sign “aisle” turns to “front”",
        "where a guide began",
        "until they see it or are told",
    ):
        assert said in text
    assert re.findall(r"\bpanic\.([a-z]+)[A-Z].*?\.\s*([\d.]+) 1/s", text) == [("contagion", "0.25")]
    assert "Panic is not modelled" not in text


def test_a_panic_run_without_length_has_a_report(report):
    assert "41 people still inside" in report(wayout.Simulation(SCARE).result())[0]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"choice": {"model": "congestion", "herding": True}}, ["people queueing there / 10", "up to 30% cheaper"]),
        ({"choice": {"model": "utility", "styles": {"hesitant": 0.2}}}, ["greatest capacity", "20% hesitant"]),
        ({"choice": {"model": "quickest"}, "knowledge": {"closures": "known"}}, ["quickest given", "knows at once"]),
        ({"people": [{"name": "guests", "floor": "lobby", "count": 2, "knows": []}]}, ["“guests” may not know"]),
    ],
)
def test_assumptions_follow_the_scenario(settings, said, report):
    _, text = report(wayout.run(TOWER | {"time_limit": 1} | settings, record=None))
    assert [phrase for phrase in said if phrase not in text] == []
    assert ("Everyone knows the whole building" in text) == ("people" not in settings)


def test_every_event_and_reason_has_words():
    assert tuple(wording.SOURCES) == minds.SOURCES
    assert len({wording.line(event, "", "x") for event in minds.EVENTS}) == len(minds.EVENTS)
    reasons = ["", *minds.REASONS[len(minds.SOURCES) :]]
    assert len({wording.line("changed exit", why, "x") for why in reasons}) == len(reasons)
    assert wording.line("changed exit", "shut", "{0}") == "Changed exit to “{0}”, because their way was shut."


def test_a_story_goes_from_start_to_exit_and_says_why_the_exit_changed(scare):
    change = scare.story.query("event == 'changed exit' and why == 'shut'").iloc[0]
    person, told = scare.people.iloc[change["id"]], stories.story_of(scare, change["id"])
    assert told[0] == (0, "Began on “floor 1”.")
    assert (change["time"], "Changed exit to “front”, because their way was shut.") in told
    assert told[-1] == (person["exit_time"], "Got out by “front”.")
    assert [time for time, _ in told] == sorted(time for time, _ in told)
    assert sum(text.startswith("Set off") for _, text in told) == 1
    with pytest.raises(KeyError, match="0 to 40"):
        stories.story_of(scare, 41)


def test_stories_are_cut_to_the_room_that_is_left(crushed):
    whole = stories.pack_stories(crushed, [], None, 10**6)
    cut = stories.pack_stories(crushed, [], None, room := len(whole.packed) * 2 // 3)
    assert (whole.told, 0 < cut.told < 80, len(cut.packed) <= room) == (80, True, True)
    assert stories.pack_stories(crushed, [], None, 10) is None


def test_sources_are_shares_of_all_panic_added():
    people = pd.DataFrame(0.0, range(3), [f"panic_from_{name}" for name in minds.SOURCES])
    people["panic_from_incident"], people["panic_from_stress"] = [0.5, 0.5, 0], [3, 0, 0]
    found = [(source.words, source.share, source.chief_for) for source in fear.sources(people)]
    assert found == [("crowding and pressure", 0.75, 1), ("an incident", 0.25, 1)]


def test_a_long_course_keeps_a_short_peak():
    rows = pd.DataFrame({"time": np.arange(5000.0), "inside": 9, "mean": 0.0, "peak": 0.0, "afraid": 0, "panicking": 0})
    rows.loc[1234, "mean"] = 0.52
    assert " 50.00 " in fear.course(rows, 5000).levels.curves[0].path


def test_the_colours_of_panic_grow_darker():
    light = [np.dot([0.2126, 0.7152, 0.0722], np.power(list(bytes.fromhex(c[1:])), 2.2)) for c in fear.PANIC.colours]
    assert light == sorted(light, reverse=True)


def test_events_close_together_share_a_label():
    some = [timeline.Moment(at, "close", "") for at in (10, 50, 50, 52)]
    assert timeline.chart_marks(some, Axis(100, 20)) == [(10, "1"), (50, "2\N{EN DASH}4"), (52, "")]


def test_a_casualty_is_near_an_opening_of_their_own_floor_or_none():
    plan = {"flights": [], "portals": [{"name": "d", "kind": "door", "floor": "a", "line": [[0, 0], [0, 1]]}]}
    rows = [
        ("casualty", 9, "a", 1, 1),
        ("casualty", 3, "a", 9, 1),
        ("casualty", 5, "b", 1, 1),
        ("inside", None, "a", 0, 0),
    ]
    assert crush.casualties(table("outcome casualty_time floor x y", rows), plan)["near"].tolist() == ["", "", "d"]


def test_the_plan_has_signs_dangers_posts_and_refuges(tmp_path):
    found = drawn(SCARE, tmp_path)
    assert texts(found["label of-sign"]) == [f"aisle → {HOSTILE}"]
    assert texts(found["label of-danger"]) == [HOSTILE, "incident at 2 s"]
    # One of each in the legend, and one on the floor.
    assert [len(found[f"symbol {kind}"]) for kind in ("signs", "dangers", "incidents", "posts")] == [2, 2, 2, 2]
    found = drawn(SHELTER | {"dangers": [{"floor": "office 4", "position": [5, 5]}]}, tmp_path)
    assert texts(found["label of-refuge"]) == ["bay"]
    assert "office 4" in texts(found["heading"])
