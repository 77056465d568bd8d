"""Networks without a plan, given capacities, and graphs in and out."""

import random
from pathlib import Path

import jsonschema
import networkx as nx
import pytest
from cases import door, storeys
from ruamel.yaml import YAML
from typer.testing import CliRunner

import wayout
from wayout.building.graph import graph_of
from wayout.cli.commands import app
from wayout.scenario.reference import json_schema
from wayout.studies.variants import variants_of

SCHOOL = Path(__file__).parents[1] / "docs" / "examples" / "school.yaml"
SMALLEST = """\
network:
  nodes:
    - {name: a, holds: 9}
    - {name: out, kind: exit}
  links:
    - {from: a, to: out, time: 3, capacity: 1}
people:
  - {node: a, count: 3}
"""


def link(origin, to, time=None, capacity=1, **rest):
    return {"from": origin, "to": to, "time": time, "capacity": capacity} | rest


def network(links, count=1, *, holds=None, group=None, **rest):
    """People start in `a`. A name that begins with `out` or `stair` says what the node is."""

    def node(name):
        if name.startswith("out"):
            return {"name": name, "kind": "exit"}
        return {"name": name, "holds": (holds or {}).get(name, 500), "kind": "stair" if "stair" in name else "room"}

    nodes = [node(name) for name in dict.fromkeys(way[end] for way in links for end in ("from", "to"))]
    people = [{"node": "a", "count": count} | (group or {})]
    return {"network": {"nodes": nodes, "links": links}, "people": people} | rest


def finished(scenario):
    result = wayout.run(scenario, record=None)
    assert result.status == "finished"
    return result


def times_at(result, name):
    return result.crossings.query("name == @name")["time"].to_numpy()


def test_a_lone_walker_takes_the_sum_of_the_times():
    links = [link("a", "b", 3.33), link("b", "c", 0), link("c", "d", 7.21, length=30), link("d", "out", 2.25)]
    assert finished(network(links, group={"premovement": 0.17})).evacuation_time == 12.96


def test_a_link_without_a_time_is_walked_at_ones_own_speed():
    links = [link("a", "b", length=10.3), link("b", "out", length=0.2)]
    assert finished(network(links, group={"speed": 1.5})).evacuation_time == 7


def test_a_crowd_on_a_link_slows_nobody():
    scenario = network([link("a", "out", length=15, capacity=2)], 61, group={"speed": 1.5})
    assert finished(scenario).evacuation_time == 10 + 30


def test_a_long_time_on_a_short_link_is_no_stall():
    assert finished(network([link("a", "out", 900, length=0)])).evacuation_time == 900


def test_a_whim_does_not_start_the_time_of_a_link_anew():
    result = finished(network([link("a", "out", 40)], 60, group={"panic": 0.9}, panic={"model": "sis"}))
    entered = result.crossings.query("name == 'a to out'").set_index("id")["time"]
    assert (result.people["exit_time"] - entered).max() < 41


def test_a_comparison_can_lose_each_exit():
    scenario = network([link("a", "out near", 3), link("a", "out far", 8)])
    found = variants_of([scenario], None, True, {})
    assert [finished(variant.scenario).evacuation_time for variant in found] == [3, 8, 3]


def test_a_queue_passes_at_the_capacity_and_a_full_node_backs_up():
    result = finished(network([link("a", "b", 4, 2), link("b", "out", 6, 0.7)], 100, holds={"b": 3}))
    assert result.evacuation_time == pytest.approx(10 + 99 / 0.7, abs=1e-3)
    # The last enters the first link once there is room for them on it, which holds 10, or in the node.
    assert times_at(result, "a to b")[-1] == pytest.approx(4 + (99 - 13) / 0.7, abs=1e-3)


@pytest.mark.parametrize(
    ("rule", "kinds", "capacity"),
    [
        ("calibration", ("room", "room"), 1.3 * 1.7),
        ("calibration", ("room", "stair"), 1.01 * 1.7),
        ("sfpe", ("corridor", "corridor"), 1.3 * 1.6),
        ("gb50016", ("room", "corridor"), 1.3 * 2),
        ("gb50016", ("corridor", "corridor"), 0.75 * 2),
    ],
)
def test_a_width_gives_the_capacity_of_the_rule(rule, kinds, capacity):
    scenario = network([link("a", "b", 1, None, width=2), link("b", "out", 1, 9)], 21)
    scenario["network"]["capacities"] = rule
    for node, kind in zip(scenario["network"]["nodes"], kinds, strict=False):
        node["kind"] = kind
    assert finished(scenario).evacuation_time == pytest.approx(2 + 20 / capacity, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("model", "weight"), [("load", "time"), ("nearest", "length")])
