"""A dialog that stays open, with its progress, while its work is done."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from samewise.gui.messages import Dialog
from samewise.gui.session import Session
from samewise.gui.tasks import Task
from samewise.gui.widgets import Label, Part, boxed, column, named
from samewise.progress import Progress

Result = TypeVar("Result")
_TICK_MS = 150


class WorkDialog(Dialog):
    """While it works, Cancel asks the work to stop, and the dialog stays until that is known."""

    def __init__(self, parent: QWidget, session: Session, title: str, *parts: Part, action: str = "") -> None:
        self.parts = column(*parts)
        self._form = boxed(self.parts)
        self._stage, self._bar = Label(role="muted"), named(QProgressBar(), "Progress")
        self._bar.setTextVisible(False)
        self._progress = boxed(column(self._stage, self._bar, gap=4))
        super().__init__(parent.window(), title, self._form, self._progress, action=action)
        self.body.setStretch(0, 1)
        self.session = session
        self._task: Task | None = None
        self._focused: QWidget | None = None
        self._ticker = QTimer(self)
        self._ticker.timeout.connect(self._show_progress)
        self._progress.hide()

    @property
    def working(self) -> bool:
        return self._task is not None

    def work(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        title: str,
        *,
        stoppable: bool = True,
    ) -> None:
        if self._task is None:
            self.notice.say("")
            self._focused = QApplication.focusWidget()
            self._task = self.session.tasks.start(
                work, done, title=title, failed=self.show_failure, ended=self._end, cancellable=stoppable
            )
            self._form.setEnabled(False)
            self.main_button.setEnabled(False)
            self._ticker.start(_TICK_MS)

    def reject(self) -> None:
        if self._task:
            self.session.tasks.cancel(self._task)
        else:
            super().reject()

    def done(self, result: int) -> None:
        if self._task:
            self._task.abandoned = True
        super().done(result)

    def _show_progress(self) -> None:
        if task := self._task:
            self._stage.setText("Stopping…" if task.cancelled else f"{task.stage or task.title}…")
            self._bar.setRange(0, 100 if task.share else 0)
            self._bar.setValue(round(100 * task.share))
            self._progress.show()

    def _end(self) -> None:
        task, self._task = self._task, None
        self._ticker.stop()
        self._progress.hide()
        self._form.setEnabled(True)
        self.main_button.setEnabled(True)
        if self._focused and self.isAncestorOf(self._focused):
            self._focused.setFocus()
        if task and task.cancelled:
            self.notice.say(f"{task.title} was stopped.", "info")
