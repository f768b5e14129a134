"""Finding the pairs that a reviewer should look at, and ranking them.

There is only one question about any two groups of records, however many links run between them.
Where there are scores, the questions whose answers are expected to mend most errors come first.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, distinct, find, starts_run
from samewise.matching.clustering.links import MANUAL, Links, components
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.identity import TOP_SCORE
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH

# A chain is long from this many links, and a cluster is very large from this many records.
LONG_CHAIN = 4
LARGE_CLUSTER = 20
POSSIBLE = LEVEL_NAMES.index("Possible")

# The search for the end of a chain follows at most this many links.
_MAX_HOPS = 50

# Each reason has its own range of ranks, which starts at its number times this.
_RANKS_PER_REASON = 1000.0
# No score is taken to be surer than this chance of being wrong.
_LEAST_DOUBT = 0.01
# A match that was overruled, and the two ends of a chain, have no score that says how likely it is
# that they were misplaced. This chance stands in for one.
_DOUBT_WITHOUT_SCORE = 0.1
# An ambiguous record belongs with one of at least two clusters.
_DOUBT_IF_AMBIGUOUS = 0.5

_ROW_BITS = 32
_ROW_MASK = (1 << _ROW_BITS) - 1


class Reason(IntEnum):
    """These are the reasons for asking about a pair, in the order in which they are asked."""

    SUSPENDED = 0
    AMBIGUOUS = 1
    POSSIBLE = 2
    LONG_CHAIN = 3
    LARGE_CLUSTER = 4
    HELD_APART = 5
    NEAR_MISS = 6
    # Pairs that were drawn to check the accuracy are asked only when the reviewer checks it.
    SAMPLE = 7
    # The matches of a surer level are asked about only while the reviewer has chosen that level.
    PROBABLE = 8
    CLOSE = 9
    EXACT = 10

    @property
    def level(self) -> int | None:
        """The level of the matches that this reason asks about, if it stands for one."""
        name = self.name.capitalize()
        return LEVEL_NAMES.index(name) if name in LEVEL_NAMES else None


SURER_LEVELS = (Reason.PROBABLE, Reason.CLOSE, Reason.EXACT)


@dataclass(frozen=True, eq=False)
class Questions:
    """Questions are held as parallel arrays, in which each index is one question about two rows."""

    left: Ints
    right: Ints
    reason: Ints
    # This is the score of a link, the number of links in a chain, or the size of a large cluster.
    measure: Floats
    # Questions of lower rank are asked first.
    rank: Floats
    # This counts the pairs of records that are wrong if the two rows are misplaced.
    stake: Floats
    # This is the stake times the chance of that: the errors that an answer is expected to mend.
    gain: Floats

    def __len__(self) -> int:
        return len(self.left)

    @property
    def codes(self) -> Ints:
        """Return the number that identifies each question's pair of rows."""
        return pair_codes(self.left, self.right)

    @staticmethod
    def of(
        reason: Reason, left: Ints, right: Ints, measure: Floats | Ints, safety: Floats | Ints
    ) -> Questions:
        """Return questions of one reason. Those of lower `safety`, from 0 to 100, rank first."""
        return Questions(
            left=left.astype(np.int64),
            right=right.astype(np.int64),
            reason=np.full(len(left), reason, np.int8),
            measure=measure.astype(np.float32),
            rank=_RANKS_PER_REASON * reason + np.asarray(safety, np.float64),
            stake=np.ones(len(left)),
            gain=np.zeros(len(left)),
        )

    def weighed(self, stake: Floats | Ints, doubt: Floats | float) -> Questions:
        """Return the questions with a stake each, and the chance that each pair is misplaced."""
        return replace(self, stake=stake.astype(np.float64), gain=stake * np.float64(doubt))

    @staticmethod
    def about_links(reason: Reason, links: Links, safety: Floats | Ints) -> Questions:
        """Return a question about each link, measured by the link's score."""
        return Questions.of(reason, links.left, links.right, links.score, safety)

    @staticmethod
    def concat(parts: Sequence[Questions]) -> Questions:
        """Return the questions of all the parts, one part after another."""
        arrays = []
        for field in fields(Questions):
            arrays.append(np.concatenate([getattr(part, field.name) for part in parts]))
        return Questions(*arrays)

    def take(self, selection: Ints | Bools) -> Questions:
        """Return the questions that some indices or a mask select."""
        return Questions(*(getattr(self, field.name)[selection] for field in fields(self)))

    def without(self, others: Questions) -> Questions:
        """Return the questions whose pairs `others` do not ask about."""
        return self.take(~np.isin(self.codes, others.codes))

    def in_order(self) -> Questions:
        """Return the questions sorted by rank, and then by their rows."""
        # lexsort sorts by its last key first.
        return self.take(np.lexsort((self.right, self.left, self.rank)))

    def rows_at(self, index: int) -> tuple[int, int]:
        """Return the two rows of one question."""
        return int(self.left[index]), int(self.right[index])


def pair_codes(left: Ints, right: Ints) -> Ints:
    """Pack each pair into one number, which is the same whichever way round the pair is."""
    lower = np.minimum(left, right).astype(np.int64)
    return (lower << _ROW_BITS) | np.maximum(left, right)


