"""What each group was taken to be, and on whose word."""

from collections.abc import Mapping
from dataclasses import dataclass

from wayout.population.traits import radius_of
from wayout.scenario.distributions import Varying, describe
from wayout.scenario.kinds import KINDS
from wayout.scenario.model import Group


@dataclass(frozen=True)
class Setting:
    text: str
    given: bool
    """Set in the scenario, and not taken from the group's kind."""


@dataclass(frozen=True)
class GroupSettings:
    group: Group
    people: int
    speed: Setting
    radius: Setting
    down: Setting
    up: Setting
    premovement: str


def _on_stairs(given: Varying | None, usual: float) -> Setting:
    if given is None:
        return Setting(f"{usual:.2f}", given=False)
    return Setting(f"{describe(given)} along the slope", given=True)


def settings_of(group: Group, sizes: Mapping[str, int]) -> GroupSettings:
    kind = KINDS[group.kind]
    return GroupSettings(
        group,
        sizes.get(group.name, 0),
        Setting(describe(kind.speed if group.speed is None else group.speed), group.speed is not None),
        Setting(describe(radius_of(group)), group.radius is not None),
        _on_stairs(group.stair_speed.down, kind.stair_down),
        _on_stairs(group.stair_speed.up, kind.stair_up),
        describe(group.premovement),
    )
