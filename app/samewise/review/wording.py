"""What a reviewer is told about a question: why it is asked, and which other records it affects."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.explain.conflicts import never_conflict
from samewise.explain.wording import score_text
from samewise.matching.clustering.links import components
from samewise.matching.engine import Matched
from samewise.review.browsing import Members
from samewise.review.questions import POSSIBLE, Questions, Reason

if TYPE_CHECKING:
    from samewise.store.results import Decision

REASON_NAMES = {
    Reason.SUSPENDED: "To confirm",
    Reason.AMBIGUOUS: "Ambiguous",
    Reason.POSSIBLE: "Possible match",
    Reason.LONG_CHAIN: "Long chain",
    Reason.LARGE_CLUSTER: "Very large cluster",
    Reason.HELD_APART: "Held apart",
    Reason.NEAR_MISS: "Near miss",
    Reason.SAMPLE: "Accuracy check",
    Reason.PROBABLE: "Probable match",
    Reason.CLOSE: "Close match",
    Reason.EXACT: "Exact match",
}
_MAX_RECORDS_PER_ROLE = 25


class RelatedRecord(NamedTuple):
    """A related record has a role that says how it stands to record A (left) or B (right)."""

    row: int
    role: str


def why_asked(
    matched: Matched,
    rows: tuple[int, int],
    reason: Reason,
    measure: float,
    earlier: Decision | None,
) -> str:
    """Return the sentences that tell the reviewer why a pair of rows is asked about.

    `measure` is the question's score, chain length or cluster size. `earlier` is the decision
    that was made about the pair before, if there is one.
    """
    match reason:
        case Reason.SUSPENDED:
            assert earlier
            verdict = "the same" if earlier.same else "different"
            return (
                f"{earlier.user} decided on {local_time(earlier):%d %b %Y} that they are "
                f"{verdict}, but one has been edited since. "
                "That decision has no effect until you answer."
            )
        case Reason.AMBIGUOUS:
            return (
                "A matches B, but also a record that cannot be with B. "
                "It joins neither until you answer."
            )
        case Reason.POSSIBLE:
            return (
                "Only a weak match holds them together. "
                "Outputs that merge up to Probable keep both."
            )
        case Reason.LONG_CHAIN:
            return (
                f"It takes at least {measure:.0f} matches to get from A to B, "
                "and such a chain may have drifted."
            )
        case Reason.LARGE_CLUSTER:
            return (
                f"They lie furthest apart in a cluster of {measure:,.0f} records, "
                "which may hold several."
            )
        case Reason.HELD_APART if matched.judge.linkage and not never_conflict(matched, *rows):
            return (
                "They match as a pair, but their clusters are too unlike as wholes, "
                "or one of them has a better match."
            )
        case Reason.HELD_APART:
            return 'They match, but a "never together" rule keeps their clusters apart.'
        case Reason.PROBABLE | Reason.CLOSE | Reason.EXACT:
            return f"You chose to go through the {reason.name.capitalize()} matches."
        case Reason.SAMPLE:
            return "They were drawn at random from all the pairs that shared a cluster."
        case Reason.NEAR_MISS if not matched.judge.keeps_near_misses:
            return "They would match but for one value, which is alike in the two."
    return f"Their score of {score_text(measure)} is under the threshold, so they were not joined."


def local_time(decision: Decision) -> datetime:
    """Return when a decision was made, in this computer's time zone."""
    return datetime.fromisoformat(decision.time).astimezone()


def related_records(
    matched: Matched, left: int, right: int, questions: Questions
) -> tuple[RelatedRecord, ...]:
    """Return the other records that a question about two rows affects.

    The other matches of an ambiguous record A come first, then the rest of the two rows' clusters.
    """
    cluster_ids = matched.clusters.ids
    is_about_left = cluster_ids[questions.left] == cluster_ids[left]
    rivals = questions.right[(questions.reason == Reason.AMBIGUOUS) & is_about_left]
    rows_by_role = {"Also matches A": rivals[cluster_ids[rivals] != cluster_ids[right]]}

    if cluster_ids[left] == cluster_ids[right]:
        rows_by_role |= _roles_within_cluster(matched, left, right)
    else:
        rows_by_role["With A"] = np.flatnonzero(cluster_ids == cluster_ids[left])
        rows_by_role["With B"] = np.flatnonzero(cluster_ids == cluster_ids[right])

    related = []
    for role, rows in rows_by_role.items():
        others = rows[(rows != left) & (rows != right)]
        for row in others[:_MAX_RECORDS_PER_ROLE].tolist():
            related.append(RelatedRecord(row, role))
    return tuple(related)


def _roles_within_cluster(matched: Matched, left: int, right: int) -> dict[str, Ints]:
    """Divide the cluster of two rows by which of the two each member is firmly matched with."""
    rows, links = Members.of(matched, int(matched.clusters.ids[left]))
    firm = links.take(links.level < POSSIBLE)
    groups = components(len(rows), firm.left, firm.right)
    with_left = groups == groups[rows == left]
    with_right = groups == groups[rows == right]
    return {
        "With A": rows[with_left & ~with_right],
        "With B": rows[with_right & ~with_left],
        "Same cluster": rows[with_left == with_right],
    }
