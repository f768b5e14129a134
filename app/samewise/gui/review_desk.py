"""The reviewer's keys, carried out one at a time on a worker thread, each on the pair that it was meant for."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from samewise.gui.session import Session
from samewise.gui.tasks import Task
from samewise.progress import Progress
from samewise.store.errors import ContradictionError
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store
from samewise.workspace.review import Question, Review, Standing

Work = Callable[[Review, Progress], Standing]


class Answer(Enum):
    SAME = auto()
    DIFFERENT = auto()
    SKIP = auto()
    UNDO = auto()


class _Key(NamedTuple):
    """A key pressed ahead of the screen has no `question`: it is for the one that the keys before it lead to."""

    answer: Answer
    question: Question | None
    note: str = ""
    replacing: bool = False


class Desk(QObject):
    """`moved` says that `standing` has, which it does only once the store holds the answer.

    `answered` comes just before it, with the answer and its question. `contradicted` gives the error, and a function
    that makes the decision all the same.
    """

    moved = Signal()
    answered = Signal(object, object)
    contradicted = Signal(object, object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.standing: Standing | None = None
        self._review: Review | None = None
        self._waiting: deque[_Key | tuple[Work, str]] = deque()
        self._announced: Snapshot | None = None
        self._task: Task | None = None
        self._key_in_hand = False

    def catch_up(self, store: Store, snapshot: Snapshot) -> None:
        if not self._review or self._review.store is not store:
            self.close()
            self._review = Review(store)
        self._announced = snapshot
        self._go_on()

    def close(self) -> None:
        """Forget the review, and every record that it holds."""
        if self._task:
            self._task.cancel()
            self._task.abandoned = True
        if self._review:
            self._review.close()
        self._review = self.standing = self._announced = self._task = None
        self._key_in_hand = False
        self._waiting.clear()

    def ask(self, work: Work, title: str = "") -> None:
        """Work with a `title` may take long, and can be cancelled."""
        self._waiting.append((work, title))
        self._go_on()

    def press(self, answer: Answer, note: str) -> None:
        if self._key_in_hand or any(isinstance(one, _Key) for one in self._waiting):
            self._waiting.append(_Key(answer, None))
        elif self.standing and (self.standing.question or answer is Answer.UNDO):
            self._waiting.append(_Key(answer, self.standing.question, note))
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and self._review and not self._task:
            if not isinstance(step := self._waiting.popleft(), _Key):
                self._start(*step)
            elif self.standing:
                key = step._replace(question=step.question or self.standing.question)
                if self.standing.can_undo if key.answer is Answer.UNDO else key.question:
                    self._start(partial(_carry_out, key), "", key)
        if self._review and not self._task and (known := self._announced):
            self._announced = None
            if not self.standing or known.revision > self.standing.snapshot.revision:
                title = "" if self.standing else "Finding the doubtful matches"
                self._start(lambda review, progress: review.catch_up(progress, known), title)

    def _start(self, work: Work, title: str, key: _Key | None = None) -> None:
        assert self._review
        self._key_in_hand = key is not None
        self._task = self._session.tasks.start(
            partial(work, self._review),
            partial(self._arrive, key),
            title=title,
            failed=partial(self._fail, key),
            ended=self._end,
            cancellable=bool(title),
        )

    def _end(self) -> None:
        cancelled = self._task is not None and self._task.cancelled
        self._task, self._key_in_hand = None, False
        if cancelled:
            self._waiting.clear()
            self.moved.emit()

    def _arrive(self, key: _Key | None, standing: Standing) -> None:
        self.standing = standing
        if key:
            self.answered.emit(key.answer, key.question)
        self.moved.emit()
        self._go_on()

    def _fail(self, key: _Key | None, error: Exception) -> None:
        """The keys pressed since were meant for pairs that will not now come up."""
        dropped = sum(isinstance(one, _Key) for one in self._waiting)
        self._waiting.clear()
        if dropped:
            self._session.announce("The keys that you pressed after this one were not applied.")
        if key and isinstance(error, ContradictionError):
            self.contradicted.emit(error, partial(self._insist, key))
        else:
            self._session.tasks.failed.emit(error)
        self.moved.emit()
        self._go_on()

    def _insist(self, key: _Key) -> None:
        self._waiting.append(key._replace(replacing=True))
        self._go_on()


def _carry_out(key: _Key, review: Review, progress: Progress) -> Standing:
    if key.answer is Answer.UNDO:
        return review.undo(progress)
    assert key.question
    if key.answer is Answer.SKIP:
        return review.skip(key.question.pair, key.note, progress)
    return review.decide(key.question.pair, key.answer is Answer.SAME, key.note, progress, replacing=key.replacing)
