"""Judging a join by both clusters, and not by their one best link.

One wrong link can chain two clusters together. So each cluster is built again from its records, and
two parts join only if their pairs score well enough on average. This is agglomerative clustering
with average linkage, done for all clusters at once by joining reciprocal nearest neighbours.

Where a file lists each entity only once or twice, a part that already has several records needs a
better link to take another, and so do two parts with records from a source that seldom repeats any.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Hashes, Ints, find, run_lengths, spread, starts_run
from samewise.core.hash_sorting import first_occurrences
from samewise.core.hashing import combine, mix
from samewise.core.progress import Progress, chunks
from samewise.core.records import Records
from samewise.matching.blocking.candidate_pairs import later_in_run
from samewise.matching.clustering.links import Links, components, connect
from samewise.matching.copies import CopyGroups

# Every pair in a cluster is scored, so one with more different records than this is left as it is.
MOST_RECORDS_WEIGHED = 500
_PAIRS_AT_ONCE = 200_000
_EXACT = 0
# Scores are rounded, so that the top score stands for any from this one up.
_HIGHEST_SCORE = 99.995
_MOST_SOURCES = 64


@dataclass(frozen=True)
class Linkage:
    """What two parts of a cluster need in order to join.

    The mean score of their pairs must reach `least_mean`, and their best link the `threshold`.
    First the odds of that link are multiplied by `taken_factor` for each part that has several
    records, or by the factor of a source that both have records from, whichever lowers them more.
    """

    threshold: float
    least_mean: float
    taken_factor: float = 1.0
    source_factors: Mapping[str, float] = field(default_factory=dict)


class _PartPairs(NamedTuple):
    """Pairs of parts, with the sum and the number of their records' scores, and their best link."""

    left: Ints
    right: Ints
    totals: Floats
    counts: Floats
    best: Floats

    def take(self, chosen: Ints | Bools) -> _PartPairs:
        """Return the pairs that some indices or a mask choose."""
        return _PartPairs._make(array[chosen] for array in self)

    def between(self, part: Ints) -> _PartPairs:
        """Return one pair for all those whose ends are now in the same two parts."""
        ends = (part.take(self.left), part.take(self.right))
        numbers = _pair_numbers(*ends)
        order = np.argsort(numbers, kind="stable")
        order = order[ends[0].take(order) != ends[1].take(order)]
        starts = np.flatnonzero(starts_run(numbers.take(order)))
        if not len(starts):
            return self.take(starts)
        return _PartPairs(
            ends[0].take(order[starts]),
            ends[1].take(order[starts]),
            np.add.reduceat(self.totals.take(order), starts),
            np.add.reduceat(self.counts.take(order), starts),
            np.maximum.reduceat(self.best.take(order), starts),
        )


def split_loose_clusters(
    clusters: Ints,
    records: Records,
    copies: CopyGroups,
    links: Links,
    same: Ints,
    linkage: Linkage,
    score: Callable[[Ints, Ints], Floats],
    progress: Progress,
) -> Ints:
    """Return each record's cluster, as its lowest row, once the loosely joined ones are split.

    `links` are the matches between records within the clusters, `same` has the pairs that reviewers
    joined, and `score` scores any pairs of rows. Copies, Exact matches and reviewers' joins hold.
    """
    # The work is done on the clusters that have a link which could be undone.
    is_copy = copies.first_copy.take(links.left) == copies.first_copy.take(links.right)
    is_fixed = is_copy | (links.level == _EXACT)
    is_open = np.zeros(len(clusters), bool)
    is_open[clusters.take(links.left[~is_fixed])] = True
    rows = np.flatnonzero(is_open.take(clusters))

    # One row stands for all its copies in a cluster.
    contents = combine(copies.fingerprints.take(rows), clusters.take(rows).astype(np.uint64))
    stand_in = np.arange(len(clusters))
    stand_in[rows] = rows.take(first_occurrences(contents))
    weighed = rows[stand_in.take(rows) == rows]
    is_open[np.bincount(clusters.take(weighed), minlength=len(clusters)) > MOST_RECORDS_WEIGHED] = 0
    weighed = weighed[is_open.take(clusters.take(weighed))]

    fixed = links.take(is_fixed | ~is_open.take(clusters.take(links.left)))
    part = components(len(clusters), fixed.left, fixed.right)
    part = connect(part, same[:, 0], same[:, 1])
    part = connect(part, rows, stand_in.take(rows))

    links = links.between(stand_in.take(links.left), stand_in.take(links.right))
    pairs = _score_pairs(weighed, clusters, links, score, progress)
    parts = _Parts(part, rows, records, copies.fingerprints, linkage)
    while len(pairs.left):
        progress.check()
        pairs = pairs.between(parts.part)
        pairs = pairs.take(parts.join_nearest(pairs, clusters))
    return parts.part


def _pair_numbers(left: Ints, right: Ints) -> Ints:
    """Return one number for each pair of rows, whichever way round it is."""
    return (np.minimum(left, right).astype(np.int64) << 32) | np.maximum(left, right)


