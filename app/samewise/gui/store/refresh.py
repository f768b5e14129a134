"""Refreshing a source of the store from a newer export: a preview, and then all of it or nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.gui.state.session import Input, Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.columns import RenamedColumns
from samewise.gui.store.findings import FindingsDialog, likeness
from samewise.gui.store.words import side_effects
from samewise.gui.widgets.basic import Choice, Label, Notice, boxed, button, row
from samewise.gui.widgets.messages import Message
from samewise.jobs.refresh.preview import column_problem, preview_refresh
from samewise.jobs.refresh.tables import RefreshTables
from samewise.jobs.refresh.wording import columns_lines, corrections_lines
from samewise.store.maintenance.columns import pair_columns, with_old_names
from samewise.store.maintenance.refreshing import Refresh, Refreshed, SourceRefresh
from samewise.store.maintenance.summaries import moved_records


@dataclass(frozen=True)
class _Preview:
    """A refresh from `file`, whose columns have the store's names, and any problem with those."""

    refresh: Refresh
    tables: RefreshTables
    file: Source
    column_problem: str

    @property
    def source(self) -> SourceRefresh:
        return self.refresh.sources[0]


def confirm_mass_deletion(parent: QWidget, loss: str, agreed: Callable[[], object]) -> None:
    """Ask whether a refresh may delete over a fifth of a source. Pressing Enter does not agree."""
    question = f"{loss} Check that the file is whole. If you go on, the store is backed up first."
    dialog = Message(parent, question, "warning", "warning", "Back up and delete")
    dialog.main_button.setDefault(False)
    dialog.cancel_button.setDefault(True)
    dialog.cancel_button.setFocus()
    dialog.accepted.connect(agreed)
    dialog.open()


