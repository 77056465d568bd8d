"""Doing many runs on this machine's cores.

Processes, since threads would take turns in the Python of the step loop. They are loky's, which unlike those of
`multiprocessing` do not import the user's script again, so it needs no guard and may be a notebook.
"""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future

import loky
from numba.core import event

from wayout.scenario import ScenarioError
from wayout.studies.samples import Job, Sample, take_sample

WORTH_WORKERS = 4.0
"""Seconds that workers must promise to save. Each takes a while to import Wayout and load its kernels."""
AHEAD = 4
"""Runs handed out for each worker. More would only pile up behind a slow one."""
IDLE_LIMIT = 60
"""Seconds after which a worker without work ends, so that none outlives a study that was killed."""


class WorkerError(OSError):
    """A worker process died."""


def _timed(job: Job, threads: int) -> tuple[Sample, float]:
    """A sample, and the processor seconds that it took apart from compiling and loading kernels."""
    compiling: list[float] = []
    started = time.process_time()
    with event.install_timer("numba:compiler_lock", compiling.append):
        sample = take_sample(job, threads)
    return sample, max(time.process_time() - started - sum(compiling), 0.0)


def _in_workers(jobs: Sequence[Job], workers: int) -> Iterator[Sample]:
    # Ctrl-C reaches every process of the terminal, and only this one is to act on it.
    pool = loky.ProcessPoolExecutor(
        workers, timeout=IDLE_LIMIT, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    waiting: deque[Future[Sample]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(take_sample, job))
            if len(waiting) >= AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except ScenarioError as error:
        raise error from None  # The worker's traceback adds nothing to a fault in the scenario.
    except loky.BrokenProcessPool as error:
        raise WorkerError("a worker process died, perhaps for lack of memory; try fewer workers") from error
    finally:
        pool.shutdown(kill_workers=True)


def samples(jobs: Sequence[Job], workers: int | None, pilots: int) -> Generator[Sample, None, None]:
    """The sample of each job, in order, whatever the number of workers.

    The first `pilots` jobs run in this process. That compiles the kernels which they need once, for the workers to
    load, and shows whether the rest is worth starting workers for.
    """
    cores, spent = workers or loky.cpu_count(), 0.0
    may_spawn = not multiprocessing.current_process().daemon
    for done, job in enumerate(jobs):
        if done >= pilots and may_spawn:
            useful = min(cores, len(jobs) - done)
            if spent / done * (len(jobs) - done) * (1 - 1 / useful) > WORTH_WORKERS:
                yield from _in_workers(jobs[done:], useful)
                return
        sample, seconds = _timed(job, cores)
        spent += seconds
        yield sample
