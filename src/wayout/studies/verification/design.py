"""The `design` calibration beside the hand figures that it aims at."""

from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from wayout.scenario.calibrations import sfpe_flow, weidmann
from wayout.studies.verification.cases import Case, Findings, Plot, Series, Suite
from wayout.studies.verification.criteria import between, near, record, rising
from wayout.studies.verification.runs import simulate
from wayout.studies.verification.standards.measures import counted, flow, passing_times, strides, traffic

SEEDS = (1, 2, 3)
DOOR_WIDTHS = (0.8, 0.9, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0)
STAIR_WIDTHS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.5, 2.0, 3.0)
DENSITIES = (0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0)
HIGHEST_FLOW = 1.33
"""People per second and metre of a door, as in IMO test 4."""
DRILL_SPEED, DRILL_SD = 0.44, 0.19


def _across(x: float, width: float) -> list[list[float]]:
    return [[x, -width / 2], [x, width / 2]]


def door_of(width: float, inner: bool) -> dict[str, Any]:
    half = 4 + 1.5 * width
    changes: dict[str, Any] = {
        "people.crowd.count": round(100 * width),
        "floors.room.walkable": [-10, -half, 6 * inner, half],
    }
    if not inner:
        return changes | {"exits.door.line": _across(0, width)}
    wall = [[0, -half, 0.2, -width / 2], [0, width / 2, 0.2, half]]
    return changes | {"doors.door.line": _across(0.1, width), "floors.room.obstacles": wall}


def doors(inner: bool) -> Findings:
    name, rows, highest = "design/inner-door" if inner else "design/exit", [], 0.0
    means: list[float] = []
    for width in DOOR_WIDTHS:
        flows = [flow(passing_times(simulate(name, door_of(width, inner), seed=seed), "door")) for seed in SEEDS]
        rows.append(near(f"Flow at {width:g} m", fmean(flows), sfpe_flow(width), "/s", share=0.15))
        means, highest = [*means, fmean(flows)], max(highest, max(flows) / width)
    rows.append(between("Highest flow per metre in any run", highest, None, HIGHEST_FLOW, "/s"))
    hand = Series("SFPE", DOOR_WIDTHS, list(map(sfpe_flow, DOOR_WIDTHS)), reference=True)
    plot = Plot("Width (m)", "Flow (people/s)", [Series("Wayout", DOOR_WIDTHS, means, "marked"), hand])
    return Findings(rows, [plot], f"100 people for each metre, from the first to the last; means of {len(SEEDS)} runs.")


def _placed(place: str, width: float) -> dict[str, Any]:
    walkable = {
        "in a corner": [-10, -width / 2, 0, 8 + 2.5 * width],
        "at the end of a corridor as wide": [-60, -width / 2, 0, width / 2],
        "at the end of a corridor 1 m wider": [-40, -width / 2 - 0.5, 0, width / 2 + 0.5],
    }
    return door_of(width, inner=False) | {"floors.room.walkable": walkable[place]}


def places() -> Findings:
    rows, widths = [], (0.8, 0.9, 1.0, 1.2, 2.0, 3.0, 5.0)
    series = [Series("SFPE", widths, list(map(sfpe_flow, widths)), reference=True)]
    for place in ("in a corner", "at the end of a corridor as wide", "at the end of a corridor 1 m wider"):
        means = []
        for width in widths:
            runs = (simulate("design/exit", _placed(place, width), seed=seed) for seed in SEEDS)
            means.append(fmean(flow(passing_times(run, "door")) for run in runs))
            rows.append(near(f"Flow at {width:g} m, {place}", means[-1], sfpe_flow(width), "/s", share=0.15))
        series.append(Series(place.capitalize(), widths, means, "marked"))
    return Findings(rows, [Plot("Width (m)", "Flow (people/s)", series)], f"Means of {len(SEEDS)} runs.")


