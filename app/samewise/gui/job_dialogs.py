"""Saving what is open as a job, and running or opening a saved one."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from samewise.errors import SamewiseError
from samewise.gui.export_choices import KIND_TITLES, ExportChoices
from samewise.gui.job_session import as_saved, job_inputs, job_of, open_job, with_named_settings
from samewise.gui.messages import Dialog, confirm, tell
from samewise.gui.session import Session
from samewise.gui.store_refresh import confirm_mass_deletion
from samewise.gui.widgets import Label, button, named, row
from samewise.jobs.files import load_job, remove_typed_values, save_job, typed_values_file
from samewise.jobs.model import Job
from samewise.jobs.outcome import Outcome
from samewise.jobs.runner import open_for_job, run_job
from samewise.progress import Progress
from samewise.store.errors import MassDeletionError
from samewise.store.store import Store
from samewise.wording import counted
from samewise.workspace.export_spec import Export, Report
from samewise.workspace.folders import Workspace
from samewise.workspace.overrides import write_overrides


class SaveJobDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._choices, self._workspace = session, ExportChoices.of(session), Workspace.current()
        choices = self._choices
        self._name = named(QLineEdit(choices.job_name or choices.suggested_name()), "Name")
        self._name.selectAll()
        unwritten = replace(choices.export, file=str(self._workspace.path(f"{choices.suggested_name()}.xlsx")))
        self._outputs: list[Export | Report] = [*(choices.handed_over or [unwritten]), *choices.reports]
        self._list = named(QListWidget(), "Outputs")
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for output in self._outputs:
            QListWidgetItem(_described(output), self._list).setCheckState(Qt.CheckState.Checked)
        self._delete = QCheckBox("Delete from the store the records that the files no longer hold")
        if session.store is None:
            advice = "The job reads the same files again, with the same tags and rules. Each run then writes:"
        elif job_inputs(session):
            advice = f"The job refreshes {session.store.path.name} from the same files. Each run then writes:"
        else:
            advice = f"From {session.store.path.name} as it then stands, each run writes:"
        parts = row(Label("Name"), self._name), Label(advice, wrap=True), self._list, self._delete
        super().__init__(parent, "Save as a job", *parts, action="Save the job")
        self._delete.setVisible(session.store is not None and bool(job_inputs(session)))
        self.resize(620, 320)

    def submit(self) -> None:
        name = self._name.text().strip()
        if name != self._choices.job_name and name.casefold() in map(str.casefold, self._workspace.job_names()):
            confirm(self, f"There is a job called “{name}” already.", "Replace it", partial(self._save, name))
        else:
            self._save(name)

    def _save(self, name: str) -> None:
        workspace = self._workspace
        ticked = [
            one for n, one in enumerate(self._outputs) if self._list.item(n).checkState() == Qt.CheckState.Checked
        ]
        try:
            exports = tuple(as_saved(one, workspace) for one in ticked if isinstance(one, Export))
            reports = tuple(replace(r, file=workspace.name_of(Path(r.file))) for r in ticked if isinstance(r, Report))
            job = replace(
                with_named_settings(job_of(self._session, workspace), workspace), exports=exports, reports=reports
            )
            typed_values, about_typed = self._keep_typed_values(name)
            save_job(workspace, name, replace(job, delete_missing=self._delete.isChecked(), typed_values=typed_values))
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self._choices.job_name = name
            self._session.announce(
                f'Saved. Run it again from File > Saved Jobs, or with: samewise run "{name}"{about_typed}'
            )
            self.accept()

    def _keep_typed_values(self, name: str) -> tuple[str, str]:
        """Write the typed values that no store keeps. Return their file's name, and words on it."""
        overrides = self._choices.overrides
        matched = self._session.matched
        if self._session.store is not None or matched is None or not overrides:
            remove_typed_values(self._workspace, name)
            return "", ""

        path = typed_values_file(self._workspace, name)
        kept = write_overrides(path, overrides, matched.records)
        file = self._workspace.name_of(path)
        words = f". The values that you typed are in {file}, which holds personal data."
        if kept < len(overrides):
            words += " Those in a file with no ID column cannot be kept."
        return file, words


class JobsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent, self._session, self._workspace = parent, session, Workspace.current()
        self._list, self._about = named(QListWidget(), "Jobs"), Label(wrap=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._list.setFixedWidth(220)
        self._others = button("Open in the window", self._open), button("Delete", self._ask_to_delete, "danger")
        body = row(self._list, self._about, gap=16)
        body.setStretch(1, 1)
        where = Label(f"Workspace: {self._workspace.folder}", "muted", wrap=True)
        super().__init__(parent, "Saved jobs", body, where, action="Run")
        self.body.setStretch(0, 1)
        for place, other in enumerate(self._others):
            self.buttons.insertWidget(place, other)
        self._list.currentRowChanged.connect(self._describe)
        self._list_jobs()
        self.resize(720, 380)

    def _list_jobs(self) -> None:
        self._list.clear()
        self._list.addItems(self._workspace.job_names())
        self._list.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        self._job: Job | None = None
        self.notice.say("")
        item = self._list.currentItem()
        self._about.setText(
            "" if item else "No job is saved here yet. Set up your work, then choose File > Save as Job."
        )
        try:
            self._job = job = load_job(self._workspace, item.text()) if item else None
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self._about.setText(_summary(job) if job else self._about.text())
        for control in (self.main_button, self._others[0]):
            control.setEnabled(self._job is not None)
        self._others[1].setEnabled(item is not None)

    def submit(self) -> None:
        if self._job:
            _start_job(self._parent, self._session, self._workspace, self._list.currentItem().text(), self._job)
            self.accept()

    def _open(self) -> None:
        session = self._session
        try:
            assert self._job
            open_job(session, self._job, self._workspace)
        except SamewiseError as error:
            self.show_failure(error)
        else:
            ExportChoices.of(session).job_name = self._list.currentItem().text()
            self.accept()

    def _ask_to_delete(self) -> None:
        name = self._list.currentItem().text()
        confirm(self, f"Delete the job “{name}”? Its files and its store stay.", "Delete", partial(self._delete, name))

    def _delete(self, name: str) -> None:
        try:
            self._workspace.delete_job(name)
            remove_typed_values(self._workspace, name)
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self._list_jobs()


def _start_job(parent: QWidget, session: Session, workspace: Workspace, name: str, job: Job) -> None:
    """Run a job in the background. If it would delete much of a source, ask, and run it again."""
    open_store = session.store

    def stores(path: Path) -> AbstractContextManager[Store]:
        if open_store is not None and open_store.path.resolve() == path.resolve():
            return nullcontext(open_store)
        return open_for_job(path)

    def work(progress: Progress) -> str:
        return _told(name, run_job(job, workspace, progress, stores), progress)

    def failed(error: Exception) -> None:
        if isinstance(error, MassDeletionError):
            allowed = replace(job, allow_mass_deletion=True)
            confirm_mass_deletion(parent, error.loss, partial(_start_job, parent, session, workspace, name, allowed))
        else:
            session.tasks.failed.emit(error)

    session.tasks.start(work, partial(tell, parent), title=f"Running {name}", failed=failed)


def _described(output: Export | Report) -> str:
    if isinstance(output, Report):
        return f"The report, to {output.file}"
    table = f"the table {output.table}, {'replacing it' if output.replace else 'if it does not exist'}"
    return f"{KIND_TITLES[output.kind]}, to {output.file or table}"


def _summary(job: Job) -> str:
    settings = job.settings if isinstance(job.settings, str) else str(job.settings.get("name", "Its own settings"))
    parts = {
        "Reads": [source.file or f"{source.table or 'A query'} in {source.database}" for source in job.sources],
        "Matches with": [settings or "The preset that suits the columns"] * bool(job.sources),
        "Store": [job.store] * bool(job.store),
        "Writes": [*map(_described, job.exports), *map(_described, job.reports)],
    }
    return "\n\n".join("\n".join([f"{heading}:", *lines]) for heading, lines in parts.items() if lines)


def _told(name: str, outcome: Outcome, progress: Progress) -> str:
    summary = outcome.summary
    found = f"“{name}” found {counted(summary.duplicates, 'duplicate')} among {counted(summary.records, 'record')}."
    times = ", ".join(
        f"{stage} {seconds:.1f} s" for stage, seconds in progress.stage_seconds.items() if seconds >= 0.05
    )
    return "\n\n".join(filter(None, [found, *outcome.lines(), times]))
