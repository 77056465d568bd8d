"""A whole run, which keeps what it has if it is interrupted or killed."""

import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wayout.results import Result, storage
from wayout.scenario.validation import Source
from wayout.simulation.simulation import Simulation

CHECKPOINT_INTERVAL = 2.0
"""Seconds of real time, at least; and no more than a twentieth of the time goes into checkpoints."""


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, so that a run stops between steps. A second one raises as usual."""
    asked = threading.Event()
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield asked
        return

    def note(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _checkpoint(simulation: Simulation, folder: Path) -> float:
    """Save the run so far beside its frames. Returns when to do so again."""
    started = time.monotonic()
    with storage.saving(folder) as staging:
        simulation.result().write_tables(staging)
    return started + max(CHECKPOINT_INTERVAL, 20 * (time.monotonic() - started))


def run(
    scenario: Source,
    seed: int | None = None,
    record: float | None = 0.5,
    threads: int | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[Simulation], object] | None = None,
) -> Result:
    """Run until everyone is out, the rest are trapped, the run stalls or its time limit is reached.

    By default with the scenario's seed, a frame every 0.5 s, and all cores. Ctrl-C returns what was run.
    With `out`, the run is saved there as it goes; an interrupted one does not replace a whole one, but stays in a
    subfolder. `progress` is called after each simulated second, or less often in a long run of the network engine.
    """
    folder = None if out is None else storage.running_folder(Path(out).absolute())
    try:
        simulation = Simulation(scenario, seed, record, threads, _folder=folder)
    except BaseException:
        if folder:
            shutil.rmtree(folder)
        raise
    with _interruption() as asked:
        due = 0.0
        while simulation.status is None and not asked.is_set():
            if folder and time.monotonic() >= due:
                due = _checkpoint(simulation, folder)
            simulation.advance(max(simulation.stride, 1.0))
            if progress:
                progress(simulation)
        result = simulation.result()
        if folder and result.status == "interrupted" and storage.holds_whole_run(folder.parent):
            _checkpoint(simulation, folder)
        elif folder:
            result.save(folder.parent)
            shutil.rmtree(folder)
            result = replace(result, frames=replace(result.frames, folder=folder.parent))
    return result
