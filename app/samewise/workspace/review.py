"""A review of one store: the next question, the reviewer's answers, and the place reached."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.arrays import Ints
from samewise.errors import SamewiseError
from samewise.matching.clustering import Decisions
from samewise.matching.prepared import Prepared
from samewise.matching.settings import RuleJudge
from samewise.progress import Progress
from samewise.store.results import Change, Decision
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store
from samewise.workspace.explaining import record_label
from samewise.workspace.review_near_misses import find_near_misses
from samewise.workspace.review_questions import Questions, Reason, pair_codes
from samewise.workspace.review_queue import ReviewQueue
from samewise.workspace.review_words import Company, company_of, why_asked

Pair: TypeAlias = tuple[int, int]
"""Two internal IDs, the lower first."""

# With more records than this, a ruleset's near misses are looked for only when the reviewer asks for them.
MOST_SEARCHED_UNASKED = 200_000
_SKIPPED, _NOTES, _PLACE = "review skipped", "review notes", "review place"


@dataclass(frozen=True, eq=False)
class Question:
    """`left` and `right` are rows of the snapshot, and `company` the records that stand or fall with them.

    `upcoming` are the rows of the question that is likeliest to follow.
    """

    pair: Pair
    left: int
    right: int
    names: str
    reason: Reason
    why: str
    note: str
    company: tuple[Company, ...]
    upcoming: tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a review has got to. `waiting` counts the questions of each reason, and `only` is the reason chosen."""

    snapshot: Snapshot
    decisions: Decisions
    question: Question | None
    only: Reason | None
    waiting: tuple[int, ...]
    skipped: int
    decided: tuple[Decision, ...]
    can_undo: bool
    near_misses_sought: bool


class _Answer(NamedTuple):
    """`same` is None for a skip. It is `latest` while the store has had no change since but this review's own.

    `about` are the internal IDs in the decisions that it made or replaced.
    """

    pair: Pair
    same: bool | None
    note: str
    about: tuple[int, ...] = ()
    latest: bool = True


