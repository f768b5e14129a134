"""The finished clusters: their IDs, how strictly they are joined, and the links within them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Ints, find
from samewise.matching.clustering.links import MANUAL, Links, components, connect
from samewise.matching.clustering.procedure import Partition
from samewise.rules.language.plan import NO_MATCH

# For each first copy whose group is divided, the group's lowest row in each other cluster.
_OtherLeaders: TypeAlias = dict[int, dict[int, int]]


@dataclass(frozen=True, eq=False)
class Clusters:
    """The cluster of every record. Each array has an entry for each record.

    `best_level` is the level of the record's own strictest link within its cluster. The others
    describe the whole cluster: `status` is the loosest level that is needed to connect it, and
    `manual` says that a reviewer made one of its links.

    `links` connect each cluster at every level just as all its matching pairs would, although a
    later copy is linked only to the first. They include near misses, and the matches that a
    conflict kept from being made.
    """

    ids: Ints
    status: Ints
    best_level: Ints
    ambiguous: Bools
    manual: Bools
    links: Links

    def __len__(self) -> int:
        return len(self.ids)

    @staticmethod
    def describe(partition: Partition, first_copy: Ints, matches: Links, same: Ints) -> Clusters:
        """Describe the clusters of a partition. A cluster's ID is its lowest row, counted from 1.

        `matches` are between first copies, and `same` has the pairs that reviewers joined.
        """
        clusters = partition.clusters
        links = Links.concat([Links.manual(same), record_links(clusters, first_copy, matches)])
        status, best_level = _measure_levels(clusters, links.within(clusters))
        manual = np.zeros(len(clusters), bool)
        manual[clusters[links.left[links.key == MANUAL]]] = True
        return Clusters(
            ids=clusters.astype(np.int64) + 1,
            status=status.take(clusters),
            best_level=best_level,
            ambiguous=partition.ambiguous,
            manual=manual.take(clusters),
            links=links,
        )

    def up_to(self, level: int) -> Ints:
        """Return the lowest row that each record is joined to at this level or a stricter one."""
        made = self.links.within(self.ids)
        made = made.take(made.level <= level)
        return components(len(self), made.left, made.right)


def _measure_levels(clusters: Ints, made: Links) -> tuple[Ints, Ints]:
    """Return each cluster's status, at its lowest row, and each record's strictest level."""
    status = np.full(len(clusters), NO_MATCH, np.int8)
    best_level = np.full(len(clusters), NO_MATCH, np.int8)

    # As in Kruskal's algorithm, add the links from the strictest to the loosest. A cluster's
    # status is the last level at which a link joined two of its pieces.
    piece: Ints = np.arange(len(clusters), dtype=np.int32)
    for level in range(NO_MATCH):
        at_level = np.flatnonzero(made.level == level)
        if not len(at_level):
            continue
        left = made.left.take(at_level)
        right = made.right.take(at_level)
        best_level[left] = np.minimum(best_level[left], level)
        best_level[right] = np.minimum(best_level[right], level)
        joins_pieces = piece[left] != piece[right]
        status[clusters[left[joins_pieces]]] = level
        piece = connect(piece, left, right)
    return status, best_level


def record_links(clusters: Ints, first_copy: Ints, matches: Links) -> Links:
    """Turn matches between groups of copies into links between records.

    Conflicts can divide a group of copies among clusters. Its lowest row in each cluster is its
    leader there. Links between groups go from leader to leader, and each other copy is linked to
    its leader.
    """
    leader, other_leaders = _find_leaders(clusters, first_copy)
    to_itself = matches.left == matches.right
    between_groups = matches.take(~to_itself)
    between_groups = Links.concat(
        [between_groups, _links_of_other_leaders(between_groups, clusters, other_leaders)]
    )

    later_copies = np.flatnonzero(first_copy != np.arange(len(first_copy)))
    within_groups = _links_within_groups(matches.take(to_itself), later_copies, first_copy, leader)
    shortcuts = _stricter_links(later_copies, leader, clusters, between_groups, within_groups)
    return Links.concat([between_groups, within_groups, shortcuts])


def _find_leaders(clusters: Ints, first_copy: Ints) -> tuple[Ints, _OtherLeaders]:
    """Return each record's leader, and the leaders that are neither first copies nor alone."""
    leader = first_copy.copy()
    other_leaders: _OtherLeaders = defaultdict(dict)
    separated = np.flatnonzero(clusters != clusters.take(first_copy))
    if len(separated):
        leader[separated] = separated
        has_company = np.bincount(clusters, minlength=len(clusters))[clusters[separated]] > 1
        for row in separated[has_company].tolist():
            leader_by_cluster = other_leaders[int(first_copy[row])]
            leader[row] = leader_by_cluster.setdefault(int(clusters[row]), row)
    return leader, other_leaders


def _links_of_other_leaders(links: Links, clusters: Ints, other_leaders: _OtherLeaders) -> Links:
    """Repeat each link between first copies in every other cluster where both groups have rows."""
    is_divided = np.zeros(len(clusters), bool)
    is_divided[list(other_leaders)] = True

    repeats = []
    for index in np.flatnonzero(is_divided[links.left] | is_divided[links.right]).tolist():
        left = int(links.left[index])
        right = int(links.right[index])
        left_leaders = {int(clusters[left]): left, **other_leaders.get(left, {})}
        right_leaders = {int(clusters[right]): right, **other_leaders.get(right, {})}
        for cluster, left_leader in left_leaders.items():
            right_leader = right_leaders.get(cluster)
            if right_leader is not None and (left_leader, right_leader) != (left, right):
                repeats.append((index, left_leader, right_leader))
    return links.repeated(repeats)


def _links_within_groups(
    own_matches: Links, later_copies: Ints, first_copy: Ints, leader: Ints
) -> Links:
    """Link the later copies of each group that matches itself. The copy is on the right.

    A copy is linked to its leader, or to the first copy if it is a leader itself.
    """
    match_of_group = np.full(len(first_copy), -1, np.int32)
    match_of_group[own_matches.left] = np.arange(len(own_matches))
    rows = later_copies[match_of_group[first_copy[later_copies]] >= 0]
    partners = np.where(leader[rows] == rows, first_copy[rows], leader[rows])
    return own_matches.take(match_of_group[first_copy[rows]]).between(partners, rows)


def _stricter_links(
    later_copies: Ints, leader: Ints, clusters: Ints, between_groups: Links, within_groups: Links
) -> Links:
    """Give a copy its leader's best link, if that is stricter than its link to the leader.

    Copies may match a third record more strictly than they match each other.
    """
    own_level = np.full(len(leader), NO_MATCH, np.int8)
    own_level[within_groups.right] = within_groups.level
    is_follower = leader[later_copies] != later_copies
    rows = later_copies[is_follower & (own_level[later_copies] > 0)]

    is_wanted = np.zeros(len(leader), bool)
    is_wanted[leader[rows]] = True
    links = between_groups.take(is_wanted[between_groups.left] | is_wanted[between_groups.right])
    best = links.within(clusters).best_by_record()

    indices, found = find(best.left, leader[rows])
    best = best.take(indices[found])
    rows = rows[found]
    return best.between(best.right, rows).take(best.level < own_level[rows])
