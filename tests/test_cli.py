"""The command line, as users call it."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from cases import door

import wayout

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


def test_the_demo_runs_from_a_wheel(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "*-result"))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=source, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    code = "import wayout.cli; print(wayout.__file__); wayout.cli.main()"
    output = subprocess.check_output([sys.executable, "-c", code, "demo"], cwd=tmp_path / "site", text=True)
    assert output.startswith(str(tmp_path / "site"))
    result = wayout.Result.open(tmp_path / "site" / "demo-result")
    assert result.status == "finished"
    assert result.summary["placed"] >= 1000
    assert (tmp_path / "site" / "demo-result" / "report.html").stat().st_size > 100_000
