"""What a review reports after each step: the question to ask, and how far it has got."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from samewise.evaluate.precision import AccuracyCheck
from samewise.matching.clustering.procedure import Decisions
from samewise.review.groups import Group
from samewise.review.questions import Questions, Reason
from samewise.review.teaching import Lesson
from samewise.review.wording import RelatedRecord
from samewise.store.results import Decision
from samewise.store.snapshots import Snapshot

Pair: TypeAlias = tuple[int, int]
"""A pair holds the internal IDs of two records, the lower first."""


@dataclass(frozen=True, eq=False)
class Question:
    """A question asks the reviewer whether two records are the same."""

    pair: Pair
    # These are the rows of record A and record B in the snapshot.
    left: int
    right: int
    # This names both records, for use in a sentence.
    names: str
    reason: Reason
    # This is the reason in words.
    why: str
    note: str
    # These are the other records that the answer affects.
    related: tuple[RelatedRecord, ...]
    # These are the rows of the question most likely to follow, so that it can be prepared early.
    upcoming: tuple[int, int] | None
    # This is the group of like cases that the pair is in, if there are others like it.
    group: Group | None
    # This holds if one answer to the whole group is expected to mend more than any other answer.
    asks_group: bool


@dataclass(frozen=True, eq=False)
class ReviewState:
    """The state of a review is everything that is needed to show it."""

    snapshot: Snapshot
    # These are the decisions in force, as rows of the snapshot.
    decisions: Decisions
    # This is None when nothing is left to ask.
    question: Question | None
    # This is the reason that the reviewer has limited the questions to, if any.
    only: Reason | None
    # This counts the open questions of each reason, and is indexed by `Reason`.
    waiting: tuple[int, ...]
    # This counts the ambiguous clusters that those questions are about. Each has several.
    ambiguous_clusters: int
    skipped: int
    # These are all the stored decisions, including the suspended ones.
    decided: tuple[Decision, ...]
    can_undo: bool
    near_misses_sought: bool
    # This is the latest check of the accuracy, if there has been one.
    accuracy: AccuracyCheck | None
    # This counts the pairs of that check which are still to be asked about.
    sample_waiting: int
    # These are the groups among the waiting questions of the chosen reason, the best first.
    groups: tuple[Group, ...]
    # This holds if the settings learn, and enough has been decided since they last did.
    can_teach: bool
    # This says what teaching changed, until the next answer.
    lesson: Lesson | None

    def pairs_of(self, questions: Questions) -> list[Pair]:
        """Return the internal IDs of the two records of each of some questions."""
        rows = np.column_stack([questions.left, questions.right])
        internal_ids = np.sort(self.snapshot.internal_ids[rows], axis=1)
        return [(lower, higher) for lower, higher in internal_ids.tolist()]
