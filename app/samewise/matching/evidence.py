"""How a scored approach accounts for one pair's score, in terms that any front end can show."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

IDENTICAL_VERDICT = "Score 100: the records are equal once standardised."


class Bar(NamedTuple):
    """One line of a chart: what a field says about the pair."""

    label: str
    outcome: str
    figure: str
    # A share of the longest bar, which is negative for a bar that runs to the left.
    length: float
    favourable: bool


class Chart(NamedTuple):
    """A sentence about the score, the bars behind it, and a legend that says how to read them."""

    verdict: str = ""
    bars: tuple[Bar, ...] = ()
    legend: str = ""
    # Whether the bars start from the middle.
    two_sided: bool = False


class Factor(NamedTuple):
    """Something that counts for a match or against it, with a note of how much."""

    text: str
    helps: bool
    note: str


class Evidence(ABC):
    """How one pair came by its score. Each scored approach has a subclass."""

    score: float
    threshold: float
    # Whether the records match because they are identical, whatever else was found.
    identical: bool

    @abstractmethod
    def chart(self) -> Chart:
        """Return what each field says about the pair."""

    @abstractmethod
    def objection(self) -> str:
        """Return why the pair cannot match at any threshold, or "" if it can."""

    def grounds(self) -> str:
        """Return a sentence about what a matching pair owes its score to, or ""."""
        return ""

    def factors(self) -> list[Factor]:
        """Return what weighed most, for a judge that has no rules to trace."""
        return []

    def rule_heading(self, name: str, holds: bool) -> str:
        """Return the heading of one of the judge's traced rules, or "" for the usual heading."""
        return ""

    def score_sentence(self) -> str:
        """Return a sentence that compares the score with the threshold."""
        side = "at or above" if self.score >= self.threshold else "below"
        return f"Score {self.score:.4g}: {side} the threshold of {self.threshold:g}."
