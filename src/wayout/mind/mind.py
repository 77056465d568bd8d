"""Writing each person's intent."""

import heapq

import numpy as np
import shapely

from wayout.building import Building
from wayout.building.arrays import WAYPOINT
from wayout.building.routes import SHUT, SHUT_COST, find_routes
from wayout.building.wayfinding import metres_to_go
from wayout.compiled import Array
from wayout.mind.quickest import Quickest
from wayout.scenario.distributions import quantiles
from wayout.state import State
from wayout.state.chance import stream
from wayout.state.people import ANY_EXIT, PAUSING, WAITING, WALKING

_SOON = 1e-9
"""Seconds. Rounding must not put off by a whole step what is due now."""


class Mind:
    """Starts people, leads them along their waypoints, and chooses their exits.

    Everyone knows the whole building, and knows at once when a portal shuts or opens.
    """

    def __init__(self, building: Building, state: State, seed: int) -> None:
        self._building, self._state, self._seed = building, state, seed
        scenario, people = building.layout.scenario, state.people
        exits = tuple(index for index, portal in enumerate(building.portals) if portal.kind == "exit")
        self._goals = [exits]
        self._itineraries = [
            [self._goal(building.named(name, "waypoint")) for name in group.via]
            + [self._goal(building.named(group.exit, "exit")) if group.exit else ANY_EXIT]
            for group in scenario.people
        ]
        self._quickest = None
        if scenario.choice.model == "quickest":
            self._quickest = Quickest(building, state, [self._goal([portal]) for portal in exits])
        state.accepts = np.array([np.isin(np.arange(len(building.portals)), goal) for goal in self._goals])
        people["goal"] = np.array([goals[0] for goals in self._itineraries])[people["group"]]
        people["chooses"] = people["goal"] == ANY_EXIT

        self._start_order = np.argsort(people["start_time"], kind="stable")
        self._start_times = np.append(people["start_time"][self._start_order], np.inf)
        self._started = 0
        self._any_shut = False
        self._pauses: list[tuple[float, int]] = []
        self._waits = {item.name: item.entry.wait for item in building.layout.waypoints}
        self._luck: dict[tuple[int, int], Array] = {}

    @property
    def pending(self) -> bool:
        """Whether someone has yet to start, or to go on from a waypoint."""
        return self._started < len(self._start_order) or bool(self._pauses)

    def decide(self) -> None:
        state, now = self._state, self._state.time + _SOON
        if self._waits and len(state.crossed):
            self._arrive(state.crossed[self._building.places.crossings["kind"][state.crossed["crossing"]] == WAYPOINT])
        if state.passage_changed:
            self._find_routes()
        if self._start_times[self._started] <= now:
            due = int(np.searchsorted(self._start_times, now, side="right"))
            who, self._started = self._start_order[self._started : due], due
            self._set_off(who[state.people["activity"][who] == WAITING])
        if len(state.entered):
            self._set_off(state.entered[state.people["start_time"][state.entered] <= now])
        while self._pauses and self._pauses[0][0] <= now:
            self._go_on(heapq.heappop(self._pauses)[1])
        if self._quickest:
            self._quickest.reconsider()

    def _goal(self, portals: list[int]) -> int:
        if tuple(portals) not in self._goals:
            self._goals.append(tuple(portals))
        return self._goals.index(tuple(portals))

    def _find_routes(self) -> None:
        state, classes = self._state, range(len(self._building.ways.girths))
        wanted = [(goal, width_class) for goal in self._goals for width_class in classes]
        state.routes, state.passage_changed = find_routes(self._building, state.passage, wanted), False
        self._any_shut = bool((state.passage == SHUT).any())
        self._set_off(np.flatnonzero(state.people["activity"] == WALKING))

    def _set_off(self, who: Array) -> None:
        """Send people on their way. Those whose exit is shut off give it up, if another is open to them."""
        state, building, people = self._state, self._building, self._state.people
        people["activity"][who], people["station"][who], people["gate"][who] = WALKING, -1, -1
        people["hindered_for"][who] = people["until_look"][who] = people["resting_for"][who] = 0
        people["pivot"][who] = -1
        if self._any_shut:
            last_stage = np.array([len(goals) - 1 for goals in self._itineraries])
            who = who[(people["goal"][who] != ANY_EXIT) & (people["stage"][who] == last_stage[people["group"][who]])]
            some = people[who]
            points, classes = np.column_stack([some["x"], some["y"]]), some["width_class"]
            own, any_exit = (
                metres_to_go(
                    building.sight, building.ways, state.routes, points, some["zone"], classes, route + classes
                )
                for route in (some["goal"] * len(building.ways.girths), ANY_EXIT)
            )
            giving_up = who[(own >= SHUT_COST) & ((any_exit < SHUT_COST) | some["chooses"])]
            people["goal"][giving_up], people["chooses"][giving_up] = ANY_EXIT, True

    def _arrive(self, arrivals: Array) -> None:
        people = self._state.people
        for who, crossing, time in arrivals.tolist():
            person, waypoint = people[who], self._building.portals[self._building.places.crossings["portal"][crossing]]
            luck = self._luck_at(int(person["group"]), int(person["stage"]))[person["index"]]
            wait = float(quantiles(self._waits[waypoint.name], luck[:1])[0])
            # They walk on into the area, so that they do not block its edge.
            here = np.array([person["x"], person["y"]], float)
            spot = here + (np.array(waypoint.shape.centroid.coords[0]) - here) * (0.3 + 1.4 * luck[1])
            reachable = waypoint.shape.buffer(0.01).covers(shapely.LineString([here, spot]))
            person["spot_x"], person["spot_y"] = spot if reachable else here
            person["activity"], person["hindered_for"], person["station"] = PAUSING, 0, -1
            heapq.heappush(self._pauses, (time + wait, who))

    def _luck_at(self, group: int, stage: int) -> Array:
        if (group, stage) not in self._luck:
            random = stream(self._seed, f"waypoint {stage}", self._building.layout.scenario.people[group].name)
            self._luck[group, stage] = random.random((int((self._state.people["group"] == group).sum()), 2))
        return self._luck[group, stage]

    def _go_on(self, who: int) -> None:
        person = self._state.people[who]
        person["stage"] += 1
        person["goal"] = self._itineraries[person["group"]][person["stage"]]
        person["chooses"] = person["goal"] == ANY_EXIT
        self._set_off(np.array([who]))
