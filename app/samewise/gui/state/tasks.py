"""Background tasks, whose results and errors are delivered on the window's thread.

A task's `work` function is given a `Progress` and runs on a thread of its own. It must touch no
widget and no `Session`, so read what it needs before starting it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from samewise.core.errors import CancelledError
from samewise.core.progress import Progress

Result = TypeVar("Result")
OnError = Callable[[Exception], object]


class Task:
    """A task is one piece of background work, with its progress and its state."""

    thread: Thread

    def __init__(self, title: str, cancellable: bool) -> None:
        self.title = title
        self.cancellable = cancellable
        self.progress = Progress(self._record_progress)
        # These give the name of the current step, and the fraction of the work that is done.
        self.stage = ""
        self.share = 0.0
        # A task counts as running until its outcome has reached the window's thread.
        self.running = True
        # A cancelled task has been asked to stop.
        self.cancelled = False
        # None of the callbacks of an abandoned task is called.
        self.abandoned = False
        # A disposable task changes nothing, so cancelling it also abandons it.
        self.disposable = False

    def _record_progress(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = share

    def cancel(self) -> None:
        """Ask the work to stop, if it can be cancelled.

        The work may finish all the same, as a write may. Its result is then still delivered,
        unless the task is disposable.
        """
        if not self.cancellable:
            return
        self.cancelled = True
        if self.disposable:
            self.abandoned = True
        self.progress.cancel()


@dataclass
class _Outcome:
    """This holds the calls to make on the window's thread when a task ends.

    `ended` is called first. Then `callback` is given `value`, which is a result or an error.
    """

    task: Task
    ended: Callable[[], object] | None
    callback: Callable[[Any], object] | None = None
    value: object = None


class Tasks(QObject):
    """This starts the window's tasks and keeps the list of those that are running.

    It emits `changed` when a task starts, is cancelled or ends. It emits `failed` with the error
    of a task that has no callback for errors, and the window shows that error to the user.
    """

    changed = Signal()
    failed = Signal(object)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        # A queued connection carries each outcome over to the window's thread.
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
        """Run `work` on a new thread, and return its task.

        When the work ends, `ended` is called, even if it was cancelled. Then `done` is called
        with the result, or `failed` with the error.

        A task with a `title` is shown in the status bar. A task waits for the one that it comes
        `after`, which keeps writes in order. A task that is not `cancellable` is finished even if
        the window closes.
        """
        task = Task(title, cancellable)
        earlier_thread = after.thread if after else None

        def run() -> None:
            nonlocal earlier_thread
            try:
                if earlier_thread:
                    earlier_thread.join()
                    # Dropping the reference keeps a long queue from holding on to ended threads.
                    earlier_thread = None
                task.progress.check()
                result = work(task.progress)
                outcome = _Outcome(task, ended, done, result)
            except CancelledError:
                outcome = _Outcome(task, ended)
            except Exception as error:
                outcome = _Outcome(task, ended, failed or self.failed.emit, error)
            self._ended.emit(outcome)

        task.thread = Thread(target=run, name="samewise task")
        self.running.append(task)
        task.thread.start()
        self.changed.emit()
        return task

    def cancel(self, task: Task) -> None:
        """Ask a task to stop, and emit `changed` so that the window shows it."""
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
        """Take an ended task off the list, and call its callbacks unless it was abandoned."""
        task = outcome.task
        task.running = False
        self.running.remove(task)
        self.changed.emit()

        if task.abandoned:
            return
        if outcome.ended:
            outcome.ended()
        if outcome.callback:
            outcome.callback(outcome.value)


class Latest:
    """This runs one task at a time, and delivers the result of the latest only.

    It suits work that changes nothing and that newer input makes pointless, such as a search
    while the user types.
    """

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._task: Task | None = None

    @property
    def running(self) -> bool:
        """Return whether a result is on its way. `Tasks.changed` is emitted when this changes."""
        return self._task is not None and self._task.running and not self._task.cancelled

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        title: str = "",
        failed: OnError | None = None,
    ) -> None:
        """Cancel the previous task, and run `work` once that has stopped."""
        self.cancel()
        self._task = self._tasks.start(work, done, title=title, failed=failed, after=self._task)
        self._task.disposable = True
        # The first `changed` came before the task was stored, when `running` was still false.
        self._tasks.changed.emit()

    def cancel(self) -> None:
        """Cancel the current task, so that nothing of it is delivered."""
        if self._task and self.running:
            self._tasks.cancel(self._task)
