"""Values that differ between people: a number, or a distribution."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, GetPydanticSchema, model_validator
from pydantic_core import core_schema
from scipy.special import ndtr, ndtri

from wayout.scenario.parameters import Number, Section, as_number, parameter

NORMAL_CUT = 3.0
"""Standard deviations. A normal distribution without `min` or `max` is cut here."""

MOST_CUT = 0.05
"""The share of a distribution that may lie outside its quantity's range, and be cut off, without `min` or `max`."""


class Uniform(Section):
    """Every value between two limits is as likely as any other."""

    min: Number = parameter(about="Lowest value.")
    max: Number = parameter(about="Highest value.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min > self.max:
            raise ValueError("min is above max; swap them")
        return self


class Bell(Section):
    """A normal or lognormal distribution. `mean` and `sd` describe the quantity itself, before any cut."""

    mean: Number = parameter(about="Mean.", gt=0)
    sd: Number = parameter(about="Standard deviation.", ge=0)
    min: Number | None = parameter(None, about="No value is lower. A normal is otherwise cut at 3 sd.")
    max: Number | None = parameter(None, about="No value is higher. A normal is otherwise cut at 3 sd.")


class Distribution(Section):
    """One of these, wherever a value may differ between people."""

    normal: Bell | None = parameter(None, about="A normal distribution.")
    lognormal: Bell | None = parameter(None, about="A lognormal distribution.")
    uniform: Uniform | None = parameter(None, about="A uniform distribution.")

    @model_validator(mode="after")
    def _one(self) -> Self:
        if sum(form is not None for form in (self.normal, self.lognormal, self.uniform)) != 1:
            raise ValueError("give exactly one of normal, lognormal and uniform")
        return self


Varying = float | Distribution


def _log_moments(bell: Bell) -> tuple[float, float]:
    variance = math.log1p(min(bell.sd / bell.mean, 1e6) ** 2)
    return math.log(bell.mean) - variance / 2, math.sqrt(variance)


def _share_below(bell: Bell, logarithmic: bool, value: float) -> float:
    if not logarithmic:
        return float(ndtr((value - bell.mean) / bell.sd))
    centre, spread = _log_moments(bell)
    return float(ndtr((math.log(value) - centre) / max(spread, 1e-300))) if value > 0 else 0.0


def quantiles(value: Varying, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The values below which these shares of people lie. Uniform random shares give a sample."""
    if not isinstance(value, Distribution):
        return np.full(len(shares), float(value))
    if value.uniform:
        return value.uniform.min + shares * (value.uniform.max - value.uniform.min)
    bell = value.normal or value.lognormal
    assert bell is not None
    assert bell.min is not None and bell.max is not None, "`ranged` sets the limits"  # noqa: PT018
    if bell.sd == 0:
        return np.full(len(shares), bell.mean)
    low, high = (_share_below(bell, value.normal is None, limit) for limit in (bell.min, bell.max))
    scores = ndtri(low + shares * (high - low))
    centre, spread = _log_moments(bell)
    values = bell.mean + bell.sd * scores if value.normal else np.exp(centre + spread * scores)
    return np.asarray(np.clip(values, bell.min, bell.max))


def describe(value: Varying) -> str:
    """A value in words, for a report."""
    if not isinstance(value, Distribution):
        return f"{value:g}"
    if value.uniform:
        return f"uniform, {value.uniform.min:g} to {value.uniform.max:g}"
    bell = value.normal or value.lognormal
    assert bell is not None
    form = "normal" if value.normal else "lognormal"
    cut = f", cut to {bell.min:g} to {bell.max:g}"
    if (
        value.lognormal
        and bell.sd
        and _share_below(bell, True, bell.max or 0) - _share_below(bell, True, bell.min or 0) > 0.9999
    ):
        cut = ""
    return f"{form}, mean {bell.mean:g}, sd {bell.sd:g}{cut}"


def _cut(bell: Bell, logarithmic: bool, low: float, high: float) -> Bell:
    """The distribution with both limits stated. Refuses a silent cut that would move its mean."""
    reach = math.inf if logarithmic else NORMAL_CUT * bell.sd
    least = max(low, round(bell.mean - reach, 9)) if bell.min is None else bell.min
    most = min(high, round(bell.mean + reach, 9)) if bell.max is None else bell.max
    if not least <= bell.mean <= most:
        raise ValueError("the mean must lie between min and max")
    if bell.sd > 0:
        for key, limit, share in (
            ("min", low, _share_below(bell, logarithmic, low) * (bell.min is None)),
            ("max", high, (1 - _share_below(bell, logarithmic, high)) * (bell.max is None)),
        ):
            if share > MOST_CUT:
                raise ValueError(
                    f"{share:.0%} of this distribution lies beyond {limit:g}, and cutting that off moves its mean; "
                    f"add '{key}: {limit:g}' to accept this, or use a smaller sd or a lognormal"
                )
    return bell.model_copy(update={"min": least, "max": most})


def ranged(low: float, high: float, unit: str) -> tuple[Any, Any]:
    """Annotations for a `Varying` key whose values lie between two limits."""

    def number_or_distribution(_: Any, handler: Any) -> Any:
        # A plain union would report each mistake once for each of its members.
        def pick(value: Any, validate: Any) -> Any:
            return validate(value) if isinstance(value, dict | Distribution) else as_number(value)

        either = core_schema.union_schema([core_schema.float_schema(ge=low, le=high), handler(Distribution)])
        dump = core_schema.plain_serializer_function_ser_schema(
            lambda value: value.model_dump(exclude_none=True) if isinstance(value, Distribution) else value
        )
        return core_schema.no_info_wrap_validator_function(
            pick, handler(Distribution), json_schema_input_schema=either, serialization=dump
        )

    def within(value: Varying) -> Varying:
        stated: list[float | None] = [value] if not isinstance(value, Distribution) else []
        if isinstance(value, Distribution):
            form = value.uniform or value.normal or value.lognormal
            stated = [getattr(form, key, None) for key in ("min", "mean", "max")]
        if not all(low <= number <= high for number in stated if number is not None):
            raise ValueError(f"must be between {low:g} and {high:g} {unit}".strip())
        if not isinstance(value, Distribution):
            return float(value)
        if value.normal:
            return Distribution(normal=_cut(value.normal, False, low, high))
        if value.lognormal:
            return Distribution(lognormal=_cut(value.lognormal, True, low, high))
        return value

    return GetPydanticSchema(number_or_distribution), AfterValidator(within)
