"""`wayout reserve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import wayout
from wayout.cli import options
from wayout.cli.options import BAD_INPUT, NOT_ALL_OUT, File, Seed, Settings, refuse
from wayout.cli.telling import printable, tell_problems


def _findings(timetable: "wayout.Timetable") -> list[str]:
    name, everyone, booked = timetable.scenario.name, len(timetable.table), timetable.table["leave"].count()
    if timetable.time is None:
        head = f"{name}: {booked:,} of {everyone:,} have a booking, and the timetable has no time."
    else:
        who = f"everyone ({everyone:,}) is" if booked == everyone else f"the {booked:,} with a booking are"
        head = f"{name}: by the timetable, {who} out after {timetable.time:.1f} s."
    return [head, *(f"  {count:,} without a booking: {why}" for why, count in timetable.unbooked.items())]


def reserve(
    file: File,
    out: Annotated[Path | None, typer.Option(help="The file to write.", show_default="NAME-timetable.csv")] = None,
    seed: Seed = None,
    engine: Annotated[str | None, typer.Option(help="Whose graph and capacities to plan on.", metavar="E")] = None,
    settings: Settings = None,
) -> None:
    """Write a timetable of who leaves when and by which way, and compare it with the best possible time."""
    from wayout.cli.progress import Display

    out = out or Path(f"{file.stem}-timetable.csv")
    if out.suffix.lower() != ".csv":
        refuse(f"the timetable is written as CSV, so {out} must end in .csv")
    try:
        with Display("Booking") as display:
            timetable = wayout.reserve(wayout.load(file, options.overrides(settings, seed=seed, engine=engine)))
            display.stage("Finding the best possible time")
            best = timetable.best_time()
    except wayout.ScenarioError as error:
        tell_problems(error.problems, "nothing was saved")
        raise typer.Exit(BAD_INPUT) from None
    out.parent.mkdir(parents=True, exist_ok=True)
    timetable.to_csv(out)
    for warning in timetable.warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    calm = " That is without panic." * (timetable.scenario.panic.model != "none")
    print(*map(printable, [*_findings(timetable), f"{best}{calm}"]), f"Timetable: {out.absolute()}", sep="\n")
    if timetable.trapped:
        raise typer.Exit(NOT_ALL_OUT)
