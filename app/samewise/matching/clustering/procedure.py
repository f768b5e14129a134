"""Deciding which records form clusters, from matches, @never rules and reviewers' decisions.

Matches and "same" decisions join the records into connected components. A component is a cluster,
unless two of its records conflict: they meet a @never rule, or were decided to be different. Such
a component is clustered again, link by link, so that the two stay apart.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, run_lengths, starts_run
from samewise.core.progress import Progress
from samewise.matching.clustering.conflicts import Conflicts, add_decided_conflicts, find_conflicts
from samewise.matching.clustering.links import Links, components, connect
from samewise.matching.clustering.representatives import Representatives, UniqueIds
from samewise.matching.clustering.resolving import ConflictResolver
from samewise.matching.comparing.evaluation import Comparer
from samewise.matching.copies import CopyGroups
from samewise.rules.language.plan import Node

_UNRANKED = -1


def _no_pairs() -> Ints:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False)
class Decisions:
    """The pairs of rows that reviewers decided on, as arrays with two columns."""

    same: Ints = field(default_factory=_no_pairs)
    different: Ints = field(default_factory=_no_pairs)


@dataclass(frozen=True, eq=False)
class Partition:
    """For each record, the lowest row of its cluster, and whether that cluster is ambiguous."""

    clusters: Ints
    ambiguous: Bools


def partition(
    comparer: Comparer,
    never: Node | None,
    copies: CopyGroups,
    matches: Links,
    decisions: Decisions,
    unique_ids: UniqueIds,
    progress: Progress,
) -> Partition:
    """Divide the records into clusters. The result does not depend on the order of the rows.

    `matches` are between first copies, and from a first copy to itself if its copies match each
    other. `unique_ids` is used to break ties between copies.
    """
    matches = matches.matches()
    decided = np.concatenate([decisions.same.ravel(), decisions.different.ravel()])
    representatives = Representatives(comparer, never, copies, matches, decided, unique_ids)
    links = representatives.links

    component = components(len(copies.first_copy), links.left, links.right)
    component = connect(component, decisions.same[:, 0], decisions.same[:, 1])

    conflicts = Conflicts({}, {})
    if never:
        linked = distinct(np.concatenate([links.left, links.right, decisions.same.ravel()]))
        conflicts = find_conflicts(comparer, never, linked, component[linked], progress)
    add_decided_conflicts(conflicts, decisions.different, component)

    clusters, ambiguous = _resolve_conflicts(
        conflicts, component, links, decisions.same, representatives.rank, progress
    )
    return Partition(*representatives.extend_to_copies(clusters, ambiguous))


def _resolve_conflicts(
    conflicts: Conflicts,
    component: Ints,
    links: Links,
    same: Ints,
    rank_rows: Callable[[Ints], Ints],
    progress: Progress,
) -> tuple[Ints, Bools]:
    """Break up the components that hold a conflict, and leave the others as they are.

    Return each record's cluster, and a mask that is true at the lowest row of each ambiguous one.
    """
    clusters = component.copy()
    ambiguous = np.zeros(len(component), bool)
    if not conflicts.own_bits:
        return clusters, ambiguous

    # Only the records of components with a conflict get a rank.
    rows = np.fromiter(conflicts.own_bits, np.int32)
    rank = np.full(len(component), _UNRANKED)
    rank[rows] = rank_rows(rows)

    # A "same" decision holds whatever the rules say.
    resolver = ConflictResolver(conflicts)
    for left, right in same[rank[same[:, 0]] != _UNRANKED].tolist():
        resolver.join(left, right)

    # Links take their turns by the lower rank of their two ends, and then by the higher.
    links = links.take(rank[links.left] != _UNRANKED)
    ranks = (rank[links.left], rank[links.right])
    turn = np.minimum(*ranks) * len(rows) + np.maximum(*ranks)

    # Sort the links by component and then by level, and resolve one component at a time.
    order = np.lexsort((links.level, component[links.left]))
    table = np.stack([links.level, turn, links.left, links.right], axis=1)[order]
    starts = np.flatnonzero(starts_run(component[links.left[order]]))
    ends = starts + run_lengths(starts, len(table))
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        progress.check()
        ambiguous_clusters = resolver.resolve(table[start:end].tolist())
        if ambiguous_clusters:
            ambiguous[list(ambiguous_clusters)] = True

    clusters[rows] = [resolver.cluster_of(row) for row in rows.tolist()]
    return clusters, ambiguous
