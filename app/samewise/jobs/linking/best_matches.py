"""The best match for each row of a list, where several rows may have the same match."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH

NO_ROW = -1


@dataclass(frozen=True, eq=False)
class BestMatches:
    """For each row of the list: its match's row on the other side or NO_ROW, and its level."""

    rows: Ints
    levels: Ints
    other_matched: Bools
    """Whether each row of the other side has a match in the list."""


def best_matches(prepared: Prepared, matched: Matched) -> BestMatches:
    """Choose, for each row of the first source, among its matches in the other sources.

    A match counts if the two rows match each other directly and end in one cluster, so the rules
    that keep records apart hold here too. The strictest level wins, then the highest score, then a
    copy of the row, and then the earliest row.
    """
    cluster_ids = matched.clusters.ids
    first_copy = prepared.copy_groups(matched.judge).first_copy
    size = len(cluster_ids)
    own_size = len(prepared.records.sources[0])

    # The engine compares only one of a set of copies, so its links hold for all the copies in a
    # cluster. Those are numbered here as one group, by packing both numbers into one integer.
    packed = cluster_ids.astype(np.int64) * size + first_copy
    _, groups = np.unique(packed, return_inverse=True)
    other_groups, earliest = np.unique(groups[own_size:], return_index=True)
    other_row_of_group = np.full(size, NO_ROW)
    other_row_of_group[other_groups] = earliest

    links = matched.clusters.links.within(cluster_ids).both_ways()
    links = links.take(other_row_of_group[groups[links.right]] != NO_ROW)
    from_groups = groups[links.left]
    to_groups = groups[links.right]
    candidates = other_row_of_group[to_groups]

    # The last key of a lexsort counts most, so each group's best link comes first among its links.
    is_other_group = from_groups != to_groups
    order = np.lexsort((candidates, is_other_group, -links.score, links.level, from_groups))
    linked_groups, firsts = np.unique(from_groups[order], return_index=True)
    best = order[firsts]

    rows = np.full(size, NO_ROW)
    rows[linked_groups] = candidates[best]
    levels = np.full(size, NO_MATCH, np.int8)
    levels[linked_groups] = links.level[best]
    own_groups = groups[:own_size]
    rows = rows[own_groups]

    # A duplicate of the row that was chosen is not missing from the list either.
    other_matched = np.isin(cluster_ids[own_size:], cluster_ids[:own_size][rows != NO_ROW])
    return BestMatches(rows, levels[own_groups], other_matched)
