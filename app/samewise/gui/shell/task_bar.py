"""The progress display in the status bar."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from samewise.gui.state.tasks import Task, Tasks
from samewise.gui.widgets.basic import Label, button, named, row

_PROGRESS_STEPS = 1000
_POLL_MS = 80


class TaskBar(QWidget):
    """This shows the progress of the newest task that has a title, with a Cancel button.

    It is hidden while there is no such task.
    """

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks

        self.label = Label()
        self._progress_bar = named(QProgressBar(), "Progress")
        self._progress_bar.setTextVisible(False)
        self._progress_bar.setFixedWidth(220)
        self._cancel_button = button("Cancel", self._cancel_shown_task, "link")
        self.setLayout(row(self.label, self._progress_bar, self._cancel_button))

        self._poll_timer = QTimer(self)
        self._poll_timer.setInterval(_POLL_MS)
        self._poll_timer.timeout.connect(self._show_progress)
        tasks.changed.connect(self._show_progress)
        self.hide()

    def _task_to_show(self) -> Task | None:
        for task in reversed(self._tasks.running):
            if task.title and not task.abandoned:
                return task
        return None

    def _cancel_shown_task(self) -> None:
        task = self._task_to_show()
        if task:
            self._tasks.cancel(task)

    def _show_progress(self) -> None:
        task = self._task_to_show()
        self.setVisible(task is not None)
        if task is None:
            self._poll_timer.stop()
            return

        self.label.setText(_progress_text(task))
        # Until a task reports some progress, an empty range makes Qt show a busy indicator.
        self._progress_bar.setRange(0, _PROGRESS_STEPS if task.share else 0)
        self._progress_bar.setValue(round(task.share * _PROGRESS_STEPS))
        self._cancel_button.setEnabled(task.cancellable and not task.cancelled)
        self._poll_timer.start()


def _progress_text(task: Task) -> str:
    """Return a task's title, followed by its stage unless that only repeats the title."""
    stage = task.stage[:1].lower() + task.stage[1:]
    if task.cancelled:
        stage = "cancelling"
    if task.title.lower().startswith(stage.lower()):
        return f"{task.title}…"
    return f"{task.title}: {stage}…"
