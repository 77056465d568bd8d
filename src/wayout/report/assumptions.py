"""What each group was taken to be, and on whose word."""

from collections.abc import Mapping
from dataclasses import dataclass

from wayout.scenario.distributions import Varying, describe
from wayout.scenario.kinds import KINDS, Kind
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
    urgency: str


def _on_stairs(given: Varying | None, usual: float, kind: Kind) -> Setting:
    if given is None:
        return Setting(f"{usual:.2f} {'along the slope' if kind.along_slope else 'horizontally'}", given=False)
    return Setting(f"{describe(given)} along the slope", given=True)


def settings_of(group: Group, sizes: Mapping[str, int]) -> GroupSettings:
    kind = KINDS[group.kind]
    usual = f"a mix, mean {kind.mean_speed:.2f}" if kind.parts else describe(kind.speed)
    return GroupSettings(
        group,
        sizes.get(group.name, 0),
        Setting(usual, given=False) if group.speed is None else Setting(describe(group.speed), given=True),
        Setting(describe(group.body_radius), group.radius is not None),
        _on_stairs(group.stair_speed.down, kind.stair_down, kind),
        _on_stairs(group.stair_speed.up, kind.stair_up, kind),
        describe(group.premovement),
        describe(group.urgency) if group.urgency else "",
    )