def unpack_pair_codes(codes: Ints) -> tuple[Ints, Ints]:
    """Return the lower and the higher half of each pair that `pair_codes` packed."""
    return codes >> _ROW_BITS, codes & _ROW_MASK


def find_questions(
    matched: Matched,
    decisions: Decisions,
    near_misses: Links,
    among: Bools | None = None,
    surer_level: Reason | None = None,
) -> Questions:
    """Return the questions about a result, in no particular order.

    `near_misses` are added to those among the result's own links. `among` is a mask of rows that
    covers whole clusters, and limits the questions to those that involve these clusters. The
    matches of one `surer_level` than Possible can be asked about too.
    """
    cluster_ids = matched.clusters.ids
    links = matched.clusters.links
    if among is not None:
        links = _links_touching(links, among)
        near_misses = _links_touching(near_misses, among)

    is_inside = cluster_ids.take(links.left) == cluster_ids.take(links.right)
    within = _questions_within_clusters(links.take(is_inside).matches(), surer_level)

    near_misses = near_misses.take(cluster_ids[near_misses.left] != cluster_ids[near_misses.right])
    crossing = Links.concat([links.take(~is_inside), near_misses])
    between = _questions_between_clusters(matched, crossing, decisions.different)

    questions = Questions.concat([within, between])
    if matched.judge.gives_scores:
        return replace(questions, rank=-questions.gain)
    return questions


def count_ambiguous_clusters(questions: Questions, matched: Matched) -> int:
    """Return the number of ambiguous clusters that some questions are about."""
    contested = questions.take(questions.reason == Reason.AMBIGUOUS)
    rows = np.concatenate([contested.left, contested.right])
    ambiguous_rows = rows[matched.clusters.ambiguous[rows]]
    return len(distinct(matched.clusters.ids[ambiguous_rows]))


def _links_touching(links: Links, row_mask: Bools) -> Links:
    return links.take(row_mask.take(links.left) | row_mask.take(links.right))


def _best_link_per_pair(links: Links, labels: Ints) -> Links:
    """Return the strictest, and then the highest-scoring, link between each two labels."""
    label_pairs = pair_codes(labels[links.left], labels[links.right])
    row_pairs = pair_codes(links.left, links.right)
    # Sort by pair of labels with the best link first, and keep the first of each run.
    order = np.lexsort((row_pairs, -links.score, links.level, label_pairs))
    return links.take(order[starts_run(label_pairs[order])])


def _questions_within_clusters(matches: Links, surer_level: Reason | None) -> Questions:
    """Return the questions about matches that may have joined records wrongly."""
    # Number the linked rows from 0, so that the work grows with the links and not the records.
    rows = distinct(np.concatenate([matches.left, matches.right]))
    matches = matches.between(
        np.searchsorted(rows, matches.left), np.searchsorted(rows, matches.right)
    )

    questions = _level_questions(matches, len(rows), Reason.POSSIBLE)
    if surer_level:
        questions = Questions.concat([questions, _level_questions(matches, len(rows), surer_level)])
    sprawling = _chain_and_size_questions(matches, len(rows))
    questions = Questions.concat([questions, sprawling.without(questions)])
    return replace(questions, left=rows[questions.left], right=rows[questions.right])


def _level_questions(matches: Links, row_count: int, reason: Reason) -> Questions:
    """Return a question for each two groups that nothing surer than the reason's level joins."""
    assert reason.level is not None
    firm = matches.take((matches.level < reason.level) | (matches.key == MANUAL))
    weak = matches.take(matches.level == reason.level)
    groups = components(row_count, firm.left, firm.right)
    bridges = weak.take(groups[weak.left] != groups[weak.right])
    best = _best_link_per_pair(bridges, groups)

    sizes = np.bincount(groups, minlength=row_count)
    left_sizes = sizes[groups[best.left]]
    right_sizes = sizes[groups[best.right]]
    # With no score to go by, the more records a link joins, the sooner it is asked about.
    questions = Questions.about_links(reason, best, 100 / (left_sizes + right_sizes))

    # A weak link is less in doubt if both its groups have a better one, and may be joined by those.
    best_scores = np.zeros(row_count, np.float32)
    for ends in (best.left, best.right):
        np.maximum.at(best_scores, groups[ends], best.score)
    score = np.minimum(best_scores[groups[best.left]], best_scores[groups[best.right]])
    doubt = np.maximum(1 - score / TOP_SCORE, _LEAST_DOUBT)
    return questions.weighed(left_sizes * right_sizes, doubt)


