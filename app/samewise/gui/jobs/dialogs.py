"""Saving what is open as a job, and running or opening a saved one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.export.merging.overrides import write_overrides
from samewise.export.spec import Export, Report
from samewise.gui.export.choices import KIND_TITLES, ExportChoices
from samewise.gui.jobs.session import as_saved, job_inputs, job_of, open_job, with_named_settings
from samewise.gui.state.session import Session
from samewise.gui.store.access import store_access
from samewise.gui.store.refresh import confirm_mass_deletion
from samewise.gui.widgets.basic import Label, button, named, row
from samewise.gui.widgets.messages import Dialog, confirm, tell
from samewise.jobs.files import load_job, remove_typed_values, save_job, typed_values_file
from samewise.jobs.model import Job
from samewise.jobs.outcome import Outcome
from samewise.jobs.runner import run_job
from samewise.library.workspace import Workspace
from samewise.store.errors import MassDeletionError

# A stage that took less time than this is not worth a mention.
_NOTABLE_SECONDS = 0.05
_NO_JOBS = "No job is saved here yet. Set up your work, then choose File > Save as Job."


class SaveJobDialog(Dialog):
    """Saves what is open as a job, with those of its outputs that the user leaves ticked."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self._choices = ExportChoices.of(session)
        self._workspace = Workspace.current()
        self._outputs = self._offered_outputs()

        name = self._choices.job_name or self._choices.suggested_name()
        self._name = named(QLineEdit(name), "Name")
        self._name.selectAll()
        self._list = named(QListWidget(), "Outputs")
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for output in self._outputs:
            QListWidgetItem(_described(output), self._list).setCheckState(Qt.CheckState.Checked)
        self._delete = QCheckBox("Delete from the store the records that the files no longer hold")

        advice = Label(_what_each_run_does(session), wrap=True)
        parts = row(Label("Name"), self._name), advice, self._list, self._delete
        super().__init__(parent, "Save as a job", *parts, action="Save the job")
        self._delete.setVisible(session.store is not None and bool(job_inputs(session)))
        self.resize(620, 320)

    def submit(self) -> None:
        """Save the job, asking first if that would replace another."""
        name = self._name.text().strip()
        is_taken = name.casefold() in map(str.casefold, self._workspace.job_names())
        if is_taken and name != self._choices.job_name:
            question = f"There is a job called “{name}” already."
            confirm(self, question, "Replace it", partial(self._save, name))
        else:
            self._save(name)

    def _offered_outputs(self) -> list[Export | Report]:
        """Return what has been written so far, or else the export that is being set up."""
        choices = self._choices
        if choices.written_exports:
            return [*choices.written_exports, *choices.written_reports]
        file = self._workspace.path(f"{choices.suggested_name()}.xlsx")
        return [replace(choices.export, file=str(file)), *choices.written_reports]

    def _save(self, name: str) -> None:
        try:
            job = self._job()
            typed_values, about_typed = self._keep_typed_values(name)
            save_job(self._workspace, name, replace(job, typed_values=typed_values))
        except SamewiseError as error:
            self.show_failure(error)
            return
        self._choices.job_name = name
        self._session.announce(
            "Saved. Run it again from File > Saved Jobs, "
            f'or with: samewise run "{name}"{about_typed}'
        )
        self.accept()

    def _job(self) -> Job:
        """Return the job with the ticked outputs."""
        workspace = self._workspace
        exports = []
        reports = []
        for position, output in enumerate(self._outputs):
            if self._list.item(position).checkState() != Qt.CheckState.Checked:
                continue
            if isinstance(output, Export):
                exports.append(as_saved(output, workspace))
            else:
                reports.append(replace(output, file=workspace.name_of(Path(output.file))))

        return replace(
            with_named_settings(job_of(self._session, workspace), workspace),
            exports=tuple(exports),
            reports=tuple(reports),
            delete_missing=self._delete.isChecked(),
        )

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
    """Lists the workspace's jobs, to run, open or delete."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent = parent
        self._session = session
        self._workspace = Workspace.current()
        self._job: Job | None = None

        self._list = named(QListWidget(), "Jobs")
        self._list.setFixedWidth(220)
        self._about = Label(wrap=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._open_button = button("Open in the window", self._open)
        self._delete_button = button("Delete", self._ask_to_delete, "danger")
        body = row(self._list, self._about, gap=16)
        body.setStretch(1, 1)
        where = Label(f"Workspace: {self._workspace.folder}", "muted", wrap=True)
        super().__init__(parent, "Saved jobs", body, where, action="Run")

        self.body.setStretch(0, 1)
        self.buttons.insertWidget(0, self._open_button)
        self.buttons.insertWidget(1, self._delete_button)
        self._list.currentRowChanged.connect(self._describe)
        self._list_jobs()
        self.resize(720, 380)

    def submit(self) -> None:
        """Run the selected job in the background."""
        if self._job:
            name = self._list.currentItem().text()
            _start_job(self._parent, self._session, self._workspace, name, self._job)
            self.accept()

    def _list_jobs(self) -> None:
        self._list.clear()
        self._list.addItems(self._workspace.job_names())
        self._list.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        """Load the selected job, and show what it does or why it cannot be loaded."""
        self._job = None
        self.notice.say("")
        item = self._list.currentItem()
        self._about.setText("" if item else _NO_JOBS)
        if item:
            try:
                self._job = load_job(self._workspace, item.text())
            except SamewiseError as error:
                self.show_failure(error)
            else:
                self._about.setText(_summary(self._job))

        self.main_button.setEnabled(self._job is not None)
        self._open_button.setEnabled(self._job is not None and self._job.link is None)
        self._delete_button.setEnabled(item is not None)

    def _open(self) -> None:
        assert self._job
        try:
            open_job(self._session, self._job, self._workspace)
        except SamewiseError as error:
            self.show_failure(error)
        else:
            ExportChoices.of(self._session).job_name = self._list.currentItem().text()
            self.accept()

    def _ask_to_delete(self) -> None:
        name = self._list.currentItem().text()
        question = f"Delete the job “{name}”? Its files and its store stay."
        confirm(self, question, "Delete", partial(self._delete, name))

    def _delete(self, name: str) -> None:
        try:
            self._workspace.delete_job(name)
            remove_typed_values(self._workspace, name)
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self._list_jobs()


def _start_job(
    parent: QWidget, session: Session, workspace: Workspace, name: str, job: Job
) -> None:
    """Run a job in the background. If it would delete much of a source, ask, and run it again."""
    stores = partial(store_access, session.store)

    def work(progress: Progress) -> str:
        return _outcome_text(name, run_job(job, workspace, progress, stores), progress)

    def failed(error: Exception) -> None:
        if isinstance(error, MassDeletionError):
            allowed = replace(job, allow_mass_deletion=True)
            run_again = partial(_start_job, parent, session, workspace, name, allowed)
            confirm_mass_deletion(parent, error.loss, run_again)
        else:
            session.tasks.failed.emit(error)

    session.tasks.start(work, partial(tell, parent), title=f"Running {name}", failed=failed)


def _what_each_run_does(session: Session) -> str:
    if session.store is None:
        reads = "The job reads the same files again, with the same tags and rules."
    elif job_inputs(session):
        reads = f"The job refreshes {session.store.path.name} from the same files."
    else:
        return f"From {session.store.path.name} as it then stands, each run writes:"
    return f"{reads} Each run then writes:"


def _described(output: Export | Report) -> str:
    if isinstance(output, Report):
        return f"The report, to {output.file}"
    title = KIND_TITLES[output.kind]
    if output.file:
        return f"{title}, to {output.file}"
    condition = "replacing it" if output.replace else "if it does not exist"
    return f"{title}, to the table {output.table}, {condition}"


def _summary(job: Job) -> str:
    """Return a paragraph each on the job's sources, settings, store and outputs."""
    sections = {}
    if job.sources:
        sections["Reads"] = [
            source.file or f"{source.table or 'A query'} in {source.database}"
            for source in job.sources
        ]
        sections["Matches with"] = [_settings_name(job)]
    if job.store:
        sections["Store"] = [job.store]
    if job.exports or job.reports:
        sections["Writes"] = [*map(_described, job.exports), *map(_described, job.reports)]
    if job.link and job.link.file:
        sections["Writes"] = [f"The first file, linked to the other, to {job.link.file}"]
    return "\n\n".join("\n".join([f"{heading}:", *lines]) for heading, lines in sections.items())


def _settings_name(job: Job) -> str:
    if job.find:
        return f"The default for finding {job.find}"
    if isinstance(job.settings, str):
        return job.settings or "The default for what the records list"
    return str(job.settings.get("name", "Its own settings"))


def _outcome_text(name: str, outcome: Outcome, progress: Progress) -> str:
    """Return what to tell the user once a job has run."""
    duplicates = counted(outcome.summary.duplicates, "duplicate")
    records = counted(outcome.summary.records, "record")
    paragraphs = [f"“{name}” found {duplicates} among {records}.", *outcome.lines()]
    if outcome.linked:
        paragraphs[0] = f"“{name}”: {outcome.linked.overlap}"
    times = [
        f"{stage} {seconds:.1f} s"
        for stage, seconds in progress.stage_seconds.items()
        if seconds >= _NOTABLE_SECONDS
    ]
    if times:
        paragraphs.append(", ".join(times))
    return "\n\n".join(paragraphs)
