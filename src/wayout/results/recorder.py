"""Watching a run, and making a `Result` of it."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wayout.building import Building
from wayout.building.arrays import DOORWAY, EXIT_AREA, OUTSIDE, THROUGH
from wayout.building.plan import Plan, plan_of
from wayout.compiled import Array
from wayout.results.crowding import Crowding
from wayout.results.frames import Frames, FrameWriter
from wayout.results.result import Result, Status
from wayout.scenario import Scenario
from wayout.state import State
from wayout.state.minds import EVENTS, FELL, HURT_HEALTH, REACHED_REFUGE, REASONS, SOURCES, STORY, STYLES
from wayout.state.people import CROSSED, EXPECTED, FALLEN, LEAVING, SHELTERED

MOST_IDS_LISTED = 20
_OUTCOMES = ["evacuated", "inside", "trapped", "expected", "refuge", "casualty"]


class _Log:
    """A growing list of crossings."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def extend(self, rows: Array) -> None:
        if len(rows):
            self._bytes += rows.tobytes()

    def rows(self) -> Array:
        return np.frombuffer(bytes(self._bytes), CROSSED)


def _labels(names: list[str], index: Array) -> Any:
    """The name for each index; missing where it is -1."""
    return pd.Series(names, dtype=str).reindex(index).array


