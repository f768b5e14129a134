"""Teaching a store's automated model from the reviewers' decisions, and saying what that did."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.matching.prepared import Prepared
from samewise.review.queue import ReviewQueue
from samewise.store.store import Store

# Teaching is offered once there are this many decisions that the model has not learned from.
DECISIONS_WORTH_TEACHING = 10


class Lesson(NamedTuple):
    """A lesson counts what changed when the model learned from the decisions."""

    decisions: int
    # The questions that need no answer any more, and those that have come up.
    dropped: int
    raised: int
    # The pairs in question that the model has joined, and those that it has parted.
    joined: int
    parted: int

    @staticmethod
    def between(before: ReviewQueue, after: ReviewQueue) -> Lesson:
        """Compare the queues of the same records, from before and after the teaching."""
        asked = before.questions
        old_ids = before.matched.clusters.ids
        new_ids = after.matched.clusters.ids
        were_joined = old_ids[asked.left] == old_ids[asked.right]
        are_joined = new_ids[asked.left] == new_ids[asked.right]
        return Lesson(
            decisions=len(before.decisions.same) + len(before.decisions.different),
            dropped=len(asked.without(after.questions)),
            raised=len(after.questions.without(asked)),
            joined=int(np.count_nonzero(are_joined & ~were_joined)),
            parted=int(np.count_nonzero(were_joined & ~are_joined)),
        )

    def __str__(self) -> str:
        return (
            f"Learning from {counted(self.decisions, 'decision')} settled "
            f"{counted(self.dropped, 'question')} and raised {self.raised:,}. "
            f"Of the pairs in question, it joined {self.joined:,} and parted {self.parted:,}."
        )


def teach(store: Store, queue: ReviewQueue, progress: Progress) -> bool:
    """Learn the store's model again and match by it, in one change. Return whether it changed."""
    matched = queue.matched
    prepared = Prepared.within(matched.context, matched.records, progress)
    settings = matched.settings.retrained(prepared, queue.decisions, progress)
    if settings == matched.settings:
        return False
    store.rulesets.put(settings, progress=progress)
    return True
