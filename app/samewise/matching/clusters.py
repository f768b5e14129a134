"""What is known of each record's cluster once it is settled who is with whom."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from samewise.arrays import Bools, Ints, find
from samewise.matching.clustering import Partition
from samewise.matching.links import MANUAL, Links, connect
from samewise.rules.plan import NO_MATCH


@dataclass(frozen=True, eq=False)
class Clusters:
    """One place in each array is one record. `status`, `ambiguous` and `manual` speak of its whole cluster.

    `links` are between records. They connect each cluster at every level just as all its matching pairs would, though
    a later copy is linked only to the first. Matches that were not made, and near misses, stand among them.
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
    def describe(settled: Partition, first_copy: Ints, matches: Links, same: Ints) -> Clusters:
        """Each cluster gets the ID that a build gives it: its lowest row, counted from 1."""
        clusters, size = settled.clusters, len(first_copy)
        links = Links.concat([Links.manual(same), record_links(clusters, first_copy, matches)])
        made = links.within(clusters)
        best_level = np.full(size, NO_MATCH, np.int8)
        status = np.full(size, NO_MATCH, np.int8)
        joined: Ints = np.arange(size, dtype=np.int32)
        for level in range(NO_MATCH):
            if len(at_level := np.flatnonzero(made.level == level)):
                ends = made.left.take(at_level), made.right.take(at_level)
                for end in ends:
                    best_level[end] = np.minimum(best_level[end], level)
                status[clusters[ends[0][joined[ends[0]] != joined[ends[1]]]]] = level
                joined = connect(joined, *ends)
        manual = np.zeros(size, bool)
        manual[clusters[links.left[links.key == MANUAL]]] = True
        ids = clusters.astype(np.int64) + 1
        return Clusters(ids, status.take(clusters), best_level, settled.ambiguous, manual.take(clusters), links)

    def up_to(self, level: int) -> Ints:
        """For each record, the lowest row that it is joined to by links of this level or stricter."""
        made = self.links.within(self.ids)
        made = made.take(made.level <= level)
        return connect(np.arange(len(self), dtype=np.int32), made.left, made.right)


def record_links(clusters: Ints, first_copy: Ints, matches: Links) -> Links:
    """Links between records, from matches between forms. A form's first copy in each cluster leads the rest there."""
    size = len(clusters)
    leader = first_copy.copy()
    strays = np.flatnonzero(clusters != clusters.take(first_copy))
    leaders_elsewhere: dict[int, dict[int, int]] = defaultdict(dict)
    if len(strays):
        strays_in_company = strays[np.bincount(clusters, minlength=size)[clusters[strays]] > 1]
        leader[strays] = strays
        for row in strays_in_company.tolist():
            leader[row] = leaders_elsewhere[int(first_copy[row])].setdefault(int(clusters[row]), row)
    to_itself = matches.left == matches.right
    between_forms = matches.take(~to_itself)
    between_forms = Links.concat([between_forms, _links_of_strays(between_forms, clusters, leaders_elsewhere)])

    own_match = np.full(size, -1, np.int32)
    own_match[matches.left[to_itself]] = np.flatnonzero(to_itself)
    copies = np.flatnonzero(first_copy != np.arange(size))
    matching = copies[own_match[first_copy[copies]] >= 0]
    first = np.where(leader[matching] == matching, first_copy[matching], leader[matching])
    between_copies = matches.take(own_match[first_copy[matching]]).between(first, matching)

    # Copies may match a third record more strictly than they match each other.
    own_level = np.full(size, NO_MATCH, np.int8)
    own_level[matching] = between_copies.level
    loose = copies[(leader[copies] != copies) & (own_level[copies] > 0)]
    leads_loose = np.zeros(size, bool)
    leads_loose[leader[loose]] = True
    touching = between_forms.take(leads_loose[between_forms.left] | leads_loose[between_forms.right])
    best = touching.within(clusters).best_by_record()
    places, found = find(best.left, leader[loose])
    best, loose = best.take(places[found]), loose[found]
    stricter = best.level < own_level[loose]
    return Links.concat([between_forms, between_copies, best.between(best.right, loose).take(stricter)])


def _links_of_strays(links: Links, clusters: Ints, leaders_elsewhere: dict[int, dict[int, int]]) -> Links:
    """The links again, in each cluster where both forms have a copy, unless those are the two first copies."""
    divided = np.zeros(len(clusters), bool)
    divided[list(leaders_elsewhere)] = True
    found = []
    for place in np.flatnonzero(divided[links.left] | divided[links.right]).tolist():
        ends = int(links.left[place]), int(links.right[place])
        ones, others = ({int(clusters[end]): end, **leaders_elsewhere.get(end, {})} for end in ends)
        found += [(place, ones[c], others[c]) for c in ones if c in others and (ones[c], others[c]) != ends]
    places, left, right = np.array(found, np.int32).reshape(-1, 3).T
    return links.take(places).between(left, right)
