"""Work on other threads, with its result or its error delivered on the window's.

`work` takes a `Progress` and must touch no widget and no `Session`: read what it needs before starting it.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from samewise.errors import CancelledError
from samewise.progress import Progress

Result = TypeVar("Result")
OnError = Callable[[Exception], object]


class Task:
    """`stage` and `share` say how far it has got. It is `running` until its outcome has been delivered."""

    thread: Thread

    def __init__(self, title: str, cancellable: bool) -> None:
        self.title, self.cancellable = title, cancellable
        self.stage, self.share = "", 0.0
        self.running = True
        self.cancelled = self.abandoned = self.disposable = False
        self.progress = Progress(self._advance)

    def _advance(self, stage: str, share: float) -> None:
        self.stage, self.share = stage, share

    def cancel(self) -> None:
        """Ask it to stop. If it finishes all the same, as a write may have, its result is still delivered."""
        if self.cancellable:
            self.cancelled = True
            self.abandoned = self.abandoned or self.disposable
            self.progress.cancel()


class Tasks(QObject):
    """The window's running tasks. Errors that have no `failed` of their own go to the signal, and so to the user."""

    changed = Signal()
    failed = Signal(object)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        title: str = "",
        failed: OnError | None = None,
        ended: Callable[[], object] | None = None,
        after: Task | None = None,
        cancellable: bool = True,
    ) -> Task:
        """Call `done` with the result or `failed` with the error; `ended` comes first, and also after a Cancel.

        A task with a `title` is shown in the status bar with its progress. It waits for the task that it is `after`,
        which keeps writes in order. One that is not `cancellable` is finished even if the window closes.
        """
        task = Task(title, cancellable)
        waits_for = [after.thread] if after else []

        def run() -> None:
            outcome: tuple[Callable[[Any], object] | None, object]
            try:
                while waits_for:
                    waits_for.pop().join()
                task.progress.check()
                outcome = done, work(task.progress)
            except CancelledError:
                outcome = None, None
            except Exception as error:
                outcome = failed or self.failed.emit, error
            self._ended.emit(_Outcome(task, ended, *outcome))

        task.thread = Thread(target=run, name="samewise task")
        self.running.append(task)
        task.thread.start()
        self.changed.emit()
        return task

    def cancel(self, task: Task) -> None:
        task.cancel()
        self.changed.emit()

    def shut_down(self) -> None:
        """Cancel what can be cancelled, wait for every thread, and deliver nothing more."""
        for task in self.running:
            task.cancel()
            task.abandoned = True
        for task in self.running:
            task.thread.join()

    def _deliver(self, outcome: _Outcome) -> None:
        task = outcome.task
        task.running = False
        self.running.remove(task)
        self.changed.emit()
        if not task.abandoned:
            if outcome.ended:
                outcome.ended()
            if outcome.receiver:
                outcome.receiver(outcome.value)


class _Outcome:
    def __init__(
        self, task: Task, ended: Callable[[], object] | None, receiver: Callable[[Any], object] | None, value: object
    ) -> None:
        self.task, self.ended, self.receiver, self.value = task, ended, receiver, value


class Latest:
    """For work that changes nothing and that newer input makes pointless, such as a search as the user types.

    Each start cancels the one before, of which nothing is then delivered. No two of them run at once.
    """

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._task: Task | None = None

    @property
    def running(self) -> bool:
        """To follow it, connect to `Tasks.changed`."""
        return self._task is not None and self._task.running and not self._task.cancelled

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        title: str = "",
        failed: OnError | None = None,
    ) -> None:
        self.cancel()
        self._task = self._tasks.start(work, done, title=title, failed=failed, after=self._task)
        self._task.disposable = True
        self._tasks.changed.emit()

    def cancel(self) -> None:
        if self._task and self.running:
            self._tasks.cancel(self._task)
