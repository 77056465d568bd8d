"""Floors drawn as a block of text."""

from pathlib import Path

import jsonschema
import numpy as np
import pytest
import shapely
from ruamel.yaml import YAML

import wayout
from wayout.scenario.reference import json_schema

CLASSROOM = Path(__file__).parents[1] / "docs" / "examples" / "classroom.yaml"
ROOMS = ("#######", "#P.#..#", "#P.D..E", "#P.#..#", "#######")


def drawn(*rows, **rest):
    return {"name": "plan", "floors": [{"text": list(rows)}]} | rest


def typed(tmp_path, *rows, head="|", more="", end="\n"):
    text = f"floors:\n  - text: {head}\n" + "".join(f"      {row}\n" for row in rows) + more
    (tmp_path / "plan.yaml").write_bytes(text.replace("\n", end).encode())
    return tmp_path / "plan.yaml"


def test_the_first_row_is_at_the_top_and_letters_become_entries():
    scenario = wayout.load(drawn("#####", "#P..#", "##D##", "#...#", "#EE##"))
    assert shapely.from_wkt(scenario.floors[0].walkable).bounds == (0.389, 0.389, 1.611, 1.611)
    assert scenario.people[0].positions == ((0.6, 1.4),)
    assert scenario.exits[0].line == ((0.389, 0.389), (1.211, 0.389))
    assert scenario.doors[0].line == ((0.789, 1.1), (1.211, 1.1))
    assert wayout.load(scenario.to_dict()) == scenario


@pytest.mark.parametrize("engine", ["continuous", "grid", "network"])
def test_adults_pass_gaps_of_one_cell_in_every_engine(engine):
    result = wayout.run(drawn(*ROOMS, engine=engine), record=None)
    assert result.crossings["name"].value_counts().to_dict() == {"door 1": 3, "exit 1": 3}


def test_on_the_plain_grid_people_stand_on_the_drawn_cells_and_an_exit_passes_one_a_step():
    plan = drawn("#######", *["#PPPPP#"] * 4, "###E###", engine="grid", grid={"stepping": "plain", "attraction": 30})
    result = wayout.run(plan, record=1)
    first = result.trajectories.query("time == 0")
    assert np.allclose(first[["x", "y"]], result.scenario.people[0].positions, atol=0.002)
    gaps = np.diff(np.sort(result.people["exit_time"]))
    assert gaps.min() == pytest.approx(1)
    assert gaps.mean() < 1.2


def test_a_letter_gives_an_entry_its_place_on_its_own_floor():
    floors = [{"name": "a", "text": "####\nA.cE\n####", "cell": 1}, {"name": "b", "text": "####\n#P.E\n####"}]
    scenario = wayout.load(
        {
            "floors": floors,
            "exits": [{"name": "side", "floor": "a", "letter": "A", "open": False}],
            "people": [{"name": "child", "floor": "a", "letter": "c", "kind": "child"}],
        }
    )
    exits = [(way.name, way.floor, way.open, way.line[0][0]) for way in scenario.exits]
    assert exits == [("side", "a", False, 0.989), ("exit 2", "a", True, 3.011), ("exit 3", "b", True, 1.211)]
    assert [(g.floor, g.kind, g.positions) for g in scenario.people] == [
        ("a", "child", ((2.5, 1.5),)),
        ("b", "adult", ((0.6, 0.6),)),
    ]


def test_an_exit_in_no_wall_is_an_area():
    scenario = wayout.load(drawn("..E..", "PPPPP"))
    assert shapely.from_wkt(scenario.exits[0].area).bounds == (0.789, 0.389, 1.211, 0.811)


def test_walls_that_meet_at_their_corners_let_nobody_through():
    (error,) = wayout.check(drawn("#######", "#PP#..#", "#P#...E", "##....#", "#######")).errors
    assert "no way out" in error.message


@pytest.mark.parametrize(
    ("rows", "how"),
    [
        (ROOMS, {"end": "\r\n"}),
        ([row + " \t" for row in ROOMS], {}),
        ([row.replace(".", " ") for row in ROOMS], {}),
        (["", *ROOMS, ""], {"head": "|+", "more": "    # A comment.\n"}),
        (["  " + row for row in ROOMS], {"head": "|2"}),
    ],
)
def test_the_way_of_typing_changes_nothing(tmp_path, rows, how):
    assert wayout.load(typed(tmp_path, *rows, **how)) == wayout.load(drawn(*ROOMS))


def test_blanks_are_floor_only_within_the_walls():
    scenario = wayout.load(drawn("  ###", "###P#", "#   #", "#E###"))
    assert shapely.from_wkt(scenario.floors[0].walkable).area == pytest.approx(4 * 0.16, rel=0.1)


@pytest.mark.parametrize(
    ("rows", "how", "line", "words"),
    [
        (["#####", "#P.xE", "#####"], {}, 4, "row 2, column 4: 'x' stands for nothing"),
        (["#####", "#P\t.E", "#####"], {}, 4, "row 2, column 3: a tab"),
        (["#####", "#P.", "#...E", "#####"], {}, 4, "row 2, column 4: the floor is open to the outside"),
        (["#####", "#P..E", "", "#####"], {}, 5, "row 3, column 1: this row is empty"),
        (["####E", "#P..#", "#####"], {}, 3, "row 1, column 5: this exit has no floor"),
        (["#####", "#...#", "#PD.E", "#...#"], {}, 5, "row 3, column 3: a door is a straight run"),
        (["  ####", "  #P.E", "###..#", "#P...#"], {}, 5, "takes it for a comment"),
        (ROOMS, {"head": ""}, 2, "takes # for a comment"),
        (ROOMS, {"head": ">"}, 2, "run together"),
        (["#####", "#P..#", "#####"], {}, 2, "mark them with E"),
        (["#####", "AP..A", "#####"], {"more": "exits: [{letter: A}]"}, 6, "2 separate exits"),
        (ROOMS, {"more": "doors: [{letter: Q}]"}, 8, "not in the text"),
        (ROOMS, {"more": "people: [{letter: P, count: 9}]"}, 8, "leave out count"),
        (ROOMS, {"more": "    cell: 40"}, 8, "at most 5"),
        (["#####", "#...E", "#PP.#", "#####"], {"more": "    cell: 0.3"}, 5, "bodies need 0.40 m"),
        (["." * 501] * 500, {}, 2, "at most 250,000 cells"),
    ],
)
def test_a_mistake_is_told_with_its_place(tmp_path, rows, how, line, words):
    (error,) = wayout.check(typed(tmp_path, *rows, **how)).errors
    assert error.line == line
    assert words in error.message


def test_the_example_is_sound_and_meets_the_schema():
    assert not wayout.check(CLASSROOM).problems
    jsonschema.validate(YAML(typ="safe").load(CLASSROOM), json_schema())
