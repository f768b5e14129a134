"""Pairs that a ruleset would match but for one value, which is alike in the two."""

from __future__ import annotations

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.arrays import Ints
from samewise.matching.comparing import Pairs
from samewise.matching.engine import Matched, block
from samewise.matching.fields import Field
from samewise.matching.links import Links
from samewise.matching.prepared import Prepared
from samewise.matching.remedies import editable, levels_if_copied
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.workspace.review_questions import POSSIBLE

LEAST_ALIKE = 0.5
# Beside the value at fault, a nickname or a second email may differ too.
_MOST_DIFFERING = 3


def find_near_misses(matched: Matched, prepared: Prepared, progress: Progress) -> Links:
    """Among the pairs that share a key and meet no @never. The score is how alike the two values are."""
    judge, ids = matched.judge, matched.clusters.ids
    fields = [field for field in editable(prepared.elements) if field in judge.compared]
    blocking = block(prepared, judge, prepared.forms(judge, progress=progress), progress)

    def search(batch: range) -> Links:
        left, right, *_ = blocking.pairs(batch)
        apart = ids[left] != ids[right]
        return _near_misses(matched, prepared, fields, left[apart], right[apart])

    return Links.concat(progress.map(search, blocking.batches()))


def _near_misses(matched: Matched, prepared: Prepared, fields: list[Field], left: Ints, right: Ints) -> Links:
    judge = matched.judge
    columns = [prepared.elements.column(element, group=group) for element, group in fields]
    differs = np.zeros((len(fields), len(left)), bool)
    for place, column in enumerate(columns):
        mine, theirs = column.codes[left], column.codes[right]
        differs[place] = (mine != theirs) & (np.minimum(mine, theirs) != 0)
    differs &= differs.sum(axis=0) <= _MOST_DIFFERING
    field, pair = np.nonzero(differs)
    likeness = np.zeros(len(pair), np.float32)
    for place, column in enumerate(columns):
        own = np.flatnonzero(field == place)
        mine, theirs = (column.values.take(column.codes[rows[pair[own]]]).to_pylist() for rows in (left, right))
        likeness[own] = cpdist(mine, theirs, scorer=OSA.normalized_similarity)
    tried = np.flatnonzero(likeness >= LEAST_ALIKE)
    pairs = Pairs(prepared.comparer, left[pair[tried]], right[pair[tried]])
    free = ~pairs.holds(judge.never) if judge.never else np.ones(len(tried), bool)
    tried = tried[free & (judge.verdicts(pairs).level == NO_MATCH)]
    if not len(tried):
        return Links.concat([])
    copied = {name: field[tried] == place for place, name in enumerate(fields)}
    near = tried[levels_if_copied(prepared, judge, left[pair[tried]], right[pair[tried]], copied) < POSSIBLE]
    zeros = np.zeros(len(near), np.int8)
    return Links(left[pair[near]], right[pair[near]], zeros + NO_MATCH, 100 * likeness[near], zeros, zeros)
