"""The dialog that previews a refresh of the store from newer exports, and then applies it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.gui.state.session import Input, Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.findings import FindingsDialog, plain_header
from samewise.gui.store.guessing import guess_sources
from samewise.gui.store.refresh_file import RefreshFile
from samewise.gui.store.refresh_wording import summarise, warnings_after, warnings_before
from samewise.gui.widgets.basic import Label, Notice, button, row
from samewise.gui.widgets.messages import Message, tell
from samewise.jobs.refresh.preview import column_problem, preview_refresh
from samewise.jobs.refresh.tables import RefreshTables
from samewise.jobs.refresh.wording import corrections_lines
from samewise.store.maintenance.columns import with_old_names
from samewise.store.maintenance.refreshing import Refresh, Refreshed

# A table of records has these columns as well as the user's own.
_ADDED_COLUMNS = "old_cluster_id", "new_cluster_id", "source", "what_changed"


@dataclass(frozen=True)
class _Preview:
    """A refresh that has not been applied, with the tables that describe it."""

    refresh: Refresh
    tables: RefreshTables
    # Both of these are keyed by the name of a source. The files have the store's column names.
    files: dict[str, Source]
    column_problems: dict[str, str]


def too_many_files(session: Session, inputs: Sequence[Input]) -> str:
    """Return a message if there are more files than the store has sources, and otherwise ""."""
    if session.records is None or len(inputs) <= len(session.records.sources):
        return ""
    sources = counted(len(session.records.sources), "source")
    return (
        f"The store has {sources}, and a refresh takes one file for each source, "
        f"so it cannot take these {len(inputs)} files together."
    )


def open_refresh(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
    """Preview a refresh of the session's store, from one file for each of some of its sources."""
    obstacle = too_many_files(session, inputs)
    if obstacle:
        tell(parent, obstacle)
    else:
        RefreshDialog(parent, session, inputs).open()


def confirm_mass_deletion(parent: QWidget, loss: str, agreed: Callable[[], object]) -> None:
    """Ask whether a refresh may delete over a fifth of a source. Pressing Enter does not agree."""
    question = f"{loss} Check that the file is whole. If you go on, the store is backed up first."
    dialog = Message(parent, question, "warning", "warning", "Back up and delete")
    dialog.main_button.setDefault(False)
    dialog.cancel_button.setDefault(True)
    dialog.cancel_button.setFocus()
    dialog.accepted.connect(agreed)
    dialog.open()


