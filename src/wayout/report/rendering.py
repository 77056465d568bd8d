"""Templates, the way that they write numbers, and putting a finished file in place."""

import os
import re
import uuid
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_HERE = Path(__file__).parent


def _tenths(time: float) -> Decimal:
    # Halves round up, as in JavaScript, so that the replay's clock agrees with the page.
    return Decimal(time).quantize(Decimal("0.1"), ROUND_HALF_UP)


def seconds(time: float) -> str:
    return f"{_tenths(time)}\N{NO-BREAK SPACE}s"


def whole_seconds(time: float) -> str:
    return f"{time:.0f}\N{NO-BREAK SPACE}s"


def minutes(time: float) -> str:
    """Like `6 min 50.0 s`."""
    whole, rest = divmod(_tenths(time), 60)
    return f"{whole} min {rest} s"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def plain(number: float) -> str:
    """To three decimals at most, and never with an exponent."""
    return f"{round(number, 3) + 0.0:.3f}".rstrip("0").rstrip(".")


def signed(number: float, digits: int) -> str:
    return f"{number:+,.{digits}f}".replace("-", "−") if number else "0"


def count(number: float) -> str:
    return f"{number:,.0f}"


def people(number: int) -> str:
    return "1 person" if number == 1 else f"{count(number)} people"


def isolated(name: str) -> Markup:
    """A user's name, escaped, and kept from reordering the sentence if it reads from right to left."""
    return Markup("<bdi>{}</bdi>").format(name)


def _asset(name: str) -> Markup:
    return Markup((_HERE / "assets" / name).read_text(encoding="utf-8"))


def _module(name: str) -> Markup:
    """A script with all that it imports, as one: a page that is a single file has nowhere to import from."""
    sources: dict[str, str] = {}
    imports = re.compile(r'^import .* from "\./(.+)";$', re.MULTILINE)

    def add(name: str) -> None:
        if name not in sources:
            text = str(_asset(name))
            for other in imports.findall(text):
                add(other)
            sources[name] = imports.sub("", text)

    add(name)
    return Markup("".join(sources.values()))


@cache
def _environment() -> Environment:
    environment = Environment(loader=FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=StrictUndefined)
    filters = (seconds, whole_seconds, minutes, percent, plain, count, people, isolated)
    environment.filters.update({function.__name__: function for function in filters})
    environment.globals.update(asset=_asset, module=_module)
    return environment


def render(template: str, **values: Any) -> str:
    lines = _environment().get_template(template).render(values).split("\n")
    return "".join(f"{line}\n" for line in lines if line.strip())


def write_whole(path: str | os.PathLike[str], text: str) -> None:
    """Replace the file all at once, or not at all."""
    draft = Path(path).with_name(f".writing-{uuid.uuid4().hex[:8]}")
    try:
        draft.write_bytes(text.encode("utf-8", errors="replace"))
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