def open_refresh(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
    """Preview a refresh of the session's store."""
    RefreshDialog(parent, session, inputs[0]).open()


class RefreshDialog(FindingsDialog):
    """Previews a refresh from one file, asks about whatever is doubtful, and applies it."""

    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        assert session.records is not None
        self._stored = {source.name: source for source in session.records.sources}
        self._found: _Preview | None = None
        self._applied = False

        def fit(name: str) -> tuple[float, bool]:
            return likeness(self._stored[name], read.source), name == read.source.name

        self._source = Choice("Source", ((name, name) for name in self._stored))
        self._source.set_value(max(self._stored, key=fit))
        self._which = boxed(row(Label("It is a newer export of"), self._source, None))
        self._summary = Label(wrap=True)
        self._warnings = Notice("", "warning")
        self._columns = RenamedColumns()
        self._partial = QCheckBox("Apply only the columns that both the file and the store have")
        self._delete = QCheckBox("Delete the records that the file lacks")
        self._overwrite = QCheckBox("Let the file overwrite the changes made by hand")
        parts = self._which, self._summary, self._warnings, self._columns, self._partial
        super().__init__(parent, session, read, "Refresh the store", *parts, action="Apply")

        self.parts.addLayout(row(self._delete, self._overwrite, None, gap=24))
        self._export = button("Export what changes…", self._export_changes, icon_name="export")
        self.buttons.insertWidget(0, self._export)
        self._which.setVisible(len(self._stored) > 1)
        self._overwrite.hide()

        self._source.activated.connect(self._choose_source)
        self._columns.changed.connect(self._preview)
        self._partial.clicked.connect(self._enable_apply)
        self._delete.clicked.connect(self._preview)
        self._overwrite.clicked.connect(self._preview)
        self._choose_source()

    def submit(self) -> None:
        """Close, preview or apply, whichever the main button says."""
        if self._applied:
            self.accept()
        elif self._found is None:
            self._preview()
        elif self._found.refresh.mass_deletion:
            confirm_mass_deletion(self, self._found.refresh.mass_deletion, self._apply)
        else:
            self._apply()

    def show_failure(self, error: Exception) -> None:
        """Show the error, and drop a preview that another change has overtaken."""
        snapshot = shown_snapshot(self.session)
        if (
            self._found
            and not self._applied
            and snapshot
            and snapshot.revision != self._found.refresh.revision
        ):
            self._forget_preview()
        super().show_failure(error)

    def _choose_source(self) -> None:
        stored = self._stored[str(self._source.value())]
        self._columns.ask_about(
            pair_columns(stored.table.column_names, self.read.source.table.column_names)
        )
        self._preview()

    def _preview(self) -> None:
        store = self.store
        earlier = shown_snapshot(self.session)
        as_read = self.read.source
        name = str(self._source.value())
        renamed = self._columns.renamed()
        delete = self._delete.isChecked()
        overwrite = self._overwrite.isChecked()

        def work(progress: Progress) -> _Preview:
            file = with_old_names(as_read, renamed)
            with store.exclusively():
                before = store.snapshot(earlier)
                refresh = preview_refresh(
                    store,
                    {name: file},
                    progress,
                    delete_missing=delete,
                    overwrite_corrections=overwrite,
                )
            return _Preview(
                refresh,
                RefreshTables.of(before, refresh),
                file,
                column_problem(refresh.sources[0], file),
            )

        self._forget_preview()
        self.work(work, self._show_preview, "Comparing the file with the store")

    def _forget_preview(self) -> None:
        self._found = None
        self._export.setEnabled(False)
        self._partial.hide()
        self.main_button.setText("Preview")
        self._summary.setText("Nothing changes until you apply what is previewed here.")
        self._warnings.say("")
        self.show_tables({})

    def _show_preview(self, found: _Preview) -> None:
        self._found = found
        source = found.source
        self.show_tables(found.tables.tabs)
        self._export.setEnabled(True)
        self._summary.setText(_summary(found.refresh, applied=False))
        self._warnings.say("\n".join(_warnings(found)))

        self._partial.setVisible(bool(found.column_problem))
        self._delete.setEnabled(bool(source.missing) and not source.unusable)
        self._delete.setChecked(bool(source.deleted))
        self._overwrite.setVisible(self._overwrite.isChecked() or bool(corrections_lines(source)))
        self.main_button.setText(
            f"Apply without {counted(source.unusable, 'row')}" if source.unusable else "Apply"
        )
        self._enable_apply()
        if self.cancel_button.hasFocus():
            self.tabs.setFocus()

    def _enable_apply(self) -> None:
        assert self._found
        columns_settled = self._partial.isChecked() or not self._found.column_problem
        self.main_button.setEnabled(self._found.refresh.changes_anything and columns_settled)

    def _apply(self) -> None:
        assert self._found
        store = self.store
        refresh = self._found.refresh
        self.work(
            lambda progress: store.refreshes.apply(refresh, progress, allow_mass_deletion=True),
            self._show_applied,
            "Refreshing",
        )

    def _show_applied(self, refreshed: Refreshed) -> None:
        assert self._found
        self._applied = True
        self._summary.setText(_summary(self._found.refresh, applied=True))
        self._warnings.say(
            "\n".join([*columns_lines(self._found.source), *side_effects(refreshed.change)])
        )
        backup = f" It was backed up first, as {refreshed.backup.name}." if refreshed.backup else ""
        self.notice.say(
            f"The store is refreshed. Edit > Undo takes all of it back.{backup}", "success"
        )
        self._export.setText("Export what changed…")
        self.main_button.setText("Close")
        choices = self._which, self._columns, self._partial, self._delete, self._overwrite
        for widget in (*choices, self.reading, self.cancel_button):
            widget.hide()

        # A job that is saved now must read this file, not the one that it replaces.
        file = replace(self._found.file, name=self._found.source.name)
        read = replace(self.read, source=file, renamed=tuple(self._columns.renamed().items()))
        others = [other for other in self.session.inputs if other.source.name != file.name]
        self.session.set_inputs([*others, read])

    def _export_changes(self) -> None:
        if self._found:
            self.export("changes", self._found.tables.sheets)


def _summary(refresh: Refresh, *, applied: bool) -> str:
    (source,) = refresh.sources
    if source.added or source.updated or source.deleted:
        counts = f"{source.added:,} added, {source.updated:,} changed, {source.deleted:,} deleted"
        sentences = [
            f"{'Done' if applied else 'Preview'}: {counts} and {source.unchanged:,} unchanged."
        ]
    else:
        sentences = ["The file has nothing new or changed."]

    if source.missing > source.deleted:
        sentences.append(
            f"The store keeps {counted(source.missing, 'record')} that the file lacks."
        )
    if moved := moved_records(refresh.change.moves):
        sentences.append(
            f"{counted(moved, 'record')} {'got' if applied else 'would get'} another cluster ID."
        )
    return " ".join([*sentences, *corrections_lines(source)])


def _warnings(found: _Preview) -> list[str]:
    source = found.source
    lines = []
    if found.column_problem:
        lines.append(f"{found.column_problem} Say below how to go on.")
    if found.refresh.mass_deletion:
        lines.append(found.refresh.mass_deletion)
    if source.unusable:
        lines.append(
            f"{counted(source.unusable, 'row')} cannot be used. Nothing is deleted while any row is rejected."
        )
    if source.added and source.missing and not source.updated + source.unchanged:
        lines.append(
            "No ID in the file is in the store. Check that it is the right file, and that its IDs are intact."
        )
    return [*lines, *columns_lines(source), *side_effects(found.refresh.change)]
