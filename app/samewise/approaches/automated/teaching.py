"""What the models for people and for organisations share in learning from reviewers' decisions."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Floats

# This is how far a weight is expected to be wrong, as the variance of a log of odds.
_PRIOR_VARIANCE = 0.7
# Reviewers also decide on what they know beyond the records, so no pair counts as surer than this.
_MOST_LOG_ODDS = 7.0
_ITERATIONS = 200
_DECISIONS_TO_ALLOW_A_DIFFERENCE = 3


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
