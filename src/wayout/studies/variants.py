"""The scenarios that a study runs: where they come from, and what is wrong with them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from wayout.building.plan import Plan
from wayout.scenario import Problem, Scenario, ScenarioError
from wayout.scenario.model import Exit
from wayout.scenario.reading import plain
from wayout.scenario.typed import NetworkNode
from wayout.scenario.validation import Source, read
from wayout.simulation import Check, check

Changes: TypeAlias = Mapping[str, Any]
"""New values by key path."""

BASELINE = "As written"


@dataclass(frozen=True, eq=False)
class Variant:
    """A scenario that has passed its checks, under the name by which a study knows it."""

    name: str
    scenario: Scenario
    plan: Plan
    warnings: list[Problem]
    changes: Changes = field(default_factory=dict)
    note: str = ""
    """In words, what `changes` does not tell."""
    lost_exit: str | None = None
    overrides: Changes = field(default_factory=dict)
    """What was changed for the whole study, before `changes`."""


def _variant(checked: Check, name: str | None = None, **rest: Any) -> Variant:
    if checked.errors or checked.scenario is None or (plan := checked.plan) is None:
        raise ScenarioError(checked.errors)
    # A variant that is saved and run again is one scenario, and no longer a study.
    scenario = checked.scenario.model_copy(update={"variants": ()})
    return Variant(name or scenario.name, scenario, plan, checked.warnings, **rest)


def as_written(source: Source, overrides: Changes, name: str | None = None) -> Variant:
    return _variant(check(source, overrides), name, overrides=plain(overrides))


def _blamed(problem: Problem, name: str, changes: Changes, written_in: Scenario | None) -> Problem:
    """A problem that a variant causes, at the line of the change that is likeliest to be at fault."""
    own = (problem.file or "").startswith("--set")
    blamed = Problem(("variants", name), str(replace(problem, file=None, line=None) if own else problem))
    if written_in is None:
        return blamed
    spelt = ".".join(map(str, problem.path))
    key = max(changes, key=lambda key: len(os.path.commonprefix([key, spelt])), default="")  # noqa: RUF071
    place = written_in.locate(Problem(("variants", name, "set", key), ""))
    return replace(blamed, file=place.file, line=place.line)


def _changed(source: Source, overrides: Changes, name: str, changes: Changes, written_in: Scenario | None) -> Variant:
    errors = [Problem(("seed",), "all variants run on the same seeds, so none may set its own")] * ("seed" in changes)
    if not errors:
        checked = check(source, {key: value for key, value in overrides.items() if key not in changes} | dict(changes))
        if not (errors := checked.errors):
            return _variant(checked, name, changes=plain(changes), overrides=plain(overrides))
    shared = check(source, overrides).errors
    raise ScenarioError(error if error in shared else _blamed(error, name, changes, written_in) for error in errors)


def _without_each_exit(base: Variant) -> Iterator[Variant]:
    events = base.scenario.to_dict()["events"]
    nodes = base.scenario.network.nodes
    exits: list[Exit | NetworkNode] = [*base.scenario.exits, *(node for node in nodes if node.kind == "exit")]
    for way_out in exits:
        copies = {p["name"] for p in base.plan["portals"] if p["kind"] == "exit" and p["family"] == way_out.name}
        kept = [event for event in events if event.get("open") not in copies | {way_out.name}]
        if not way_out.open and kept == events:
            continue  # It is never open, so there is nothing to lose.
        changes: dict[str, Any] = {"events": [*kept, {"at": 0, "close": way_out.name}]}
        checked = check(base.scenario, changes)
        if checked.errors and not way_out.open:
            # People whose only way is never open are refused as a slip of the pen. Here they are the finding.
            opened = f"{'network.nodes' if nodes else 'exits'}.{way_out.name}.open"
            checked = check(base.scenario, changes | {opened: True})
        name, note = f"Without {way_out.name}", f"The exit “{way_out.name}” shuts at time 0, and never opens."
        if checked.errors:
            raise ScenarioError(_blamed(error, name, {}, None) for error in checked.errors)
        yield _variant(checked, name, note=note, lost_exit=way_out.name, overrides=base.overrides)


def _told_apart(variants: list[Variant], sources: Sequence[Source]) -> list[Variant]:
    """Scenarios from several files, with distinct names and a note of where each differs from the first."""
    names, first = [variant.name for variant in variants], variants[0].scenario.to_dict()
    if len(set(names)) < len(names):
        names = [os.fspath(s) if isinstance(s, str | os.PathLike) else n for s, n in zip(sources, names, strict=True)]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    told = [replace(variants[0], name=names[0])]
    for variant, name in zip(variants[1:], names[1:], strict=True):
        own = variant.scenario.to_dict()
        keys = [key for key in first | own if key not in ("name", "seed") and own.get(key) != first.get(key)]
        note = f"Another scenario, which differs from the first in {', '.join(keys) or 'nothing'}."
        told.append(replace(variant, name=name, note=note))
    return told


def variants_of(
    sources: Sequence[Source], given: Mapping[str, Changes] | None, lose_each_exit: bool, overrides: Changes
) -> list[Variant]:
    """All variants of a comparison, the baseline first. Raises ScenarioError with the problems of all of them."""
    reading = read(sources[0], overrides)
    if reading.scenario is None or reading.problems:
        raise ScenarioError(check(sources[0], overrides).errors)
    first, written_in = reading.scenario, None
    # With any override, `check` leaves the file's variants alone, so that each is blamed only for its own faults.
    overrides = {**overrides, "seed": first.seed}
    wanted = list((given or {}).items())
    if len(sources) == 1 and not wanted and not lose_each_exit:
        wanted, written_in = [(variant.name, variant.set) for variant in first.variants], first
        if not wanted:
            message = "there is nothing to compare; add variants to the scenario, or give some, or several scenarios"
            raise ScenarioError([first.locate(Problem(("variants",), message))])
    problems: list[Problem] = []
    variants: list[Variant] = []
    for source in sources if written_in is None or len(wanted) == 1 else ():
        try:
            variants.append(as_written(source, overrides, None if sources[1:] else BASELINE))
        except ScenarioError as error:
            problems += error.problems
    if sources[1:] and not problems:
        variants = _told_apart(variants, sources)
    for name, changes in wanted:
        try:
            variants.append(_changed(sources[0], overrides, name, changes, written_in))
        except ScenarioError as error:
            problems += [problem for problem in error.problems if problem not in problems]
    if lose_each_exit and not problems:
        variants += _without_each_exit(variants[0])
    names = [variant.name for variant in variants]
    for name in dict.fromkeys(name for name in names if names.count(name) > 1):
        problems.append(Problem(("variants", name), "two variants have this name; give each its own"))
    if problems:
        raise ScenarioError(problems)
    return variants
