"""The folder of a study, and its tables."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wayout.results.storage import ResultError, write_json
from wayout.studies.agreement import EngineComparison
from wayout.studies.comparisons import Comparison
from wayout.studies.ensembles import Ensemble
from wayout.studies.samples import NEEDS
from wayout.version import __version__

Study: TypeAlias = Ensemble | Comparison | EngineComparison

FORMAT = 1
MANIFEST = "study.json"
_OWN = re.compile(
    r"(runs|differences|agreement|effects)\.(csv|parquet)|scenario-\d+\.json|typical-\d+\.html|report\.html"
)


def ensembles_of(study: Study) -> list[Ensemble]:
    if isinstance(study, EngineComparison):
        return [some for each in study.variants.values() for some in each.values()]
    return list(study.variants.values()) if isinstance(study, Comparison) else [study]


_KINDS = {Ensemble: "ensemble", Comparison: "comparison", EngineComparison: "comparison of engines"}


def _mark(kind: type[Study]) -> str:
    return f"wayout {_KINDS[kind]}"


def _holds(folder: Path, kind: type[Study]) -> bool:
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(content, dict) and content.get("kind") == _mark(kind)


def check_folder(folder: Path, kind: type[Study]) -> None:
    """Raise ResultError unless such a study can be saved here. It writes nothing, so it can precede the runs."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise ResultError(f"{nearest} is a file; choose a new or empty folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ResultError(f"cannot save in {folder}: {nearest} cannot be written to")
    held = sorted(path.name for path in folder.glob("[!.]*"))
    if held and not _holds(folder, kind):
        what = _KINDS[kind]
        raise ResultError(f"{folder} holds {held[0]}, and is not a Wayout {what}; choose a new or empty folder")


def as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from taking a user's name for a formula, a number or a date."""
    if isinstance(cell, str) and (cell.lstrip().startswith(tuple("=+-@")) or not any(map(str.isalpha, cell))):
        return f"'{cell}"
    return cell


def _write_table(table: pd.DataFrame, stem: Path) -> None:
    table.to_parquet(stem.with_suffix(".parquet"), index=False)
    readable = table.round(4).astype(object).map(as_text)
    for measure, switch in NEEDS.items():
        if switch in table:
            readable[measure] = readable[measure].where(table[switch], "not modelled")
    # Without the byte order mark, Excel does not read UTF-8.
    readable.to_csv(stem.with_suffix(".csv"), index=False, encoding="utf-8-sig")


@contextmanager
def saving(study: Study, folder: Path) -> Iterator[Path]:
    """Write the tables, and give a place for the pages. An earlier study lasts until all are written."""
    check_folder(folder, type(study))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as name:
        staging = Path(name)
        _write_table(study.runs, staging / "runs")
        if isinstance(study, Comparison):
            _write_table(study.differences, staging / "differences")
        elif isinstance(study, EngineComparison):
            _write_table(study.agreement, staging / "agreement")
            _write_table(study.effects, staging / "effects")
        for number, some in enumerate(ensembles_of(study), 1):
            write_json(staging / f"scenario-{number}.json", some.scenario.to_dict())
        manifest = {"kind": _mark(type(study)), "format": FORMAT, "wayout": __version__, "summary": study.summary}
        write_json(staging / MANIFEST, manifest, indent=1)
        yield staging
        for path in list(folder.iterdir()):
            if _OWN.fullmatch(path.name):
                path.unlink()
        # The manifest goes first, so that a folder that is left half filled is still known as a study's.
        for path in sorted(staging.iterdir(), key=lambda path: path.name != MANIFEST):
            path.replace(folder / path.name)