def _questions_between_clusters(matched: Matched, links: Links, different: Ints) -> Questions:
    """Return the questions about near misses, and about matches that joined nothing.

    Two clusters that a reviewer has decided are `different` are not asked about.
    """
    cluster_ids = matched.clusters.ids
    ambiguous = matched.clusters.ambiguous

    parted = distinct(pair_codes(cluster_ids[different[:, 0]], cluster_ids[different[:, 1]]))
    _, is_parted = find(parted, pair_codes(cluster_ids[links.left], cluster_ids[links.right]))
    best = _best_link_per_pair(links.take(~is_parted), cluster_ids)

    # Put an ambiguous record on the left, where the reviewer sees it as record A.
    swap = ambiguous[best.right] & ~ambiguous[best.left]
    best = best.between(
        np.where(swap, best.right, best.left), np.where(swap, best.left, best.right)
    )

    matches = best.matches()
    contested = matches.take(ambiguous[matches.left])
    held_apart = matches.take(~ambiguous[matches.left])
    near_misses = best.take(best.level == NO_MATCH)
    questions = Questions.concat(
        [
            # These are equal in rank, so the questions about one ambiguous record come together.
            Questions.about_links(Reason.AMBIGUOUS, contested, np.zeros(len(contested))),
            Questions.about_links(Reason.HELD_APART, held_apart, 100 - held_apart.score),
            Questions.about_links(Reason.NEAR_MISS, near_misses, 100 - near_misses.score),
        ]
    )

    return _weighed_by_average_score(questions, links, matched)


def _weighed_by_average_score(questions: Questions, links: Links, matched: Matched) -> Questions:
    """Weigh questions about two clusters by the average score of all the pairs between them.

    The best of many scores would overstate the chance that two large clusters are one.
    """
    cluster_ids = matched.clusters.ids
    sizes = np.bincount(cluster_ids)
    left_ids = cluster_ids[questions.left]
    right_ids = cluster_ids[questions.right]
    stake = sizes[left_ids] * sizes[right_ids]

    link_codes = pair_codes(cluster_ids[links.left], cluster_ids[links.right])
    cluster_pairs, pair_of_link = np.unique(link_codes, return_inverse=True)
    totals = np.bincount(pair_of_link, links.score / TOP_SCORE)
    doubt = totals[np.searchsorted(cluster_pairs, pair_codes(left_ids, right_ids))] / stake

    if matched.judge.linkage:
        # In a file that seldom lists anyone thrice, a record with a duplicate needs no other.
        doubt[stake > 1] *= matched.judge.linkage.taken_factor
    doubt[questions.reason == Reason.HELD_APART] *= _DOUBT_WITHOUT_SCORE
    doubt[questions.reason == Reason.AMBIGUOUS] = _DOUBT_IF_AMBIGUOUS
    return questions.weighed(stake, doubt)


def _chain_and_size_questions(matches: Links, row_count: int) -> Questions:
    """Return a question about the two records furthest apart in each long chain or large cluster.

    Reviewers' links are left out of the chains, so that a chain keeps the same two ends after
    they have been decided to be the same.
    """
    manual = matches.take(matches.key == MANUAL)
    links = matches.take(matches.key != MANUAL)
    groups = components(row_count, links.left, links.right)
    group_sizes = np.bincount(groups, minlength=row_count)

    # A double sweep finds the ends: search from any row, then from the furthest row found.
    # A group's label is one of its rows, so the first search starts there.
    links = links.take(group_sizes[groups[links.left]] > LONG_CHAIN).both_ways()
    starts = np.flatnonzero(group_sizes > LONG_CHAIN)
    first_ends, _ = _furthest_rows(links, groups, starts)
    second_ends, hops = _furthest_rows(links, groups, first_ends)

    confirmed_groups = components(row_count, manual.left, manual.right)
    is_open = confirmed_groups[first_ends] != confirmed_groups[second_ends]
    sizes = group_sizes[starts]
    is_long = hops >= LONG_CHAIN
    is_large = ~is_long & (sizes >= LARGE_CLUSTER)

    left = np.minimum(first_ends, second_ends)
    right = np.maximum(first_ends, second_ends)
    chains = Questions.of(Reason.LONG_CHAIN, left, right, hops, 100 / hops)
    large = Questions.of(Reason.LARGE_CLUSTER, left, right, sizes, 100 / sizes)
    # If the two ends differ, at least one of them is wrongly paired with every other record.
    chains = chains.weighed(sizes - 1, _DOUBT_WITHOUT_SCORE)
    large = large.weighed(sizes - 1, _DOUBT_WITHOUT_SCORE)
    return Questions.concat([chains.take(is_open & is_long), large.take(is_open & is_large)])


def _furthest_rows(links: Links, groups: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Return the row furthest from each start, and how many links away it is.

    This is a breadth-first search of all the groups at once. No group may have more than one
    start, and the results are in the order of the groups.
    """
    hops = np.full(len(groups), -1, np.int32)
    hops[starts] = 0
    left = links.left
    right = links.right
    for distance in range(_MAX_HOPS):
        neighbours = right[hops[left] == distance]
        if not neighbours.size:
            break
        unvisited = neighbours[hops[neighbours] < 0]
        hops[unvisited] = distance + 1

        # A link to a visited row is of no further use.
        leads_on = hops[right] < 0
        left = left[leads_on]
        right = right[leads_on]

    # Sort the visited rows by group with the furthest first, and keep the first of each group.
    rows = np.flatnonzero(hops >= 0)
    rows = rows[np.lexsort((-hops[rows], groups[rows]))]
    furthest = rows[starts_run(groups[rows])]
    return furthest, hops[furthest]
