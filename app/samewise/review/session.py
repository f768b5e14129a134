"""The review of one store: it chooses each question, and saves the reviewer's answers."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.evaluate.precision import SampleAnswer
from samewise.matching.prepared import Prepared
from samewise.review.accuracy import AccuracySample
from samewise.review.asking import Asker, is_about, without_checked
from samewise.review.decisions import in_force, pair_of, rows_of_pairs
from samewise.review.groups import Grouper
from samewise.review.near_misses import find_near_misses
from samewise.review.questions import SURER_LEVELS, Questions, Reason, count_ambiguous_clusters
from samewise.review.queue import ReviewQueue
from samewise.review.state import Pair, ReviewState
from samewise.review.teaching import DECISIONS_WORTH_TEACHING, Lesson, teach
from samewise.store.maintenance.notes import REVIEW_NOTES
from samewise.store.results import Change, Decision
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

# With more records than this, a ruleset's near misses are sought only if the reviewer asks.
MAX_RECORDS_SEARCHED_UNASKED = 200_000

# A review keeps its progress in the store, under these names.
_SKIPPED = "review skipped"
_PLACE = "review place"
_TAUGHT = "review taught"


class _Answer(NamedTuple):
    """An answer is remembered so that it can be undone."""

    # These are several if a group was answered, and none if the model was taught.
    pairs: tuple[Pair, ...]
    # This is None for a skip, and for teaching.
    same: bool | None
    note: str
    # These are the internal IDs in the decisions that the answer made or replaced.
    affected_ids: tuple[int, ...] = ()
    # This holds while the store's own undo would take back this answer and nobody else's change.
    store_can_undo: bool = True
    # This holds if the pair was asked about to check the accuracy.
    sampled: bool = False


class Review:
    """A review asks about a store's doubtful pairs, one at a time or in groups of like cases.

    Each public method commits its change to the store and returns the new state. Only one thread
    may use a review at a time. Call `close` to stop it listening to the store.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        # All that matters is whether the store has had no change, one change, or more.
        self._unread_changes: deque[Change] = deque(maxlen=2)
        self.close = store.listen(self._unread_changes.append)
        # This stays set if reading the store fails or is cancelled, so that it is read again.
        self._stale = True

        self._snapshot: Snapshot | None = None
        self._queue: ReviewQueue | None = None
        self._near_misses_sought = False

        self._decided: dict[Pair, Decision] = {}
        self._skipped: set[Pair] = set()
        self._notes: dict[Pair, str] = {}
        self._answers: list[_Answer] = []
        self._only: Reason | None = None
        self._current_pair: Pair | None = None
        self._sample: AccuracySample | None = None
        self._grouper = Grouper()
        # This is how many decisions the store had when its model was last taught.
        self._decisions_taught = 0

    def catch_up(self, progress: Progress, known: Snapshot | None = None) -> ReviewState:
        """Take in what others have changed. A `known` snapshot saves reading the store again."""
        self._reload_if_changed(progress, known)
        return self._state(progress)

    def decide(
        self, pair: Pair, same: bool, note: str, progress: Progress, *, replacing: bool = False
    ) -> ReviewState:
        """Decide that two records are the same, or different.

        Raise ContradictionError if earlier decisions disagree, unless it is `replacing` them.
        """
        return self.decide_all([pair], same, note, progress, replacing=replacing)

    def decide_all(
        self,
        pairs: Sequence[Pair],
        same: bool,
        note: str,
        progress: Progress,
        *,
        replacing: bool = False,
    ) -> ReviewState:
        """Decide about each of some pairs as `decide` would, in one step that can be undone."""
        self._reload_if_changed(progress)
        change = self.store.decisions.add_all(pairs, same, note=note, replacing=replacing)

        affected_ids = tuple(chain(*pairs, *map(pair_of, change.withdrawn)))
        answer = SampleAnswer.SAME if same else SampleAnswer.DIFFERENT
        sampled = len(pairs) == 1 and self._answer_if_sampled(pairs[0], answer)
        self._answers.append(_Answer(tuple(pairs), same, note, affected_ids, sampled=sampled))
        self._current_pair = None
        return self._state_after_own_change(affected_ids, progress)

    def teach(self, progress: Progress) -> ReviewState:
        """Have the model learn from all the decisions, and match again. This can be undone."""
        self._reload_if_changed(progress)
        assert self._queue
        before = self._queue
        if teach(self.store, before, progress):
            self._answers.append(_Answer((), None, ""))
            self._state_after_own_change((), progress)
        self._set_decisions_taught(len(self._decided))
        self._current_pair = None
        return replace(self._state(progress), lesson=Lesson.between(before, self._queue))

    def skip(self, pair: Pair, note: str, progress: Progress) -> ReviewState:
        """Set a question aside, and keep its note for when it is asked again."""
        self._reload_if_changed(progress)
        if note != self._notes.get(pair, ""):
            self._save_for_pairs(REVIEW_NOTES, [pair], note or None)
            self._notes[pair] = note

        sampled = self._answer_if_sampled(pair, SampleAnswer.SKIPPED)
        if not sampled:
            self._save_for_pairs(_SKIPPED, [pair], True)
            self._skipped.add(pair)
        self._answers.append(_Answer((pair,), None, note, sampled=sampled))
        self._current_pair = None
        return self._state(progress)

    def undo(self, progress: Progress) -> ReviewState:
        """Take back the last answer and ask its question again. Others' changes are left alone."""
        self._reload_if_changed(progress)
        if not self._answers:
            raise SamewiseError(
                "There is no answer to undo. Earlier decisions can be withdrawn from their list."
            )

        answer = self._answers[-1]
        if not answer.pairs:
            return self._undo_teaching(progress)

        pair = answer.pairs[0]
        was_skip = answer.same is None
        if not was_skip:
            self._undo_decision(answer)
        elif not answer.sampled:
            self._save_for_pairs(_SKIPPED, [pair], None)
            self._skipped.discard(pair)

        # The question is asked again where it was asked before: in the check, or outside it.
        if answer.sampled:
            self._set_only(Reason.SAMPLE)
            self._answer_if_sampled(pair, None)
        elif self._only is Reason.SAMPLE:
            self._set_only(None)

        self._answers.pop()
        self._current_pair = pair
        self._notes[pair] = answer.note
        if was_skip:
            return self._state(progress)
        return self._state_after_own_change(answer.affected_ids, progress)

    def ask_skipped_again(self, progress: Progress) -> ReviewState:
        """Put every skipped question back among those that wait."""
        self._reload_if_changed(progress)
        self._save_for_pairs(_SKIPPED, self._skipped, None)
        self._skipped.clear()
        self._answers = [answer for answer in self._answers if self._is_still_stored(answer)]
        return self._state(progress)

    def ask_only(self, reason: Reason | None, progress: Progress) -> ReviewState:
        """Limit the questions to one reason, or lift the limit if `reason` is None."""
        self._reload_if_changed(progress)
        if reason is Reason.NEAR_MISS and not self._near_misses_sought:
            self._seek_near_misses(progress)
        self._set_only(reason)
        return self._state(progress)

    def check_accuracy(self, progress: Progress, *, afresh: bool = False) -> ReviewState:
        """Ask only about a random sample of the joined pairs, which measures the precision.

        An earlier check is taken up where it was left, unless a sample is to be drawn `afresh`.
        """
        self._reload_if_changed(progress)
        assert self._sample is not None and self._snapshot
        if afresh or not self._sample.check:
            self._sample.draw(self._snapshot)
            # An answer about the old sample cannot be asked again.
            self._answers.clear()
        self._set_only(Reason.SAMPLE)
        return self._state(progress)

    def _undo_teaching(self, progress: Progress) -> ReviewState:
        self.store.history.undo(progress)
        self._answers.pop()
        self._set_decisions_taught(0)
        return self._state_after_own_change((), progress)

    def _set_decisions_taught(self, count: int) -> None:
        self.store.values.update(_TAUGHT, {"decisions": count})
        self._decisions_taught = count

    def _set_only(self, reason: Reason | None) -> None:
        reason_name = None if reason is None else reason.name
        self.store.values.update(_PLACE, {"only": reason_name})
        self._only = reason
        self._current_pair = None

    def _answer_if_sampled(self, pair: Pair, answer: SampleAnswer | None) -> bool:
        """Save an answer if it was given in a check of the accuracy, and return whether it was.

        Answers given elsewhere do not count, since they would favour the doubtful pairs.
        """
        assert self._sample is not None
        is_sampled = self._only is Reason.SAMPLE and pair in self._sample
        if is_sampled:
            self._sample.set_answer(pair, answer)
        return is_sampled

    def _undo_decision(self, answer: _Answer) -> None:
        if answer.store_can_undo:
            self.store.history.undo()
        else:
            self.store.decisions.withdraw_all(answer.pairs)
            self._stop_using_store_undo()

    def _state_after_own_change(
        self, affected_ids: tuple[int, ...], progress: Progress
    ) -> ReviewState:
        """Read only the affected decisions again, unless someone else has made a change too."""
        if len(self._unread_changes) == 1 and not self._stale:
            self._unread_changes.popleft()
            self._stale = True

            affected = set(affected_ids)
            self._decided = {
                pair: decision
                for pair, decision in self._decided.items()
                if affected.isdisjoint(pair)
            }
            for decision in self.store.decisions.about(affected_ids):
                self._decided[pair_of(decision)] = decision
            self._update_queue(self.store.snapshot(self._snapshot), progress)
        return self.catch_up(progress)

    def _reload_if_changed(self, progress: Progress, known: Snapshot | None = None) -> None:
        """Read the whole review from the store, if the store has changed since it was read."""
        if not self._unread_changes and not self._stale:
            return
        self._stale = True
        self._unread_changes.clear()

        snapshot = self.store.snapshot(known or self._snapshot)
        self._decided = {pair_of(decision): decision for decision in self.store.decisions.all()}
        self._skipped = {_parse_pair(key) for key in self.store.values.get(_SKIPPED)}
        self._notes = {
            _parse_pair(key): note for key, note in self.store.values.get(REVIEW_NOTES).items()
        }
        reason_name = self.store.values.get(_PLACE).get("only", "")
        self._only = Reason.__members__.get(reason_name)
        self._sample = AccuracySample(self.store)
        self._decisions_taught = self.store.values.get(_TAUGHT).get("decisions", 0)

        self._answers = [answer for answer in self._answers if self._is_still_stored(answer)]
        self._stop_using_store_undo()
        self._update_queue(snapshot, progress)

    def _is_still_stored(self, answer: _Answer) -> bool:
        if answer.same is None:
            return answer.sampled or self._skipped.issuperset(answer.pairs)
        return all(pair in self._decided for pair in answer.pairs)

    def _stop_using_store_undo(self) -> None:
        """Note that the answers so far are no longer the store's latest changes."""
        # Only the store's own undo can take teaching back.
        answers = [answer for answer in self._answers if answer.pairs]
        self._answers = [answer._replace(store_can_undo=False) for answer in answers]

    def _update_queue(self, snapshot: Snapshot, progress: Progress) -> None:
        """Bring the questions up to date with a snapshot."""
        decisions = in_force(snapshot, self._decided.values())
        earlier = self._snapshot
        only_decisions_changed = (
            earlier is not None
            and snapshot.records is earlier.records
            and snapshot.judge is earlier.judge
        )
        if self._queue and only_decisions_changed:
            self._queue = self._queue.after(snapshot, decisions)
        else:
            self._queue = ReviewQueue.of(snapshot, decisions)
            self._grouper = Grouper()
            self._near_misses_sought = snapshot.judge.keeps_near_misses
        self._snapshot = snapshot

        is_small = len(snapshot.records) <= MAX_RECORDS_SEARCHED_UNASKED
        wants_near_misses = is_small or self._only is Reason.NEAR_MISS
        if wants_near_misses and not self._near_misses_sought:
            self._seek_near_misses(progress)
        self._stale = False

    def _seek_near_misses(self, progress: Progress) -> None:
        assert self._queue
        matched = self._queue.matched
        with progress.stage("Looking for near misses"):
            prepared = Prepared.within(matched.context, matched.records, progress)
            near_misses = find_near_misses(matched, prepared, progress)
        self._queue = ReviewQueue.of(matched, self._queue.decisions, near_misses)
        self._near_misses_sought = True

    def _save_for_pairs(self, name: str, pairs: Iterable[Pair], value: object) -> None:
        """Store a value for each pair, or remove it if `value` is None.

        The value is tied to the pair's records, so that erasing either record erases it.
        """
        pair_by_key = {f"{first} {second}": (first, second) for first, second in pairs}
        self.store.values.update(name, dict.fromkeys(pair_by_key, value), pair_by_key)

    def _state(self, progress: Progress) -> ReviewState:
        """Choose the question to ask, and return it with the counts."""
        assert self._queue and self._snapshot and self._sample is not None
        snapshot = self._snapshot
        surer_level = self._only if self._only in SURER_LEVELS else None
        if self._queue.surer_level is not surer_level:
            queue = self._queue
            self._queue = ReviewQueue.of(snapshot, queue.decisions, queue.near_misses, surer_level)

        suspended = [pair for pair, decision in self._decided.items() if decision.suspended]
        questions = self._queue.with_suspended_first(rows_of_pairs(snapshot, suspended))
        questions = without_checked(questions, snapshot)
        is_skipped = is_about(questions, snapshot, self._skipped)
        waiting = questions.take(~is_skipped)

        left, right = rows_of_pairs(snapshot, self._sample.unanswered()).T
        zeros = np.zeros(len(left))
        sampled = Questions.of(Reason.SAMPLE, left, right, zeros, zeros)

        to_ask = sampled if self._only is Reason.SAMPLE else waiting
        eligible = to_ask if self._only is None else to_ask.take(to_ask.reason == self._only)
        # A pair that is to be confirmed, or was drawn at random, needs an answer of its own.
        groupable = eligible.take(~np.isin(eligible.reason, (Reason.SUSPENDED, Reason.SAMPLE)))
        groups = tuple(self._grouper.groups(snapshot, groupable, progress))

        asker = Asker(snapshot, questions, groups, self._decided, self._notes)
        question = asker.next_question(to_ask, eligible, self._current_pair)
        learns = snapshot.settings.learned_entity is not None
        untaught = len(self._decided) - self._decisions_taught
        self._current_pair = question.pair if question else None
        return ReviewState(
            snapshot=snapshot,
            decisions=self._queue.decisions,
            question=question,
            only=self._only,
            waiting=tuple(np.bincount(waiting.reason, minlength=len(Reason)).tolist()),
            ambiguous_clusters=count_ambiguous_clusters(waiting, snapshot),
            skipped=int(is_skipped.sum()),
            decided=tuple(self._decided.values()),
            can_undo=bool(self._answers),
            near_misses_sought=self._near_misses_sought,
            accuracy=self._sample.check,
            sample_waiting=len(sampled),
            groups=groups,
            can_teach=learns and untaught >= DECISIONS_WORTH_TEACHING,
            lesson=None,
        )


def _parse_pair(key: str) -> Pair:
    """Return the pair that a stored key such as "12 34" stands for."""
    first, second = key.split()
    return int(first), int(second)
