"""The base class of dialogs that stay open, and show their progress, while their work is done."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from samewise.core.progress import Progress
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Task
from samewise.gui.widgets.basic import Label, Part, boxed, column, named
from samewise.gui.widgets.messages import Dialog

Result = TypeVar("Result")
_POLL_MS = 150
_PROGRESS_STEPS = 100


class WorkDialog(Dialog):
    """This dialog runs a background task, with its form disabled and a progress bar beneath.

    The form is the layout `parts`. While a task runs, Cancel asks it to stop and leaves the
    dialog open, so that the user learns whether it did.
    """

    def __init__(
        self, parent: QWidget, session: Session, title: str, *parts: Part, action: str = ""
    ) -> None:
        self.parts = column(*parts)
        self._form = boxed(self.parts)
        self._stage_label = Label(role="muted")
        self._progress_bar = named(QProgressBar(), "Progress")
        self._progress_bar.setTextVisible(False)
        self._progress_area = boxed(column(self._stage_label, self._progress_bar, gap=4))
        super().__init__(parent.window(), title, self._form, self._progress_area, action=action)
        self.body.setStretch(0, 1)
        self._progress_area.hide()

        self.session = session
        self._task: Task | None = None
        self._focus_before_work: QWidget | None = None
        self._poll_timer = QTimer(self)
        self._poll_timer.timeout.connect(self._show_progress)

    @property
    def working(self) -> bool:
        """Return whether the dialog's task is running."""
        return self._task is not None

    def work(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        title: str,
        *,
        stoppable: bool = True,
    ) -> None:
        """Run `work` in the background and pass its result to `done`, unless work is under way.

        An error is shown in the dialog's banner.
        """
        if self._task is not None:
            return
        self.notice.say("")
        self._focus_before_work = QApplication.focusWidget()
        self._task = self.session.tasks.start(
            work,
            done,
            title=title,
            failed=self.show_failure,
            ended=self._restore_form,
            cancellable=stoppable,
        )
        self._form.setEnabled(False)
        self.main_button.setEnabled(False)
        self._poll_timer.start(_POLL_MS)

    def reject(self) -> None:
        """Ask the task to stop if one is running, and otherwise close the dialog."""
        if self._task:
            self.session.tasks.cancel(self._task)
        else:
            super().reject()

    def done(self, result: int) -> None:
        """Close the dialog, and keep a running task from calling back to it."""
        if self._task:
            self._task.abandoned = True
        super().done(result)

    def _show_progress(self) -> None:
        task = self._task
        if task is None:
            return
        if task.cancelled:
            self._stage_label.setText("Stopping…")
        else:
            self._stage_label.setText(f"{task.stage or task.title}…")
        # Until a task reports some progress, an empty range makes Qt show a busy indicator.
        self._progress_bar.setRange(0, _PROGRESS_STEPS if task.share else 0)
        self._progress_bar.setValue(round(task.share * _PROGRESS_STEPS))
        self._progress_area.show()

    def _restore_form(self) -> None:
        """Give the form back to the user when the task ends, and say if it was stopped."""
        task = self._task
        self._task = None
        self._poll_timer.stop()
        self._progress_area.hide()

        self._form.setEnabled(True)
        self.main_button.setEnabled(True)
        if self._focus_before_work and self.isAncestorOf(self._focus_before_work):
            self._focus_before_work.setFocus()
        if task and task.cancelled:
            self.notice.say(f"{task.title} was stopped.", "info")
