"""Correcting a learned model by reviewers' decisions.

Reviewers see mostly doubtful pairs, which would skew the sample that the model is learned from.
So the model is learned without them. A logistic regression on the decided pairs then corrects its
weights, and is not misled by how those pairs were chosen.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.people.fields import BLANK
from samewise.approaches.automated.people.judge import AutomatedJudge
from samewise.approaches.automated.people.model import Model, rounded
from samewise.approaches.automated.teaching import is_overruled, logistic_regression
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared


def corrected(model: Model, prepared: Prepared, decisions: Decisions) -> Model:
    """Return a newly learned model with its weights moved towards what reviewers decided."""
    decided = np.concatenate([decisions.same, decisions.different])
    if not len(decided):
        return model
    is_same = np.arange(len(decided)) < len(decisions.same)
    pairs = Pairs(prepared.comparer, decided[:, 0], decided[:, 1])
    judge = AutomatedJudge(model, prepared.elements.supplied, model.threshold)
    odds_against = judge.odds_against(pairs, judge.scorer.weigh(pairs))
    log_odds = -np.log(odds_against)

    # The first feature is the intercept, which corrects all pairs alike. Then each field has a
    # table that marks each pair's cell.
    features = [np.ones((len(decided), 1))]
    for weigher in judge.scorer.weighers:
        outcomes = weigher.field.outcomes(pairs, np.arange(len(decided)))
        # The lines of an identity matrix are the one-hot encodings. A blank is never corrected.
        in_cell = np.eye(len(weigher.field.cells))[outcomes.cells]
        in_cell[:, BLANK] = 0
        features.append(in_cell)

    coefficients = logistic_regression(np.hstack(features), log_odds, is_same)
    ends = np.cumsum([table.shape[1] for table in features])
    intercept, *by_field = np.split(coefficients, ends[:-1])
    field_models = [
        replace(weigher.model, corrections=rounded(corrections))
        for weigher, corrections in zip(judge.scorer.weighers, by_field, strict=True)
    ]

    allowed = [
        difference.value
        for difference, rule in judge.scorer.presets.nevers.items()
        if is_overruled(pairs.holds(rule), is_same)
    ]
    return replace(
        model,
        fields=tuple(field_models),
        correction=rounded(intercept)[0],
        allowed_differences=tuple(dict.fromkeys([*model.allowed_differences, *allowed])),
    )
