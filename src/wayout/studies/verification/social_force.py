"""What Helbing's social force model is known for: arches at a door, and leaving more slowly by hurrying."""

from statistics import fmean

import numpy as np
import shapely

from wayout.compiled import Array
from wayout.results import Result
from wayout.studies.verification.cases import Case, Findings, Plot, Series, Suite
from wayout.studies.verification.criteria import between, exceeds, record
from wayout.studies.verification.runs import simulate

SEEDS = (1, 2, 3)
SPEEDS = (0.8, 1.5, 2.0, 3.0, 5.0)
WALKING, RUNNING = 1.5, 5.0
WALL, DOOR_MIDDLE = 15.0, 7.5
CLOG = 2.0
"""Seconds in which nobody passes the door."""
ARCH_REACH = 1.5
"""Metres from the middle of the door."""
GATHERED = 20.0
"""Seconds by which everyone who runs has joined the crowd at the door."""


def _room(speed: float, seed: int, *, friction: bool = True, frames: float | None = None) -> Result:
    changes = {"people.crowd.speed": speed} | ({} if friction else {"walking.helbing.friction": 0})
    return simulate("social-force/room", changes, seed=seed, record=frames)


def _passages(result: Result) -> Array:
    """When each person first passed the door, in order."""
    door = result.crossings[result.crossings["name"] == "Door"]
    return np.sort(door.groupby("id")["time"].min().to_numpy())


def _clogs(result: Result) -> Array:
    """The middle of each."""
    times = _passages(result)
    return np.asarray(((times[1:] + times[:-1]) / 2)[np.diff(times) > CLOG])


def _bodies(result: Result, times: Array) -> list[Array]:
    """Rows of x, y and radius for those who have not passed the door, in the frame nearest to each time."""
    tracks = result.trajectories
    tracks = tracks[tracks["x"] < WALL + 0.1]
    bodies = np.column_stack([tracks["x"], tracks["y"], result.people["radius"].to_numpy()[tracks["id"]]])
    when = tracks["time"].to_numpy()
    return [bodies[when == when[np.abs(when - time).argmin()]] for time in times]


def has_arch(bodies: Array) -> bool:
    """Whether a chain of touching bodies near the door leads from the wall on one side of it to that on the other."""
    x, y, radius = bodies[np.hypot(bodies[:, 0] - WALL, bodies[:, 1] - DOOR_MIDDLE) < ARCH_REACH].T
    touch = np.hypot(x[:, None] - x, y[:, None] - y) < radius[:, None] + radius
    chain, far_side = (
        shapely.distance(shapely.points(x, y), shapely.box(WALL, low, WALL + 0.2, low + 7)) < radius for low in (0, 8)
    )
    for _ in x:
        chain = touch[chain].any(axis=0)
    return bool((chain & far_side).any())


def arching() -> Findings:
    runs = [_room(RUNNING, seed, frames=0.5) for seed in SEEDS]
    smooth = [_room(RUNNING, seed, friction=False) for seed in SEEDS]
    crowds = [_bodies(run, np.array([GATHERED]))[0] for run in runs]
    # In a half disc, people are on average as far to the side of the middle as they are from the wall.
    roundness = fmean(np.abs(crowd[:, 1] - DOOR_MIDDLE).mean() / (WALL - crowd[:, 0]).mean() for crowd in crowds)
    arches = [has_arch(bodies) for run in runs for bodies in _bodies(run, _clogs(run))]
    rows = [
        between("The crowd's spread to each side of the door, over its depth", roundness, 0.75, 1.25, expected=1.0),
        exceeds(
            f"Clogs of over {CLOG:g} s in a run, with friction and without",
            [len(_clogs(run)) for run in runs],
            [len(_clogs(run)) for run in smooth],
        ),
        between("Clogs in which an arch spans the door", 100 * fmean(arches) if arches else np.nan, 90, None, "%"),
        record("The longest clog", max(float(np.diff(_passages(run)).max()) for run in runs), "s"),
    ]
    passed = [
        Series(name, times, np.arange(1, len(times) + 1))
        for name, times in (("With friction", _passages(runs[0])), ("Without", _passages(smooth[0])))
    ]
    crowd = Series(f"People after {GATHERED:g} s", crowds[0][:, 0], crowds[0][:, 1], "points")
    return Findings(
        rows,
        [Plot("x (m)", "y (m)", [crowd], to_scale=True), Plot("Time (s)", "People through the door", passed)],
        f"Everyone wants to run at {RUNNING:g} m/s; {len(SEEDS)} seeds. An arch is a chain of touching bodies from "
        f"wall to wall, within {ARCH_REACH:g} m of the middle of the door.",
    )


def faster_is_slower() -> Findings:
    def leaving(speed: float, friction: bool) -> list[float]:
        return [float(_passages(_room(speed, seed, friction=friction))[-1]) for seed in SEEDS]

    times = {speed: leaving(speed, True) for speed in SPEEDS}
    smooth = {speed: leaving(speed, False) for speed in (WALKING, RUNNING)}
    hurried = f"{RUNNING:g} m/s"
    rows = [
        exceeds(f"Time to leave at {SPEEDS[0]:g} m/s, and at {WALKING:g}", times[SPEEDS[0]], times[WALKING], "s"),
        exceeds(f"Time to leave at {hurried}, and at {WALKING:g}", times[RUNNING], times[WALKING], "s"),
        exceeds(f"Without friction, at {WALKING:g} and at {hurried}", smooth[WALKING], smooth[RUNNING], "s"),
        record("The best desired speed", min(SPEEDS, key=lambda speed: fmean(times[speed])), "m/s", expected=WALKING),
    ]
    series = [
        Series(name, list(found), [fmean(each) for each in found.values()], "marked")
        for name, found in (("With friction", times), ("Without", smooth))
    ]
    return Findings(
        rows, [Plot("Desired speed (m/s)", "Time to leave (s)", series)], f"Means of {len(SEEDS)} seeds at each speed."
    )


SUITE = Suite(
    "social-force",
    "Social force",
    "The walking model helbing in its authors' room: 200 people, 15 by 15 m, and a door of 1 m. These tests show that "
    "it behaves as their simulation does. They do not compare it with real crowds.",
    "Helbing, Farkas and Vicsek 2000, Simulating dynamical features of escape panic.",
    [
        Case("social-force-arching", "Arches at a door", arching, needs="walking"),
        Case("social-force-faster-is-slower", "Faster is slower", faster_is_slower, needs="walking"),
    ],
)
