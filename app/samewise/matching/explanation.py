"""Why two records are in one cluster, or why not. The engine itself is asked, on just the records concerned."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from samewise.arrays import Ints, distinct
from samewise.matching.clustering import Decisions
from samewise.matching.comparing import Pairs
from samewise.matching.engine import Matched
from samewise.matching.evidence import Evidence
from samewise.matching.keying import Keyer
from samewise.matching.links import MANUAL, Links
from samewise.matching.prepared import Prepared
from samewise.matching.remedies import Remedy, smallest_remedy
from samewise.matching.tracing import Step, Tracer
from samewise.rules.keys import Key
from samewise.rules.plan import NO_MATCH

# A conflict is looked for among this many members of each cluster.
MOST_MEMBERS = 500


class Finding(Enum):
    MATCHED = "matched"
    DECIDED_SAME = "decided the same"
    CHAINED = "joined through others"
    FAILED = "failed a test"
    NEVER_COMPARED = "never compared"
    BLOCK_SKIPPED = "never compared, as their block was too large"
    KEPT_APART_BY_NEVER = "kept apart by a @never"
    DECIDED_DIFFERENT = "kept apart by a decision"
    AMBIGUOUS = "kept apart as ambiguous"

    @property
    def together(self) -> bool:
        return self in (Finding.MATCHED, Finding.DECIDED_SAME, Finding.CHAINED)


class SharedKey(NamedTuple):
    key: Key
    text: str


class ChainLink(NamedTuple):
    left: int
    right: int
    level: int
    manual: bool


@dataclass(frozen=True, eq=False)
class Explanation:
    """Rows are those of the `Matched`; `pair` holds the two records alone, the left first if its row is lower.

    `level` and `score` (None from a ruleset) are what the settings say of the two, compared or not. `steps` trace each
    Match rule or scenario; the automated approach has `evidence` in their place. `conflict` names the two members that
    keep the clusters apart, and `never` the rule that they meet. The cluster of `torn` also matches the `rivals`,
    and `rivalry` is a conflict and its rule between one of those and the other record's cluster. `shared_keys` holds
    only the first, unless their blocks were too large. `perhaps_uncompared` says that every key that
    the two share has blocks over its limit.
    """

    left: int
    right: int
    finding: Finding
    level: int
    score: float | None
    shared_keys: tuple[SharedKey, ...]
    steps: tuple[Step, ...]
    pair: Prepared
    evidence: Evidence | None
    chain: tuple[ChainLink, ...] = ()
    conflict: tuple[int, int] | None = None
    never: Step | None = None
    torn: int | None = None
    rivals: tuple[int, ...] = ()
    rivalry: tuple[tuple[int, int], Step] | None = None
    remedy: Remedy | None = None
    perhaps_uncompared: bool = False

    @property
    def ends(self) -> tuple[int, int]:
        """The rows of `pair` that hold the left record and the right."""
        return _ends(self.left, self.right)

    @property
    def nearest_unmet(self) -> Step | None:
        """The next stricter Match rule or, if none is met, the rule or scenario that came nearest."""
        unmet = list(takewhile(lambda step: not step.holds, self.steps))
        if len(unmet) < len(self.steps):
            return unmet[-1] if unmet and self.score is None else None
        return min(reversed(unmet), key=lambda step: step.distance, default=None)


def examine(matched: Matched, left: int, right: int) -> Explanation:
    """The part of an explanation that rests on the two records and the settings alone, so can be worked out ahead."""
    judge = matched.judge
    pair = Prepared.within(matched.context, matched.records.take(np.array(sorted((left, right)))))
    ends = _ends(left, right)
    both = Pairs(pair.comparer, np.array(ends[:1]), np.array(ends[1:]))
    verdict, keys = judge.verdicts(both), tuple(islice(_shared_keys(pair, judge.keys), 1))
    level, score = int(verdict.level[0]), float(verdict.score[0]) if judge.gives_scores else None
    evidence = judge.evidence(both)
    steps = tuple(map(Tracer(pair.comparer, *ends).step, judge.traced_nodes))
    return Explanation(left, right, Finding.MATCHED, level, score, keys, steps, pair, evidence)


def explain(
    matched: Matched, left: int, right: int, decisions: Decisions | None = None, examined: Explanation | None = None
) -> Explanation:
    """Of two different rows. `decisions` are those in force, in rows of `matched`."""
    found, ids = examined or examine(matched, left, right), matched.clusters.ids
    direct = found.level < NO_MATCH and bool(found.shared_keys)
    links, ours = matched.clusters.links, (ids == ids[left]) | (ids == ids[right])
    links = links.take(ours.take(links.left) | ours.take(links.right)).matches()
    if found.shared_keys and not _surely_compared(found, matched):
        found = replace(found, perhaps_uncompared=True)
    if ids[left] == ids[right]:
        if found.perhaps_uncompared:
            direct = direct and _forms_are_linked(matched, links, left, right)
        return _together(found, links.within(ids), direct)
    found = _apart(found, matched, links, decisions or Decisions(), direct)
    if found.finding in (Finding.FAILED, Finding.NEVER_COMPARED) or (found.conflict == (left, right) and found.never):
        found = replace(found, remedy=smallest_remedy(found.pair, matched.judge, *found.ends))
    return found


def _ends(left: int, right: int) -> tuple[int, int]:
    return (0, 1) if left < right else (1, 0)


def _shared_keys(pair: Prepared, keys: tuple[Key, ...]) -> Iterator[SharedKey]:
    keyer, both = Keyer(pair.elements), np.arange(2)
    for key in keys:
        rows, hashes = keyer.hashes(key, both)
        if np.isin(hashes[rows == 0], hashes[rows == 1]).any():
            rows, texts = keyer.texts(key, both)
            common = set(texts.filter(rows == 0).to_pylist()) & set(texts.filter(rows == 1).to_pylist())
            yield SharedKey(key, min(common))


def _surely_compared(found: Explanation, matched: Matched) -> bool:
    """Return whether the two share a key that has no oversized block."""
    crowded = {statistics.key for statistics in matched.key_statistics if statistics.oversized_blocks}
    if found.shared_keys[0].key not in crowded:
        return True
    return any(shared.key not in crowded for shared in _shared_keys(found.pair, matched.judge.keys))


def _forms_are_linked(matched: Matched, links: Links, left: int, right: int) -> bool:
    """Return whether two records are copies, or a link joins them or their copies."""
    # A later copy is linked to its first copy, so the neighbours include the ends of any such link.
    links = links.both_ways()
    neighbours = links.right[np.isin(links.left, [left, right])]
    rows = distinct(np.append(neighbours, [left, right]))
    first_copy = Prepared.within(matched.context, matched.records.take(rows)).forms(matched.judge).first_copy

    left_copies = rows[first_copy == first_copy[rows.searchsorted(left)]]
    right_copies = rows[first_copy == first_copy[rows.searchsorted(right)]]
    linked = np.isin(links.left, left_copies) & np.isin(links.right, right_copies)
    return right in left_copies or bool(linked.any())


def _together(found: Explanation, links: Links, direct: bool) -> Explanation:
    by_hand, ends = links.take(links.key == MANUAL).both_ways(), (found.left, found.right)
    if ((by_hand.left == found.left) & (by_hand.right == found.right)).any():
        return replace(found, finding=Finding.DECIDED_SAME)
    return found if direct else replace(found, finding=Finding.CHAINED, chain=_strictest_chain(links, *ends))


def _strictest_chain(links: Links, start: int, end: int) -> tuple[ChainLink, ...]:
    """The shortest among the chains whose weakest link is strictest."""
    links = links.both_ways()
    around = defaultdict(list)
    columns = links.left, links.right, links.level, links.key == MANUAL
    for link in zip(*(column[np.argsort(~columns[3], kind="stable")].tolist() for column in columns), strict=True):
        around[link[0]].append(link)
    for level in distinct(links.level).tolist():
        reached_by: dict[int, tuple[int, int, int, bool] | None] = {start: None}
        waiting = deque([start])
        while waiting and end not in reached_by:
            for link in around[waiting.popleft()]:
                if link[2] <= level and link[1] not in reached_by:
                    reached_by[link[1]] = link
                    waiting.append(link[1])
        if end in reached_by:
            chain: list[ChainLink] = []
            while step := reached_by[chain[-1].left if chain else end]:
                chain.append(ChainLink(*step))
            return tuple(reversed(chain))
    return ()


def _apart(found: Explanation, matched: Matched, links: Links, decisions: Decisions, direct: bool) -> Explanation:
    ids, left, right = matched.clusters.ids, found.left, found.right
    between = links.take(ids[links.left] != ids[links.right])
    linked = (np.isin(ids[between.left], ids[[left, right]]) & np.isin(ids[between.right], ids[[left, right]])).any()
    different = np.concatenate([decisions.different, decisions.different[:, ::-1]])
    if decided := [(a, b) for a, b in different[(ids[different] == ids[[left, right]]).all(axis=1)].tolist()]:
        conflict = (left, right) if (left, right) in decided else decided[0]
        return replace(found, finding=Finding.DECIDED_DIFFERENT, conflict=conflict)
    if not direct:
        return replace(found, finding=Finding.FAILED if found.shared_keys else Finding.NEVER_COMPARED)
    if met := _never_met(matched, left, right):
        return replace(found, finding=Finding.KEPT_APART_BY_NEVER, conflict=met[0], never=met[1])
    skipping = {one.key for one in matched.key_statistics if one.oversized_blocks}
    if not linked:
        found = replace(found, shared_keys=tuple(_shared_keys(found.pair, matched.judge.keys)))
    torn = [row for row in (left, right) if matched.clusters.ambiguous[row]]
    if torn and (linked or any(shared.key not in skipping for shared in found.shared_keys)):
        outward = between.both_ways()
        outward = outward.take(np.lexsort((outward.right, -outward.score, outward.level)))
        rivals = outward.right[(ids[outward.left] == ids[torn[0]]) & ~np.isin(ids[outward.right], ids[[left, right]])]
        one_a_cluster = rivals[np.unique(ids[rivals], return_index=True)[1]]
        rivalry = _never_met(matched, left + right - torn[0], int(rivals[0])) if len(rivals) else None
        rival_rows = tuple(one_a_cluster.tolist())
        return replace(found, finding=Finding.AMBIGUOUS, torn=torn[0], rivals=rival_rows, rivalry=rivalry)
    return replace(found, finding=Finding.KEPT_APART_BY_NEVER if linked else Finding.BLOCK_SKIPPED)


def _never_met(matched: Matched, left: int, right: int) -> tuple[tuple[int, int], Step] | None:
    """A member of each cluster that meet a @never, and that rule; the two records themselves if they do."""
    if not (never := matched.judge.never):
        return None
    ones, others = _members(matched, left), _members(matched, right)
    rows = distinct(np.concatenate([ones, others]))
    members = Prepared.within(matched.context, matched.records.take(rows))
    one, other = np.searchsorted(rows, ones).repeat(len(others)), np.tile(np.searchsorted(rows, others), len(ones))
    if not len(met := np.flatnonzero(Pairs(members.comparer, one, other).holds(never))):
        return None
    ends = int(one[met[0]]), int(other[met[0]])
    rule = next(step for step in Tracer(members.comparer, *ends).step(never).parts if step.holds)
    return (int(rows[ends[0]]), int(rows[ends[1]])), rule


def _members(matched: Matched, row: int) -> Ints:
    members = np.flatnonzero(matched.clusters.ids == matched.clusters.ids[row])
    return np.append(row, members[members != row][:MOST_MEMBERS])