def test_routes_go_by_the_typed_values_alone(seed, model, weight):
    chance, graph = random.Random(seed), nx.DiGraph()
    graph.add_nodes_from((number, {"holds": chance.choice([1, 50, 3000])}) for number in range(10))
    graph.add_edges_from([(0, "x"), (1, "y"), *((n, chance.randrange(max(n - 3, 0), n)) for n in range(1, 10))])
    graph.add_edges_from((a, b) for a, b in nx.complete_graph(10, nx.DiGraph).edges if abs(a - b) < 3)
    nx.set_node_attributes(graph, {"x": {"kind": "exit"}, "y": {"kind": "exit"}, 9: {"people": 1}})
    for *_, values in graph.edges(data=True):
        values.update(time=chance.uniform(1, 2), length=chance.uniform(1, 3), capacity=chance.choice([0.3, 5]))
    _, best = min(nx.single_source_dijkstra(graph, 9, way_out, weight=weight) for way_out in "xy")
    result = finished({"network": graph, "choice": {"model": model}})
    assert result.evacuation_time == pytest.approx(nx.path_weight(graph, best, "time"), abs=1e-3)


def test_by_default_a_loaded_link_sends_people_to_another():
    links = [link("a", "out near", 10, 0.5), link("a", "out far", 14, 2)]
    assert finished(network(links, 200)).summary["exits"]["out far"] > 100
    assert finished(network(links, 200, choice={"model": "nearest"})).summary["exits"]["out far"] == 0


@pytest.mark.parametrize("name", ["out near", "b to out near"])
def test_those_on_a_link_get_out_when_it_or_its_exit_shuts_and_the_rest_turn_back(name):
    links = [link("a", "b", 1, both_ways=True), link("b", "out near", 10), link("a", "out far", 100)]
    result = finished(network(links, 20, events=[{"at": 5.5, "close": name}]))
    assert result.summary["exits"] == {"out near": 5, "out far": 15}


def test_nobody_goes_against_a_link():
    links = [link("a", "b", 1), link("b", "out near", 10), link("a", "out far", 100)]
    result = wayout.run(network(links, 3, events=[{"at": 2.5, "close": "out near"}]), record=None)
    assert (result.status, result.summary["trapped"]) == ("incomplete", 1)


def test_an_exit_that_starts_shut_waits_for_its_event():
    scenario = network([link("a", "out", 3)], events=[{"at": 20, "open": "out"}])
    scenario["network"]["nodes"][1]["open"] = False
    assert finished(scenario).evacuation_time == 23


def test_wheelchairs_take_no_link_of_a_stair():
    links = [link("a", "stair", 1), link("stair", "out near", 1), link("a", "out far", 50)]
    assert finished(network(links, group={"kind": "wheelchair"})).evacuation_time == 50


def test_positions_keep_their_proportions():
    scenario = network([link("a", "b", 1), link("b", "out", 1)])
    for node, position in zip(scenario["network"]["nodes"], [[0, 0], [0, 1], [2, 1]], strict=True):
        node["position"] = position
    points = [(node["x"], node["y"]) for node in graph_of(wayout.check(scenario).building)["nodes"]]
    assert points == [(0, 0), (0, 13.5), (27, 13.5)]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (
            "to: out",
            "to: otu",
            6,
            "network.links.a to otu.to = 'otu': there is no node of this name; did you mean 'out'",
        ),
        ("from:", "form:", 6, "did you mean 'from'"),
        (", capacity: 1", "", 6, "network.links.a to out: give it a capacity"),
        ("time: 3", "time: 3, length: 300", 6, "over 20 m/s"),
        ("holds: 9", "holds: -1", 3, "network.nodes.a.holds = -1: must be at least 1"),
        (", holds: 9", "", 3, "give holds or area"),
        ("from: a, to: out", "from: out, to: a", 6, "an exit only leads out"),
        ("from: a", "name: out, from: a", 6, "this name is taken"),
        ("count: 3", "count: 10", 8, "10 people start in 'a', which holds 9"),
        ("node: a", "node: out", 8, "no such node to start in"),
        ("capacity: 1", "capacity: 1, open: false", 8, "node = 'a': there is no way out from here: every way"),
        ("count: 3", "count: 3, family_size: 3", 8, "need a plan"),
        ("holds: 9", "holds: 9, people: 2", 7, "network.node_people"),
        ("people:", "engine: grid\npeople:", 7, "only the network engine"),
        ("people:", "guides: {count: 2}\npeople:", 7, "guides stand at places on a plan"),
        ("people:", "floors: [{walkable: [0, 0, 5, 5]}]\npeople:", 7, "a plan or a typed network"),
        ("people:", "events: [{at: 1, close: a to ot}]\npeople:", 7, "no link or exit of this name; did you mean"),
        (SMALLEST, "network: none.graphml", 1, "cannot read this file"),
    ],
)
def test_a_mistake_is_told_by_the_users_key_and_line(tmp_path, old, new, line, words):
    (tmp_path / "net.yaml").write_text(SMALLEST.replace(old, new))
    errors = wayout.check(tmp_path / "net.yaml").errors
    assert [error.line for error in errors if words in str(error)] == [line]


