"""Speed and flow against density."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wayout.scenario.calibrations import weidmann
from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, Row, figure, holds, record
from wayout.studies.verification.runs import simulate
from wayout.studies.verification.standards.measures import Changes, strides, traffic

Points = NDArray[np.float64]
"""Rows of density and speed."""

SINGLE_FILE = np.array(
    [
        (0.1, 0.961, 1.483),
        (0.3, 0.840, 1.473),
        (0.5, 0.708, 1.389),
        (0.7, 0.598, 1.305),
        (0.9, 0.448, 1.101),
        (1.1, 0.316, 0.840),
        (1.3, 0.187, 0.608),
        (1.5, 0.112, 0.485),
        (1.7, 0.071, 0.382),
        (1.9, 0.048, 0.314),
        (2.1, 0.035, 0.270),
        (2.3, 0.027, 0.239),
        (2.5, 0.022, 0.220),
    ]
).T
"""People per metre, and the 10th and 90th percentile of measured speed in m/s. From RiMEA's test 16, rounded."""


def _probe(name: str, changes: Changes, boxes: Sequence[tuple[float, float, float, float]], since: float) -> Points:
    """People in one box, and their speed, as the mean over the boxes."""
    moves = strides(simulate(f"standards/{name}", changes, record=1.0, accept=("time_limit",)))
    return np.asarray(np.mean([traffic(moves, box, since) for box in boxes], axis=0))


def _full_corridor(densities: Sequence[float], changes: Changes) -> Points:
    runs = ({**changes, "people.crowd.density": density} for density in densities)
    return np.array([_probe("full-corridor", run, [(20, 0, 40, 2)], 5) / [40, 1] for run in runs])


def _lane(densities: Sequence[float], changes: Changes) -> Points:
    lines = ([[x, 0.25] for x in np.arange(0.3, 199.7, 1 / density)] for density in densities)
    runs = ({**changes, "people.crowd.positions": line} for line in lines)
    return np.array([_probe("lane", run, [(100, 0, 150, 0.5)], 20) / [50, 1] for run in runs])


def _beside_weidmann(points: Points) -> tuple[list[Row], list[Plot]]:
    rows = [
        record(f"Speed at {density:.2f} per m²", speed, "m/s", expected=f"Weidmann: {weidmann(density):.2f} m/s")
        for density, speed in points.tolist()
    ]
    (density, speed), grid = points.T, np.linspace(0.05, 5.4, 80)
    plots = [
        Plot(
            "Density (1/m²)",
            title,
            [Series("Simulated", density, ours, "marked"), Series("Weidmann", grid, theirs, reference=True)],
        )
        for title, ours, theirs in (
            ("Speed (m/s)", speed, weidmann(grid)),
            ("Flow (1/(m s))", density * speed, grid * weidmann(grid)),
        )
    ]
    return rows, plots


def _lane_plot(named: dict[str, Points]) -> Plot:
    density, low, high = SINGLE_FILE
    series = [Series(name, points[:, 0], points[:, 1], "marked") for name, points in named.items()]
    band = Series("Measured, 10 to 90%", density, low, "band", reference=True, top=high)
    return Plot("People per metre, in single file", "Speed (m/s)", [*series, band])


def long_corridor() -> Findings:
    boxes = [(x - 1.0, 4.0, x + 1.0, 6.0) for x in (450, 500, 550)]
    runs = ({"people.crowd.density": density} for density in (0.5, 1, 2, 3, 4, 5, 6))
    rows, plots = _beside_weidmann(np.array([_probe("long-corridor", run, boxes, 10) for run in runs]) / [4, 1])
    lane = _lane((0.5, 1, 2), {})
    rows += [record(f"Single file: speed at {density:.2f} per m", speed, "m/s") for density, speed in lane.tolist()]
    note = (
        "A corridor of 1000 × 10 m is filled at 0.5 to 6 per m². Density and speed are means over three probes of "
        "2 × 2 m, from 10 to 70 s. Single file is measured as in test 16; 3 or more people per metre do not fit."
    )
    return Findings(rows, [*plots, _lane_plot({"Simulated": lane})], note)


_MIDDLE = "A corridor of 60 × 2 m is filled evenly. Its middle 20 m are measured from 5 to 15 s, before they thin out."


def full_corridor() -> Findings:
    rows, plots = _beside_weidmann(_full_corridor((0.5, 1, 2, 3, 4), {}))
    return Findings(rows, plots, f"{_MIDDLE} Everyone's free speed is 1 m/s, where Weidmann's is 1.34 m/s.")


def falling_flow() -> Findings:
    points = _full_corridor((0.5, 1, 2, 3, 4, 5), {"people.crowd.speed": None, "people.crowd.kind": "imo-men-30-50"})
    rows, plots = _beside_weidmann(points)
    moderate, dense = points[[2, 5]].prod(axis=1).tolist()
    simulated = f"{figure(dense)} against {figure(moderate)} per m and s"
    verdict = holds("Flow at 5 per m², against 2", dense < moderate, simulated, "lower", by=Owner.STANDARD)
    return Findings([verdict, *rows], plots, f"{_MIDDLE} Wayout takes 2 per m² as moderate, and 5 as very high.")


def _in_band(what: str, points: Points) -> Row:
    faults = []
    for density, speed in points.tolist():
        low, high = (np.interp(density, SINGLE_FILE[0], edge) for edge in SINGLE_FILE[1:])
        if not low <= speed <= high:
            faults.append(f"{figure(speed, 'm/s')} at {density:.1f} per m, outside {low:.2f} to {high:.2f}")
    simulated = "; ".join(faults) or f"all {len(points)} inside"
    return holds(what, not faults, simulated, "inside the band", expected="the 10 to 90% band", by=Owner.STANDARD)


def single_file() -> Findings:
    profiles: dict[str, Changes] = {
        "1.2 to 1.4 m/s": {},
        "RiMEA's adults": {"people.crowd.speed": None, "people.crowd.kind": "rimea-adult"},
    }
    rows, plots = [], []
    for calibration in ("design", "laboratory"):
        named = {
            f"{calibration}, {name}": _lane((0.3, 0.7, 1.1, 1.5, 1.9, 2.3), {**changes, "calibration": calibration})
            for name, changes in profiles.items()
        }
        rows += [_in_band(f"Mean speeds: {name}", points) for name, points in named.items()]
        plots.append(_lane_plot(named))
    note = (
        "A lane of 200 m, assumed 0.5 m wide, is filled evenly at 0.3 to 2.3 people per metre. The stretch from 100 "
        "to 150 m is measured from 20 to 60 s. The band goes on to higher densities, at which bodies do not fit. "
        "The standard gives the band and asks for a comparison; Wayout reads that as every mean lying inside it."
    )
    return Findings(rows, plots, note)
