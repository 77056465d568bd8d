"""Writing each person's intent."""

from functools import cached_property

import numpy as np

from wayout.building import Building
from wayout.building.routes import OPEN
from wayout.compiled import Array
from wayout.mind import blocking
from wayout.mind.announcing import audience, recommend
from wayout.mind.exploring import SLOTS, explore_on
from wayout.mind.families import families_of, keep_together, leave_family
from wayout.mind.guiding import guide_people, staff_of
from wayout.mind.hearing import Air, air_for, listen, startle
from wayout.mind.itineraries import Itineraries
from wayout.mind.landmarks import Surroundings
from wayout.mind.loads import Loads
from wayout.mind.perceiving import Around, around_for, note_signals
from wayout.mind.planner import Planner
from wayout.mind.scene import FAR, ROAM, TICK
from wayout.mind.thinking import FINDS_OUT, RESETTLES, STARTS, THINKS, think
from wayout.mind.traits import chances, draw_minds, groups_in
from wayout.scenario.choosing import Styles
from wayout.scenario.feeling import Incident
from wayout.scenario.knowing import Announcement, Turn
from wayout.state import State
from wayout.state.minds import ANNOUNCEMENT, BLOCKED, NONE, OTHERS, STEPPED_ASIDE, STORY
from wayout.state.neighbours import neighbours_for, sort_people
from wayout.state.people import CROSSED, EXPECTED, GONE, WALKING, yet_to_end
from wayout.state.tiles import Tiles, tiles_for


