"""The command that repeats a published study."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from wayout.cli.options import INTERRUPTED, MISSED, AsJson, Runs, Workers, refuse

STUDY = "wang-liu-2023"


def reproduce(
    study: Annotated[str, typer.Argument(help="There is only this one.")] = STUDY,
    out: Annotated[Path, typer.Option(help="The folder for the report.", metavar="DIR")] = Path("reproduce-result"),
    markdown: Annotated[
        Path | None, typer.Option(help="Also write it as Markdown, with figures/ beside it.", metavar="FILE")
    ] = None,
    runs: Runs = 100,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Repeat the experiments of a published study, and draw its values beside ours."""
    from wayout.cli.progress import Display

    if study != STUDY:
        refuse(f"there is no study {study!r}; the only one is {STUDY}")
    try:
        with Display("Loading") as display:
            from wayout.report.reproduction import prepare, write_reproduction
            from wayout.studies.reproduction import wang_liu, wang_liu_settings

            def running(done: int, total: int) -> None:
                display.stage(f"{done:,} of {total:,} runs done", done, total)

            prepare(out, markdown)
            found = wang_liu.reproduce(runs=runs, workers=workers, progress=running)
            page = write_reproduction(found, wang_liu_settings.SCENARIO, out, markdown)
    except KeyboardInterrupt:
        print("Interrupted; nothing was saved.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print(json.dumps(found.summary, indent=2))
    lines = [
        f"{claim.verdict}: {claim.row.what}: {claim.row.simulated}; theirs: {claim.row.expected}"
        for claim in found.claims
        if claim.target or claim.differs
    ]
    print(*lines, f"{found}.", f"Report: {page}", sep="\n", file=sys.stderr if as_json else sys.stdout)
    if found.missed:
        raise typer.Exit(MISSED)
