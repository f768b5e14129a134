"""The questions about one result, kept in order and updated after each decision."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.matching.clustering.links import Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.review.questions import (
    Questions,
    Reason,
    find_questions,
    pair_codes,
    unpack_pair_codes,
)


@dataclass(frozen=True, eq=False)
class ReviewQueue:
    """A queue holds a result's questions in the order of asking, with what they were found from."""

    matched: Matched
    # These are the decisions that are in force in `matched`.
    decisions: Decisions
    # These were found by a search of their own, and are empty if there was none.
    near_misses: Links
    questions: Questions
    # This is the level, if any, whose matches are asked about besides the Possible ones.
    surer_level: Reason | None

    @staticmethod
    def of(
        matched: Matched,
        decisions: Decisions,
        near_misses: Links | None = None,
        surer_level: Reason | None = None,
    ) -> ReviewQueue:
        """Return the queue of all the questions about a result."""
        if near_misses is None:
            near_misses = Links.concat([])
        questions = find_questions(matched, decisions, near_misses, surer_level=surer_level)
        return ReviewQueue(matched, decisions, near_misses, questions.in_order(), surer_level)

    def after(self, matched: Matched, decisions: Decisions) -> ReviewQueue:
        """Return the queue for the same records and settings under other decisions.

        Only the clusters that have changed are looked at again.
        """
        changed = self._rows_of_changed_clusters(matched, decisions)
        is_outdated = changed[self.questions.left] | changed[self.questions.right]
        kept = self.questions.take(~is_outdated)
        fresh = find_questions(matched, decisions, self.near_misses, changed, self.surer_level)
        questions = Questions.concat([kept, fresh]).in_order()
        return replace(self, matched=matched, decisions=decisions, questions=questions)

    def with_suspended_first(self, suspended: Ints) -> Questions:
        """Return all the questions, led by one for each pair of rows with a suspended decision."""
        left, right = suspended.T
        zeros = np.zeros(len(left))
        to_confirm = Questions.of(Reason.SUSPENDED, left, right, zeros, zeros)
        return Questions.concat([to_confirm, self.questions.without(to_confirm)])

    def _rows_of_changed_clusters(self, matched: Matched, decisions: Decisions) -> Bools:
        """Return a mask of the rows whose cluster, or any decision about it, has changed."""
        old = self.matched.clusters
        new = matched.clusters
        changed = (old.ids != new.ids) | (old.ambiguous != new.ambiguous)
        changed[_rows_in_changed_pairs(self.decisions.same, decisions.same)] = True
        changed[_rows_in_changed_pairs(self.decisions.different, decisions.different)] = True

        changed = _extend_to_whole_clusters(changed, old.ids)
        return _extend_to_whole_clusters(changed, new.ids)


def _rows_in_changed_pairs(old_pairs: Ints, new_pairs: Ints) -> Ints:
    """Return the rows of the pairs that are in only one of two arrays of pairs."""
    codes = np.setxor1d(pair_codes(*old_pairs.T), pair_codes(*new_pairs.T))
    return np.concatenate(unpack_pair_codes(codes))


def _extend_to_whole_clusters(row_mask: Bools, cluster_ids: Ints) -> Bools:
    """Return a mask of every row that shares a cluster with a row in `row_mask`."""
    cluster_mask = np.zeros(cluster_ids.max(initial=0) + 1, bool)
    cluster_mask[cluster_ids[row_mask]] = True
    return cluster_mask.take(cluster_ids)