class RefreshDialog(FindingsDialog):
    """This previews a refresh, asks about whatever is doubtful, and applies it as one change."""

    def __init__(self, parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        super().__init__(parent, session, inputs, "Refresh the store", action="Apply")
        self._preview: _Preview | None = None
        self._is_applied = False

        self._files = self._add_files()
        self._summary = Label(wrap=True)
        self._warnings = Notice("", "warning")
        self._partial = QCheckBox("Apply only the columns that both the file and the store have")
        self._delete = QCheckBox("Delete the records that the file lacks")
        self._overwrite = QCheckBox("Let the file overwrite the changes made by hand")
        self._overwrite.hide()
        self._add_columns = QCheckBox("Add the file's new columns to the store")
        self._add_columns.hide()
        self.parts.addWidget(self._summary)
        self.parts.addWidget(self._warnings)
        self.parts.addWidget(self._add_columns)
        self.parts.addWidget(self._partial)
        self.parts.addWidget(self.tabs, stretch=1)
        self.parts.addLayout(row(self._delete, self._overwrite, None, gap=24))

        self._export_button = button("Export what changes…", self._export_changes, "", "export")
        self.buttons.insertWidget(0, self._export_button)

        self._partial.clicked.connect(self._enable_apply)
        self._add_columns.clicked.connect(self._start_preview)
        self._delete.clicked.connect(self._start_preview)
        self._overwrite.clicked.connect(self._start_preview)
        self._start_preview()

    def _add_files(self) -> list[RefreshFile]:
        """Show each file, with a guess at the source that it is a newer export of."""
        assert self.session.records is not None
        stored = self.session.records.sources
        source_names = guess_sources([read.source for read in self.inputs], stored)

        files = []
        for read, source_name in zip(self.inputs, source_names, strict=True):
            file = RefreshFile(read, stored, source_name, self.make_reading_button(read))
            file.changed.connect(self._start_preview)
            self.parts.addWidget(file)
            files.append(file)
        return files

    @staticmethod
    def reopen(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        """Preview a refresh from the files as they have now been read."""
        open_refresh(parent, session, inputs)

    def submit(self) -> None:
        """Close, preview or apply, whichever the main button says."""
        if self._is_applied:
            self.accept()
        elif self._preview is None:
            self._start_preview()
        elif self._preview.refresh.mass_deletion:
            confirm_mass_deletion(self, self._preview.refresh.mass_deletion, self._apply)
        else:
            self._apply()

    def show_failure(self, error: Exception) -> None:
        """Show the error, and drop a preview that another change has overtaken."""
        snapshot = shown_snapshot(self.session)
        if self._preview and snapshot and not self._is_applied:
            is_overtaken = snapshot.revision != self._preview.refresh.revision
            if is_overtaken:
                self._forget_preview()
        super().show_failure(error)

    def _start_preview(self) -> None:
        self._forget_preview()
        source_names = [file.source_name for file in self._files]
        for name in source_names:
            if source_names.count(name) > 1:
                problem = f"More than one file is said to be an export of {name}."
                self.notice.say(f"{problem} Give each file a source of its own.", "warning")
                return

        store = self.store
        earlier_snapshot = shown_snapshot(self.session)
        files_as_read = {file.source_name: file.read.source for file in self._files}
        renamed = {file.source_name: file.renamed() for file in self._files}
        delete = self._delete.isChecked()
        overwrite = self._overwrite.isChecked()
        add_columns = self._add_columns.isChecked()

        def preview(progress: Progress) -> _Preview:
            files = {name: with_old_names(files_as_read[name], renamed[name]) for name in renamed}
            # The tables need a snapshot of the very revision that is previewed.
            with store.exclusively():
                before = store.snapshot(earlier_snapshot)
                refresh = preview_refresh(
                    store,
                    files,
                    progress,
                    delete_missing=delete,
                    overwrite_corrections=overwrite,
                    add_columns=add_columns,
                )
            problems = {
                source.name: column_problem(source, files[source.name])
                for source in refresh.sources
            }
            return _Preview(refresh, RefreshTables.of(before, refresh), files, problems)

        self.work(preview, self._show_preview, "Comparing with the store")

    def _forget_preview(self) -> None:
        self._preview = None
        self._export_button.setEnabled(False)
        self._partial.hide()
        self.main_button.setText("Preview")
        self._summary.setText("Nothing changes until you apply what is previewed here.")
        self._warnings.say("")
        self.show_tables({})

    def _show_preview(self, preview: _Preview) -> None:
        self._preview = preview
        refresh = preview.refresh
        self.show_tables(_with_plain_headers(preview.tables))
        self._export_button.setEnabled(True)
        self._summary.setText(summarise(refresh, applied=False))
        self._warnings.say("\n".join(warnings_before(refresh, preview.column_problems)))
        self._show_options(preview)

        unusable = sum(source.unusable for source in refresh.sources)
        if unusable:
            self.main_button.setText(f"Apply without {counted(unusable, 'row')}")
        else:
            self.main_button.setText("Apply")
        self._enable_apply()
        # Qt moves the focus to Cancel while the form is disabled.
        if self.focusWidget() in (None, self.cancel_button):
            self.tabs.setFocus()

    def _show_options(self, preview: _Preview) -> None:
        """Offer those check boxes that would make a difference."""
        sources = preview.refresh.sources
        self._partial.setVisible(any(preview.column_problems.values()))
        self._delete.setEnabled(any(source.missing and not source.unusable for source in sources))
        self._delete.setChecked(any(source.deleted for source in sources))
        has_new_columns = any(source.columns.new or source.added_columns for source in sources)
        self._add_columns.setVisible(has_new_columns)
        has_corrections = any(corrections_lines(source) for source in sources)
        self._overwrite.setVisible(has_corrections or self._overwrite.isChecked())

    def _enable_apply(self) -> None:
        assert self._preview
        has_column_problem = any(self._preview.column_problems.values())
        columns_are_agreed = self._partial.isChecked() or not has_column_problem
        self.main_button.setEnabled(self._preview.refresh.changes_anything and columns_are_agreed)

    def _apply(self) -> None:
        """Apply the preview. The user has already agreed to any mass deletion."""
        assert self._preview
        store = self.store
        refresh = self._preview.refresh
        self.work(
            lambda progress: store.refreshes.apply(refresh, progress, allow_mass_deletion=True),
            self._show_applied,
            "Refreshing",
        )

    def _show_applied(self, refreshed: Refreshed) -> None:
        assert self._preview
        self._is_applied = True
        refresh = self._preview.refresh
        self._summary.setText(summarise(refresh, applied=True))
        self._warnings.say("\n".join(warnings_after(refresh, refreshed.change)))

        message = "The store is refreshed. Edit > Undo takes all of it back."
        if any(source.added_columns for source in refresh.sources):
            message = "The store is refreshed. Edit > Undo would leave the new columns blank."
        if refreshed.backup:
            message += f" It was backed up first, as {refreshed.backup.name}."
        self.notice.say(message, "success")

        self._export_button.setText("Export what changed…")
        self.main_button.setText("Close")
        options = self._partial, self._add_columns, self._delete, self._overwrite
        for widget in (*options, self.cancel_button):
            widget.hide()
        for file in self._files:
            file.stop_asking()
        self._replace_session_inputs(self._preview)

    def _replace_session_inputs(self, preview: _Preview) -> None:
        """Make a job that is saved from now on read these files, not those that they replace."""
        inputs = [read for read in self.session.inputs if read.source.name not in preview.files]
        for file in self._files:
            source = replace(preview.files[file.source_name], name=file.source_name)
            inputs.append(replace(file.read, source=source, renamed=tuple(file.renamed().items())))
        self.session.set_inputs(inputs)

    def _export_changes(self) -> None:
        assert self._preview
        name = self.inputs[0].source.name if len(self.inputs) == 1 else self.store.name
        self.export(f"{name} changes", self._preview.tables.sheets)


def _with_plain_headers(tables: RefreshTables) -> dict[str, pa.Table]:
    """Return the tables to show. The user's own columns keep their names."""
    renamed = {}
    for caption, table in tables.tabs.items():
        added_columns = _ADDED_COLUMNS if caption in tables.records else table.column_names
        headers = [
            plain_header(name) if name in added_columns else name for name in table.column_names
        ]
        renamed[caption] = table.rename_columns(headers)
    return renamed