def _score_pairs(
    rows: Ints,
    clusters: Ints,
    links: Links,
    score: Callable[[Ints, Ints], Floats],
    progress: Progress,
) -> _PartPairs:
    """Return every pair of these rows that is in one cluster, with its score."""
    rows = rows[np.argsort(clusters.take(rows), kind="stable")]
    sizes = run_lengths(np.flatnonzero(starts_run(clusters.take(rows))), len(rows))
    later = later_in_run(sizes)
    left = rows.repeat(later)
    right = rows.take(spread(np.arange(len(rows)) + 1, later))

    # A linked pair has its score already.
    numbers = _pair_numbers(links.left, links.right)
    order = np.argsort(numbers)
    indices, is_linked = find(numbers.take(order), _pair_numbers(left, right))
    best = np.zeros(len(left))
    best[is_linked] = links.score.take(order.take(indices[is_linked]))

    scores = best.copy()
    unlinked = np.flatnonzero(~is_linked)

    def score_chunk(chunk: slice) -> None:
        chosen = unlinked[chunk]
        scores[chosen] = score(left.take(chosen), right.take(chosen))

    if len(unlinked):
        progress.map(score_chunk, chunks(len(unlinked), _PAIRS_AT_ONCE))
    # Whole hundredths add up exactly, in any order.
    return _PartPairs(left, right, np.round(scores * 100), np.ones(len(left)), best)


class _Parts:
    """The parts that the records have been joined into so far, each known by its lowest row."""

    def __init__(
        self, part: Ints, rows: Ints, records: Records, fingerprints: Hashes, linkage: Linkage
    ) -> None:
        self.part = part
        self._rows = rows
        self._linkage = linkage
        self._sizes = np.bincount(part.take(rows), minlength=len(part))
        # Ties are broken by a hash of a part's content, so that the order of rows does not matter.
        self._contents = np.zeros(len(part), np.uint64)
        np.add.at(self._contents, part.take(rows), fingerprints.take(rows))

        # Each source that has a factor gets a bit, which is set in the parts that hold its records.
        factors = [linkage.source_factors.get(source.name, 1) for source in records.sources]
        strict = [index for index, factor in enumerate(factors) if factor < 1][:_MOST_SOURCES]
        self._factor_by_bit = [factors[index] for index in strict]
        bit_of_source = np.zeros(len(factors), np.uint64)
        bit_of_source[strict] = [1 << bit for bit in range(len(strict))]
        self._sources = np.zeros(len(part), np.uint64)
        if strict:
            np.bitwise_or.at(self._sources, part.take(rows), bit_of_source[records.source_of(rows)])

    def join_nearest(self, pairs: _PartPairs, clusters: Ints) -> Bools:
        """Join the parts that are each other's best choice. Return the pairs worth keeping."""
        means = pairs.totals / pairs.counts / 100
        allowed = np.flatnonzero((means >= self._linkage.least_mean) & self._have_link(pairs))
        left = pairs.left.take(allowed)
        right = pairs.right.take(allowed)

        # Rank the pairs from the best down. A pair joins if it is the best of both its parts.
        tie_breaks = mix(self._contents.take(left) + self._contents.take(right))
        # Sorting an order inverts it, which gives the ranks.
        rank = np.argsort(np.lexsort((tie_breaks, -means.take(allowed))))
        best_rank = np.full(len(self.part), len(rank))
        np.minimum.at(best_rank, left, rank)
        np.minimum.at(best_rank, right, rank)
        joins = (best_rank.take(left) == rank) & (best_rank.take(right) == rank)
        self._join(np.minimum(left, right)[joins], np.maximum(left, right)[joins])

        is_active = np.zeros(len(clusters), bool)
        is_active[clusters.take(left)] = True
        return is_active.take(clusters.take(pairs.left))

    def _have_link(self, pairs: _PartPairs) -> Bools:
        """Return whether each pair's best link is good enough, given what its parts hold."""
        taken = (self._sizes.take(pairs.left) > 1).astype(int) + (self._sizes.take(pairs.right) > 1)
        factors = self._linkage.taken_factor**taken
        in_common = self._sources.take(pairs.left) & self._sources.take(pairs.right)
        for bit, factor in enumerate(self._factor_by_bit):
            has_source = (in_common >> np.uint64(bit)) & np.uint64(1) == 1
            factors[has_source] = np.minimum(factors[has_source], factor)

        best = np.minimum(pairs.best, _HIGHEST_SCORE)
        lowered = 100 * best * factors / (best * factors + 100 - best)
        return (pairs.best > 0) & ((factors == 1) | (lowered >= self._linkage.threshold))

    def _join(self, kept: Ints, absorbed: Ints) -> None:
        self._sizes[kept] += self._sizes[absorbed]
        self._contents[kept] += self._contents[absorbed]
        self._sources[kept] |= self._sources[absorbed]
        self.part[absorbed] = kept
        self.part[self._rows] = self.part.take(self.part.take(self._rows))
