"""Scores for pairs of organisations, from a learned model."""

from __future__ import annotations

import numpy as np

from samewise.approaches.automated.evidence import LOWEST_KEPT, Clue, WeightEvidence
from samewise.approaches.automated.organisations.cautions import caution_rules
from samewise.approaches.automated.organisations.comparing import (
    CELL_SHAPE,
    Comparisons,
    Crowding,
    Outcomes,
)
from samewise.approaches.automated.organisations.keys import organisation_keys
from samewise.approaches.automated.organisations.model import (
    WEIGHTS_SHAPE,
    OrganisationModel,
    detail_bits,
    probabilities,
)
from samewise.approaches.automated.organisations.names import NAME_LABELS, NameLevel
from samewise.approaches.automated.organisations.sites import SITE_LABELS, SiteLevel
from samewise.core.arrays import Floats
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import TOP_SCORE, Identity, levels_of
from samewise.matching.judge import Judge, Verdicts
from samewise.rules.language.plan import AnyOf, Named, Node
from samewise.standardise.elements import Supplied

_HIGHEST_NEAR_MISS = 45
_CROWDED_SITE = "Several organisations are at this address"
_COMMON_NAME = "The name is common, or is at several addresses"


class OrganisationJudge(Judge):
    """Scores a pair by the odds of its cell and the weights of its details."""

    scenario_names = ("Automated",)
    threshold: float
    lowest_kept = LOWEST_KEPT

    def __init__(self, model: OrganisationModel, supplied: Supplied, threshold: float) -> None:
        self.comparisons = Comparisons(supplied)
        self._identity = Identity(supplied)
        self._cell_odds = np.array(model.cell_odds)
        # A detail that the records lacked when the model was learned has no weight.
        no_weights = np.zeros(WEIGHTS_SHAPE)
        self._weights = [
            np.reshape(model.detail_weights.get(detail.label, no_weights), WEIGHTS_SHAPE)
            for detail in self.comparisons.details
        ]

        self.threshold = threshold
        self.keys = (*organisation_keys(supplied, model.most_word_holders), *self._identity.keys)
        self.nodes = self.comparisons.nodes
        rules = caution_rules(self.comparisons)
        self.nevers = tuple(rule for caution, rule in rules.items() if caution in model.cautions)

    @property
    def traced_nodes(self) -> tuple[Node, ...]:
        """None is traced, because the weights in the evidence explain a score."""
        return ()

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Score each pair by the model, except that an Exact pair has the top score."""
        scores = self._scores(pairs)
        exact = self._identity.exact(pairs, scores)
        scores[exact] = TOP_SCORE
        levels = levels_of(scores, exact, max(self.threshold, LOWEST_KEPT))
        return Verdicts(levels, scores, np.zeros(len(scores), np.int8))

    def bits(self, outcomes: Outcomes) -> Floats:
        """Return the odds of each pair, in bits."""
        details = detail_bits(outcomes, self._weights)
        return self._cell_odds.take(outcomes.cells) + details.sum(axis=0)

    def _scores(self, pairs: Pairs) -> Floats:
        """Return each pair's score, or 0 where it is not worth keeping."""
        bits = self.bits(self.comparisons.outcomes(pairs))
        scores = np.round(100 * probabilities(bits), 2).astype(np.float32)
        scores[scores < LOWEST_KEPT] = 0
        # A pair that may not match is still worth a reviewer's look.
        matching = np.flatnonzero(scores >= _HIGHEST_NEAR_MISS)
        scores[matching[pairs.holds(AnyOf(self.nevers), matching)]] = _HIGHEST_NEAR_MISS
        return scores

    def evidence(self, pair: Pairs) -> WeightEvidence:
        """Start from a pair of which nothing is known, and add what each field says."""
        outcomes = self.comparisons.outcomes(pair)
        name = NameLevel(outcomes.names[0])
        site = SiteLevel(outcomes.sites[0])
        odds = self._cell_odds.reshape(CELL_SHAPE)
        prior = odds[NameLevel.BLANK, SiteLevel.BLANK, Crowding.NONE]
        with_site = odds[NameLevel.BLANK, site, Crowding.NONE]
        with_name = odds[name, site, Crowding.NONE]

        clues = [Clue("Company", NAME_LABELS[name], float(with_name - with_site))]
        if self.comparisons.sites.nodes:
            clues.append(Clue("Address", SITE_LABELS[site], float(with_site - prior)))
        if outcomes.crowding[0]:
            crowd = _CROWDED_SITE if outcomes.at_one_site[0] else _COMMON_NAME
            weight = odds[name, site, outcomes.crowding[0]] - with_name
            clues.append(Clue("Other explanations", crowd, float(weight)))
        weights = detail_bits(outcomes, self._weights)[:, 0].tolist()
        for detail, compared, weight in zip(
            self.comparisons.details, outcomes.details, weights, strict=True
        ):
            clues.append(Clue(detail.label, compared.describe(), weight))

        score = float(self.verdicts(pair).score[0])
        identical = self._identity.identical(pair)
        held_back = ""
        for never in self.nevers:
            if isinstance(never, Named) and score == _HIGHEST_NEAR_MISS and pair.holds(never)[0]:
                held_back = f"{never.name}. Duplicates in this file hardly ever differ so."
        return WeightEvidence(
            float(prior), tuple(clues), score, self.threshold, held_back, identical
        )
