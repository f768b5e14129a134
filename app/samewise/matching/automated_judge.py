"""Scores and levels from a learned model, and the evidence behind a score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samewise.arrays import Floats
from samewise.matching.automated_fields import BLANK, Field, Role
from samewise.matching.automated_model import Model, prior_odds_against, weighers_of
from samewise.matching.comparing import Pairs
from samewise.matching.identity import TOP_SCORE, Identity, levels_of
from samewise.matching.settings import Judge, Verdicts
from samewise.rules.plan import Named

LOWEST_KEPT = 3.0
_NEVER_ENOUGH = 100
_NAME = {Role.FORENAME, Role.SURNAME}


@dataclass(frozen=True)
class Clue:
    """`weight` is in bits: each doubles the odds, or if negative halves them."""

    label: str
    outcome: str
    weight: float


@dataclass(frozen=True)
class Evidence:
    """The prior and the clues add up to the odds of `score`, in bits, unless `held_back` says why the score is 0.

    Records that are `identical` score 100 whatever the clues.
    """

    prior: float
    clues: tuple[Clue, ...]
    score: float
    held_back: str
    identical: bool = False


def themes(fields: Sequence[Field]) -> list[int]:
    """A bit for each thing that two records can agree on. A forename and a surname are one thing."""
    names = [Role.SURNAME if field.role in _NAME else field.label for field in fields]
    return [1 << min(names.index(name), 62) for name in names]


class AutomatedJudge(Judge):
    scenario_names = ("Automated",)

    def __init__(self, model: Model, fields: Sequence[Field], threshold: float, identity: Identity) -> None:
        self.keys = (*model.keys, *identity.keys)
        self.warnings = model.warnings
        self.threshold = threshold
        self._identity = identity
        self._model = model
        self._weighers = weighers_of(model, fields)
        self._themes = themes([weigher.field for weigher in self._weighers])
        self._themes_needed = 1 if model.bare else 2
        self.nodes = tuple(node for weigher in self._weighers for node in weigher.field.nodes)
        self.nevers = tuple(
            Named(f"{weigher.field.label}: {weigher.model.outcomes[cell].lower()}", 0, weigher.field.reaching(cell))
            for weigher in self._weighers
            for cell in weigher.model.bars
        )
        self._best_to_come = [np.ones(len(model.kinds) - 1)]
        for weigher in self._weighers[:0:-1]:
            self._best_to_come.insert(0, self._best_to_come[0] * weigher.least_odds_against)

    def verdicts(self, pairs: Pairs) -> Verdicts:
        score = self.scores(pairs)
        exact = self._identity.exact(pairs, score)
        score[exact] = TOP_SCORE
        level = levels_of(score, exact, max(self.threshold, LOWEST_KEPT))
        return Verdicts(level, score, np.zeros(len(score), np.int8))

    def scores(self, pairs: Pairs) -> Floats:
        """A pair is dropped as soon as the fields still to come could not bring it up to a score worth keeping."""
        among = np.arange(len(pairs))
        against = np.repeat(prior_odds_against(self._model)[:, None], len(among), axis=1)
        agreed, needed = np.zeros(len(among), np.int64), np.full(len(among), self._themes_needed)
        for weigher, theme, best_to_come in zip(self._weighers, self._themes, self._best_to_come, strict=False):
            outcomes = weigher.field.outcomes(pairs, among)
            against *= weigher.odds_against(outcomes)
            agreed |= (weigher.agrees * theme).take(outcomes.cells)
            needed += (weigher.doubts + _NEVER_ENOUGH * weigher.bars).take(outcomes.cells)
            hopeful = np.flatnonzero((against * best_to_come[:, None]).sum(axis=0) <= 100 / LOWEST_KEPT - 1)
            if len(hopeful) < len(among):
                among, agreed, needed = among.take(hopeful), agreed.take(hopeful), needed.take(hopeful)
                against = against.take(hopeful, axis=1)
        found = np.round(100 / (1 + against.sum(axis=0)), 2)
        score = np.zeros(len(pairs), np.float32)
        score[among] = found * (np.bitwise_count(agreed) >= needed)
        return score

    def evidence(self, pair: Pairs) -> Evidence:
        """Each field is weighed against strangers. A last clue allows for the pair being of another kind."""
        against = prior_odds_against(self._model)
        prior = -float(np.log2(against[-1]))
        clues, agreed, needed, held_back = [], 0, self._themes_needed, ""
        for weigher, theme in zip(self._weighers, self._themes, strict=True):
            outcomes = weigher.field.outcomes(pair, np.arange(1))
            odds, cell = weigher.odds_against(outcomes)[:, 0], int(outcomes.cells[0])
            against = against * odds
            outcome = "Not given" if cell == BLANK else weigher.model.outcomes[cell]
            clues.append(Clue(weigher.field.label, outcome, float(np.log2(1 / odds[-1]))))
            agreed |= theme * int(weigher.agrees[cell])
            needed += int(weigher.doubts[cell])
            if weigher.bars[cell]:
                held_back = f"{weigher.field.label}: {outcome.lower()}. Duplicates in this file hardly ever differ so."
        likeliest = self._model.kinds[1 + int(against[:-1].argmax())]
        clues.append(Clue("Other explanations", f"Could be {likeliest}", float(np.log2(against[-1] / against.sum()))))
        if self._identity.identical(pair):
            return Evidence(prior, tuple(clues), TOP_SCORE, "", identical=True)
        if agreed.bit_count() < needed and not held_back:
            held_back = (
                f"These records would have to agree on {needed} things. A name counts as one, as does an address."
            )
        odds_are_lower = 100 / (1 + against.sum()) < LOWEST_KEPT
        return Evidence(prior, tuple(clues), float(self.verdicts(pair).score[0]), "" if odds_are_lower else held_back)
