"""The keys of a scenario's `walking` section."""

from typing import Literal

from wayout.scenario.parameters import Number, Section, parameter

_PAPER = "Helbing, Farkas and Vicsek 2000"
_OWN = "Wayout; not fitted to measurements"
_RELAXATION = "In which velocity follows the desired one."


class Helbing(Section):
    """The parameters of `walking.model: helbing`. They hold between people, and against walls."""

    relaxation_time: Number = parameter(0.5, about=_RELAXATION, unit="s", source=_PAPER, ge=0.1, le=2)
    mass: Number = parameter(80.0, about="Of each person.", unit="kg", source=_PAPER, ge=20, le=200)
    strength: Number = parameter(2000.0, about="A: the repulsion at touch.", unit="N", source=_PAPER, ge=0, le=5000)
    range: Number = parameter(
        0.08, about="B: the gap over which repulsion falls to 1/e.", unit="m", source=_PAPER, ge=0.04, le=0.15
    )
    stiffness: Number = parameter(
        1.2e5, about="k: body force for each metre of overlap.", unit="kg/s²", source=_PAPER, ge=2e4, le=1e6
    )
    friction: Number = parameter(
        2.4e5, about="κ: sliding friction for each metre of overlap.", unit="kg/(m s)", source=_PAPER, ge=0, le=1e6
    )


class Light(Section):
    """The parameters of `walking.model: light`. Distances are between centres."""

    relaxation_time: Number = parameter(0.5, about=_RELAXATION, unit="s", source=_OWN, ge=0.1, le=2)
    strength: Number = parameter(
        1.0, about="Over the square of distance, it gives an acceleration.", unit="m³/s²", source=_OWN, ge=0, le=5
    )
    range: Number = parameter(2.0, about="Within which people repel each other.", unit="m", source=_OWN, ge=1, le=2.3)
    separation: Number = parameter(
        0.5, about="People closer than this, or who touch, are moved apart.", unit="m", source=_OWN, ge=0.2, le=0.9
    )


class Walking(Section):
    """How people move among each other. See [Social force](social-force.md)."""

    model: Literal["headway", "helbing", "light"] = parameter(
        "headway",
        about="`headway` keeps a time gap. The others are social forces, whose flows are not validated.",
    )
    helbing: Helbing = parameter(Helbing(), about="Used by `helbing`.")
    light: Light = parameter(Light(), about="Used by `light`.")