def corridor() -> Findings:
    rows, points = [], []
    for start in DENSITIES:
        runs = (
            simulate("design/corridor", {"people.crowd.density": start}, seed=seed, record=1.0, accept=("time_limit",))
            for seed in SEEDS
        )
        count, speed = np.mean([traffic(strides(run), (-10, 0, 20, 3), 10) for run in runs], axis=0).tolist()
        points.append((count / 90, speed))
        rows.append(near(f"Speed at {count / 90:.1f} per m²", speed, float(weidmann(count / 90)), "m/s", margin=0.15))
    along = np.linspace(0.2, 5.4, 53)
    series = [
        Series("Wayout", [x for x, _ in points], [y for _, y in points], "marked"),
        Series("Weidmann", along, weidmann(along), reference=True),
    ]
    note = "The middle 30 m of a corridor 3 m wide, from 10 s to 30 s."
    return Findings(rows, [Plot("Density (people/m²)", "Speed (m/s)", series)], note)


def stairs() -> Findings:
    rows, means, hand = [], [], [sfpe_flow(width, stair=True) for width in STAIR_WIDTHS]
    for width, expected in zip(STAIR_WIDTHS, hand, strict=True):
        changes = {"stairs.stair.top.line": _across(0, width), "stairs.stair.bottom.line": _across(7, width)}
        runs = (
            simulate("design/stair", {**changes, "people.crowd.count": round(100 * width)}, seed=seed) for seed in SEEDS
        )
        means.append(fmean(flow(passing_times(run, "out")) for run in runs))
        rows.append(near(f"Flow at {width:g} m", means[-1], expected, "/s", share=0.15))
    rows.append(rising("Flow against width", means, "/s"))
    series = [Series("Wayout", STAIR_WIDTHS, means, "marked"), Series("SFPE", STAIR_WIDTHS, hand, reference=True)]
    return Findings(rows, [Plot("Width (m)", "Flow (people/s)", series)], "Going down, from the first to the last.")


def landing() -> Findings:
    shares = []
    for seed in SEEDS:
        result = simulate("design/landing", seed=seed)
        floor, above = (passing_times(result, "stair, level 1 to ground", group) for group in ("floor", "above"))
        # Only while both streams queue: from when the upper one has arrived until either is nearly through.
        start, end = above[10], min(floor[-20], above[-20])
        counts = [((start < times) & (times <= end)).sum() for times in (floor, above)]
        shares.append(100 * counts[0] / sum(counts))
    row = between("Share of the floor in the merged stream", fmean(shares), 40, 60, "%", expected="about half")
    series = [counted("From the floor", floor), counted("From above", above)]
    return Findings([row], [Plot("Time (s)", "People past the landing", series)])


def tower() -> Findings:
    result = simulate("design/tower")
    flights = result.crossings[~result.crossings["name"].isin(list(result.summary["exits"]))].groupby("id")
    down, seconds = flights["direction"].sum() - 1, flights["time"].max() - flights["time"].min()
    speed = (result.scenario.stairwells[0].length * down / seconds)[down > 0]
    rows = [
        near("Mean descent speed", float(speed.mean()), DRILL_SPEED, "m/s", margin=DRILL_SD),
        record("Its standard deviation", float(speed.std()), "m/s", expected=DRILL_SD),
    ]
    drills = Series(
        "Drills", [0, 20], [DRILL_SPEED - DRILL_SD] * 2, "band", reference=True, top=[DRILL_SPEED + DRILL_SD] * 2
    )
    series = [drills, Series("Each person", down[down > 0] + 1, speed, "points")]
    note = "The length of the flights over the time from the top of the first to the top of the last, waits included."
    return Findings(rows, [Plot("Storey", "Descent speed (m/s)", series)], note)


SUITE = Suite(
    "design",
    "The design calibration",
    "The default calibration was fitted to these hand figures, in other rooms and on other seeds. So the tests show "
    "that it meets its aim, and are no independent evidence about real crowds.",
    "SFPE hydraulic method; Weidmann",
    [
        Case("design-exits", "Flow through exits", partial(doors, inner=False), quick=True),
        Case("design-doors", "Flow through inner doors", partial(doors, inner=True)),
        Case("design-places", "Flow through exits in corners and corridors", places),
        Case("design-corridor", "Speed and density in a corridor", corridor, needs="density"),
        Case("design-stairs", "Flow down stairs", stairs, quick=True),
        Case("design-landing", "Merging on a landing", landing, quick=True),
        Case("design-tower", "Descent in a full tower", tower, source="Drills: Peacock 2017"),
    ],
)
