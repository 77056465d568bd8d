"""Results, reports and comparisons of the grid and network engines."""

import html
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from cases import door, storeys, two
from playwright.sync_api import expect
from test_browser import CHROMIUM, browser, opened, scrub  # noqa: F401
from typer.testing import CliRunner

import wayout
from wayout import examples
from wayout.cli.commands import app
from wayout.report import network, occupancy
from wayout.report.engine_answer import accord, engine_answer
from wayout.studies.agreement import Shift

HOSTILE = '"</script><b>x'
SMALL = two([{"name": "crowd", "count": 40}])
NETWORK = {"engine": "network"}


def words(path):
    page = re.sub(r"<(script|style).*?</\1>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def report(result, folder):
    wayout.write_report(result, folder / "report.html")
    return words(folder / "report.html")


@pytest.fixture(scope="module")
def stairs():
    case = storeys(60, **NETWORK)
    case["exits"][0]["name"] = HOSTILE
    return wayout.run(case)


@pytest.mark.parametrize(
    ("engine", "missing"),
    [
        ("continuous", set()),
        ("grid", {"casualties", "hurt", "peak_load", "health", "load", "extreme_time"}),
        (
            "network",
            {"casualties", "hurt", "peak_load", "health", "load", "extreme_time", "peak_density", "congested_time"},
        ),
    ],
)
def test_what_an_engine_does_not_model_is_missing(engine, missing, tmp_path):
    result = wayout.run(door(1.0, engine=engine, panic={"model": "emotion"}))
    measures = {"casualties", "hurt", "peak_load", "health", "load", "extreme_time", "peak_density", "congested_time"}
    runs = wayout.ensemble(result.scenario, 1).runs
    for table in (pd.DataFrame([result.summary]), result.people, result.density, result.trajectories, runs):
        for column in measures & set(table):
            assert set(table[column].isna()) == {column in missing}, column
    assert result.density.waiting_time.sum() > 0
    text = report(result, tmp_path)
    assert not re.search(r"\b(nan|None)\b", text)
    assert ("Casualties: not modelled" in text) == ("casualties" in missing)
    for claim in ("Not congested by", "Congested by"), ("Peak density",):
        assert any(some in text for some in claim) == ("peak_density" not in missing)
    assert ("nominal" in text) == (result.graph is not None) == (engine == "network")


def test_a_full_grid_is_no_denser_than_its_cells():
    cupboard = two([{"count": 36, "radius": 0.1}], engine="grid", time_limit=1)
    cupboard |= {"floors": [{"walkable": [0, 0, 2.3, 2.3]}], "exits": [{"line": [[0, 0], [0, 1]]}]}
    result = wayout.run(cupboard, record=None)
    assert (result.density.peak_density.max(), result.summary["extreme_time"]) == (6.25, None)


def test_the_assumptions_are_those_of_the_run(tmp_path):
    panic = {"model": "sis", "sis": {"threshold": 0.25}, "recovery": 0.5}
    case = SMALL | {"panic": panic, "choice": {"model": "load", "congestion_factor": 4.5}, "dt": 0.02}
    text = report(wayout.run(case | {"engine": "grid", "grid": {"stepping": "plain"}}, record=None), tmp_path)
    text = text[text.index("What the model leaves out") :]
    for said in ("time step of 1 s", "above 0.25 is infected", "capacity × 4.5", "panic.sis.threshold"):
        assert said in text
    for unsaid in ("0.02 s", "panic.recovery", "headway", "Its target"):
        assert unsaid not in text


def test_occupancy_is_where_people_are_at_every_frame():
    case = storeys(60, **NETWORK)
    case["people"][1] |= {"premovement": {"uniform": {"min": 0, "max": 9}}}
    case["people"].append({"floor": "floor 1", "count": 9, "arrival": {"uniform": {"min": 3, "max": 30}}})
    result = wayout.run(case, record=0.7)
    floors = {node["name"]: "out" if node["kind"] == "exit" else node["floor"] for node in result.graph["nodes"]}
    table = result.occupancy.pivot(index="time", columns="node", values="people").ffill()
    seen = result.trajectories.groupby(["time", "floor"], observed=True).size().unstack(fill_value=0)
    # A crossing within half a millisecond of a frame may be logged on either side of it.
    seen = seen[~seen.index.round(3).isin(table.index[1:])]
    counted = table.reindex(seen.index, method="ffill").T.groupby(floors).sum().T
    assert len(seen) > 100
    assert (counted[list(seen)].to_numpy() == seen.to_numpy()).all()
    assert table.iloc[-1].to_dict() == dict.fromkeys(table, 0) | {"out": 129}


def test_the_graph_and_occupancy_are_saved_and_go_with_their_result(stairs, tmp_path):
    stairs.save(tmp_path)
    for copy in (wayout.Result.open(tmp_path), pickle.loads(pickle.dumps(stairs))):
        assert copy.graph == stairs.graph
        pd.testing.assert_frame_equal(copy.occupancy, stairs.occupancy)
    wayout.run(SMALL, record=None).save(tmp_path)
    assert wayout.Result.open(tmp_path).occupancy is None
    assert not [*tmp_path.glob("graph*"), *tmp_path.glob("occupancy*")]


def test_coarse_samples_fill_each_second_of_the_queues_and_end_with_the_run():
    hall = two([{"count": 1500, "speed": 1.2}], **NETWORK)
    hall["floors"][0]["walkable"] = [0, 0, 20, 50]
    result = wayout.run(hall | {"time_limit": 200.5}, record=None)
    assert result.summary["sample_interval"] == 9
    assert result.queues.query("name == 'west' and time >= 20").time.tolist() == list(range(20, 201))
    assert result.queues.dtypes[["time", "people"]].tolist() == [np.float64, np.int32]


def test_what_repeats_on_each_storey_is_folded():
    def rows(repeat):
        changes = NETWORK | {"floors.office.repeat": repeat, "people.staff.count": 1}
        result = wayout.run(wayout.load(examples.EXAMPLES["tower"], changes), record=None)
        found = network.link_rows(result.plan, result.graph, network.families_of(result.plan, result.graph))
        assert sum(1 + way.both_ways for row in found for way in row) == len(result.graph["links"])
        return len(found)

    assert rows(4) == rows(9) < 30


def test_the_heat_map_misses_no_brief_peak():
    filling = occupancy.Filling(np.array([0, 1.2, 1.3, 2.5]), np.array([2, 9, 1, 0]), holds=9)
    assert filling.most_in(np.arange(4.0)).tolist() == [2, 9, 1, 0]
    assert filling.full_for(4.0) == pytest.approx(0.1)


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")
def test_the_graph_follows_the_clock_and_the_floor_of_the_replay(browser, stairs, tmp_path):  # noqa: F811
    def shown(page, name):
        index = [node["name"] for node in stairs.graph["nodes"]].index(name)
        return page.locator(f"[data-node='{index}'] text")

    def count(name, time):
        return str(stairs.occupancy.query("node == @name and time <= @time").people.iloc[-1])

    with opened(browser, stairs, tmp_path, width=400) as page:
        scrub(page, 20)
        page.locator(".floors button", has_text="floor 2").click()
        expect(shown(page, "stair 2")).to_be_visible()
        expect(shown(page, "stair 2")).to_have_text(count("stair 2", 20))
        page.get_by_label("Storey of the network").select_option("floor 0")
        page.get_by_label("Moment shown in the network").fill("40")
        expect(page.locator(".clock")).to_have_text("40.0 s")
        expect(shown(page, HOSTILE)).to_have_text(count(HOSTILE, 40))
        expect(shown(page, "stair 2")).to_be_hidden()
        assert page.locator("#graph td", has_text=HOSTILE).count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_the_engines_are_compared_on_the_same_seeds_and_none_is_better(tmp_path):
    study = wayout.compare(SMALL, {HOSTILE: {"people.crowd.count": 120}}, engines=True, runs=3, seed=5)
    means = {
        engine: np.mean([wayout.run(SMALL | {"engine": engine}, seed, None).evacuation_time for seed in (5, 6, 7)])
        for engine in ("continuous", "grid", "network")
    }
    gaps = study.agreement.query("variant == 'As written'").set_index("engine").percent.to_dict()
    assert gaps == pytest.approx({key: 100 * (means[key] / means["continuous"] - 1) for key in ("grid", "network")})
    assert study.effects.direction.tolist() == ["later"] * 3
    assert study.runs.groupby(["variant", "engine"]).seed.agg(list).tolist() == [[5, 6, 7]] * 6
    text = words(wayout.write_study(study, tmp_path))
    assert f"up to {max(map(abs, gaps.values())):.1f}% from the continuous engine" in text
    assert f"to “{HOSTILE}”, the evacuation time is later in every engine" in text
    assert not re.search("is (better|worse)", text)
    assert pd.read_csv(tmp_path / "runs.csv").query("engine == 'network'").extreme_time.eq("not modelled").all()


def test_runs_that_meet_one_time_limit_do_not_agree():
    study = wayout.compare(SMALL | {"time_limit": 6}, engines=True, runs=2)
    assert study.agreement.percent.isna().tolist() == [True, True]
    assert "cannot all be compared" in str(engine_answer(study)[0])


@pytest.mark.parametrize(
    ("directions", "found"),
    [
        (("later", "within noise", "sooner"), "opposite ways"),
        (("later", "later", "within noise"), "later in some only"),
        (("sooner", "sooner", "unknown"), "not known in all"),
        (("same", "within noise", "same"), "no clear change"),
    ],
)
def test_whether_engines_move_alike(directions, found):
    assert accord([Shift("", "", "", "", direction) for direction in directions]) == found


def test_an_engine_that_refuses_is_named_and_the_others_run(tmp_path):
    (tmp_path / "dense.yaml").write_text(
        "floors: [{walkable: [0, 0, 2, 2]}]\nexits: [{line: [[0, 0], [0, 2]]}]\npeople: [{count: 40, radius: 0.1}]\n"
    )
    arguments = ["compare", str(tmp_path / "dense.yaml"), "--engines", "--runs", "2", "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, arguments)
    assert done.exit_code == 0
    assert re.search("The grid engine refuses this scenario: .*dense.yaml", done.stdout)
    assert set(pd.read_parquet(tmp_path / "out" / "runs.parquet").engine) == {"continuous", "network"}
    assert "The grid engine refuses" in words(tmp_path / "out" / "report.html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"overrides": NETWORK}, "runs them all"),
        ({"variants": {"own": NETWORK}}, "may not set its own"),
        ({"overrides": {"people.crowd.count": -1}}, "count"),
    ],
)
def test_a_comparison_of_engines_is_refused(arguments, message):
    with pytest.raises(wayout.ScenarioError, match=message) as caught:
        wayout.compare(SMALL, engines=True, **arguments)
    assert len(caught.value.problems) == 1


def test_a_variant_is_not_better_for_its_engine():
    pair = wayout.compare(SMALL, {"other": NETWORK | {"people.crowd.count": 2}}, runs=3).contrasts[0]
    assert (pair.time.side(), pair.verdict) == (-1, "unclear")


def test_a_typed_network_is_reported_without_the_metres_of_its_drawing(tmp_path):
    nodes = [{"name": "hall", "holds": 80}, {"name": "street", "kind": "exit"}]
    links = [{"from": "hall", "to": "street", "name": "way", "length": 7.5, "time": 4, "capacity": 2}]
    case = {"network": {"nodes": nodes, "links": links}, "people": [{"node": "hall", "count": 80}]}
    result = wayout.run(case)
    assert set(result.people.distance) == {7.5}
    assert result.occupancy.groupby("node").people.last().to_dict() == {"hall": 0, "street": 80}
    text = report(result, tmp_path)
    assert "queued at link “way”" in text
    assert not re.search("SFPE hand figure|Share of width|[Rr]amp|Waiting,", text)
    left = wayout.run(case | {"time_limit": 10}).summary["left"]
    assert [place["node"] for place in left] == ["hall", "way"]
