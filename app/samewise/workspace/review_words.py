"""What a reviewer is told about a question: why it is asked, and who else it concerns."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from samewise.matching.engine import Matched
from samewise.matching.links import components
from samewise.matching.settings import RuleJudge
from samewise.workspace.browsing import Members
from samewise.workspace.explaining import score_text
from samewise.workspace.review_questions import POSSIBLE, Questions, Reason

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
}
_MOST_OF_A_KIND = 25


class Company(NamedTuple):
    """Another record, and how it stands to the left one, A, or to the right one, B."""

    row: int
    role: str


def why_asked(matched: Matched, reason: Reason, measure: float, earlier: Decision | None) -> str:
    match reason:
        case Reason.SUSPENDED:
            assert earlier
            decided = f"{earlier.user} decided on {local_time(earlier):%d %b %Y} that they are {verdict_of(earlier)}"
            return f"{decided}, but one has been edited since. That decision has no effect until you answer."
        case Reason.AMBIGUOUS:
            return "A matches B, but also a record that cannot be with B. It joins neither until you answer."
        case Reason.POSSIBLE:
            return "Only a weak match holds them together. Outputs that merge up to Probable keep both."
        case Reason.LONG_CHAIN:
            return f"It takes at least {measure:.0f} matches to get from A to B, and such a chain may have drifted."
        case Reason.LARGE_CLUSTER:
            return f"They lie furthest apart in a cluster of {measure:,.0f} records, which may hold several."
        case Reason.HELD_APART:
            return 'They match, but a "never together" rule keeps their clusters apart.'
        case Reason.NEAR_MISS if isinstance(matched.judge, RuleJudge):
            return "They would match but for one value, which is alike in the two."
    return f"Their score of {score_text(measure)} is under the threshold, so they were not joined."


def verdict_of(decision: Decision) -> str:
    return "the same" if decision.same else "different"


def local_time(decision: Decision) -> datetime:
    return datetime.fromisoformat(decision.time).astimezone()


def company_of(matched: Matched, left: int, right: int, questions: Questions) -> tuple[Company, ...]:
    """The other clusters that an ambiguous A matches, then the rest of the two records' own."""
    ids = matched.clusters.ids
    rivals = questions.right[(questions.reason == Reason.AMBIGUOUS) & (ids[questions.left] == ids[left])]
    roles = {"Also matches A": rivals[ids[rivals] != ids[right]]}
    if ids[left] != ids[right]:
        roles |= {"With A": np.flatnonzero(ids == ids[left]), "With B": np.flatnonzero(ids == ids[right])}
    else:
        rows, links = Members.of(matched, int(ids[left]))
        firm = links.take(links.level < POSSIBLE)
        groups = components(len(rows), firm.left, firm.right)
        with_left, with_right = (groups == groups[rows == row] for row in (left, right))
        roles |= {"With A": rows[with_left & ~with_right], "With B": rows[with_right & ~with_left]}
        roles["Same cluster"] = rows[with_left == with_right]
    return tuple(
        Company(row, role)
        for role, rows in roles.items()
        for row in rows[(rows != left) & (rows != right)][:_MOST_OF_A_KIND].tolist()
    )
