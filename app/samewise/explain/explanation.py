"""Why two records are in one cluster, or why not.

The engine itself is asked, on just the records concerned, so an explanation agrees with the run.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import distinct
from samewise.explain.chains import ChainLink, strictest_chain
from samewise.explain.conflicts import NeverConflict, decided_different, never_conflict
from samewise.explain.remedies import Remedy, smallest_remedy
from samewise.explain.splits import Split, weigh_clusters
from samewise.matching.blocking.identity_keys import IdentityKey
from samewise.matching.blocking.keying import Keyer
from samewise.matching.clustering.links import MANUAL, Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.comparing.tracing import Step, Tracer
from samewise.matching.engine import Matched
from samewise.matching.evidence import Evidence
from samewise.matching.prepared import Prepared
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import NO_MATCH


class Finding(Enum):
    """The reason why two records are together or apart."""

    MATCHED = "matched"
    DECIDED_SAME = "decided the same"
    CHAINED = "joined through others"
    FAILED = "failed a test"
    NEVER_COMPARED = "never compared"
    BLOCK_SKIPPED = "never compared, as their block was too large"
    KEPT_APART_BY_NEVER = "kept apart by a @never"
    DECIDED_DIFFERENT = "kept apart by a decision"
    AMBIGUOUS = "kept apart as ambiguous"
    CLUSTERS_UNLIKE = "kept apart, as their clusters are too unlike"
    BETTER_MATCH = "kept apart, as one has a better match"

    @property
    def together(self) -> bool:
        """Whether the two are in one cluster."""
        return self in (Finding.MATCHED, Finding.DECIDED_SAME, Finding.CHAINED)


class SharedKey(NamedTuple):
    """A key, and a value of it that both records have."""

    key: Key
    text: str


@dataclass(frozen=True, eq=False)
class Explanation:
    """All that is known of why two records are together or apart. Rows are those of the result."""

    left: int
    right: int
    finding: Finding
    # The level and the score are what the settings say of the two, whether they were compared or
    # not. The score is None if the settings give none.
    level: int
    score: float | None
    # This holds only the first key that they share, unless their blocks were too large.
    shared_keys: tuple[SharedKey, ...]
    # The trace of each Match rule or scenario, if the approach has any.
    steps: tuple[Step, ...]
    # The two records alone, the lower row first.
    pair: Prepared
    evidence: Evidence | None
    # Whether the settings work out their own keys, so that the user cannot change them.
    derives_keys: bool

    chain: tuple[ChainLink, ...] = ()
    # The two members that keep the clusters apart, and the @never rule that they meet, if any.
    conflict: tuple[int, int] | None = None
    never: Step | None = None
    # The ambiguous one of the two rows, and a member of each further cluster that it matches.
    ambiguous_row: int | None = None
    rivals: tuple[int, ...] = ()
    # What keeps the first rival's cluster from that of the other row.
    rivalry: NeverConflict | None = None
    # How their clusters compare as wholes, if that is what keeps them apart.
    split: Split | None = None
    remedy: Remedy | None = None
    # Whether every key that the two share has blocks over its limit.
    perhaps_uncompared: bool = False

    @property
    def ends(self) -> tuple[int, int]:
        """The rows of `pair` that hold the left record and the right."""
        return _rows_in_pair(self.left, self.right)

    @property
    def nearest_unmet(self) -> Step | None:
        """The next stricter Match rule or, if none is met, the nearest rule or scenario."""
        unmet = list(takewhile(lambda step: not step.holds, self.steps))
        if len(unmet) == len(self.steps):
            return min(reversed(unmet), key=lambda step: step.distance, default=None)
        # Where a score decides the level, an earlier step is not a stricter one.
        if unmet and self.score is None:
            return unmet[-1]
        return None

    def other_row(self, row: int) -> int:
        """Given one of the two rows, return the other."""
        return self.right if row == self.left else self.left


def examine(matched: Matched, left: int, right: int) -> Explanation:
    """Return the part of an explanation that rests only on the two records and the settings.

    It does not depend on the clusters, so it can be worked out ahead. `explain` sets the finding.
    """
    judge = matched.judge
    records = matched.records.take(np.array(sorted((left, right))))
    prepared = Prepared.within(matched.context, records)
    left_in_pair, right_in_pair = _rows_in_pair(left, right)
    pair = Pairs(prepared.comparer, np.array([left_in_pair]), np.array([right_in_pair]))

    verdict = judge.verdicts(pair)
    tracer = Tracer(prepared.comparer, left_in_pair, right_in_pair)
    return Explanation(
        left,
        right,
        Finding.MATCHED,
        level=int(verdict.level[0]),
        score=float(verdict.score[0]) if judge.gives_scores else None,
        shared_keys=tuple(islice(_shared_keys(prepared, _keys_to_name(matched)), 1)),
        steps=tuple(tracer.step(node) for node in judge.traced_nodes),
        pair=prepared,
        evidence=judge.evidence(pair),
        derives_keys=matched.settings.derives_keys,
    )


def explain(
    matched: Matched,
    left: int,
    right: int,
    decisions: Decisions | None = None,
    examined: Explanation | None = None,
) -> Explanation:
    """Explain two different rows, given the decisions in force and any result of `examine`."""
    explanation = examined or examine(matched, left, right)
    if explanation.shared_keys and not _surely_compared(explanation, matched):
        explanation = replace(explanation, perhaps_uncompared=True)

    links = _matches_of_clusters(matched, left, right)
    if matched.clusters.ids[left] == matched.clusters.ids[right]:
        return _explain_together(explanation, matched, links)

    explanation = _explain_apart(explanation, matched, links, decisions or Decisions())
    unmatched = explanation.finding in (Finding.FAILED, Finding.NEVER_COMPARED)
    own_never = explanation.never is not None and explanation.conflict == (left, right)
    if unmatched or own_never:
        remedy = smallest_remedy(explanation.pair, matched.judge, *explanation.ends)
        explanation = replace(explanation, remedy=remedy)
    return explanation


def _rows_in_pair(left: int, right: int) -> tuple[int, int]:
    return (0, 1) if left < right else (1, 0)


def _matches_of_clusters(matched: Matched, left: int, right: int) -> Links:
    """Return the matches that have an end in the cluster of either row."""
    ids = matched.clusters.ids
    links = matched.clusters.links
    is_member = (ids == ids[left]) | (ids == ids[right])
    return links.take(is_member.take(links.left) | is_member.take(links.right)).matches()


def _keys_to_name(matched: Matched) -> tuple[Key, ...]:
    """Return the keys in the order in which one is picked as the reason for a comparison.

    Of learned keys, the one with the smallest blocks says most: an email, rather than a town.
    """
    keys = matched.judge.keys
    if not matched.settings.learned_entity:
        return keys
    largest_block = {
        statistics.key: statistics.including_skipped.maximum
        for statistics in matched.key_statistics
    }
    # A key on all the main values has the smallest blocks, but no value to show.
    return tuple(
        sorted(keys, key=lambda key: (isinstance(key, IdentityKey), largest_block.get(key, 0)))
    )


def _shared_keys(pair: Prepared, keys: tuple[Key, ...]) -> Iterator[SharedKey]:
    """Yield each key of which the two records have a value in common."""
    keyer = Keyer(pair.elements)
    both = np.arange(2)
    for key in keys:
        rows, hashes = keyer.hashes(key, both)
        if np.isin(hashes[rows == 0], hashes[rows == 1]).any():
            rows, texts = keyer.texts(key, both)
            first_texts = set(texts.filter(rows == 0).to_pylist())
            second_texts = set(texts.filter(rows == 1).to_pylist())
            yield SharedKey(key, min(first_texts & second_texts))


def _crowded_keys(matched: Matched) -> set[Key]:
    """Return the keys that had a block over their limit."""
    return {statistics.key for statistics in matched.key_statistics if statistics.oversized_blocks}


def _surely_compared(explanation: Explanation, matched: Matched) -> bool:
    """Return whether the two share a key that has no oversized block."""
    crowded = _crowded_keys(matched)
    if explanation.shared_keys[0].key not in crowded:
        return True
    all_shared = _shared_keys(explanation.pair, matched.judge.keys)
    return any(shared.key not in crowded for shared in all_shared)


def _match_and_share_key(explanation: Explanation) -> bool:
    return explanation.level < NO_MATCH and bool(explanation.shared_keys)


def _explain_together(explanation: Explanation, matched: Matched, links: Links) -> Explanation:
    """Say whether a reviewer, a match or a chain of matches joins the two."""
    left = explanation.left
    right = explanation.right
    inside = links.within(matched.clusters.ids)
    manual = inside.take(inside.key == MANUAL).both_ways()
    if ((manual.left == left) & (manual.right == right)).any():
        return replace(explanation, finding=Finding.DECIDED_SAME)

    is_direct = _match_and_share_key(explanation)
    if is_direct and explanation.perhaps_uncompared:
        is_direct = _copies_are_linked(matched, links, left, right)
    if is_direct:
        return explanation
    return replace(explanation, finding=Finding.CHAINED, chain=strictest_chain(inside, left, right))


def _copies_are_linked(matched: Matched, links: Links, left: int, right: int) -> bool:
    """Return whether two records are copies, or a link joins them or their copies."""
    # A later copy is linked to its first copy, so the neighbours include the ends of any such link.
    links = links.both_ways()
    neighbours = links.right[np.isin(links.left, [left, right])]
    rows = distinct(np.append(neighbours, [left, right]))
    prepared = Prepared.within(matched.context, matched.records.take(rows))
    first_copy = prepared.copy_groups(matched.judge).first_copy

    left_copies = rows[first_copy == first_copy[rows.searchsorted(left)]]
    right_copies = rows[first_copy == first_copy[rows.searchsorted(right)]]
    linked = np.isin(links.left, left_copies) & np.isin(links.right, right_copies)
    return right in left_copies or bool(linked.any())


def _explain_apart(
    explanation: Explanation, matched: Matched, links: Links, decisions: Decisions
) -> Explanation:
    """Give the first reason that applies for the two being in different clusters."""
    left = explanation.left
    right = explanation.right
    decided = decided_different(matched.clusters.ids, decisions, left, right)
    if decided:
        return replace(explanation, finding=Finding.DECIDED_DIFFERENT, conflict=decided)
    if not explanation.shared_keys:
        return replace(explanation, finding=Finding.NEVER_COMPARED)
    if explanation.level == NO_MATCH:
        return replace(explanation, finding=Finding.FAILED)

    conflict = never_conflict(matched, left, right)
    if conflict:
        finding = Finding.KEPT_APART_BY_NEVER
        return replace(explanation, finding=finding, conflict=conflict.rows, never=conflict.rule)
    return _explain_unused_match(explanation, matched, links)


def _explain_unused_match(explanation: Explanation, matched: Matched, links: Links) -> Explanation:
    """Say why two records that match, and whose clusters show no conflict, are apart."""
    ids = matched.clusters.ids
    rows = [explanation.left, explanation.right]
    crossing = links.take(ids[links.left] != ids[links.right])
    joins_both = np.isin(ids[crossing.left], ids[rows]) & np.isin(ids[crossing.right], ids[rows])
    are_linked = bool(joins_both.any())
    if not are_linked:
        all_shared = tuple(_shared_keys(explanation.pair, matched.judge.keys))
        explanation = replace(explanation, shared_keys=all_shared)

    ambiguous_rows = [row for row in rows if matched.clusters.ambiguous[row]]
    split = _explain_split(explanation, matched) if are_linked else None
    if ambiguous_rows and (are_linked or not explanation.perhaps_uncompared):
        ambiguous = _explain_ambiguous(explanation, matched, crossing, ambiguous_rows[0])
        # Both parts of an ambiguous cluster that was split are marked, though neither is a rival.
        were_one_cluster = len(ambiguous_rows) == len(rows) and not ambiguous.rivalry
        return split if split and were_one_cluster else ambiguous
    if split:
        return split
    if are_linked:
        # The conflict must lie among members that were too many to search, or were split off.
        return replace(explanation, finding=Finding.KEPT_APART_BY_NEVER)
    return replace(explanation, finding=Finding.BLOCK_SKIPPED)


def _explain_split(explanation: Explanation, matched: Matched) -> Explanation | None:
    """Say how weighing their whole clusters keeps the two apart, or return None if it does not."""
    split = weigh_clusters(matched, explanation.left, explanation.right)
    if split and split.is_unlike:
        return replace(explanation, finding=Finding.CLUSTERS_UNLIKE, split=split)
    if split and split.needs_better_link:
        return replace(explanation, finding=Finding.BETTER_MATCH, split=split)
    return None


def _explain_ambiguous(
    explanation: Explanation, matched: Matched, crossing: Links, ambiguous_row: int
) -> Explanation:
    """Name the further clusters that the ambiguous row's cluster matches."""
    ids = matched.clusters.ids
    other_row = explanation.other_row(ambiguous_row)

    # The last sort key counts most: the strictest links come first, then the highest scores.
    links = crossing.both_ways()
    links = links.take(np.lexsort((links.right, -links.score, links.level)))
    from_ambiguous = ids[links.left] == ids[ambiguous_row]
    rivals = links.right[from_ambiguous & (ids[links.right] != ids[other_row])]
    _, first_of_each_cluster = np.unique(ids[rivals], return_index=True)

    rivalry = never_conflict(matched, other_row, int(rivals[0])) if len(rivals) else None
    return replace(
        explanation,
        finding=Finding.AMBIGUOUS,
        ambiguous_row=ambiguous_row,
        rivals=tuple(rivals[first_of_each_cluster].tolist()),
        rivalry=rivalry,
    )
