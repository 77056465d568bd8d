"""What the commands share: options, exit statuses, and reading what was typed."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import wayout

MISSED, BAD_INPUT, NOT_ALL_OUT, INTERRUPTED = 1, 2, 3, 130
MOST_RUNS = 100_000

File = Annotated[Path, typer.Argument(help="A scenario, in YAML or JSON.", show_default=False)]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a value, like people.students.count=80. May be repeated."),
]
Seed = Annotated[int | None, typer.Option(help="Instead of the file's seed.", metavar="N")]
Runs = Annotated[int, typer.Option(min=2, max=MOST_RUNS, help="Seeds for each variant.", metavar="N")]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=1024, help="The most runs at a time.", show_default="all cores", metavar="N"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary alone, as JSON.")]


def refuse(message: object) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    raise typer.Exit(BAD_INPUT)


def overrides(settings: list[str] | None, **given: Any) -> dict[str, Any]:
    """The changes of `--set`, and then those of the options that were given."""
    from wayout.scenario.reading import setting

    try:
        return dict(map(setting, settings or ())) | {key: value for key, value in given.items() if value is not None}
    except wayout.ScenarioError as error:
        refuse(error)


def variants(texts: list[str] | None) -> dict[str, dict[str, Any]]:
    """Read each `NAME: key=value; key=value`. A variant without a name goes by its changes."""
    from wayout.scenario.reading import setting

    found: dict[str, dict[str, Any]] = {}
    for text in texts or ():
        if "=" not in text:
            refuse(f"--variant {text!r} changes nothing; write it like 'crowded: people.students.count=200; dt=0.05'")
        name = text.partition("=")[0].rpartition(":")[0]
        changes = text[len(name) :].removeprefix(":").strip("; ")
        name = name.strip() or changes
        if name in found:
            refuse(f"--variant {name!r} is given twice; give each its own name")
        try:
            # A semicolon that no `key=` follows belongs to a value.
            found[name] = dict(setting(part.strip()) for part in re.split(r";(?=[^;=]+=)", changes))
        except wayout.ScenarioError as error:
            refuse(f"--variant {name!r}: {error.problems[0].message}")
    return found
