"""Correcting a learned model by reviewers' decisions.

Reviewers see mostly doubtful pairs, which would skew the sample that the model is learned from.
So the model is learned without them. A logistic regression on the decided pairs then corrects its
weights, and is not misled by how those pairs were chosen.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samewise.approaches.automated.fields import BLANK, Field
from samewise.approaches.automated.model import (
    FieldModel,
    Model,
    prior_odds_against,
    rounded,
    weighers_of,
)
from samewise.core.arrays import Bools, Floats
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Comparer, Pairs

# This is how far a weight is expected to be wrong, as the variance of a log of odds.
_PRIOR_VARIANCE = 0.7
# Reviewers also decide on what they know beyond the records, so no pair counts as surer than this.
_MOST_LOG_ODDS = 7.0
_ITERATIONS = 200
_DECISIONS_TO_LIFT_A_BAR = 3


def corrected(
    model: Model, fields: Sequence[Field], comparer: Comparer, decisions: Decisions
) -> Model:
    """Return the model with its weights moved towards what reviewers decided."""
    decided = np.concatenate([decisions.same, decisions.different])
    if not len(decided):
        return model
    is_same = np.arange(len(decided)) < len(decisions.same)
    pairs = Pairs(comparer, decided[:, 0], decided[:, 1])

    # Find the model's odds for each pair, and for each field a table that marks the pair's cell.
    weighers = weighers_of(model, fields)
    odds_against = prior_odds_against(model)[:, None]
    cell_tables = []
    for weigher in weighers:
        outcomes = weigher.field.outcomes(pairs, np.arange(len(decided)))
        odds_against = odds_against * weigher.odds_against(outcomes)
        # The lines of an identity matrix are the one-hot encodings. A blank is never corrected.
        in_cell = np.eye(len(weigher.field.cells))[outcomes.cells]
        in_cell[:, BLANK] = 0
        cell_tables.append(in_cell)
    log_odds = np.clip(-np.log(odds_against.sum(axis=0)), -_MOST_LOG_ODDS, _MOST_LOG_ODDS)

    # The first feature is the intercept, which corrects all pairs alike.
    features = [np.ones((len(decided), 1)), *cell_tables]
    coefficients = _logistic_regression(np.hstack(features), log_odds, is_same)
    ends = np.cumsum([table.shape[1] for table in features])
    intercept, *by_field = np.split(coefficients, ends[:-1])

    field_models = []
    for weigher, corrections, in_cell in zip(weighers, by_field, cell_tables, strict=True):
        bars = _remaining_bars(weigher.model, in_cell, is_same)
        field_models.append(replace(weigher.model, corrections=rounded(corrections), bars=bars))
    return replace(model, fields=tuple(field_models), correction=rounded(intercept)[0])


def _remaining_bars(model: FieldModel, in_cell: Floats, is_same: Bools) -> tuple[int, ...]:
    """Return the cells that still keep pairs apart.

    A cell stops doing so once reviewers have joined several of its pairs, and at least as many as
    they have kept apart.
    """
    joined = in_cell[is_same].sum(axis=0)
    kept_apart = in_cell[~is_same].sum(axis=0)
    is_lifted = joined >= np.maximum(_DECISIONS_TO_LIFT_A_BAR, kept_apart)
    return tuple(cell for cell in model.bars if not is_lifted[cell])


def _logistic_regression(features: Floats, offsets: Floats, is_same: Bools) -> Floats:
    """Return the coefficients of a ridge logistic regression that adds to the log odds `offsets`.

    This is Newton's method with the greatest curvature that the loss can have, so that no step
    overshoots. See Böhning and Lindsay, "Monotonicity of quadratic-approximation algorithms"
    (1988).
    """
    feature_count = features.shape[1]
    labels = is_same.astype(float)
    # The slope of the logistic function is at most 1/4.
    greatest_curvature = features.T @ features / 4 + np.eye(feature_count) / _PRIOR_VARIANCE
    step = np.linalg.inv(greatest_curvature)

    coefficients = np.zeros(feature_count)
    for _ in range(_ITERATIONS):
        probabilities = 1 / (1 + np.exp(-offsets - features @ coefficients))
        gradient = features.T @ (labels - probabilities) - coefficients / _PRIOR_VARIANCE
        coefficients += step @ gradient
    return np.round(coefficients, 4)
