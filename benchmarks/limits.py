"""How long things take, and how much memory they need. Run it alone on the machine.

`python benchmarks/limits.py [commands] [placing] [pillars] [sizes] [plans]`
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import real_plans
from cases import scenario

import wayout


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def command(folder, *arguments, **environment):
    """Seconds, peak megabytes and exit status of a whole command."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    line = [sys.executable, "-m", "wayout", *arguments]
    process = subprocess.Popen(line, cwd=folder, env=os.environ | environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - started, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)


def timed(folder, *arguments, repeats=1, **environment):
    runs = [command(folder, *arguments, **environment) for _ in range(repeats)]
    assert all(status == 0 for *_, status in runs), arguments
    return f"{median(run[0] for run in runs):.2f} s"


def commands(folder):
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    row("`wayout demo`, first time, with compiling", timed(folder, "demo", **cache))
    row("`wayout demo`, again", timed(folder, "demo", repeats=3, **cache))
    command(folder, "new", "starter.yaml")
    command(folder, "new", "tower.yaml", "--example", "tower")
    row("`wayout run`, 100 people, with the report", timed(folder, "run", "starter.yaml", repeats=5, **cache))
    row("`wayout run`, 50 storeys, 2,940 people, with the report", timed(folder, "run", "tower.yaml", **cache))
    row("`wayout --help`", timed(folder, "--help", repeats=5))


def placing(_):
    for count in (99, 100, 125, 150, 250):
        started = time.perf_counter()
        refused = wayout.check(scenario([0, 0, 5, 5], [[4, 2, 5, 3]], [{"count": count}])).errors
        if count > 99:  # The first loads the kernels.
            row(
                f"{'Refusing' if refused else 'Placing'} {count} people on 5 × 5 m",
                f"{time.perf_counter() - started:.2f} s",
            )


def pillars(_):
    for side in (0, 10, 20):
        places = [(2 + 40 * (i + 0.5) / side, 2 + 40 * (j + 0.5) / side) for i in range(side) for j in range(side)]
        obstacles = [[x - 0.2, y - 0.2, x + 0.2, y + 0.2] for x, y in places]
        case = scenario(
            [0, 0, 44, 44], [[43, 21, 44, 23]], [{"count": 50, "area": [0, 0, 10, 44]}], obstacles=obstacles
        )
        costs = []
        for seed in range(1, 21):
            simulation = wayout.Simulation(case, seed=seed, record=None, threads=1)
            simulation.advance(0.1)
            started = time.perf_counter()
            simulation.advance(25)
            costs.append((time.perf_counter() - started) / 250)
        row(f"A step of 50 people among {side**2} pillars", f"{1e6 * median(costs):.0f} µs")


def sizes(_):
    for count in (1000, 10_000, 100_000):
        side = (count / 1.5) ** 0.5
        exits = [{"line": [[x, y], [x + 2, y]]} for x in range(2, int(side) - 2, 10) for y in (0, side)]
        case, figures = scenario([0, 0, side, side], exits, [{"count": count}]), []
        for threads in (1, 2):
            simulation = wayout.Simulation(case, record=None, threads=threads)
            started = time.perf_counter()
            simulation.advance(20)
            figures.append(f"{20 / (time.perf_counter() - started):,.1f}")
        row(f"Simulated seconds per second, {count:,} people, on 1 and 2 threads", ", ".join(figures))


def plans(folder):
    for name, make in real_plans.PLANS.items() if real_plans.FOLDER.is_dir() else ():
        (folder / "plan.json").write_text(json.dumps(make()))
        runs = [command(folder, "run", "plan.json", "--seed", str(seed)) for seed in range(1, 11)]
        emptied, people = sum(status == 0 for *_, status in runs), make()["people"][0]["count"]
        figures = (
            f"empties on {emptied} of 10 seeds; {median(r[0] for r in runs):.1f} s, {max(r[1] for r in runs):.0f} MB"
        )
        row(f"`wayout run`, real plan “{name}”, {people:,} people", figures)


if __name__ == "__main__":
    print("| What | Measured |\n| --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for part in (commands, placing, pillars, sizes, plans):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part(Path(scratch))
