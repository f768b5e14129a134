"""What a review reports after each step: the question to ask, and how far it has got."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from samewise.evaluate.precision import AccuracyCheck
from samewise.matching.clustering.procedure import Decisions
from samewise.review.questions import Reason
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
    skipped: int
    # These are all the stored decisions, including the suspended ones.
    decided: tuple[Decision, ...]
    can_undo: bool
    near_misses_sought: bool
    # This is the latest check of the accuracy, if there has been one.
    accuracy: AccuracyCheck | None
    # This counts the pairs of that check which are still to be asked about.
    sample_waiting: int
