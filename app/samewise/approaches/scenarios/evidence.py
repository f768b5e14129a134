"""The account of a scenario's score: what each of its fields made of the pair."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from samewise.matching.evidence import IDENTICAL_VERDICT, Bar, Chart, Evidence


class FieldFinding(NamedTuple):
    """What one field of a scenario made of a pair."""

    label: str
    outcome: str
    # From 0 to 100, or None if the field took no part in the score.
    similarity: float | None
    # None in an entity scenario, which has no weights.
    weight: float | None
    passed: bool


@dataclass(frozen=True)
class ScenarioEvidence(Evidence):
    """How a pair fares in the scenario called `name`. If it fails, `failure` says why."""

    name: str
    score: float
    threshold: float
    findings: tuple[FieldFinding, ...] = ()
    failure: str = ""
    identical: bool = False

    def objection(self) -> str:
        """Return why the pair fails even this scenario, which is its best, or "" if it passes."""
        if not self.failure:
            return ""
        return f'They fail every scenario, and come nearest in "{self.name}". {self.failure}'

    def grounds(self) -> str:
        """Return a sentence that names the scenario."""
        return f'They do best in the scenario "{self.name}".'

    def rule_heading(self, name: str, holds: bool) -> str:
        """Speak only of a scenario's tests, since a pair can pass them and still score too low."""
        return f'The tests of "{name}" are {"passed" if holds else "failed"}'

    def chart(self) -> Chart:
        """Return a bar for the similarity of each field."""
        if self.identical:
            return Chart(IDENTICAL_VERDICT)
        if self.failure:
            verdict = f"No scenario holds. In “{self.name}”: {self.failure}"
            if self.score:
                verdict += f" Its fields alone score {self.score:.4g}."
        else:
            verdict = f"{self.score_sentence()} By the scenario “{self.name}”."
        return Chart(verdict, tuple(_bar(finding) for finding in self.findings))


def _bar(finding: FieldFinding) -> Bar:
    label = finding.label
    if finding.weight is not None:
        label += f" (weight {finding.weight:g})"
    length = (finding.similarity or 0) / 100
    return Bar(label, outcome="", figure=finding.outcome, length=length, favourable=finding.passed)
