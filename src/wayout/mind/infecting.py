"""`panic.model: sis`: panic as an infection that people catch, lose, and catch again. docs/panic.md has the rule."""

import math

from wayout.compiled import float64, inlined
from wayout.mind.feeling import frighten, note_mood, start_if_afraid
from wayout.mind.perceiving import Around, gather, look_at
from wayout.mind.roaming import WHIM_STEP
from wayout.mind.scene import Scene, steer, within
from wayout.state.chance import next_chance
from wayout.state.minds import CONTAGION, DANGER

_ROUNDING = 1e-4
"""Someone exactly at the radius is within it, and a panic exactly at the threshold is not above it."""


@inlined
def catch_panic(scene: Scene, around: Around, who: int) -> None:
    """One tick. Others count as they were at its start, so everyone changes together."""
    person, mind, sis, panic = scene.people[who], scene.minds[who], scene.settings.sis[0], scene.settings.panic[0]
    reach, tick, caught, company = sis.radius + _ROUNDING, scene.clock[0].tick, 0.0, 0
    used, _, open_to = gather(scene, around, person, reach)
    for index in range(used):
        span = around.spans[index]
        for column in range(span.first, span.end):
            theirs = float64(around.signals[column].panic)
            infected = theirs > sis.threshold + _ROUNDING
            counts = infected or sis.personal > 0
            if counts and look_at(scene, around, person, column, span.join, reach, open_to)[0] < math.inf:
                caught, company = caught + theirs * infected, company + 1
    decay = sis.decay * mind.composure
    if sis.personal > 0:
        decay *= math.exp(sis.emotion * (mind.expressiveness - 1) - sis.scene * company)
    lost = tick * decay + mind.panic * within(mind.composure * panic.guide_calming * mind.guided, tick)
    gained = tick * sis.infection * caught
    after = min(max(mind.panic + gained - lost, 0.0), 1.0)
    frighten(mind, CONTAGION, gained)
    mind.panic = after
    frighten(mind, DANGER, tick * mind.susceptibility * panic.danger * mind.in_danger)
    note_mood(scene, who)
    start_if_afraid(scene, who)


@inlined
def go_wrong(scene: Scene, who: int) -> None:
    """Someone who is infected walks in any direction, for a share of the time that grows with their panic."""
    person, mind, sis = scene.people[who], scene.minds[who], scene.settings.sis[0]
    if mind.panic > sis.threshold + _ROUNDING and next_chance(mind) < sis.mistakes * mind.panic:
        angle = 2 * math.pi * next_chance(mind)
        steer(person, person.x + WHIM_STEP * math.cos(angle), person.y + WHIM_STEP * math.sin(angle))
        person.steered_for = scene.clock[0].tick - _ROUNDING
