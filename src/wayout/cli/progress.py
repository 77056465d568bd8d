"""Showing on standard error what is going on: as a live line on a terminal, else as a line now and then."""

import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

if TYPE_CHECKING:
    from wayout.simulation import Simulation

LOG_INTERVAL = 5.0
"""Seconds between two lines, where standard error is not a terminal."""


class Display:
    """The progress of one command."""

    def __init__(self, stage: str) -> None:
        console = Console(stderr=True)
        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        self._live = console.is_terminal
        self._progress = Progress(*columns, console=console, transient=True, disable=not self._live)
        self._task = self._progress.add_task(stage, total=None)
        self._logged_at = time.monotonic()
        self._told_of_compiling = False
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._progress)
        from numba.core import event

        display = self

        class Compiling(event.Listener):  # type: ignore[misc]
            def on_start(self, _: Any) -> None:
                display._compiling()

            def on_end(self, _: Any) -> None:
                """The next stage replaces the message."""

        self._stack.enter_context(event.install_listener("numba:compile", Compiling()))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def stage(self, text: str, done: int = 0, total: int | None = None) -> None:
        self._progress.update(self._task, description=text, completed=done, total=total)
        if not self._live and time.monotonic() - self._logged_at >= LOG_INTERVAL:
            self._log(text)

    def follow(self, simulation: "Simulation") -> None:
        out = simulation.placed - simulation.remaining
        self.stage(f"{simulation.time:,.0f} s simulated, {out:,} of {simulation.placed:,} out", out, simulation.placed)

    def _compiling(self) -> None:
        text = "Compiling for this machine; later runs skip this"
        self._progress.update(self._task, description=text)
        if not self._live and not self._told_of_compiling:
            self._told_of_compiling = True
            self._log(text)

    def _log(self, text: str) -> None:
        self._logged_at = time.monotonic()
        print(text, file=sys.stderr, flush=True)
