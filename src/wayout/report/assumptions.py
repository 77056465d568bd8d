"""What each group was taken to be, on whose word, and which defaults the scenario changes."""

from collections.abc import Mapping
from dataclasses import dataclass

from wayout.scenario.distributions import Varying, describe
from wayout.scenario.kinds import KINDS, Kind
from wayout.scenario.model import Group, Scenario

_MIND = ("panic", "susceptibility", "expressiveness", "composure", "familiarity", "understands", "family_size")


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
    mind: list[str]
    """The keys for feeling, knowing and families that the group sets, with their values."""

    @property
    def stranger(self) -> bool:
        """Whether some of them may not know some exit."""
        return self.group.knows is not None if self.group.familiarity is None else self.group.familiarity != 1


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
        [
            f"{key.replace('_', ' ')} {describe(value)}"
            for key in _MIND
            if (value := getattr(group, key)) != Group.model_fields[key].default
        ],
    )


@dataclass(frozen=True)
class Change:
    section: str
    key: str
    value: float
    default: float
    unit: str
    about: str


def changes(scenario: Scenario) -> list[Change]:
    """The numbers of the mind that differ from their defaults. Those of a model that is off mean nothing."""
    sections = ["panic"] * (scenario.panic.model != "none") + ["harm"] * scenario.harms
    found = []
    for name in (*sections, "choice", "knowledge", "guides", "families"):
        section = getattr(scenario, name)
        for key, field in type(section).model_fields.items():
            if isinstance(field.default, float) and isinstance(value := getattr(section, key), float | int):
                unit, about = (field.json_schema_extra or {}).get("unit", ""), field.description.replace("`", "")
                found += [Change(name, key, value, field.default, unit, about)] * (value != field.default)
    return found
