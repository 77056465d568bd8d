"""Variants on the same seeds: where they come from, the verdicts, the folder and the page."""

import re

import numpy as np
import pandas as pd
import pytest
from cases import door, storeys, two
from playwright.sync_api import sync_playwright
from scipy import stats
from test_browser import CHROMIUM, QUIET

import wayout
from wayout.studies.contrasts import contrast
from wayout.studies.variants import variants_of

SMALL = two([{"name": "crowd", "count": 20}])
HOSTILE = "=1+1 </script><b>x"
FEW = {"people.crowd.count": 5}


def names(*sources, given=None, lose=False):
    return [variant.name for variant in variants_of(sources, given, lose, {})]


def test_where_variants_and_the_baseline_come_from():
    one, both = (SMALL | {"variants": [{"name": "few", "set": FEW}, {"name": "plain"}][:n]} for n in (1, 2))
    assert names(both) == ["few", "plain"]
    assert names(one) == ["As written", "few"]
    assert names(both, given={"mine": FEW}) == ["As written", "mine"]
    assert names(both, lose=True) == ["As written", "Without west", "Without east"]
    assert names(SMALL | {"name": "old"}, SMALL | {"name": "new"}) == ["old", "new"]
    assert names(SMALL, SMALL) == ["Scenario (1)", "Scenario (2)"]
    with pytest.raises(wayout.ScenarioError, match="two variants have this name"):
        names(SMALL, given={"As written": FEW})


def test_every_faulty_variant_is_named_with_its_line_before_any_run(tmp_path):
    (tmp_path / "hall.yaml").write_text("""floors: [{walkable: [0, 0, 9, 9]}]
exits: [{line: [[0, 1], [0, 2]]}]
people: [{name: crowd, count: 5}]
variants:
  - {name: sound}
  - name: slip
    set:
      dt: 0.05
      people.crwd.count: 3
  - {name: full, set: {people.crowd.count: 5000}}
  - {name: lucky, set: {seed: 4}}
""")
    with pytest.raises(wayout.ScenarioError) as caught:
        wayout.compare(tmp_path / "hall.yaml", progress=lambda *_: pytest.fail("it ran"))
    places = [(problem.key, problem.line) for problem in caught.value.problems]
    assert places == [("variants.slip", 9), ("variants.full", 10), ("variants.lucky", 11)]
    assert "did you mean 'crowd'" in str(caught.value)
    assert "--set" not in str(caught.value)


def test_differences_are_paired_by_seed():
    found = wayout.compare(SMALL, {"again": {}, "slow": {"people.crowd.speed": 0.6}}, runs=5, seed=3)
    assert [(c.variant, c.against, c.verdict) for c in found.contrasts] == [
        ("again", "As written", "same"),
        ("slow", "As written", "worse"),
        ("slow", "again", "worse"),
    ]
    times = found.runs.pivot_table(index="seed", columns="variant", values="evacuation_time")
    assert times.index.tolist() == [3, 4, 5, 6, 7]
    row = found.differences.query("variant == 'slow' and measure == 'evacuation_time'").iloc[0]
    expected = stats.ttest_rel(times["slow"], times["As written"]).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected))


def table(sooner=0.0, **columns):
    calm = {
        "status": "finished",
        "left_behind": 0,
        "casualties": 0,
        "in_refuge": 0,
        "harm_modelled": True,
        "engine": "",
    }
    times = {"last_exit_time": np.array([100, 104, 98, 110, 101]) - sooner}
    return pd.DataFrame(calm | dict.fromkeys(("mean_panic", "peak_panic", "extreme_time"), 0) | times | columns)


ONE = [0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("own", "base", "verdict", "reverse"),
    [
        (table(20), table(), "better", "worse"),
        (table(np.array([3, -2, 1, -1, 2])), table(), "within noise", "within noise"),
        (table(20, left_behind=3, casualties=3), table(), "worse", "better"),
        (table(20, left_behind=ONE, casualties=ONE), table(), "unclear", "unclear"),
        (table(20, in_refuge=1), table(), "unclear", "unclear"),
        (table(20, left_behind=2, status="stalled"), table(left_behind=2, status="incomplete"), "unclear", "unclear"),
        (table(left_behind=2, casualties=2), table(left_behind=5), "unclear", "unclear"),
        (table(casualties=np.nan, harm_modelled=False), table(left_behind=2, casualties=2), "unclear", "worse"),
    ],
)
def test_losing_people_never_passes_for_a_better_time(own, base, verdict, reverse):
    assert contrast("b", own, "a", base, "last_exit_time").verdict == verdict
    assert contrast("a", base, "b", own, "last_exit_time").verdict == reverse


