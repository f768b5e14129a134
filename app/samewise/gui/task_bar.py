"""The progress of the newest task that has a title, with its Cancel button."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from samewise.gui.tasks import Task, Tasks
from samewise.gui.widgets import Label, button, named, row

_STEPS = 1000
_POLL_MS = 80


class TaskBar(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.label, self._bar = Label(), named(QProgressBar(), "Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(220)
        self._cancel = button("Cancel", self._cancel_shown, "link")
        self.setLayout(row(self.label, self._bar, self._cancel))
        self._timer = QTimer(self)
        self._timer.setInterval(_POLL_MS)
        self._timer.timeout.connect(self._show_progress)
        tasks.changed.connect(self._show_progress)
        self.hide()

    def _shown(self) -> Task | None:
        return next((task for task in reversed(self._tasks.running) if task.title and not task.abandoned), None)

    def _cancel_shown(self) -> None:
        if task := self._shown():
            self._tasks.cancel(task)

    def _show_progress(self) -> None:
        task = self._shown()
        self.setVisible(task is not None)
        if task is None:
            self._timer.stop()
            return
        stage = "cancelling" if task.cancelled else task.stage[:1].lower() + task.stage[1:]
        repeats_title = task.title.lower().startswith(stage.lower())
        self.label.setText(f"{task.title}…" if repeats_title else f"{task.title}: {stage}…")
        self._bar.setRange(0, _STEPS if task.share else 0)
        self._bar.setValue(round(task.share * _STEPS))
        self._cancel.setEnabled(task.cancellable and not task.cancelled)
        self._timer.start()
