"""Reviewers' decisions as corrections to a model that was learned without them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.arrays import Floats
from samewise.matching.automated_fields import BLANK, Field
from samewise.matching.automated_model import Model, prior_odds_against, weighers_of
from samewise.matching.automated_training import rounded
from samewise.matching.comparing import Comparer, Pairs

if TYPE_CHECKING:
    from samewise.matching.clustering import Decisions

# How far a weight is expected to be wrong, as the variance of a log of odds.
_VARIANCE = 0.7
# Reviewers also decide on what they know beyond the records, so no pair counts as surer than this.
_SUREST = 7.0
_ROUNDS = 200
_OVERRULINGS_TO_LIFT_A_BAR = 3


def corrected(model: Model, fields: Sequence[Field], comparer: Comparer, decisions: Decisions) -> Model:
    """A logistic regression on the decided pairs, which starts from the model's odds and is held near them.

    Reviewers see mostly doubtful pairs. Adding those to the sample would skew it; a regression is not misled.
    """
    decided = np.concatenate([decisions.same, decisions.different])
    if not len(decided):
        return model
    same = np.arange(len(decided)) < len(decisions.same)
    pairs, weighers = Pairs(comparer, decided[:, 0], decided[:, 1]), weighers_of(model, fields)
    against = prior_odds_against(model)[:, None]
    columns = [np.ones((len(decided), 1))]
    for weigher in weighers:
        outcomes = weigher.field.outcomes(pairs, np.arange(len(decided)))
        against = against * weigher.odds_against(outcomes)
        columns.append(np.eye(len(weigher.field.cells))[outcomes.cells])
        columns[-1][:, BLANK] = 0
    shifts = _regression(np.hstack(columns), np.clip(-np.log(against.sum(axis=0)), -_SUREST, _SUREST), same * 1.0)
    overall, *by_field = np.split(shifts, np.cumsum([each.shape[1] for each in columns])[:-1])
    learned = []
    for weigher, shift, has in zip(weighers, by_field, columns[1:], strict=True):
        overruled = has[same].sum(axis=0) >= np.maximum(_OVERRULINGS_TO_LIFT_A_BAR, has[~same].sum(axis=0))
        bars = tuple(cell for cell in weigher.model.bars if not overruled[cell])
        learned.append(replace(weigher.model, corrections=rounded(shift), bars=bars))
    return replace(model, fields=tuple(learned), correction=rounded(overall)[0])


def _regression(has: Floats, log_odds: Floats, same: Floats) -> Floats:
    # Steps are sized by the greatest curvature that the loss can have, so they never overshoot.
    step = np.linalg.inv(has.T @ has / 4 + np.eye(has.shape[1]) / _VARIANCE)
    shifts = np.zeros(has.shape[1])
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(-log_odds - has @ shifts))
        shifts += step @ (has.T @ (same - chances) - shifts / _VARIANCE)
    return np.round(shifts, 4)