class Mind:
    """Perceives, feels and decides for everyone. It sleeps for as long as nothing in the scenario needs it."""

    def __init__(self, building: Building, state: State, seed: int) -> None:
        self._building, self._state, self._seed = building, state, seed
        self._scenario = scenario = building.layout.scenario
        people, choice = state.people, scenario.choice
        state.minds = draw_minds(building, people, seed)
        self._itineraries = Itineraries(building, state, seed)
        self._planner = planner = Planner(building, state, self._itineraries.stops, seed)
        if planner.keeper:
            self._itineraries.set_starts(planner.keeper.starts)
        self._panics, self._lost = scenario.panic.model != "none", not planner.knowledge.all_know_the_exits
        self._watching = (
            scenario.panic.model == "emotion" or self._lost or bool(choice.herding) or choice.styles != Styles()
        )
        self._watching |= bool((people["family"] >= 0).any())
        self._errands = np.flatnonzero(people["guide"] | (people["family"] >= 0))
        advice = scenario.signs or any(event.announce for event in scenario.events)
        leaning = choice.noise or choice.distance_sensitivity != 1 or any(group.prefers for group in scenario.people)
        if self._watching or self._panics or len(self._errands) or advice or leaning or choice.model != "nearest":
            planner.start_weighing()
        self._awake = planner.weighs or scenario.harms
        self._ticks = self._looks = 0
        self._last_tick = -max(TICK, state.dt)
        self._steps_aside = bool(choice.stepping_aside) and scenario.models("bodies") and not scenario.steps_plainly
        self._loads = Loads(building) if choice.model == "load" else None
        self._unseen: list[Array] = []
        """What was crossed between two beats."""
        self._choice, self._moved_at = planner.settings.choice, np.zeros(len(building.places.crossings))
        self._todo = np.zeros((len(people) + 1, 2), np.int64)
        self._visits = np.zeros((len(people) if self._lost else 0, 2 * SLOTS), np.uint8)

        signs = zip(building.layout.signs, building.marks.signs, strict=True)
        sign_exits = [self._exit_named(item.entry.to, item.storey, at) for item, at in signs]
        self._surroundings = Surroundings(building, planner.knowledge, planner.atlas.exits, sign_exits)
        for group, rows in groups_in(building, people):
            if group.prefers:
                state.minds["prefers"][rows] = self._exits_named(group.prefers, np.arange(rows.start, rows.stop))
        self._guides = np.flatnonzero(people["guide"])
        posts = zip((post.entry.exit for post in building.layout.posts), self._guides[:, None], strict=False)
        sent_to = [self._exits_named(name, who)[0] if name else NONE for name, who in posts]
        self._staff = staff_of(building, people, sent_to, seed)
        self._seated = np.flatnonzero(people["step_free"])
        self._keep_families_off_stairs()
        self._families = families_of(people, np.array([g.kind == "child" for g in scenario.groups])[people["group"]])

    @property
    def pending(self) -> bool:
        """Whether someone has yet to start, to go on from a waypoint, or to find out that a way has opened."""
        return self._itineraries.pending or (self._awake and bool(self._state.minds["shut_in_for"].any()))

    @property
    def due_at(self) -> float:
        """When it next has something to do."""
        state = self._state
        return 0.0 if self._awake or state.changes or state.happenings else self._itineraries.due_at

    def decide(self) -> None:
        state, crossed = self._state, self._state.crossed
        state.decided = state.beat > 1 and state.on_beat and self.due_at < state.time + state.beat * state.dt
        if not state.on_beat:
            self._unseen.append(crossed)
            return
        if self._unseen:
            crossed, self._unseen = np.concatenate([*self._unseen, crossed], dtype=CROSSED), []
        if state.changes:
            self._note_changes()
        while state.happenings:
            position, event = state.happenings.pop(0)
            if event.incident:
                self._startle(event.incident, position)
            elif event.announce:
                self._announce(event.announce, position)
            elif event.turn:
                self._turn(event.turn)
        if self._loads:
            self._loads.count(crossed)
            if self._loads.is_due(state.time):
                self._planner.atlas.set_tolls(self._loads.tolls(state.time))
        if len(due := self._itineraries.due(crossed)):
            self._planner.set_off(due)
        if self._lost and len(crossed) and (state.minds["target"][crossed["person"]] == ROAM).any():
            explore_on(self._planner.scene(), self._visits, crossed)
        if self._awake and state.time >= self._ticks * TICK:
            self._tick()
        if state.time >= self._looks * blocking.INTERVAL and self._steps_aside:
            self._free_the_blocked()

    @cached_property
    def _around(self) -> Around:
        building, panic = self._building, self._scenario.panic
        farthest = max(panic.sight, panic.sis.radius, self._scenario.guides.reach)
        near = neighbours_for(building.sight.surfaces, len(self._state.people))
        return around_for(near, building.sight.cells, farthest, joined=bool(building.layout.flights))

    @cached_property
    def _air(self) -> Air:
        return air_for(self._building, len(self._state.people))

    @cached_property
    def _floor(self) -> Tiles:
        return tiles_for(self._building)

    def _tick(self) -> None:
        state, planner, around, panic = self._state, self._planner, self._around, self._scenario.panic
        scene = planner.scene()
        scene.clock[0]["tick"] = min(state.time - self._last_tick, TICK + state.dt)
        self._ticks, self._last_tick = int(state.time / TICK) + 1, state.time
        around.near.present[:] = np.arange(len(state.people))
        present = sort_people(around.near, scene.sight.surfaces, state.people, len(state.people))
        note_signals(around, state.people, state.minds, present)
        if len(self._guides):
            if not state.step or (state.people["activity"] == EXPECTED).any():
                scene.clock[0]["farthest"] = FAR
            guide_people(scene, self._staff, around, present)
            planner.close_scene()
        if len(self._families.members):
            keep_together(scene, self._families)
            planner.close_scene()
        if panic.model == "emotion" and panic.hearing:
            listen(scene, self._air)
        landmarks = self._surroundings.landmarks(state.time)
        rows = think(scene, around, landmarks, self._floor, self._visits, present, self._watching, self._todo)
        planner.close_scene()
        if rows:
            self._finish(*self._todo[:rows].T.copy())
        if len(self._errands):
            planner.follow_errands(self._errands)

    def _finish(self, who: Array, what: Array) -> None:
        planner = self._planner
        if len(some := who[what == FINDS_OUT]):
            planner.knowledge.inform_of_all(some, OTHERS)
        if len(some := who[(what == RESETTLES) | (what == FINDS_OUT)]):
            planner.resettle(some)
        if len(some := who[what == STARTS]):
            planner.set_off(some)
        planner.rethink(who[what == THINKS])

    def _note_changes(self) -> None:
        state, planner = self._state, self._planner
        if not planner.weighs and any(passage == OPEN for _, passage in state.changes):
            self._name_their_exits()
        for change in state.changes:
            planner.knowledge.add_news(*change)
            if planner.keeper and change[1] == OPEN:
                planner.keeper.tell_of_opening(change[0])
        state.changes.clear()
        planner.note_passage()
        self._surroundings.changed()
        told = np.arange(len(state.people)) if self._scenario.knowledge.closures == "known" else self._guides
        told = told[yet_to_end(state.people["activity"][told])]
        planner.knowledge.inform_of_all(told, ANNOUNCEMENT)
        self._keep_families_off_stairs()
        # Explorers give up where nothing is left to find, and those who have given up go on where something is.
        planner.resettle(np.union1d(told, np.flatnonzero(state.minds["target"] == ROAM)))
        if self._scenario.knowledge.closures == "seen":
            self._awake = self._watching = True

    def _name_their_exits(self) -> None:
        """Simply taking the nearest exit will do until something opens. From then on people could flap."""
        people, minds = self._state.people, self._state.minds
        who = np.flatnonzero((people["activity"] == WALKING) & people["chooses"])
        self._planner.start_weighing()
        self._planner.resettle(who)
        minds["held_until"][who], self._awake = people["start_time"][who] + self._scenario.choice.commitment, True

    def _startle(self, incident: Incident, position: int) -> None:
        building, state = self._building, self._state
        places = zip(building.layout.event_storeys[position], building.marks.incidents[position], strict=True)
        for storey, at in places if self._panics else ():
            zone = int(building.zones_at(storey, np.array([at]))[0])
            startle(self._planner.scene(), self._air, storey, zone, *at, incident.radius, incident.strength)
            self._planner.close_scene()
            self._surroundings.dangers.append((state.time + incident.lasts, storey, at, incident))
        self._surroundings.changed()

    def _announce(self, announcement: Announcement, position: int) -> None:
        building, people, minds = self._building, self._state.people, self._state.minds
        who = audience(building, people, announcement, building.layout.event_storeys.get(position))
        self._itineraries.sound_alarm(who)
        who = who[people["activity"][who] != EXPECTED]
        calm = 1 - minds["panic"][who]
        chance = announcement.clarity * minds["understands"][who] * calm * (calm >= self._scenario.panic.rationality)
        who = who[chances(building, people, self._seed, f"announcement at {self._state.time}")[who] < chance]
        if announcement.shut:
            news = np.unique(self._planner.knowledge.latest(building.shuttable(announcement.shut)))
            self._planner.knowledge.inform(who, news[news != NONE].tolist(), ANNOUNCEMENT)
        if announcement.use:
            exits = self._exits_named(announcement.use, who)
            recommend(self._planner.scene(), who[exits != NONE], exits[exits != NONE])
            self._planner.close_scene()

    def _turn(self, turn: Turn) -> None:
        for number, (item, at) in enumerate(zip(self._building.layout.signs, self._building.marks.signs, strict=True)):
            if turn.sign in (item.name, item.entry.name):
                self._surroundings.sign_exits[number] = self._exit_named(turn.to, item.storey, at)
        self._surroundings.changed()

    def _exit_named(self, name: str | None, storey: int, at: tuple[float, float]) -> int:
        """Where a name stands for several exits, or is None for all, the nearest."""
        portals = self._building.named(name, "exit") if name else self._planner.atlas.exits
        return self._planner.nearest_exit(storey, np.array(at), portals)

    def _exits_named(self, name: str, who: Array) -> Array:
        """The same for people, by the first of them on each surface."""
        some = self._state.people[who]
        _, first, which = np.unique(some["surface"], return_index=True, return_inverse=True)
        return np.array([self._exit_named(name, int(p["surface"]), (p["x"], p["y"])) for p in some[first]], int)[which]

    def _keep_families_off_stairs(self) -> None:
        """A family goes the way of its wheelchair, while all of them can get out so. Else the rest go on alone."""
        people, planner = self._state.people, self._planner
        seated = self._seated[(people["family"][self._seated] >= 0) & (people["activity"][self._seated] != GONE)]
        if not len(seated):
            return
        who = np.flatnonzero(np.isin(people["family"], people["family"][seated]))
        inside = who[yet_to_end(people["activity"][who])]
        parted = np.isin(people["family"], people["family"][inside[~planner.can_get_out_step_free(inside)]])
        people["step_free"][who] = ~parted[who] | np.isin(who, seated)
        self._state.minds["informed"][who] = OTHERS
        leave_family(people, self._state.minds, seated[parted[seated]])
        planner.resettle(who)

    def _free_the_blocked(self) -> None:
        state, planner = self._state, self._planner
        self._looks = int(state.time / blocking.INTERVAL) + 1
        ways, minds = self._building.ways, state.minds
        if rows := blocking.find_blocked(
            state.people, minds, ways, state.routes, self._moved_at, self._choice, state.time, self._todo
        ):
            who, what = self._todo[:rows].T.copy()
            story = np.zeros(rows, STORY)
            story["person"], story["event"], story["why"], story["portal"] = who, STEPPED_ASIDE, BLOCKED, NONE
            story["time"], story["panic"] = state.time, minds["panic"][who]
            state.story.append(story[what == blocking.STEPS_ASIDE])
            who = who[(what == blocking.GIVES_UP) & state.people["chooses"][who]]
            if len(who):
                planner.start_weighing()
                self._awake = True
                minds["urge"][who] = BLOCKED
