"""The examples in the documentation work."""

import re
import shutil
from pathlib import Path

import pytest

import wayout
from wayout import examples

ROOT = Path(__file__).parents[1]


def blocks(language):
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    return [
        text for page in pages for text in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


@pytest.mark.parametrize("text", blocks("yaml"), ids=range(len(blocks("yaml"))))
def test_a_scenario_finishes(text, tmp_path):
    (tmp_path / "example.yaml").write_text(text)
    assert wayout.run(tmp_path / "example.yaml", record=None).status == "finished"


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_a_program_runs_and_shows_or_writes_something(code, tmp_path, monkeypatch, capsys):
    shutil.copy(examples.STARTER, tmp_path / "hall.yaml")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "finished" in capsys.readouterr().out or list(tmp_path.rglob("*.html"))
