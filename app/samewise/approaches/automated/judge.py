"""Scores and levels from a learned model, in the manner of Fellegi and Sunter.

The model knows several kinds of pair that are not duplicates, such as relatives and strangers. For
each kind it keeps the odds against a match, which every field multiplies by its own odds. The score
is the probability of a match, as a percentage.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from samewise.approaches.automated.evidence import Clue, WeightEvidence
from samewise.approaches.automated.fields import BLANK, Field, FieldRole
from samewise.approaches.automated.model import Model, prior_odds_against, weighers_of
from samewise.core.arrays import Floats
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import TOP_SCORE, Identity, levels_of
from samewise.matching.judge import Judge, Verdicts
from samewise.rules.language.plan import Named, Node

LOWEST_KEPT = 3.0
_HIGHEST_ODDS_KEPT = 100 / LOWEST_KEPT - 1
# An outcome that bars a match asks for this many agreeing themes, which no pair has.
_UNREACHABLE_THEMES = 100
_HIGHEST_BIT = 62
_NAME_ROLES = {FieldRole.FORENAME, FieldRole.SURNAME}


def theme_bits(fields: Sequence[Field]) -> list[int]:
    """Return a bit for each field, which stands for its theme: a thing that records can agree on.

    A forename and a surname share a bit, because they are one theme.
    """
    themes = [FieldRole.SURNAME if field.role in _NAME_ROLES else field.label for field in fields]
    return [1 << min(themes.index(theme), _HIGHEST_BIT) for theme in themes]


class AutomatedJudge(Judge):
    """Scores pairs by the model. A pair scores 0 unless it agrees on enough themes."""

    scenario_names = ("Automated",)
    threshold: float
    lowest_kept = LOWEST_KEPT

    def __init__(
        self, model: Model, fields: Sequence[Field], threshold: float, identity: Identity
    ) -> None:
        self._model = model
        self._identity = identity
        self._weighers = weighers_of(model, fields)
        self._theme_bits = theme_bits([weigher.field for weigher in self._weighers])
        self._themes_needed = 1 if model.bare else 2
        self._best_odds_to_come = self._find_best_odds_to_come()

        self.threshold = threshold
        self.keys = (*model.keys, *identity.keys)
        self.warnings = model.warnings
        self.nodes = tuple(node for weigher in self._weighers for node in weigher.field.nodes)
        self.nevers = self._barring_outcomes()

    def _barring_outcomes(self) -> tuple[Node, ...]:
        """Return a test for each outcome that duplicates hardly ever have."""
        tests = []
        for weigher in self._weighers:
            for cell in weigher.model.bars:
                name = f"{weigher.field.label}: {weigher.model.outcomes[cell].lower()}"
                tests.append(Named(name, 0, weigher.field.reaching(cell)))
        return tuple(tests)

    def _find_best_odds_to_come(self) -> list[Floats]:
        """Return, for each field, the lowest odds against that the later fields can give."""
        best: list[Floats] = [np.ones(len(self._model.kinds) - 1)]
        for weigher in reversed(self._weighers[1:]):
            best.insert(0, best[0] * weigher.least_odds_against)
        return best

    @property
    def traced_nodes(self) -> tuple[Node, ...]:
        """None is traced, because the weights in the evidence explain a score."""
        return ()

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Score each pair by the model, except that an Exact pair has the top score."""
        scores = self.scores(pairs)
        exact = self._identity.exact(pairs, scores)
        scores[exact] = TOP_SCORE
        levels = levels_of(scores, exact, max(self.threshold, LOWEST_KEPT))
        return Verdicts(levels, scores, np.zeros(len(scores), np.int8))

    def scores(self, pairs: Pairs) -> Floats:
        """Return the model's score for each pair, or 0 where it is not worth keeping."""
        among = np.arange(len(pairs))
        # This has a row for each kind of pair but duplicates, and a column for each pair.
        odds_against = np.repeat(prior_odds_against(self._model)[:, None], len(among), axis=1)
        agreed_bits = np.zeros(len(among), np.int64)
        themes_needed = np.full(len(among), self._themes_needed)

        for index, weigher in enumerate(self._weighers):
            outcomes = weigher.field.outcomes(pairs, among)
            odds_against *= weigher.odds_against(outcomes)

            # These two small tables have an entry for each outcome of the field.
            bit_by_outcome = np.where(weigher.agrees, self._theme_bits[index], 0)
            more_needed = weigher.doubts + np.where(weigher.bars, _UNREACHABLE_THEMES, 0)
            agreed_bits |= bit_by_outcome.take(outcomes.cells)
            themes_needed += more_needed.take(outcomes.cells)

            # Drop a pair as soon as the later fields could not make it worth keeping.
            best_case = (odds_against * self._best_odds_to_come[index][:, None]).sum(axis=0)
            hopeful = np.flatnonzero(best_case <= _HIGHEST_ODDS_KEPT)
            if len(hopeful) < len(among):
                among = among.take(hopeful)
                agreed_bits = agreed_bits.take(hopeful)
                themes_needed = themes_needed.take(hopeful)
                odds_against = odds_against.take(hopeful, axis=1)

        percentages = np.round(100 / (1 + odds_against.sum(axis=0)), 2)
        agrees_enough = np.bitwise_count(agreed_bits) >= themes_needed
        scores = np.zeros(len(pairs), np.float32)
        scores[among] = np.where(agrees_enough, percentages, 0)
        return scores

    def evidence(self, pair: Pairs) -> WeightEvidence:
        """Weigh each field against strangers. A last clue allows for the other kinds of pair."""
        # Strangers are the last kind.
        odds_against = prior_odds_against(self._model)
        prior = -float(np.log2(odds_against[-1]))

        clues = []
        cells = []
        for weigher in self._weighers:
            outcomes = weigher.field.outcomes(pair, np.arange(1))
            field_odds = weigher.odds_against(outcomes)[:, 0]
            odds_against = odds_against * field_odds
            cell = int(outcomes.cells[0])
            outcome = "Not given" if cell == BLANK else weigher.model.outcomes[cell]
            clues.append(Clue(weigher.field.label, outcome, float(np.log2(1 / field_odds[-1]))))
            cells.append(cell)

        held_back = ""
        if odds_against.sum() <= _HIGHEST_ODDS_KEPT:
            held_back = self._why_held_back(cells, clues)
        clues.append(self._other_explanations(odds_against))

        if self._identity.identical(pair):
            return WeightEvidence(prior, tuple(clues), TOP_SCORE, self.threshold, identical=True)
        score = float(self.verdicts(pair).score[0])
        return WeightEvidence(prior, tuple(clues), score, self.threshold, held_back)

    def _other_explanations(self, odds_against: Floats) -> Clue:
        """Return the weight lost because the pair may be neither duplicates nor strangers."""
        # The odds leave out the model's first kind, which is duplicates.
        likeliest = self._model.kinds[1 + int(odds_against[:-1].argmax())]
        weight = float(np.log2(odds_against[-1] / odds_against.sum()))
        return Clue("Other explanations", f"Could be {likeliest}", weight)

    def _why_held_back(self, cells: list[int], clues: list[Clue]) -> str:
        """Return why a pair with these outcomes scores 0 whatever its odds, or ""."""
        barring_clues = []
        agreed_bits = 0
        themes_needed = self._themes_needed
        for index, weigher in enumerate(self._weighers):
            cell = cells[index]
            if weigher.bars[cell]:
                barring_clues.append(clues[index])
            if weigher.agrees[cell]:
                agreed_bits |= self._theme_bits[index]
            if weigher.doubts[cell]:
                themes_needed += 1

        if barring_clues:
            clue = barring_clues[-1]
            return (
                f"{clue.label}: {clue.outcome.lower()}. "
                "Duplicates in this file hardly ever differ so."
            )
        if agreed_bits.bit_count() < themes_needed:
            return (
                f"These records would have to agree on {themes_needed} things. "
                "A name counts as one, as does an address."
            )
        return ""
