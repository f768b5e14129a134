"""Choosing the next question of a review, and gathering what the reviewer is told about it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools
from samewise.explain.wording import record_label
from samewise.review.decisions import rows_of_pairs
from samewise.review.groups import Group
from samewise.review.questions import Questions, Reason, pair_codes
from samewise.review.state import Pair, Question
from samewise.review.wording import related_records, why_asked
from samewise.store.results import Decision
from samewise.store.snapshots import Snapshot


@dataclass(frozen=True, eq=False)
class Asker:
    """An asker picks from the questions about a snapshot. Its `groups` have the best one first."""

    snapshot: Snapshot
    all_questions: Questions
    groups: tuple[Group, ...]
    decided: Mapping[Pair, Decision]
    notes: Mapping[Pair, str]

    def next_question(
        self, waiting: Questions, eligible: Questions, current_pair: Pair | None
    ) -> Question | None:
        """Return the question to ask from the `eligible` ones, or None if there is none.

        The current question comes first if it still waits, so that a change made elsewhere does
        not move the screen.
        """
        current_pairs = [current_pair] if current_pair else []
        candidates = waiting.take(is_about(waiting, self.snapshot, current_pairs))
        best_group = self._group_to_ask(eligible)
        if not len(candidates):
            candidates = best_group.questions if best_group else eligible
        if not len(candidates):
            return None

        # An answer usually disposes of the other questions about the same record A.
        later = np.flatnonzero(eligible.left != candidates.left[0])
        upcoming = eligible.rows_at(later[0]) if len(later) else None
        return self._describe_first(candidates, best_group, upcoming)

    def _group_to_ask(self, eligible: Questions) -> Group | None:
        """Return the best group, if one answer to it should mend more than any single answer."""
        if not (self.groups and self.snapshot.judge.gives_scores):
            return None
        if eligible.reason[0] == Reason.SUSPENDED or self.groups[0].gain <= eligible.gain[0]:
            return None
        return self.groups[0]

    def _describe_first(
        self, questions: Questions, best_group: Group | None, upcoming: tuple[int, int] | None
    ) -> Question:
        snapshot = self.snapshot
        left, right = questions.rows_at(0)
        lower_id, higher_id = sorted(snapshot.internal_ids[[left, right]].tolist())
        pair = (lower_id, higher_id)
        reason = Reason(questions.reason[0])

        earlier = self.decided.get(pair)
        note = self.notes.get(pair, "")
        if earlier and not note:
            note = earlier.note

        group = self._group_with(left, right)
        return Question(
            pair=pair,
            left=left,
            right=right,
            names=" and ".join(record_label(snapshot.records, row) for row in (left, right)),
            reason=reason,
            why=why_asked(snapshot, (left, right), reason, float(questions.measure[0]), earlier),
            note=note,
            related=related_records(snapshot, left, right, self.all_questions),
            upcoming=upcoming,
            group=group,
            asks_group=group is not None and group is best_group,
        )

    def _group_with(self, left: int, right: int) -> Group | None:
        for group in self.groups:
            if ((group.questions.left == left) & (group.questions.right == right)).any():
                return group
        return None


def is_about(questions: Questions, snapshot: Snapshot, pairs: Iterable[Pair]) -> Bools:
    """Return a mask of the questions that ask about any of these pairs."""
    left, right = rows_of_pairs(snapshot, pairs).T
    return np.isin(questions.codes, pair_codes(left, right))


def without_checked(questions: Questions, snapshot: Snapshot) -> Questions:
    """Return the questions, less those about two records of a cluster that is ticked as checked."""
    cluster_ids = snapshot.clusters.ids
    is_inside = cluster_ids[questions.left] == cluster_ids[questions.right]
    is_checked = is_inside & snapshot.checked[questions.left]
    return questions.take(~is_checked | (questions.reason == Reason.SUSPENDED))
