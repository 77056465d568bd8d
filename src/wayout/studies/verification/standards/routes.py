"""Which way people take, and how a whole building answers to its people's traits."""

from typing import Any

import pandas as pd

from wayout.studies.verification.cases import Findings, Plot, Series
from wayout.studies.verification.criteria import Owner, between, exactly, holds, record, rising
from wayout.studies.verification.standards.measures import counted, once, total_time, tracks, uniform, walls


def _plan(series: list[Series]) -> Plot:
    return Plot("x (m)", "y (m)", series, to_scale=True)


def assigned_exits(kind: str, remark: str = "") -> Findings:
    kinds = {"people.forward.kind": kind, "people.aft.kind": kind}
    result, diverted = once("cabins", kinds, 0.3), once("cabins", {**kinds, "people.forward.exit": "second"})
    people, frames = result.people, result.trajectories
    rows, series = [], [walls(result)]
    for group, way_out, number in (("forward", "main", 15), ("aft", "second", 8)):
        members = people[people["group"] == group]
        obeyed = int((members["exit"] == way_out).sum())
        rows.append(exactly(f"Sent to the {way_out} exit, and left by it", obeyed, number, by=Owner.STANDARD))
        series.append(tracks(f"Sent to the {way_out} exit", frames[frames["id"].isin(members["id"])]))
    rows.append(exactly("Left by the second exit when all are sent there", diverted.summary["exits"]["second"], 23))
    note = (
        "23 people leave twelve cabins along a corridor of 0.9 m. The standard's exits are for most also the nearest, "
        f"so a second run sends everyone to one exit. {remark}"
    )
    return Findings(rows, [_plan(series)], note.strip())


def near_and_far() -> Findings:
    result, nearest = once("near-and-far"), once("near-and-far", {"choice.model": "nearest"})
    used, people = result.summary["exits"], result.people
    rows = [
        between("People by the near door", used["near"], 501, None, expected="most", by=Owner.STANDARD),
        between("People by the far door", used["far"], 1, None, expected="some", by=Owner.STANDARD),
        record("People by the far door under the default choice, nearest", nearest.summary["exits"]["far"]),
        record("The same under quickest", once("near-and-far", {"choice.model": "quickest"}).summary["exits"]["far"]),
    ]
    series = [counted(f"The {door} door", people["exit_time"][people["exit"] == door]) for door in used]
    note = (
        "1000 people stand at one end of a hall of 30 × 20 m with two doors at the other. They choose by "
        "congestion, which weighs distance against the queue. By default people take the nearest exit, however long "
        "its queue; and the quickest way shares two equal doors about evenly."
    )
    return Findings(rows, [Plot("Time (s)", "People out", series)], note)


def two_ways() -> Findings:
    rows, series = [], []
    for length, shortest in ((6, "by the stairs"), (25, "on one floor")):
        result = once("two-ways", {"stairs.west.length": length, "stairs.east.length": length}, 0.5)
        taken = "by the stairs" if (result.trajectories["floor"] == "lower").any() else "on one floor"
        what = f"The way taken, if it is {9 + 2 * length} m by the stairs"
        rows.append(holds(what, taken == shortest, taken, "the shorter way", expected=shortest))
        series.append(tracks(f"Flights of {length} m", result.trajectories))
    note = (
        "Wayout declares: short. People take the way of fewest metres, and a stair counts as its length, with nothing "
        "added for the climb. The plan is assumed; the way on one floor is about 51 m."
    )
    return Findings(rows, [_plan([*series, walls(result)])], note)


def shut_exit() -> Findings:
    shut, left_open = once("shut-exit", record=0.5), once("shut-exit", {"events": []}, 0.5)
    rows = [
        exactly("People by exit 1, which shuts at 1 s", shut.summary["exits"]["exit 1"], 0, by=Owner.STANDARD),
        exactly("People by exit 1 if it stays open", left_open.summary["exits"]["exit 1"], 1),
    ]
    series = [tracks("It shuts", shut.trajectories), tracks("It stays open", left_open.trajectories), walls(shut)]
    return Findings(rows, [_plan(series)], "One person heads for the left exit of a room of 10 × 15 m.")


def _sweep(key: str, means: tuple[float, ...], spread: float) -> pd.DataFrame:
    """Total times, with a column for each way to give the value."""

    def time(value: Any) -> float:
        return total_time(once("storeys", {f"people.crowd.{key}": value}))

    spread_out = [time(uniform(mean * (1 - spread), mean * (1 + spread))) for mean in means]
    return pd.DataFrame({"equal for all": list(map(time, means)), f"spread by {spread:.0%}": spread_out}, list(means))


def parameters() -> Findings:
    rows, plots = [], []
    for title, order, times in (
        ("Free speed (m/s)", "speeds of 1.5, 1.0, 0.75 and 0.5 m/s", _sweep("speed", (1.5, 1.0, 0.75, 0.5), 0.25)),
        ("Pre-movement (s)", "pre-movement of 0, 60, 120 and 180 s", _sweep("premovement", (0, 60, 120, 180), 0.5)),
    ):
        rows += [rising(f"Time at {order}, {form}", times[form].tolist(), "s") for form in times]
        series = [Series(str(form).capitalize(), times.index, times[form], "marked") for form in times]
        plots.append(Plot(title, "Total time (s)", series))
    note = (
        "The standard asks only for the graphs. Its plan was not at hand: this one has three storeys of twelve rooms "
        "with four people in each, and one stair of 1.2 m. Speeds on the stair scale with the free speed."
    )
    return Findings(rows, plots, note)
