"""Announcements: who hears one, who makes out the words, and what that does."""

import numpy as np
import shapely

from wayout.building import Building
from wayout.compiled import Array, int64, kernel
from wayout.mind.learning import order
from wayout.mind.scene import Scene
from wayout.scenario.knowing import Announcement
from wayout.scenario.shapes import geometry
from wayout.state.minds import ANNOUNCEMENT, NONE
from wayout.state.people import yet_to_end

CONFLICT = 60.0
CONFUSION = 30.0
"""Seconds. Two announcements of different exits within CONFLICT leave people confused for CONFUSION."""


def audience(building: Building, people: Array, announcement: Announcement, storeys: list[int] | None) -> Array:
    """Who is within reach of the loudspeakers, or will enter there."""
    hears = yet_to_end(people["activity"])
    if storeys is not None:
        hears &= np.isin(people["surface"], storeys)
    who = np.flatnonzero(hears)
    if announcement.area is None:
        return who
    points = building.to_plan(people["surface"][who], people["x"][who], people["y"][who])
    return np.asarray(who[shapely.contains_xy(geometry(announcement.area), points)])


@kernel
def recommend(scene: Scene, some: Array, exits: Array) -> None:
    """Tell each of some people to use an exit."""
    now = scene.clock[0].now
    for k in range(len(some)):
        mind = scene.minds[some[k]]
        if mind.announced not in (NONE, int64(exits[k])) and now < mind.announced_at + CONFLICT:
            mind.confused_until = now + CONFUSION
        mind.announced, mind.announced_at = exits[k], now
        order(scene, int64(some[k]), int64(exits[k]), scene.settings.knowledge[0].announcement_trust, ANNOUNCEMENT)
