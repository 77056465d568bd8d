"""What a reproduction gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wayout.scenario import Scenario
from wayout.studies.verification.cases import Plot
from wayout.studies.verification.criteria import Row, Verdict


@dataclass(frozen=True)
class Claim:
    """Something that the paper finds, and what we find."""

    row: Row
    why: str = ""
    """What explains a difference. It is shown only if there is one."""
    target: bool = False
    """A target must be met. A trend may differ."""

    @property
    def differs(self) -> bool:
        return self.row.verdict == Verdict.MISS

    @property
    def verdict(self) -> str:
        if self.target or self.row.verdict == Verdict.RECORD:
            return self.row.verdict.value
        return "differs" if self.differs else "agrees"


@dataclass(frozen=True)
class Experiment:
    """One figure, with what is claimed of it."""

    id: str
    title: str
    claims: Sequence[Claim]
    plot: Plot
    note: str = ""
    from_zero: bool = True
    """Whether the plot's y axis starts at 0."""

    @property
    def reasons(self) -> list[str]:
        return [claim.why for claim in self.claims if claim.differs and claim.why]


@dataclass(frozen=True)
class Reproduction:
    """`known` are the values that the paper gives and `chosen` ours, each as a name and a text."""

    study: str
    citation: str
    scenario: Scenario
    runs: int
    known: Sequence[tuple[str, str]]
    chosen: Sequence[tuple[str, str]]
    caveat: str
    experiments: Sequence[Experiment]

    @property
    def claims(self) -> list[Claim]:
        return [claim for experiment in self.experiments for claim in experiment.claims]

    @property
    def targets(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.target]

    @property
    def missed(self) -> bool:
        """Whether any target is."""
        return any(claim.differs for claim in self.targets)

    @property
    def summary(self) -> dict[str, Any]:
        def told(claim: Claim) -> dict[str, Any]:
            row = claim.row
            shown = {"what": row.what, "ours": row.simulated, "theirs": row.expected, "criterion": row.criterion}
            return shown | {"target": claim.target, "verdict": claim.verdict}

        experiments = {experiment.id: list(map(told, experiment.claims)) for experiment in self.experiments}
        return {"study": self.study, "runs": self.runs, "targets_met": not self.missed, "experiments": experiments}

    def __str__(self) -> str:
        verdicts = [claim.verdict for claim in self.claims]
        return (
            f"{verdicts.count('pass')} of {len(self.targets)} targets met; "
            f"of the trends, {verdicts.count('agrees')} agree and {verdicts.count('differs')} differ"
        )