def test_losing_an_exit_drops_the_events_that_open_it():
    found = wayout.compare(SMALL | {"events": [{"at": 2, "open": "west"}]}, lose_each_exit=True, runs=2)
    assert found.variants["Without west"].summary["exits"] == {"west": 0, "east": 20}
    assert found.variants["Without east"].summary["exits"] == {"west": 20, "east": 0}


@pytest.mark.parametrize("open_at_first", [True, False])
def test_losing_the_only_exit_is_a_finding(open_at_first, tmp_path):
    exits = [{"name": "west", "line": [[0, 4], [0, 6]], "open": open_at_first}]
    found = wayout.compare(SMALL | {"exits": exits, "events": [{"at": 2, "open": "west"}]}, lose_each_exit=True, runs=2)
    assert found.contrasts[0].verdict == "worse"
    page = wayout.write_study(found, tmp_path).read_text("utf-8")
    assert "20 more people a run are left behind" in page
    assert "“Last person out” is not an evacuation time" in page


@pytest.fixture(scope="module")
def crush():
    afraid = {"panic.model": "emotion", "harm": {"safe_load": 0, "compression": 1}, "guides.count": 1}
    crowd = [{"count": 80, "area": [4, 0, 8, 8], "urgency": 1, "panic": 0.8}]
    return wayout.compare(door(0.8, crowd), {HOSTILE: afraid}, runs=3)


def test_the_folder(crush, tmp_path):
    for name in ("notes.txt", "runs.csv"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(wayout.ResultError, match="is not a Wayout comparison"):
        wayout.write_study(crush, tmp_path)
    assert (tmp_path / "runs.csv").read_text() == "mine"

    out = tmp_path / "out"
    wayout.write_study(wayout.compare(SMALL, lose_each_exit=True, runs=2), out)
    (out / "notes.txt").write_text("mine")
    wayout.write_study(crush, out)
    assert (out / "notes.txt").exists()
    assert not (out / "typical-3.html").exists()
    pd.testing.assert_frame_equal(pd.read_parquet(out / "runs.parquet"), crush.runs)
    readable = pd.read_csv(out / "runs.csv")
    assert readable["variant"].iloc[-1] == f"'{HOSTILE}"
    assert readable["casualties"].iloc[0] == "not modelled"
    again = wayout.run(out / "scenario-2.json", seed=3, record=None).summary
    assert again["casualties"] == crush.runs["casualties"].iloc[-1] > 0


def test_each_floor_has_a_map_even_where_variants_differ_in_floors(tmp_path):
    afraid = {"panic": {"model": "emotion"}}
    page = wayout.write_study(wayout.compare([storeys(5, **afraid), SMALL | afraid], runs=2), tmp_path)
    drawn = re.findall(r'aria-label="Mean panic on (.*?) in', page.read_text("utf-8"))
    assert sorted(drawn) == ["floor 0", "floor 1", "floor 2", "ground"]


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")
def test_the_page_on_a_phone(crush, tmp_path):
    path, requests = wayout.write_study(crush, tmp_path), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[f"--disable-{what}" for what in QUIET])
        page = browser.new_context(offline=True, viewport={"width": 400, "height": 800}).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        assert page.locator(".lead").inner_text().startswith(f"“{HOSTILE}” is worse than “As written”")
        assert "Casualties: not modelled" in page.locator(".figures").inner_text()
        assert page.locator(".maps .guide-marks").count() == page.locator(".casualty-marks.halo").count() == 1
        page.get_by_text("Replay a typical run").last.click()
        assert f"seed {crush.variants[HOSTILE].typical_seed}" in page.locator("footer").inner_text()
