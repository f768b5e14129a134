"""Pairs that would match but for one value, which is alike in the two records."""

from __future__ import annotations

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.core.arrays import Floats, Ints
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.explain.remedies import editable, levels_if_copied
from samewise.matching.clustering.links import Links
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import Matched, block
from samewise.matching.fields import Field
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.review.questions import POSSIBLE
from samewise.rules.language.plan import NO_MATCH

LEAST_ALIKE = 0.5
# Beside the value at fault, a nickname or a second email may differ too.
_MOST_DIFFERING = 3
_BLANK_CODE = 0


def find_near_misses(matched: Matched, prepared: Prepared, progress: Progress) -> Links:
    """Return the near misses among the pairs that share a key and meet no @never rule.

    A near miss's score is how alike its two values are, from 0 to 100.
    """
    judge = matched.judge
    cluster_ids = matched.clusters.ids
    fields = [field for field in editable(prepared.elements) if field in judge.compared]
    blocking = block(prepared, judge, prepared.copy_groups(judge, progress=progress), progress)

    def search(batch: range) -> Links:
        pairs = blocking.pairs(batch)
        apart = cluster_ids[pairs.left] != cluster_ids[pairs.right]
        return _near_misses(judge, prepared, fields, pairs.left[apart], pairs.right[apart])

    return Links.concat(progress.map(search, blocking.batches()))


def _near_misses(
    judge: Judge, prepared: Prepared, fields: list[Field], left: Ints, right: Ints
) -> Links:
    """Return a link for each of these pairs and each field that alone stands in its way."""
    columns = [prepared.elements.column(element, group=group) for element, group in fields]

    # From here on a candidate is a pair together with one field in which it differs.
    field_indexes, pair_indexes = _differences(columns, left, right)
    left = left[pair_indexes]
    right = right[pair_indexes]
    similarity = _similarities(columns, field_indexes, left, right)

    candidates = np.flatnonzero(similarity >= LEAST_ALIKE)
    pairs = Pairs(prepared.comparer, left[candidates], right[candidates])
    is_eligible = judge.verdicts(pairs).level == NO_MATCH
    if judge.never:
        is_eligible &= ~pairs.holds(judge.never)
    candidates = candidates[is_eligible]
    if not len(candidates):
        return Links.concat([])

    copied = {field: field_indexes[candidates] == index for index, field in enumerate(fields)}
    levels = levels_if_copied(prepared, judge, left[candidates], right[candidates], copied)
    near = candidates[levels < POSSIBLE]
    return Links(
        left[near],
        right[near],
        level=np.full(len(near), NO_MATCH),
        score=100 * similarity[near],
        key=np.zeros(len(near), np.int16),
        scenario=np.zeros(len(near), np.int8),
    )


def _differences(columns: list[TextColumn], left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Return the column and the pair of each difference, leaving out pairs that have many."""
    differs = np.zeros((len(columns), len(left)), bool)
    for index, column in enumerate(columns):
        left_codes = column.codes[left]
        right_codes = column.codes[right]
        both_given = (left_codes != _BLANK_CODE) & (right_codes != _BLANK_CODE)
        differs[index] = both_given & (left_codes != right_codes)
    differs &= differs.sum(axis=0) <= _MOST_DIFFERING
    column_indexes, pair_indexes = np.nonzero(differs)
    return column_indexes, pair_indexes


def _similarities(
    columns: list[TextColumn], column_indexes: Ints, left: Ints, right: Ints
) -> Floats:
    """Return how alike in spelling each pair is in its own column, from 0 to 1."""
    similarity = np.zeros(len(left), np.float32)
    for index, column in enumerate(columns):
        chosen = np.flatnonzero(column_indexes == index)
        left_values = column.values.take(column.codes[left[chosen]]).to_pylist()
        right_values = column.values.take(column.codes[right[chosen]]).to_pylist()
        similarity[chosen] = cpdist(left_values, right_values, scorer=OSA.normalized_similarity)
    return similarity
