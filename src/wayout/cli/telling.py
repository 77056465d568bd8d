"""Problems and outcomes, in words for the terminal."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wayout.results import Result
    from wayout.scenario import Problem
    from wayout.simulation import Check
    from wayout.studies.verification import Verification

_ENDINGS = {
    "incomplete": "Not everyone can get out",
    "time_limit": "The time limit was reached",
    "stalled": "The run stalled",
    "interrupted": "The run was interrupted",
}
_MOST_PLACES = 5


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def tell_problems(problems: "list[Problem]") -> None:
    for problem in problems:
        # A file may hold control characters, which a terminal would obey.
        text = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(problem))
        print(f"{problem.severity}: {text}", file=sys.stderr)
    if errors := sum(problem.severity == "error" for problem in problems):
        print(f"{_count(errors, 'error')}; nothing was run.", file=sys.stderr)


def contents(checked: "Check") -> str:
    """What a sound scenario holds, so that a slip of the pen shows."""
    assert checked.building is not None
    assert checked.people is not None
    layout = checked.building.layout
    area = sum(surface.sheet.outline.area.area for surface in checked.building.surfaces[: len(layout.storeys)])
    parts = [
        _count(len(checked.people), "person", "people"),
        f"{_count(len(layout.storeys), 'storey')} with {area:,.0f} m² to walk on",
        _count(len(layout.exits), "exit"),
        _count(len(layout.doors), "door"),
        _count(len(layout.flights), "flight"),
    ]
    return f"{layout.scenario.name} is ready to run: {', '.join(parts)}."


def outcome(result: "Result") -> str:
    summary = result.summary
    if result.evacuation_time is not None:
        caveat = "movement time only; one run" if summary["movement_time_only"] else "one run"
        people = _count(summary["placed"], "person", "people")
        return f"{result.scenario.name}: everyone ({people}) is out after {result.evacuation_time:.1f} s ({caveat})."
    lines = [
        f"{result.scenario.name}: {_ENDINGS[result.status].lower()}. After {summary['simulated_time']:.1f} s, "
        f"{summary['evacuated']:,} of {summary['placed']:,} are out and {summary['remaining']:,} still inside:"
    ]
    for place in summary["left"][:_MOST_PLACES]:
        where = f"({place['x']:.1f}, {place['y']:.1f}) on {place['floor']}"
        lines.append(f"  {place['people']:,} of {', '.join(place['groups'])} around {where}")
    if rest := summary["left"][_MOST_PLACES:]:
        lines.append(f"  {sum(place['people'] for place in rest):,} in {_count(len(rest), 'other place')}")
    return "\n".join(lines)


def verdicts(verification: "Verification") -> str:
    """Every figure that missed, and the count of each verdict."""
    lines = [
        f"miss: {outcome.case.id}: {row.what}: {row.simulated}; "
        + (f"expected: {row.expected}; " if row.expected else "")
        + f"criterion: {row.criterion}"
        for outcome in verification.misses
        for row in outcome.misses
    ]
    return "\n".join([*lines, f"{verification}."])
