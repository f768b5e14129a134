"""Matches, @never rules and reviewers' decisions in; who is with whom out.

Copies of a form always end up treated alike, so one stands for all of them. The exceptions are forms with a record in
a decision and forms whose copies conflict with each other.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np

from samewise.arrays import Bools, Ints, distinct, run_lengths, starts_run
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.conflicts import Conflicts, find_conflicts
from samewise.matching.forms import Forms
from samewise.matching.links import Links, components, connect
from samewise.matching.settling import Settling
from samewise.progress import Progress
from samewise.rules.plan import Node


def _no_pairs() -> Ints:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False)
class Decisions:
    """Arrays of pairs of rows."""

    same: Ints = field(default_factory=_no_pairs)
    different: Ints = field(default_factory=_no_pairs)


@dataclass(frozen=True, eq=False)
class Partition:
    """For each record: the lowest row of its cluster, and whether that cluster is ambiguous."""

    clusters: Ints
    ambiguous: Bools


def partition(
    comparer: Comparer,
    never: Node | None,
    forms: Forms,
    matches: Links,
    decisions: Decisions,
    unique_ids: Callable[[Ints], Sequence[tuple[str, str]]],
    progress: Progress,
) -> Partition:
    """`matches` are between first copies, and from one to itself if its copies match. `unique_ids` orders rows."""
    size = len(forms.first_copy)
    matches = matches.matches()
    stand_ins = _StandIns(comparer, never, forms, matches, decisions, unique_ids)
    links = stand_ins.links
    sets = connect(components(size, links.left, links.right), *decisions.same.T)
    conflicts = Conflicts({}, {})
    if never:
        linked = distinct(np.concatenate([links.left, links.right, decisions.same.ravel()]))
        conflicts = find_conflicts(comparer, never, linked, sets[linked], progress)
    _bar_decided(conflicts, decisions.different, sets)
    clusters, ambiguous = _settle(conflicts, sets, links, decisions.same, stand_ins.order, progress)
    return stand_ins.for_every_copy(clusters, ambiguous)


class _StandIns:
    """The records that take part in clustering, the links among them, and whom each other copy follows."""

    def __init__(
        self,
        comparer: Comparer,
        never: Node | None,
        forms: Forms,
        matches: Links,
        decisions: Decisions,
        unique_ids: Callable[[Ints], Sequence[tuple[str, str]]],
    ) -> None:
        self._forms = forms
        first_copy, size = forms.first_copy, len(forms.first_copy)
        to_itself = matches.left == matches.right
        self._copies_match = np.zeros(size, bool)
        self._copies_match[matches.left[to_itself]] = True
        self._copies_conflict = np.zeros(size, bool)
        if never:
            copied = distinct(first_copy[forms.later_copies])
            self._copies_conflict[copied] = Pairs(comparer, copied, copied).holds(never)
        decided = np.concatenate([decisions.same.ravel(), decisions.different.ravel()])
        special = self._copies_conflict.copy()
        special[first_copy[decided]] = True

        self._follows = first_copy.copy()
        self._place_in_form = np.zeros(size, np.int32)
        self._alone = np.zeros(size, bool)
        members = self._choose(np.flatnonzero(special[first_copy]), set(decided.tolist()), unique_ids)
        touched = special[matches.left] | special[matches.right]
        self.links = Links.concat([matches.take(~touched & ~to_itself), self._expanded(matches.take(touched), members)])

    def order(self, rows: Ints) -> Ints:
        """The rank of each of these distinct rows, by standardised content and then unique ID."""
        return np.argsort(np.lexsort((self._place_in_form[rows], self._forms.fingerprints[rows])))

    def for_every_copy(self, clusters: Ints, ambiguous: Bools) -> Partition:
        follows, size = self._follows, len(clusters)
        rows = np.arange(size, dtype=np.int32)
        followers = np.flatnonzero((follows != rows) & ~self._alone)
        leaders = follows[followers]
        has_company = np.bincount(clusters, minlength=size)[clusters[leaders]] > 1
        joining = has_company | self._copies_match[self._forms.first_copy[followers]]
        flagged = ambiguous[clusters[follows]]
        return Partition(connect(clusters, followers[joining], leaders[joining]), flagged)

    def _choose(
        self, rows: Ints, decided: set[int], unique_ids: Callable[[Ints], Sequence[tuple[str, str]]]
    ) -> dict[int, list[int]]:
        """For each special form, the copies that take part."""
        copies = defaultdict(list)
        ids = unique_ids(rows) if len(rows) else []
        for _, form, row in sorted(zip(ids, self._forms.first_copy[rows].tolist(), rows.tolist(), strict=True)):
            copies[form].append(row)
        chosen = {}
        for form, all_copies in copies.items():
            self._place_in_form[all_copies] = np.arange(len(all_copies))
            in_decisions = [row for row in all_copies if row in decided]
            if not in_decisions:
                # Whatever is linked to one of these is linked to two that conflict, so two do the work of all.
                chosen[form] = all_copies[:2]
                self._alone[all_copies] = True
            elif self._copies_match[form] and not self._copies_conflict[form]:
                chosen[form] = in_decisions
            else:
                chosen[form] = all_copies
            self._follows[all_copies] = chosen[form][0]
            self._follows[chosen[form]] = chosen[form]
        return chosen

    @staticmethod
    def _expanded(links: Links, members: dict[int, list[int]]) -> Links:
        expanded = []
        for place, (one, other) in enumerate(zip(links.left.tolist(), links.right.tolist(), strict=True)):
            ones, others = members.get(one, [one]), members.get(other, [other])
            expanded += [(place, *pair) for pair in (combinations(ones, 2) if one == other else product(ones, others))]
        places, left, right = np.array(expanded, np.int32).reshape(-1, 3).T
        return links.take(places).between(left, right)


def _bar_decided(conflicts: Conflicts, different: Ints, sets: Ints) -> None:
    """Give each record that was decided different from another of its set a bit of its own."""
    different = different[sets[different[:, 0]] == sets[different[:, 1]]]
    if not len(different):
        return
    has, bars = conflicts.has, conflicts.bars
    free_bit: dict[int, int] = defaultdict(int)
    rows = np.flatnonzero(np.isin(sets, sets[different[:, 0]]))
    for row, of_set in zip(rows.tolist(), sets[rows].tolist(), strict=True):
        free_bit[of_set] = max(free_bit[of_set], has.setdefault(row, 0).bit_length())
        bars.setdefault(row, 0)
    own = {}
    for row in distinct(different.ravel()).tolist():
        own[row] = 1 << free_bit[int(sets[row])]
        free_bit[int(sets[row])] += 1
        has[row] |= own[row]
    for one, other in different.tolist():
        bars[one] |= own[other]
        bars[other] |= own[one]


def _settle(
    conflicts: Conflicts, sets: Ints, links: Links, same: Ints, order: Callable[[Ints], Ints], progress: Progress
) -> tuple[Ints, Bools]:
    """A set without a conflict is a cluster as it is; each other goes through the rounds."""
    clusters, ambiguous = sets.copy(), np.zeros(len(sets), bool)
    if not conflicts.has:
        return clusters, ambiguous
    rows = np.fromiter(conflicts.has, np.int32)
    rank = np.full(len(sets), -1)
    rank[rows] = order(rows)
    settling = Settling(conflicts.has, conflicts.bars)
    for one, other in same[rank[same[:, 0]] >= 0].tolist():
        settling.join(one, other)

    links = links.take(rank[links.left] >= 0)
    ranks = rank[links.left], rank[links.right]
    place = np.minimum(*ranks) * len(rows) + np.maximum(*ranks)
    by_set = np.lexsort((links.level, sets[links.left]))
    table = np.stack([links.level, place, links.left, links.right], axis=1)[by_set]
    starts = np.flatnonzero(starts_run(sets[links.left[by_set]]))
    for start, length in zip(starts.tolist(), run_lengths(starts, len(table)).tolist(), strict=True):
        progress.check()
        if torn := settling.settle(map(tuple, table[start : start + length].tolist())):
            ambiguous[list(torn)] = True
    clusters[rows] = [settling.cluster_of(row) for row in rows.tolist()]
    return clusters, ambiguous