class Review:
    """For one thread at a time. Each method commits what it does to the store, and returns the new standing."""

    def __init__(self, store: Store) -> None:
        self.store = store
        # All that matters is whether the store has had no change, one, or more.
        self._heard: deque[Change] = deque(maxlen=2)
        self.close = store.listen(self._heard.append)
        self._snapshot: Snapshot | None = None
        self._queue: ReviewQueue | None = None
        self._behind = True
        self._decided: dict[Pair, Decision] = {}
        self._skipped: set[Pair] = set()
        self._notes: dict[Pair, str] = {}
        self._answers: list[_Answer] = []
        self._only: Reason | None = None
        self._asking: Pair | None = None
        self._near_misses_sought = False

    def catch_up(self, progress: Progress, known: Snapshot | None = None) -> Standing:
        """With what others have changed. A `known` snapshot of the store saves reading it again."""
        self._follow_others(progress, known)
        return self._standing()

    def decide(self, pair: Pair, same: bool, note: str, progress: Progress, *, replacing: bool = False) -> Standing:
        """Raises ContradictionError unless it is `replacing` the decisions that it contradicts."""
        self._follow_others(progress)
        change = self.store.decide(*pair, same, note=note, replacing=replacing)
        about = (*pair, *(end for replaced in change.withdrawn for end in pair_of(replaced)))
        self._answers.append(_Answer(pair, same, note, about))
        self._asking = None
        return self._after_own_change(about, progress)

    def skip(self, pair: Pair, note: str, progress: Progress) -> Standing:
        self._follow_others(progress)
        if note != self._notes.get(pair, ""):
            self._keep(_NOTES, [pair], note or None)
            self._notes[pair] = note
        self._keep(_SKIPPED, [pair], True)
        self._skipped.add(pair)
        self._answers.append(_Answer(pair, None, note))
        self._asking = None
        return self._standing()

    def undo(self, progress: Progress) -> Standing:
        """Take back the last answer and ask its question again. What others have changed since is left alone."""
        self._follow_others(progress)
        if not self._answers:
            raise SamewiseError("There is no answer to undo. Earlier decisions can be withdrawn from their list.")
        pair, same, note, about, latest = self._answers[-1]
        if same is None:
            self._keep(_SKIPPED, [pair], None)
            self._skipped.discard(pair)
        elif latest:
            self.store.undo()
        else:
            self.store.withdraw(*pair)
            self._answers = [answer._replace(latest=False) for answer in self._answers]
        self._answers.pop()
        self._asking, self._notes[pair] = pair, note
        return self._standing() if same is None else self._after_own_change(about, progress)

    def ask_skipped_again(self, progress: Progress) -> Standing:
        self._follow_others(progress)
        self._keep(_SKIPPED, self._skipped, None)
        self._skipped.clear()
        self._answers = [answer for answer in self._answers if answer.same is not None]
        return self._standing()

    def ask_only(self, reason: Reason | None, progress: Progress) -> Standing:
        self._follow_others(progress)
        if reason is Reason.NEAR_MISS and not self._near_misses_sought:
            self._seek_near_misses(progress)
        self.store.set_values(_PLACE, {"only": None if reason is None else reason.name})
        self._only, self._asking = reason, None
        return self._standing()

    def _after_own_change(self, about: tuple[int, ...], progress: Progress) -> Standing:
        """Only the decisions about these records need be read again, unless someone else made a change too."""
        if len(self._heard) == 1 and not self._behind:
            self._heard.popleft()
            self._behind = True
            self._decided = {pair: one for pair, one in self._decided.items() if set(about).isdisjoint(pair)}
            self._decided |= {pair_of(one): one for one in self.store.decisions(about)}
            self._requeue(self.store.snapshot(self._snapshot), progress)
        return self.catch_up(progress)

    def _follow_others(self, progress: Progress, known: Snapshot | None = None) -> None:
        if not (self._heard or self._behind):
            return
        self._behind = True
        self._heard.clear()
        snapshot = self.store.snapshot(known or self._snapshot)
        self._decided = {pair_of(one): one for one in self.store.decisions()}
        self._skipped = set(map(_pair_named, self.store.values(_SKIPPED)))
        self._notes = {_pair_named(name): note for name, note in self.store.values(_NOTES).items()}
        self._only = Reason.__members__.get(self.store.values(_PLACE).get("only", ""))
        self._answers = [
            answer._replace(latest=False)
            for answer in self._answers
            if answer.pair in (self._skipped if answer.same is None else self._decided)
        ]
        self._requeue(snapshot, progress)

    def _requeue(self, snapshot: Snapshot, progress: Progress) -> None:
        decisions, earlier = in_force(snapshot, self._decided.values()), self._snapshot
        if self._queue and earlier and snapshot.records is earlier.records and snapshot.judge is earlier.judge:
            self._queue = self._queue.after(snapshot, decisions)
        else:
            self._queue = ReviewQueue.of(snapshot, decisions)
            self._near_misses_sought = not isinstance(snapshot.judge, RuleJudge)
        self._snapshot = snapshot
        wanted = len(snapshot.records) <= MOST_SEARCHED_UNASKED or self._only is Reason.NEAR_MISS
        if wanted and not self._near_misses_sought:
            self._seek_near_misses(progress)
        self._behind = False

    def _seek_near_misses(self, progress: Progress) -> None:
        assert self._queue
        matched = self._queue.matched
        with progress.stage("Looking for near misses"):
            found = find_near_misses(matched, Prepared.within(matched.context, matched.records, progress), progress)
        self._queue, self._near_misses_sought = ReviewQueue.of(matched, self._queue.decisions, found), True

    def _keep(self, name: str, pairs: Iterable[Pair], value: object) -> None:
        named = {f"{one} {other}": (one, other) for one, other in pairs}
        self.store.set_values(name, dict.fromkeys(named, value), named)

    def _standing(self) -> Standing:
        assert self._queue and self._snapshot
        snapshot = self._snapshot
        suspended = _rows(snapshot, [pair for pair, one in self._decided.items() if one.suspended])
        everything = self._queue.asking(suspended)
        skipped = np.isin(everything.codes, pair_codes(*_rows(snapshot, self._skipped).T))
        waiting = everything.take(~skipped)
        question = self._next(waiting, everything)
        self._asking = question.pair if question else None
        return Standing(
            snapshot,
            self._queue.decisions,
            question,
            self._only,
            tuple(np.bincount(waiting.reason, minlength=len(Reason)).tolist()),
            int(skipped.sum()),
            tuple(self._decided.values()),
            bool(self._answers),
            self._near_misses_sought,
        )

    def _next(self, waiting: Questions, everything: Questions) -> Question | None:
        """The one that was being asked, if it is still open, so that a change elsewhere does not move the screen."""
        assert self._snapshot
        asking = pair_codes(*_rows(self._snapshot, [self._asking] if self._asking else []).T)
        chosen = np.arange(len(waiting)) if self._only is None else np.flatnonzero(waiting.reason == self._only)
        if not len(places := np.concatenate([np.flatnonzero(np.isin(waiting.codes, asking)), chosen])):
            return None
        place, ids = places[0], self._snapshot.internal_ids
        left, right, reason = int(waiting.left[place]), int(waiting.right[place]), Reason(waiting.reason[place])
        pair = int(min(ids[left], ids[right])), int(max(ids[left], ids[right]))
        earlier = self._decided.get(pair)
        why = why_asked(self._snapshot, reason, float(waiting.measure[place]), earlier)
        note = self._notes.get(pair) or (earlier.note if earlier else "")
        names = " and ".join(record_label(self._snapshot.records, row) for row in (left, right))
        company = company_of(self._snapshot, left, right, everything)
        # An answer usually settles the other questions about the same record A.
        later = chosen[waiting.left[chosen] != left]
        upcoming = (int(waiting.left[later[0]]), int(waiting.right[later[0]])) if len(later) else None
        return Question(pair, left, right, names, reason, why, note, company, upcoming)


def pair_of(decision: Decision) -> Pair:
    return decision.one.internal_id, decision.other.internal_id


def in_force(snapshot: Snapshot, decisions: Iterable[Decision]) -> Decisions:
    """As rows of the snapshot."""
    holding = [one for one in decisions if not one.suspended]
    same, different = ([pair_of(one) for one in holding if one.same is verdict] for verdict in (True, False))
    return Decisions(_rows(snapshot, same), _rows(snapshot, different))


def decisions_about(store: Store, snapshot: Snapshot, row: int) -> Decisions:
    """Those in force about this row's cluster: all that an explanation of it needs."""
    ids = snapshot.clusters.ids
    return in_force(snapshot, store.decisions(snapshot.internal_ids[ids == ids[row]].tolist()))


def _rows(snapshot: Snapshot, pairs: Iterable[Pair]) -> Ints:
    rows = snapshot.rows_of([end for pair in pairs for end in pair]).reshape(-1, 2)
    return rows[(rows >= 0).all(axis=1)]


def _pair_named(name: str) -> Pair:
    one, other = name.split()
    return int(one), int(other)