class Recorder:
    """Keeps the crossings, the crowding and, if asked, the frames."""

    def __init__(self, building: Building, state: State, record: float | None, folder: Path | None) -> None:
        self._building, self._state, self._record = building, state, record
        self._frames = None if record is None else FrameWriter(building, state, record, folder)
        self._folder = folder
        self._crowding = Crowding(building, state)
        self._crossed, self._taken = _Log(), _Log()
        self._start = state.people[["surface", "x", "y", "family"]].copy()
        self.observe()

    @property
    def due_at(self) -> float:
        """When it next looks at the people."""
        return min(self._crowding.due_at, self._frames.due_at) if self._frames else self._crowding.due_at

    @property
    def interval(self) -> float:
        return self._crowding.interval

    def observe(self) -> None:
        self._crossed.extend(self._state.crossed)
        self._taken.extend(self._state.taken)
        self._crowding.observe()
        if self._frames:
            self._frames.observe()

    def result(self, scenario: Scenario, status: Status, trapped: Array, warnings: list[str], *, last: bool) -> Result:
        """The run so far. If this is its `last` moment, those still inside get a frame."""
        if self._frames and last:
            self._frames.observe(now=True)
        log = self._log()
        people = self.people(trapped)
        last_exit = None if people["exit_time"].isna().all() else float(people["exit_time"].max())
        evacuated, exits = int(people["exit_time"].notna().sum()), people["exit"].value_counts()
        casualties = int((people["outcome"] == "casualty").sum())
        end = float(people[["exit_time", "refuge_time"]].max(axis=None)) if status == "finished" else None  # type: ignore[arg-type]
        panics = scenario.panic.model != "none"
        summary = {
            "status": status,
            "evacuation_time": end,
            "last_exit_time": last_exit,
            "simulated_time": self._state.time if end is None else end,
            "movement_time_only": bool(
                not (people["start_time"] > np.maximum(self._state.people["entry_time"], scenario.alarm.at)).any()
            ),
            "placed": len(people),
            "evacuated": evacuated,
            "casualties": casualties,
            "remaining": len(people) - evacuated - casualties,
            "in_refuge": int((people["outcome"] == "refuge").sum()),
            "trapped": int(trapped.sum()),
            "exits": {p.name: int(exits.get(p.name, 0)) for p in self._building.portals if p.kind == "exit"},
            "panic_modelled": panics,
            "harm_modelled": scenario.harms,
            "peak_panic": float(people["peak_panic"].max()),
            "panicked": int((self._state.minds["peak_panic"] > scenario.panic.panicking).sum()),
            "hurt": int(((people["health"] < HURT_HEALTH) & (people["outcome"] != "casualty")).sum()),
            "extreme_time": float(people["extreme_time"].sum()),
            "clear_times": self._clear_times(log),
            "left": self._left(people),
            "seed": scenario.seed,
            "engine": scenario.engine,
            "calibration": scenario.calibration,
            "warnings": warnings,
        }
        return Result(
            summary=summary,
            scenario=scenario,
            plan=self._plan,
            people=people,
            crossings=self._crossings(log, ("door", "exit", "top")),
            neck_crossings=self._crossings(log, ("neck",)),
            queues=self._crowding.queues(),
            density=self._crowding.density(),
            story=self._story_table(),
            panic=self._crowding.panic(),
            frames=self._frames.flush() if self._frames else Frames(self._folder or Path(), (), 0),
            record=self._record,
        )

    def people(self, trapped: Array) -> pd.DataFrame:
        building, people, log = self._building, self._state.people, self._log()
        crossings, groups = building.places.crossings, building.layout.scenario.groups
        minds, story = self._state.minds, self._story()
        exits = log[crossings["kind"][log["crossing"]] != THROUGH]
        exit_portal, exit_time = np.full(len(people), -1), np.full(len(people), np.nan)
        exit_portal[exits["person"]], exit_time[exits["person"]] = crossings["portal"][exits["crossing"]], exits["time"]
        inside, floors = people["activity"] < LEAVING, [surface.name for surface in building.surfaces]
        start = building.to_plan(self._start["surface"], self._start["x"], self._start["y"]).round(3)
        now = np.where(inside[:, None], building.to_plan(people["surface"], people["x"], people["y"]).round(3), np.nan)
        activity, ends = people["activity"], {}
        outcome = np.select(
            [activity == EXPECTED, activity == SHELTERED, activity == FALLEN], [3, 4, 5], inside + 1 * trapped
        )
        for event in (REACHED_REFUGE, FELL):
            rows, ends[event] = story[story["event"] == event], np.full((2, len(people)), [[-1], [np.nan]])
            ends[event][:, rows["person"]] = rows["portal"], rows["time"].round(3)
        portals = [portal.name for portal in building.portals]
        kinds = [group.kind for group in groups] + ["guide"]
        return pd.DataFrame(
            {
                "id": np.arange(len(people), dtype=np.int32),
                "group": _labels([group.name for group in groups], people["group"]),
                "kind": _labels(kinds, np.where(people["guide"], len(groups), people["group"])),
                "family": pd.Series(self._start["family"], dtype="Int32").where(self._start["family"] >= 0),
                "style": _labels(list(STYLES), minds["style"]),
                "speed": people["free_speed"],
                "radius": people["radius"].astype(float).round(4),
                "entry_time": np.where(people["activity"] == EXPECTED, np.nan, people["entry_time"]),
                "start_time": np.where(people["activity"] == EXPECTED, np.nan, people["start_time"]),
                "start_floor": _labels(floors, self._start["surface"]),
                "start_x": start[:, 0],
                "start_y": start[:, 1],
                "exit": _labels(portals, exit_portal),
                "exit_time": exit_time,
                "outcome": _labels(_OUTCOMES, outcome),
                "refuge": _labels(portals, ends[REACHED_REFUGE][0].astype(int)),
                "refuge_time": ends[REACHED_REFUGE][1],
                "casualty_time": ends[FELL][1],
                "distance": people["walked"].astype(float).round(2),
                "waiting_time": self._crowding.waited["queueing"].astype(float),
                "extreme_time": self._crowding.waited["extreme"].astype(float),
                "changes": people["changes"],
                "peak_load": people["peak_load"].astype(float).round(3),
                "health": minds["health"].astype(float).round(3),
                "panic": minds["panic"].astype(float).round(3),
                "peak_panic": minds["peak_panic"].astype(float).round(3),
                **{f"panic_from_{name}": minds["raised"][:, k].round(3) for k, name in enumerate(SOURCES)},
                "floor": _labels(floors, np.where(inside, people["surface"], -1)),
                "x": now[:, 0],
                "y": now[:, 1],
            }
        )

    def _story(self) -> Array:
        story = self._state.story
        story[:] = [np.concatenate([np.zeros(0, STORY), *story], dtype=STORY)]
        return story[0]

    def _story_table(self) -> pd.DataFrame:
        rows = self._story()
        rows = rows[np.argsort(rows["time"], kind="stable")]
        return pd.DataFrame(
            {
                "id": rows["person"],
                "time": rows["time"].round(3),
                "event": _labels(list(EVENTS), rows["event"]),
                "why": _labels(list(REASONS), rows["why"]),
                "name": _labels([portal.name for portal in self._building.portals], rows["portal"]),
                "panic": rows["panic"].round(2),
            }
        )

    @cached_property
    def _plan(self) -> Plan:
        return plan_of(self._building)

    def _log(self) -> Array:
        """Every portal passed and every exit taken, in the order of time, to the millisecond."""
        crossed = self._crossed.rows()
        crossed = crossed[np.isin(self._building.places.crossings["kind"][crossed["crossing"]], (THROUGH, DOORWAY))]
        log = np.concatenate([crossed, self._taken.rows()])
        log["time"] = log["time"].round(3)
        return log[np.lexsort((log["person"], log["time"]))]

    def _crossings(self, log: Array, kinds: tuple[str, ...]) -> pd.DataFrame:
        portals, facts = self._building.portals, self._building.places.crossings
        log = log[np.array([portal.kind in kinds for portal in portals])[facts["portal"][log["crossing"]]]]
        portal, direction = facts["portal"][log["crossing"]], facts["direction"][log["crossing"]]
        usual = np.where(np.bincount(portal, direction, len(portals)) < 0, -1, 1)
        names = _labels([portal.name for portal in portals], portal)
        return pd.DataFrame(
            {"name": names, "id": log["person"], "time": log["time"], "direction": direction * usual[portal]}
        )

    def _clear_times(self, log: Array) -> dict[str, float | None]:
        """When the last person left each floor and flight: None if someone is still there, 0 if nobody ever was."""
        building, people = self._building, self._state.people
        facts, times = building.places.crossings[log["crossing"]], np.zeros(len(building.surfaces))
        leaving = (facts["surface"] != facts["from_surface"]) | (facts["kind"] == EXIT_AREA)
        np.maximum.at(times, facts["from_surface"][leaving], log["time"][leaving])
        occupied = np.bincount(people["surface"][people["activity"] < LEAVING], minlength=len(times))
        return {
            surface.name: None if occupied[index] else float(times[index])
            for index, surface in enumerate(building.surfaces)
            if surface.kind != OUTSIDE
        }

    def _left(self, people: pd.DataFrame) -> list[dict[str, Any]]:
        """Who is still inside, zone by zone, the largest crowd first."""
        inside = people[people["outcome"].isin(("inside", "trapped"))]
        left = []
        for _, some in inside.groupby(self._state.people["zone"][inside.index]):
            middle = some.iloc[int(np.hypot(some["x"] - some["x"].median(), some["y"] - some["y"].median()).argmin())]
            place = {"floor": middle["floor"], "x": float(middle["x"]), "y": float(middle["y"])}
            who = {"people": len(some), "groups": some["group"].unique().tolist()}
            left.append(place | who | {"ids": some["id"].head(MOST_IDS_LISTED).tolist()})
        return sorted(left, key=lambda place: -place["people"])
