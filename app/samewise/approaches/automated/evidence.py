"""The account of an automated score: the weight that each field gave for or against a match."""

from __future__ import annotations

from dataclasses import dataclass

from samewise.matching.evidence import IDENTICAL_VERDICT, Bar, Chart, Evidence, Factor

# A pair with a lower score than this is not even kept as a near miss.
LOWEST_KEPT = 3.0
# A lighter clue is in the chart, but is not named as a factor.
_LIGHTEST_FACTOR_BITS = 0.5
_LEGEND = (
    "Bars to the right speak for a match, and to the left against. "
    "Each point doubles or halves the odds."
)


@dataclass(frozen=True)
class Clue:
    """What one field found. Each bit of `weight` doubles the odds, or if negative halves them."""

    label: str
    outcome: str
    weight: float


@dataclass(frozen=True)
class WeightEvidence(Evidence):
    """The prior and the clues add up to the odds of `score`, in bits.

    There are two exceptions. Identical records score 100, and `held_back` says why a pair scores 0.
    """

    prior: float
    clues: tuple[Clue, ...]
    score: float
    threshold: float
    held_back: str = ""
    identical: bool = False

    def objection(self) -> str:
        """Return why the pair is held back, or "" if it is not."""
        return self.held_back

    def factors(self) -> list[Factor]:
        """Return the clues that have a noticeable weight."""
        return [
            Factor(f"{clue.label}: {clue.outcome}", clue.weight > 0, f"weight {clue.weight:+.1f}")
            for clue in self.clues
            if abs(clue.weight) >= _LIGHTEST_FACTOR_BITS
        ]

    def chart(self) -> Chart:
        """Return a bar for the prior, and one for each clue."""
        clues = [Clue("Two records at random", "", self.prior), *self.clues]
        heaviest = max(1.0, *(abs(clue.weight) for clue in clues))
        bars = tuple(_bar(clue, heaviest) for clue in clues)

        verdict = self.held_back or self.score_sentence()
        if self.identical:
            verdict = IDENTICAL_VERDICT
        return Chart(verdict, bars, _LEGEND, two_sided=True)


def _bar(clue: Clue, heaviest: float) -> Bar:
    shown_weight = round(clue.weight, 1)
    figure = "0"
    if shown_weight:
        figure = f"{clue.weight:+.1f}".replace("-", "\N{MINUS SIGN}")
    return Bar(clue.label, clue.outcome, figure, clue.weight / heaviest, shown_weight >= 0)
