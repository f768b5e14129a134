"""Correcting a learned model by reviewers' decisions.

Reviewers see mostly doubtful pairs, which would skew the sample that the model is learned from.
So the model is learned without them. A logistic regression on the decided pairs then corrects its
weights, and is not misled by how those pairs were chosen.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.fields import BLANK
from samewise.approaches.automated.judge import AutomatedJudge
from samewise.approaches.automated.model import Model, rounded
from samewise.core.arrays import Bools, Floats
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

# This is how far a weight is expected to be wrong, as the variance of a log of odds.
_PRIOR_VARIANCE = 0.7
# Reviewers also decide on what they know beyond the records, so no pair counts as surer than this.
_MOST_LOG_ODDS = 7.0
_ITERATIONS = 200
_DECISIONS_TO_ALLOW_A_DIFFERENCE = 3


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


def is_overruled(differs: Bools, is_same: Bools) -> bool:
    """Return whether a difference, which the marked pairs have, should stop keeping pairs apart.

    It does once reviewers have joined several of its pairs, and at least as many as they have kept
    apart.
    """
    joined = int(np.count_nonzero(differs & is_same))
    kept_apart = int(np.count_nonzero(differs & ~is_same))
    return joined >= max(_DECISIONS_TO_ALLOW_A_DIFFERENCE, kept_apart)


def logistic_regression(features: Floats, offsets: Floats, is_same: Bools) -> Floats:
    """Return the coefficients of a ridge logistic regression that adds to the log odds `offsets`.

    This is Newton's method with the greatest curvature that the loss can have, so that no step
    overshoots. See Böhning and Lindsay, "Monotonicity of quadratic-approximation algorithms"
    (1988).
    """
    feature_count = features.shape[1]
    labels = is_same.astype(float)
    offsets = np.clip(offsets, -_MOST_LOG_ODDS, _MOST_LOG_ODDS)
    # The slope of the logistic function is at most 1/4.
    greatest_curvature = features.T @ features / 4 + np.eye(feature_count) / _PRIOR_VARIANCE
    step = np.linalg.inv(greatest_curvature)

    coefficients = np.zeros(feature_count)
    for _ in range(_ITERATIONS):
        probabilities = 1 / (1 + np.exp(-offsets - features @ coefficients))
        gradient = features.T @ (labels - probabilities) - coefficients / _PRIOR_VARIANCE
        coefficients += step @ gradient
    return np.round(coefficients, 4)
