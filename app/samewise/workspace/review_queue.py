"""The questions about one result, in order, and brought up to date after a decision without starting again."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched
from samewise.matching.links import Links
from samewise.workspace.review_questions import Questions, Reason, find_questions, pair_codes


@dataclass(frozen=True, eq=False)
class ReviewQueue:
    """`decisions` are those in force in `matched`. `near_misses` are those that were searched for, if any were."""

    matched: Matched
    decisions: Decisions
    near_misses: Links
    questions: Questions

    @staticmethod
    def of(matched: Matched, decisions: Decisions, near_misses: Links | None = None) -> ReviewQueue:
        near_misses = Links.concat([]) if near_misses is None else near_misses
        return ReviewQueue(matched, decisions, near_misses, find_questions(matched, decisions, near_misses).in_order())

    def after(self, matched: Matched, decisions: Decisions) -> ReviewQueue:
        """For the same records and settings under other decisions. Only the clusters that changed are looked at."""
        touched = self._touched(matched, decisions)
        kept = self.questions.take(~(touched[self.questions.left] | touched[self.questions.right]))
        fresh = find_questions(matched, decisions, self.near_misses, touched)
        return replace(self, matched=matched, decisions=decisions, questions=Questions.concat([kept, fresh]).in_order())

    def asking(self, suspended: Ints) -> Questions:
        """All the questions, after one for each of these pairs of rows whose decision waits to be confirmed."""
        left, right = suspended.T
        first = Questions.of(Reason.SUSPENDED, left, right, np.zeros(len(left)), np.zeros(len(left)))
        others = self.questions.take(~np.isin(self.questions.codes, first.codes))
        return Questions.concat([first, others])

    def _touched(self, matched: Matched, decisions: Decisions) -> Bools:
        old, new = self.matched.clusters, matched.clusters
        changed = (old.ids != new.ids) | (old.ambiguous != new.ambiguous)
        for before, now in ((self.decisions.same, decisions.same), (self.decisions.different, decisions.different)):
            codes = np.setxor1d(pair_codes(*before.T), pair_codes(*now.T))
            changed[codes >> 32] = changed[codes & 0xFFFFFFFF] = True
        return _whole_clusters(new.ids, _whole_clusters(old.ids, changed))


def _whole_clusters(ids: Ints, rows: Bools) -> Bools:
    wanted = np.zeros(ids.max(initial=0) + 1, bool)
    wanted[ids[rows]] = True
    return wanted.take(ids)
