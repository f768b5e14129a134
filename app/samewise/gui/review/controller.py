"""Running a review for the window: one step at a time, on a worker thread.

A reviewer can type faster than the store commits. Key presses therefore wait in a queue, and each
is applied to the pair that it was meant for.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Task
from samewise.review.session import Review
from samewise.review.state import Pair, Question, ReviewState
from samewise.store.errors import ContradictionError
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

Work = Callable[[Review, Progress], ReviewState]


class Answer(Enum):
    """These are the answers that have a key and a button."""

    SAME = auto()
    DIFFERENT = auto()
    SKIP = auto()
    UNDO = auto()


class _KeyPress(NamedTuple):
    """A key press is an answer that waits to be applied."""

    answer: Answer
    # This is None if the key was typed ahead, for the question that the earlier keys lead to.
    question: Question | None
    note: str = ""
    replacing: bool = False
    # If there are any, the answer is for all these pairs, and not for the question.
    pairs: tuple[Pair, ...] = ()


class _Request(NamedTuple):
    """A request is any other work that waits to be done on the review."""

    work: Work
    title: str


class ReviewController(QObject):
    """The controller queues what the reviewer asks for, and reports the state after each step."""

    # The state has changed. This is sent only once the store holds the answer.
    state_changed = Signal()
    # This gives an answer and the names of what it was for, just before `state_changed`.
    answered = Signal(object, str)
    # This gives a ContradictionError, and a function that makes the decision all the same.
    contradicted = Signal(object, object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.state: ReviewState | None = None
        self._review: Review | None = None
        self._queue: deque[_KeyPress | _Request] = deque()
        # The review catches up with this snapshot when the queue is empty.
        self._pending_snapshot: Snapshot | None = None
        self._task: Task | None = None
        self._task_is_key_press = False

    def catch_up(self, store: Store, snapshot: Snapshot) -> None:
        """Bring the review up to date with a snapshot. Another store starts a new review."""
        if not self._review or self._review.store is not store:
            self.close()
            self._review = Review(store)
        self._pending_snapshot = snapshot
        self._start_next()

    def close(self) -> None:
        """Forget the review, and every record that it holds."""
        if self._task:
            self._task.cancel()
            self._task.abandoned = True
        if self._review:
            self._review.close()

        self.state = None
        self._review = None
        self._pending_snapshot = None
        self._task = None
        self._task_is_key_press = False
        self._queue.clear()

    def request(self, work: Work, title: str = "") -> None:
        """Queue some work. Give it a `title` if it may take long, so that it can be cancelled."""
        self._queue.append(_Request(work, title))
        self._start_next()

    def press(self, answer: Answer, note: str) -> None:
        """Queue an answer to the question on screen, or to a later one if answers are waiting."""
        if self._task_is_key_press or self._has_queued_key_press():
            self._queue.append(_KeyPress(answer, None))
        elif self.state and (self.state.question or answer is Answer.UNDO):
            self._queue.append(_KeyPress(answer, self.state.question, note))
        self._start_next()

    def answer_all(self, answer: Answer, pairs: Sequence[Pair], note: str) -> None:
        """Queue one answer to many pairs. It is dropped if the last answer is still being saved.

        Nobody should answer a whole group that they have not seen.
        """
        if pairs and not self._task_is_key_press and not self._has_queued_key_press():
            self._queue.append(_KeyPress(answer, None, note, pairs=tuple(pairs)))
            self._start_next()

    def _has_queued_key_press(self) -> bool:
        return any(isinstance(step, _KeyPress) for step in self._queue)

    def _start_next(self) -> None:
        """Start the next step that can be done, unless one is running."""
        while self._queue and self._review and not self._task:
            step = self._queue.popleft()
            if isinstance(step, _KeyPress):
                self._start_key_press(step)
            else:
                self._start(step.work, step.title)

        if self._review and not self._task:
            self._start_catching_up()

    def _start_key_press(self, key: _KeyPress) -> None:
        """Start applying a key press, or drop it if there is nothing for it to act on."""
        if not self.state:
            return
        if key.question is None:
            key = key._replace(question=self.state.question)

        applies = self.state.can_undo if key.answer is Answer.UNDO else key.question is not None
        if applies:
            self._start(partial(_apply_key_press, key), "", key)

    def _start_catching_up(self) -> None:
        """Start reading the pending snapshot, if there is one that the state does not reflect."""
        snapshot = self._pending_snapshot
        if not snapshot:
            return
        self._pending_snapshot = None

        def catch_up(review: Review, progress: Progress) -> ReviewState:
            return review.catch_up(progress, snapshot)

        if not self.state:
            self._start(catch_up, "Finding the doubtful matches")
        elif snapshot.revision > self.state.snapshot.revision:
            self._start(catch_up, "")

    def _start(self, work: Work, title: str, key: _KeyPress | None = None) -> None:
        assert self._review
        self._task_is_key_press = key is not None
        self._task = self._session.tasks.start(
            partial(work, self._review),
            partial(self._on_succeeded, key),
            title=title,
            failed=partial(self._on_failed, key),
            ended=self._on_ended,
            cancellable=bool(title),
        )

    def _on_ended(self) -> None:
        was_cancelled = self._task is not None and self._task.cancelled
        self._task = None
        self._task_is_key_press = False
        if was_cancelled:
            self._queue.clear()
            self.state_changed.emit()

    def _on_succeeded(self, key: _KeyPress | None, state: ReviewState) -> None:
        self.state = state
        if key:
            self.answered.emit(key.answer, _names_in(key))
        self.state_changed.emit()
        self._start_next()

    def _on_failed(self, key: _KeyPress | None, error: Exception) -> None:
        # The keys that were typed ahead were meant for pairs that will not come up next.
        had_key_presses = self._has_queued_key_press()
        self._queue.clear()
        if had_key_presses:
            self._session.announce("The keys that you pressed after this one were not applied.")

        if key and isinstance(error, ContradictionError):
            self.contradicted.emit(error, partial(self._retry_replacing, key))
        else:
            self._session.tasks.failed.emit(error)
        self.state_changed.emit()
        self._start_next()

    def _retry_replacing(self, key: _KeyPress) -> None:
        """Queue a refused decision again, this time to replace those that it contradicts."""
        self._queue.append(key._replace(replacing=True))
        self._start_next()


def _names_in(key: _KeyPress) -> str:
    if key.pairs:
        return f"The records of {counted(len(key.pairs), 'pair')}"
    return key.question.names if key.question else ""


def _apply_key_press(key: _KeyPress, review: Review, progress: Progress) -> ReviewState:
    if key.answer is Answer.UNDO:
        return review.undo(progress)

    assert key.question
    pair = key.question.pair
    if key.answer is Answer.SKIP:
        return review.skip(pair, key.note, progress)
    same = key.answer is Answer.SAME
    return review.decide_all(key.pairs or [pair], same, key.note, progress, replacing=key.replacing)
