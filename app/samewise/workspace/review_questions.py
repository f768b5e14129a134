"""The pairs that a reviewer should look at, riskiest first: one question for each pair of groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from samewise.arrays import Bools, Floats, Ints, distinct, find, starts_run
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched
from samewise.matching.links import MANUAL, Links, components
from samewise.matching.settings import RuleJudge
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH

LONG_CHAIN = 4
LARGE_CLUSTER = 20
_MOST_HOPS = 50
# Scores this near to 50 are asked about before all else.
UNCERTAIN = 30
POSSIBLE = LEVEL_NAMES.index("Possible")


class Reason(IntEnum):
    """In the order of asking."""

    SUSPENDED = 0
    AMBIGUOUS = 1
    POSSIBLE = 2
    LONG_CHAIN = 3
    LARGE_CLUSTER = 4
    HELD_APART = 5
    NEAR_MISS = 6


@dataclass(frozen=True, eq=False)
class Questions:
    """One place in each array is one question, about two rows. Those of lower `rank` are asked first.

    `measure` is the score of a link, the number of links in a chain, or the size of a large cluster.
    """

    left: Ints
    right: Ints
    reason: Ints
    measure: Floats
    rank: Floats

    def __len__(self) -> int:
        return len(self.left)

    @property
    def codes(self) -> Ints:
        return pair_codes(self.left, self.right)

    @staticmethod
    def of(reason: Reason, left: Ints, right: Ints, measure: Floats | Ints, safety: Floats | Ints) -> Questions:
        """`safety`, from 0 to 100, orders the questions of one reason."""
        reasons = np.full(len(left), reason, np.int8)
        rank = 1000.0 * reason + np.asarray(safety, np.float64)
        return Questions(left.astype(np.int64), right.astype(np.int64), reasons, measure.astype(np.float32), rank)

    @staticmethod
    def concat(parts: Sequence[Questions]) -> Questions:
        return Questions(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Questions)))

    def take(self, places: Ints | Bools) -> Questions:
        return Questions(*(getattr(self, field.name)[places] for field in fields(self)))

    def in_order(self) -> Questions:
        return self.take(np.lexsort((self.right, self.left, self.rank)))


def pair_codes(left: Ints, right: Ints) -> Ints:
    """One number for each pair, whichever way round it is."""
    return np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)


def find_questions(matched: Matched, decisions: Decisions, near_misses: Links, among: Bools | None = None) -> Questions:
    """In no order. `near_misses` add to those among the links. With `among`, whole clusters, only those about them."""
    ids, links = matched.clusters.ids, matched.clusters.links
    if among is not None:
        links, near_misses = (one.take(among.take(one.left) | among.take(one.right)) for one in (links, near_misses))
    inside = ids.take(links.left) == ids.take(links.right)
    between = Links.concat([links.take(~inside), near_misses.take(ids[near_misses.left] != ids[near_misses.right])])
    scored = not isinstance(matched.judge, RuleJudge)
    made = links.take(inside).matches()
    # Numbered afresh, so that the work follows the number of links and not of records.
    rows = distinct(np.concatenate([made.left, made.right]))
    made = made.between(np.searchsorted(rows, made.left), np.searchsorted(rows, made.right))
    possible, sprawling = _possible(made, len(rows), scored), _sprawling(made, ids[rows])
    within = Questions.concat([possible, sprawling.take(~np.isin(sprawling.codes, possible.codes))])
    within = replace(within, left=rows[within.left], right=rows[within.right])
    found = Questions.concat([within, _between(matched, between, decisions.different, scored)])
    if scored:
        doubt = np.abs(found.measure - 50.0)
        uncertain = np.isin(found.reason, (Reason.POSSIBLE, Reason.NEAR_MISS)) & (doubt <= UNCERTAIN)
        found = replace(found, rank=np.where(uncertain, 500 + doubt, found.rank))
    return found


def _best_between(links: Links, labels: Ints) -> Links:
    """For each pair of labels, the strictest and then the highest-scoring link."""
    codes = pair_codes(labels[links.left], labels[links.right])
    order = np.lexsort((pair_codes(links.left, links.right), -links.score, links.level, codes))
    return links.take(order[starts_run(codes[order])])


def _possible(made: Links, size: int, scored: bool) -> Questions:
    """The links that alone hold two groups together. With nothing else to go by, the more records the sooner."""
    firm, weak = made.take(made.level < POSSIBLE), made.take(made.level == POSSIBLE)
    groups = components(size, firm.left, firm.right)
    best = _best_between(weak.take(groups[weak.left] != groups[weak.right]), groups)
    sizes = np.bincount(groups, minlength=size)
    safety = np.abs(best.score - 50) if scored else 100 / (sizes[groups[best.left]] + sizes[groups[best.right]])
    return Questions.of(Reason.POSSIBLE, best.left, best.right, best.score, safety)


def _between(matched: Matched, links: Links, different: Ints, scored: bool) -> Questions:
    """Matches that were not made and near misses, unless a reviewer has parted the two clusters."""
    ids, ambiguous = matched.clusters.ids, matched.clusters.ambiguous
    parted = distinct(pair_codes(ids[different[:, 0]], ids[different[:, 1]]))
    best = _best_between(links.take(~find(parted, pair_codes(ids[links.left], ids[links.right]))[1]), ids)
    turned = ambiguous[best.right] & ~ambiguous[best.left]
    best = best.between(np.where(turned, best.right, best.left), np.where(turned, best.left, best.right))
    matches, near = best.matches(), best.take(best.level == NO_MATCH)
    torn, held = matches.take(ambiguous[matches.left]), matches.take(~ambiguous[matches.left])
    nearness = np.abs(near.score - 50) if scored else 100 - near.score
    return Questions.concat(
        [
            # Equal in rank, so that the questions about one ambiguous record come together.
            Questions.of(Reason.AMBIGUOUS, torn.left, torn.right, torn.score, np.zeros(len(torn))),
            Questions.of(Reason.HELD_APART, held.left, held.right, held.score, 100 - held.score),
            Questions.of(Reason.NEAR_MISS, near.left, near.right, near.score, nearness),
        ]
    )


def _sprawling(made: Links, ids: Ints) -> Questions:
    """The two records furthest apart in each long chain or very large cluster.

    Reviewers' links are left out of the chains, so the ends stay the same when they are decided the same.
    """
    by_hand, links = made.take(made.key == MANUAL), made.take(made.key != MANUAL)
    sets = components(len(ids), links.left, links.right)
    sizes = np.bincount(sets, minlength=len(ids))
    links = links.take(sizes[sets[links.left]] > LONG_CHAIN).both_ways()
    starts = np.flatnonzero(sizes > LONG_CHAIN)
    one_end, _ = _furthest(links, sets, starts)
    other_end, hops = _furthest(links, sets, one_end)
    vouched = components(len(ids), by_hand.left, by_hand.right)
    open_, size = vouched[one_end] != vouched[other_end], sizes[starts]
    left, right = np.minimum(one_end, other_end), np.maximum(one_end, other_end)
    chains = Questions.of(Reason.LONG_CHAIN, left, right, hops, 100 / hops)
    large = Questions.of(Reason.LARGE_CLUSTER, left, right, size, 100 / size)
    is_long = hops >= LONG_CHAIN
    return Questions.concat([chains.take(open_ & is_long), large.take(open_ & ~is_long & (size >= LARGE_CLUSTER))])


def _furthest(links: Links, sets: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """From one start in each of some sets, in the order of the sets: a row that is most links away, and how many."""
    hops = np.full(len(sets), -1, np.int32)
    hops[starts] = step = 0
    left, right = links.left, links.right
    while step < _MOST_HOPS and (reached := right[hops[left] == step]).size:
        step += 1
        hops[reached[hops[reached] < 0]] = step
        unreached = hops[right] < 0
        left, right = left[unreached], right[unreached]
    rows = np.flatnonzero(hops >= 0)
    rows = rows[np.lexsort((-hops[rows], sets[rows]))]
    furthest = rows[starts_run(sets[rows])]
    return furthest, hops[furthest]
