"""The command line, as users call it."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from cases import door, storeys, two

import wayout
from wayout import examples
from wayout.cli import options, telling

ROOT = Path(__file__).parents[1]


@pytest.fixture
def wayout_command(tmp_path):
    def call(*arguments):
        command = [sys.executable, "-m", "wayout", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr
        return done

    (tmp_path / "door.json").write_text(json.dumps(door(1.0)))
    return call


def test_help_imports_nothing_heavy():
    code = "import sys, wayout.cli; print({'numpy', 'numba', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_new_check_run_report(wayout_command, tmp_path):
    assert wayout_command("new", "hall.yaml").returncode == 0
    assert "exists already" in wayout_command("new", "hall.yaml").stderr
    assert "100 people, 1 storey with 177 m²" in wayout_command("check", "hall.yaml").stdout
    assert "north door" in (tmp_path / "hall-plan.svg").read_text()
    done, report = wayout_command("run", "hall.yaml"), tmp_path / "hall-result" / "report.html"
    assert done.returncode == 0
    assert f"{wayout.Result.open(report.parent).evacuation_time:.1f} s" in done.stdout
    assert str(report) in done.stdout
    first = report.read_bytes()
    report.unlink()
    assert wayout_command("report", "hall-result").returncode == 0
    assert report.read_bytes() == first


def test_json_prints_the_summary_alone(wayout_command):
    done = wayout_command(
        "run", "door.json", "--json", "--seed", "4", "--set", "people.group 1.count=7", "--record", "0"
    )
    assert json.loads(done.stdout) == wayout.run(wayout.load(door(1.0), {"people.0.count": 7}), seed=4).summary


def test_status_3_says_who_did_not_get_out(wayout_command):
    done = wayout_command("run", "door.json", "--set", "time_limit=5")
    assert done.returncode == 3
    assert "time limit" in done.stdout
    assert "of group 1 around" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "missing.yaml"], "missing.yaml: cannot read this file"),
        (["run", "."], "cannot read this file"),
        (["run", "door.json", "--set", "dt"], "is not key.path=value"),
        (["run", "door.json", "--engine", "warp"], "choose from continuous"),
        (["run", "door.json", "--out", "."], "is not a Wayout result"),
        (["check", "door.json", "--plan", "door.json"], "must end in .svg"),
        (["check", "door.json", "--plan", "door.json/plan.svg"], "door.json"),
        (["report", "."], "is not a Wayout result"),
        (["new", "--example", "castle"], "starter"),
        (["run", "door.json", "--runs", "2", "--record", "1"], "for a single run"),
        (["compare", "door.json"], "nothing to compare"),
        (["compare", "door.json", "--variant", "slow: dt=9"], "variants.slow: dt = 9"),
        (["compare", "door.json", "--lose-each-exit", "--out", "."], "is not a Wayout comparison"),
    ],
)
def test_status_2_for_bad_input_and_nothing_is_written(wayout_command, tmp_path, arguments, expected):
    done = wayout_command(*arguments)
    assert done.returncode == 2
    assert expected in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["door.json"]


def test_check_draws_even_a_building_that_does_not_fit(wayout_command, tmp_path):
    done = wayout_command("check", "door.json", "--set", "doors=[{name: stray, line: [[2, 2], [3, 2]]}]")
    assert done.returncode == 2
    assert "stray" in (tmp_path / "door-plan.svg").read_text()


def test_runs_gives_an_ensemble_and_status_3_if_any_did_not_finish(wayout_command, tmp_path):
    done = wayout_command("run", "door.json", "--runs", "3", "--seed", "5", "--set", "time_limit=9", "--json")
    assert done.returncode == 3
    assert json.loads(done.stdout) == wayout.ensemble(door(1.0, name="door", time_limit=9), 3, seed=5).summary
    assert "3 of 3 runs did not finish" in done.stderr
    page = (tmp_path / "door-runs-result" / "report.html").read_text("utf-8")
    assert "3 of 3 runs did not finish" in page
    assert "time_limit = 9" in page


def test_compare_opens_with_the_answer(wayout_command, tmp_path):
    done = wayout_command("compare", "door.json", "--runs", "3", "--variant", "B: few: people.0.count=10")
    assert done.returncode == 0
    assert done.stdout.startswith("“B: few” is better than “As written”: everyone is out")
    assert "casualties not modelled" in done.stdout
    assert str(tmp_path / "door-compare-result" / "report.html") in done.stdout


def test_variants_as_they_are_typed():
    typed = ["B: guides: guides.count=2; events=[{at: 1, close: a;b}];", "dt=0.05"]
    assert options.variants(typed) == {
        "B: guides": {"guides.count": 2, "events": [{"at": 1, "close": "a;b"}]},
        "dt=0.05": {"dt": 0.05},
    }


def test_new_writes_the_example_that_is_asked_for(wayout_command, tmp_path):
    assert wayout_command("new", "--example", "tower").returncode == 0
    assert (tmp_path / "scenario.yaml").read_bytes() == examples.TOWER.read_bytes()


def test_the_terminal_tells_of_casualties():
    harm = {"model": "crush", "safe_load": 0, "compression": 1}
    result = wayout.run(door(0.8, [{"count": 80, "area": [4, 0, 8, 8], "urgency": 1}], harm=harm), record=None)
    fallen = result.people[result.people["outcome"] == "casualty"].sort_values("casualty_time")
    first, text = fallen.iloc[0], telling.outcome(result)
    assert f"{len(fallen)} are casualties" in text
    assert f"{len(fallen)} fell on ground from {first.casualty_time:.1f} s" in text
    assert f"({first.x:.1f}, {first.y:.1f})" in text


def test_the_terminal_tells_of_a_refuge():
    people = [{"floor": "floor 1", "kind": "wheelchair", "positions": [[5, 3]]}]
    refuges = [{"name": "lobby", "floor": "floor 1", "area": [6, 2, 8, 4]}]
    text = telling.outcome(wayout.run(storeys() | {"people": people, "refuges": refuges}, record=None))
    assert "is out or in a refuge" in text
    assert "1 in the refuge lobby" in text


def test_check_counts_guides_signs_and_families_where_there_are_any():
    busy = two([{"count": 12, "family_size": 3}], guides={"count": 2}, signs=[{"position": [5, 5]}])
    assert "2 guides, 1 sign, 4 families" in telling.contents(wayout.check(busy))
    assert telling.contents(wayout.check(two())).endswith("0 flights.")


def test_the_demo_runs_from_a_wheel(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "*-result"))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=source, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    code = "import wayout.cli; print(wayout.__file__); wayout.cli.main()"
    output = subprocess.check_output(
        [sys.executable, "-c", code, "demo", "--runs", "2"], cwd=tmp_path / "site", text=True
    )
    assert output.startswith(str(tmp_path / "site"))
    summary = json.loads((tmp_path / "site" / "demo-result" / "study.json").read_bytes())["summary"]
    assert [variant["runs"] for variant in summary["variants"]] == [2, 2, 2]
    assert 'id="frames"' in (tmp_path / "site" / "demo-result" / "typical-3.html").read_text("utf-8")
    assert (tmp_path / "site" / "demo-result" / "report.html").stat().st_size > 20_000
