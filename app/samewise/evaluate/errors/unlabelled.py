"""Choosing pairs for a user to label, when there are too few labels to find errors with."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Ints
from samewise.evaluate.errors.pairs import RowPairs, evenly_spaced, pairs_across
from samewise.evaluate.labels import Labels
from samewise.evaluate.trials import Trial
from samewise.matching.fields import tagged_fields

_PAIRS_OF_EACH_KIND = 200
_PAIRS_CONSIDERED = 20_000
# The pairs that are apart are drawn from this many times as many of the most alike.
_BREADTH = 5


def pairs_to_label(trial: Trial, clusters: Ints, labels: Labels) -> RowPairs:
    """Return pairs with no label: some that are joined, and some that are alike but apart."""
    rows = np.arange(len(clusters))
    joined, _ = pairs_across(rows, clusters, rows, _PAIRS_CONSIDERED)
    joined = _unlabelled(joined, labels)

    compared = RowPairs.concat([])
    for batch in trial.blocking.batches()[:1]:
        candidates = trial.blocking.pairs(batch)
        compared = RowPairs(candidates.left, candidates.right)
    apart = _thinned(compared, _PAIRS_CONSIDERED)
    apart = _unlabelled(apart.take(clusters[apart.left] != clusters[apart.right]), labels)
    most_alike = np.argsort(-_equal_field_counts(trial, apart), kind="stable")
    apart = apart.take(most_alike[: _PAIRS_OF_EACH_KIND * _BREADTH])

    return RowPairs.concat([_thinned(pairs, _PAIRS_OF_EACH_KIND) for pairs in (joined, apart)])


def _thinned(pairs: RowPairs, limit: int) -> RowPairs:
    return pairs.take(evenly_spaced(pairs.size, limit))


def _unlabelled(pairs: RowPairs, labels: Labels) -> RowPairs:
    answers = labels.answers(*pairs)
    return pairs.take(~answers.same & ~answers.different)


def _equal_field_counts(trial: Trial, pairs: RowPairs) -> Ints:
    elements = trial.prepared.elements
    counts = np.zeros(pairs.size, np.int32)
    for element, group in tagged_fields(elements.supplied):
        codes = elements.column(element, group=group).codes
        counts += (codes[pairs.left] == codes[pairs.right]) & (codes[pairs.left] != 0)
    return counts
