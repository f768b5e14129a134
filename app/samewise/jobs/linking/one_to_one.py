"""Linking in which no row is used twice. The matches are assigned first, and then near misses."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Floats, Hashes, Ints, run_lengths, spread, starts_run
from samewise.core.hashing import combine
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.jobs.linking.assignment import best_assignment
from samewise.jobs.linking.best_matches import NO_ROW, BestMatches
from samewise.matching.clustering.links import Links
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH

_POSSIBLE = NO_MATCH - 1
# Scores are rounded, so that the top score stands for any from this one up.
_HIGHEST_SCORE = 99.995
# These are added to a pair's weight. Each is too small to outweigh a difference in score.
_WEIGHT_OF_A_COPY = 1e-5
_WEIGHT_OF_A_TIE_BREAK = 1e-6
# Two sets of copies that would make more pairs than this are paired off in order.
_MOST_PAIRS_OF_COPIES = 64

# With fewer links than this, the files do not show how far they overlap.
_LEAST_LINKS = 50
# This is added to each count of rows, which keeps their ratios near 1 while they are small.
_PRIOR_ROWS = 10
_ODDS_FACTOR_OF_AN_ONLY_CANDIDATE = 2


def one_to_one_matches(prepared: Prepared, matched: Matched, progress: Progress) -> BestMatches:
    """Pair the first source's rows with the others' so that the pairs are likeliest overall."""
    size = len(matched.records)
    list_size = len(matched.records.sources[0])
    copies = prepared.copy_groups(matched.judge)
    ranks = _ranks_among_copies(matched.records, copies.first_copy)
    candidates = _candidates(matched.clusters.links, copies.first_copy, ranks, list_size)

    matches = candidates.matches()
    if matched.judge.never:
        pairs = Pairs(prepared.comparer, matches.left, matches.right)
        matches = matches.take(~pairs.holds(matched.judge.never))
    weights = _weights(matches, copies, ranks)
    links = matches.take(best_assignment(matches.left, matches.right, weights, progress))

    is_free = np.ones(size, bool)
    is_free[links.left] = False
    is_free[links.right] = False
    links = links.take(~_are_toss_ups(links, matches, is_free, matched.clusters.ambiguous))

    # Only a learned model's scores are probabilities, which the overlap can correct.
    threshold = matched.judge.threshold
    if matched.settings.learned_entity and threshold and len(links) >= _LEAST_LINKS:
        factor = _odds_factor(list_size, size - list_size, len(links))
        near_misses = _only_candidates(candidates, is_free)
        is_likely = _odds(near_misses.score) * factor >= _odds(np.array(threshold))
        links = Links.concat([links, near_misses.take(is_likely)])

    rows = np.full(list_size, NO_ROW)
    rows[links.left] = links.right - list_size
    levels = np.full(list_size, NO_MATCH, np.int8)
    levels[links.left] = np.minimum(links.level, _POSSIBLE)
    other_matched = np.zeros(size - list_size, bool)
    other_matched[links.right - list_size] = True
    return BestMatches(rows, levels, other_matched)


def _ranks_among_copies(records: Records, first_copy: Ints) -> Ints:
    """Number each row from 0 among its copies on its own side of the link.

    They are ordered by their IDs and then by all their cells, so the order of rows plays no part.
    """
    is_other = np.arange(len(first_copy)) >= records.starts[1]
    sets = first_copy.astype(np.int64) * 2 + is_other
    rows = np.flatnonzero(np.bincount(sets)[sets] > 1)

    orders = []
    with_copies = records.take(rows)
    for source, start in zip(with_copies.sources, with_copies.starts[:-1], strict=True):
        names = sorted(source.table.column_names, key=lambda name: name != source.id_column)
        # A column is given by its place, since Arrow takes a name with a leading dot for a path.
        keys = [(source.table.column_names.index(name), "ascending") for name in names]
        orders.append(pc.sort_indices(source.table, keys).to_numpy().astype(np.intp) + start)
    rows = rows[np.concatenate(orders)]
    rows = rows[np.argsort(sets[rows], kind="stable")]

    starts = np.flatnonzero(starts_run(sets[rows]))
    ranks = np.zeros(len(first_copy), np.intp)
    ranks[rows] = np.arange(len(rows)) - starts.repeat(run_lengths(starts, len(rows)))
    return ranks


def _candidates(links: Links, first_copy: Ints, ranks: Ints, list_size: int) -> Links:
    """Return the matches and near misses that lead from a row of the list to one of the others.

    The engine compares only one of a set of copies, so each verdict is repeated for them all.
    """
    size = len(first_copy)
    list_rows, list_starts, list_counts = _by_first_copy(np.arange(list_size), first_copy, ranks)
    other_rows, other_starts, other_counts = _by_first_copy(
        np.arange(list_size, size), first_copy, ranks
    )

    links = links.between(first_copy[links.left], first_copy[links.right]).both_ways()
    links = links.take((list_counts[links.left] > 0) & (other_counts[links.right] > 0))
    _, firsts = np.unique(links.left.astype(np.int64) * size + links.right, return_index=True)
    links = links.take(firsts)

    heights = list_counts[links.left]
    widths = other_counts[links.right]
    is_large = heights * widths > _MOST_PAIRS_OF_COPIES
    pair_counts = np.where(is_large, np.minimum(heights, widths), heights * widths)

    # The pairs of a link are the cells of a grid, or only its diagonal if the grid is large.
    link_of_pair = np.arange(len(links)).repeat(pair_counts)
    cells = spread(np.zeros(len(links), np.int64), pair_counts)
    down, across = np.divmod(cells, widths[link_of_pair])
    on_diagonal = is_large[link_of_pair]
    down[on_diagonal] = cells[on_diagonal]
    across[on_diagonal] = cells[on_diagonal]

    links = links.take(link_of_pair)
    left = list_rows[list_starts[links.left] + down]
    right = other_rows[other_starts[links.right] + across]
    return links.between(left, right)


def _by_first_copy(rows: Ints, first_copy: Ints, ranks: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the rows in runs of copies, with the start and the length of each first copy's run."""
    counts = np.bincount(first_copy[rows], minlength=len(first_copy))
    starts = np.cumsum(counts) - counts
    ordered = np.empty_like(rows)
    ordered[starts[first_copy[rows]] + ranks[rows]] = rows
    return ordered, starts, counts