def test_settings_that_the_typed_values_do_not_decide_get_a_warning():
    scenario = network([link("a", "out", 3, length=4)], group={"speed": 1}, panic={"model": "sis"})
    keys = {warning.key for warning in wayout.check(scenario, {"choice.model": "quickest"}).warnings}
    assert keys >= {"people.group 1.speed", "panic.model", "choice.model"}


def test_a_saved_result_reopens_with_the_scenario_as_typed(tmp_path):
    jsonschema.validate(YAML(typ="safe").load(SCHOOL), json_schema())
    result = wayout.run(SCHOOL, out=tmp_path)
    opened = wayout.Result.open(tmp_path)
    assert (opened.scenario, opened.scenario.floors, opened.summary["warnings"]) == (wayout.load(SCHOOL), (), [])
    assert wayout.run(opened.scenario, record=None).evacuation_time == result.evacuation_time


def test_a_given_capacity_replaces_the_rule_in_the_network_engine_only():
    scenario = door(1.0, [{"area": [0, 0, 7, 8], "count": 21}], declared=True, network={"given": {"door": 0.25}})
    passing = times_at(finished(scenario | {"engine": "network"}), "door")
    assert passing[-1] - passing[0] == pytest.approx(80, abs=2e-3)
    assert [warning.key for warning in wayout.check(scenario).warnings] == ["network.given"]
    sources = {v["name"]: v["capacity_source"] for *_, v in wayout.network_of(scenario).edges(data=True)}
    assert (sources["door"], sources["exit 1"]) == ("given", "laboratory calibration, opening")


def test_given_names_are_those_of_the_graph():
    graph = wayout.network_of(storeys())
    stair = next(name for name, kind in graph.nodes(data="kind") if kind == "stair")
    given = {"given": {stair: 0.5, f"{stair} (top)": 0.3}, "holds": {stair: 4}}
    graph = wayout.network_of(storeys() | {"network": given})
    assert {v["name"]: v["capacity"] for *_, v in graph.out_edges(stair, data=True)} == {
        f"{stair} (top)": 0.3,
        f"{stair} (bottom)": 0.5,
    }
    assert (graph.nodes[stair]["holds"], graph.nodes[stair]["holds_source"]) == (4, "given")
    errors = wayout.check(storeys() | {"engine": "network", "network": {key: {stair + "x": 1} for key in given}}).errors
    assert [f"did you mean '{stair}'" in error.message for error in errors] == [True, True]


def values_of(graph):
    links = [(a, b, v["time"], v["length"], v["capacity"], v["open"]) for a, b, v in graph.edges(data=True)]
    return {name: (v["kind"], v.get("holds"), v.get("people")) for name, v in graph.nodes(data=True)}, sorted(links)


def test_a_typed_network_comes_back_from_networkx_the_same():
    scenario = network(
        [link("a", "b", 4, 2, both_ways=True), link("b", "out", 6, 0.7), link("a", "out", 9)], 60, group={"name": "a"}
    )
    graph = wayout.network_of(scenario)
    assert values_of(wayout.network_of({"network": graph})) == values_of(graph)
    assert finished({"network": graph}).evacuation_time == finished(scenario).evacuation_time


def test_the_graph_of_a_plan_comes_back_from_graphml_and_travels_with_the_scenario(tmp_path):
    plan = door(1.0, [{"area": [0, 0, 7, 8], "count": 100}], declared=True, engine="network")
    YAML().dump(plan, tmp_path / "plan.yaml")
    done = CliRunner().invoke(app, ["export", str(tmp_path / "plan.yaml"), "--graphml", str(tmp_path / "g.graphml")])
    assert done.exit_code == 0
    (tmp_path / "net.yaml").write_text("network: g.graphml")
    scenario = wayout.load(tmp_path / "net.yaml")
    (tmp_path / "g.graphml").unlink()
    assert values_of(wayout.network_of(scenario)) == values_of(wayout.network_of(plan))
    assert finished(scenario).evacuation_time == pytest.approx(finished(plan).evacuation_time, rel=0.1)


def test_an_undirected_graph_goes_both_ways_but_only_into_an_exit():
    graph = nx.path_graph(["out", "b", "a"])
    nx.set_node_attributes(graph, {"out": {"kind": "exit"}, "b": {"holds": 5}, "a": {"holds": 5, "people": 2}})
    nx.set_edge_attributes(graph, {edge: {"time": 2, "capacity": 1, "colour": "red"} for edge in graph.edges})
    assert set(wayout.network_of({"network": graph}).edges()) == {("a", "b"), ("b", "a"), ("b", "out")}
    for rule, placed in (("add", 3), ("ignore", 1)):
        scenario = {"network": {"graph": graph, "node_people": rule}, "people": [{"node": "b", "count": 1}]}
        assert len(wayout.check(scenario).people) == placed


def test_an_attribute_that_looks_meant_for_a_key_is_not_ignored():
    graph = nx.DiGraph([("a", "out", {"length": 5, "travel_time": 9, "capacity": 1})])
    with pytest.raises(wayout.ScenarioError, match="'travel_time'; rename it to 'time'"):
        wayout.load({"network": graph})
