"""The dialog that saves a link as a job."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.core.errors import SamewiseError
from samewise.gui.widgets.basic import Label, named, row
from samewise.gui.widgets.messages import Dialog, confirm
from samewise.jobs.files import save_job
from samewise.jobs.model import Job
from samewise.library.workspace import Workspace


class SaveLinkDialog(Dialog):
    """Asks for the job's name, saves the job, and then calls `saved` with the name."""

    def __init__(
        self, parent: QWidget, job: Job, suggested_name: str, saved: Callable[[str], object]
    ) -> None:
        assert job.link
        self._job = job
        self._saved = saved
        self._name = named(QLineEdit(suggested_name), "Name")
        self._name.selectAll()
        advice = f"Each run reads both sides again, links them and writes {job.link.file}."
        parts = (row(Label("Name"), self._name), Label(advice, wrap=True), None)
        super().__init__(parent, "Save as a job", *parts, action="Save the job")

    def submit(self) -> None:
        """Save the job, asking first if that would replace another."""
        name = self._name.text().strip()
        if name.casefold() in map(str.casefold, Workspace.current().job_names()):
            question = f"There is a job called “{name}” already."
            confirm(self, question, "Replace it", partial(self._save, name))
        else:
            self._save(name)

    def _save(self, name: str) -> None:
        try:
            save_job(Workspace.current(), name, self._job)
        except SamewiseError as error:
            self.show_failure(error)
            return
        self._saved(name)
        self.accept()
