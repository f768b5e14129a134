"""Finding the two records, one in each of two clusters, that keep those clusters apart."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints, distinct
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.comparing.tracing import Step, Tracer
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared

# A conflict is looked for among this many members of each cluster.
_MOST_MEMBERS = 500


class NeverConflict(NamedTuple):
    """Two rows, and the @never rule that they meet."""

    rows: tuple[int, int]
    rule: Step


def decided_different(
    cluster_ids: Ints, decisions: Decisions, left: int, right: int
) -> tuple[int, int] | None:
    """Return a member of each row's cluster that were decided different, or None.

    The two rows themselves are preferred.
    """
    reversed_pairs = decisions.different[:, ::-1]
    pairs = np.concatenate([decisions.different, reversed_pairs])
    spans_clusters = (cluster_ids[pairs] == cluster_ids[[left, right]]).all(axis=1)
    decided = [(first, second) for first, second in pairs[spans_clusters].tolist()]
    if (left, right) in decided:
        return left, right
    return decided[0] if decided else None


def never_conflict(matched: Matched, left: int, right: int) -> NeverConflict | None:
    """Return a member of each row's cluster that meet a @never rule, or None.

    The two rows themselves are preferred.
    """
    never = matched.judge.never
    if not never:
        return None
    left_members = _members(matched, left)
    right_members = _members(matched, right)
    rows = distinct(np.concatenate([left_members, right_members]))
    comparer = Prepared.within(matched.context, matched.records.take(rows)).comparer

    # Repeating one side and tiling the other pairs every member with every other.
    lefts = np.searchsorted(rows, left_members).repeat(len(right_members))
    rights = np.tile(np.searchsorted(rows, right_members), len(left_members))
    conflicts = np.flatnonzero(Pairs(comparer, lefts, rights).holds(never))
    if not len(conflicts):
        return None

    first = int(lefts[conflicts[0]])
    second = int(rights[conflicts[0]])
    rules = Tracer(comparer, first, second).step(never).parts
    rule = next(step for step in rules if step.holds)
    return NeverConflict((int(rows[first]), int(rows[second])), rule)


def _members(matched: Matched, row: int) -> Ints:
    """Return the row, and then a limited number of the others in its cluster."""
    members = np.flatnonzero(matched.clusters.ids == matched.clusters.ids[row])
    return np.append(row, members[members != row][:_MOST_MEMBERS])