def _odds(scores: Floats) -> Floats:
    percentages = np.minimum(scores.astype(np.float64), _HIGHEST_SCORE)
    return percentages / (100 - percentages)


def _weights(matches: Links, copies: CopyGroups, ranks: Ints) -> Floats:
    """Return a positive weight for each match, which for a sure one is its log odds.

    Of equal scores a copy wins, and then a hash of the two records decides.
    """
    identities: Hashes = combine(copies.fingerprints, ranks.astype(np.uint64))
    tie_breaks = combine(identities[matches.left], identities[matches.right]) / 2.0**64
    is_copy = copies.first_copy[matches.left] == copies.first_copy[matches.right]

    weights = np.log1p(_odds(matches.score)) + tie_breaks * _WEIGHT_OF_A_TIE_BREAK
    weights[is_copy] += _WEIGHT_OF_A_COPY
    return weights


def _are_toss_ups(links: Links, matches: Links, is_free: Bools, ambiguous: Bools) -> Bools:
    """Mark the links of each row that fits two different people, of whom the other is unused."""
    has_free_rival = np.zeros(len(is_free), bool)
    has_free_rival[matches.left[is_free[matches.right]]] = True
    has_free_rival[matches.right[is_free[matches.left]]] = True
    is_torn = has_free_rival & ambiguous
    return is_torn[links.left] | is_torn[links.right]


def _only_candidates(candidates: Links, is_free: Bools) -> Links:
    """Return the near misses between free rows that have no other free candidate."""
    free = candidates.take(is_free[candidates.left] & is_free[candidates.right])
    counts = np.bincount(np.concatenate([free.left, free.right]), minlength=len(is_free))
    is_alone = (counts[free.left] == 1) & (counts[free.right] == 1)
    return free.take(is_alone & (free.level == NO_MATCH))


def _odds_factor(list_size: int, other_size: int, link_count: int) -> float:
    """Return how much likelier than the model says a pair is, if both its rows are still free.

    The model's prior odds spread the matches over all pairs of records. One to one, a match that
    is yet to be found lies among only the pairs of a free row from each side.
    """
    all_pairs = (list_size + other_size + 2 * _PRIOR_ROWS) ** 2 / 2
    free_pairs = (list_size - link_count + _PRIOR_ROWS) * (other_size - link_count + _PRIOR_ROWS)
    return _ODDS_FACTOR_OF_AN_ONLY_CANDIDATE * all_pairs / free_pairs
