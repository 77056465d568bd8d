"""The report of one run."""

import os
from typing import Any

import pandas as pd

from wayout.report import bottlenecks, charts, flows, leaving, maps
from wayout.report.assumptions import settings_of
from wayout.report.passages import passages_of
from wayout.report.rendering import render, write_whole
from wayout.report.replay import pack_replay
from wayout.results import Result, crowding
from wayout.scenario import calibrations
from wayout.scenario.kinds import KINDS
from wayout.version import __version__

MOST_BYTES = 22_000_000
"""For the findings and the replay. The frame of the page fits in what this leaves of 25 MB."""


def _findings(result: Result, exits: list[leaving.ExitUse], congested_after: float) -> dict[str, Any]:
    """All that is measured, for the templates."""
    people, summary, duration = result.people, result.summary, result.summary["simulated_time"]
    floors, stairs = leaving.clearings(result.plan, people, result.crossings, summary["clear_times"])
    waiting = maps.waiting_scale(result.density)
    floor_maps, floors_used = maps.floor_maps(result.plan, result.density, congested_after, waiting)
    busiest = dict(list(_colours(exits).items())[: len(charts.COLOURS)])
    sizes = {str(name): size for name, size in people["group"].value_counts().items()}
    return {
        "evacuation_chart": charts.evacuation_chart(people, duration, with_starts=not summary["movement_time_only"]),
        "exits": exits,
        "exits_chart": charts.exits_chart(people, duration, busiest),
        "floors": floors,
        "stairs": stairs,
        "journeys": leaving.journeys(people),
        "distances": charts.histogram(people["distance"].to_numpy()),
        "maps": floor_maps,
        "floors_used": floors_used,
        "waiting_scale": waiting,
        "groups": [settings_of(group, sizes) for group in result.scenario.people],
        "kinds": {group.kind: KINDS[group.kind] for group in result.scenario.people},
    }


def _colours(exits: list[leaving.ExitUse]) -> dict[str, str]:
    return {use.passage.name: charts.colour(index) for index, use in enumerate(exits) if use.people}


def write_report(result: Result, path: str | os.PathLike[str]) -> None:
    """Write one HTML file that needs nothing else. An earlier file is replaced all at once, or not at all."""
    duration = result.summary["simulated_time"]
    passages = passages_of(result.plan, result.scenario.events, result.density)
    exits = leaving.exit_use(result.people, passages, duration)
    measured = flows.flows(pd.concat([result.crossings, result.neck_crossings]), result.queues, passages)
    congested_after = maps.congestion_limit(result.scenario.alarm.at, duration)
    shared = {
        "result": result,
        "summary": result.summary,
        "scenario": result.scenario,
        "finished": result.status == "finished",
        "duration": duration,
        "bottlenecks": bottlenecks.bottlenecks(result.queues, passages),
        "flows": flows.by_family(measured),
        "fast": [flow.passage.name for flow in measured if flow.beats_hand_figure],
        "congestion": maps.congestion(result.density, congested_after),
        "version": __version__,
        # The page quotes thresholds from the modules that apply them.
        "rules": {"queue": bottlenecks, "flow": flows, "map": maps, "crowding": crowding, "hand": calibrations},
    }
    findings = render("findings.html", **shared, **_findings(result, exits, congested_after))
    replay = pack_replay(result, passages, _colours(exits), MOST_BYTES - len(findings.encode(errors="replace")))
    write_whole(path, render("report.html", **shared, findings=findings, replay=replay))
