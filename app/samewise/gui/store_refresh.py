"""Refreshing a source of the store from a newer export: a preview, and then all of it or nothing."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.gui.session import Input, Session
from samewise.gui.store_incoming import FindingsDialog, likeness
from samewise.gui.store_words import first_few, side_effects
from samewise.gui.widgets import Choice, Label, Notice, boxed, button, row
from samewise.progress import Progress
from samewise.store.refreshing import Refresh
from samewise.store.results import Change
from samewise.wording import counted
from samewise.workspace.store_tables import RefreshTables


class RefreshDialog(FindingsDialog):
    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        assert session.records is not None
        sources = session.records.sources
        self._found: tuple[Refresh, RefreshTables] | None = None
        self._applied = False
        self._source = Choice("Source", ((one.name, one.name) for one in sources))
        self._source.set_value(
            max(sources, key=lambda one: (likeness(one, read.source), one.name == read.source.name)).name
        )
        self._which = boxed(row(Label("It is a newer export of"), self._source, None))
        self._summary, self._warnings = Label(wrap=True), Notice("", "warning")
        self._delete = QCheckBox("Delete the records that the file lacks")
        parts = self._which, self._summary, self._warnings
        super().__init__(parent, session, read, "Refresh the store", *parts, action="Apply")
        self.parts.addWidget(self._delete)
        self._export = button("Export what changes…", self._export_changes, icon_name="export")
        self.buttons.insertWidget(0, self._export)
        self._which.setVisible(len(sources) > 1)
        self._source.activated.connect(self._preview)
        self._delete.clicked.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        store, earlier, file = self.store, self.session.snapshot, self.read.source
        source, delete = str(self._source.value()), self._delete.isChecked()

        def work(progress: Progress) -> tuple[Refresh, RefreshTables]:
            while True:
                before = store.snapshot(earlier)
                preview = store.preview_refresh(file, source, delete_missing=delete, progress=progress)
                if preview.revision == before.revision:
                    return preview, RefreshTables.of(before, file, preview)

        self._forget_preview()
        self.work(work, self._show_preview, "Comparing the file with the store")

    def _forget_preview(self) -> None:
        self._found = None
        self._export.setEnabled(False)
        self.main_button.setText("Preview")
        self._summary.setText("Nothing changes until you apply what is previewed here.")
        self._warnings.say("")
        self.show_tables({})

    def _show_preview(self, found: tuple[Refresh, RefreshTables]) -> None:
        preview, tables = self._found = found
        self.show_tables(tables.tabs)
        self._export.setEnabled(True)
        rejected = len(tables.rejected)
        changes = bool(preview.added or preview.updated or preview.deleted)
        self._summary.setText(_summary(preview, tables, applied=False) if changes else _no_change(preview))
        self._warnings.say("\n".join(_warnings(preview, rejected)))
        self._delete.setEnabled(bool(preview.missing) and not rejected)
        self._delete.setChecked(bool(preview.deleted))
        self.main_button.setText(f"Apply without {counted(rejected, 'row')}" if rejected else "Apply")
        self.main_button.setEnabled(changes)
        if self.cancel_button.hasFocus():
            self.tabs.setFocus()

    def submit(self) -> None:
        if self._applied:
            self.accept()
        elif self._found is None:
            self._preview()
        else:
            store, preview = self.store, self._found[0]
            self.work(lambda progress: store.refresh(preview, progress), self._show_applied, "Refreshing")

    def show_failure(self, error: Exception) -> None:
        snapshot = self.session.snapshot
        if self._found and not self._applied and snapshot and snapshot.revision != self._found[0].revision:
            self._forget_preview()
        super().show_failure(error)

    def _show_applied(self, _: Change) -> None:
        assert self._found
        preview, tables = self._found
        self._applied = True
        self._summary.setText(_summary(preview, tables, applied=True))
        self.notice.say("The store is refreshed. Edit > Undo takes all of it back.", "success")
        self._export.setText("Export what changed…")
        self.main_button.setText("Close")
        for widget in (self._which, self._delete, self.reading, self.cancel_button):
            widget.hide()
        # A job that is saved now must read this file, not the one that it replaces.
        others = [one for one in self.session.inputs if one.source.name != preview.source]
        self.session.set_inputs([*others, replace(self.read, source=replace(self.read.source, name=preview.source))])

    def _export_changes(self) -> None:
        if self._found:
            self.export("changes", self._found[1].sheets)


def _summary(preview: Refresh, tables: RefreshTables, *, applied: bool) -> str:
    kept = preview.missing - preview.deleted
    counts = f"{preview.added:,} added, {preview.updated:,} changed, {preview.deleted:,} deleted"
    return (
        f"{'Done' if applied else 'Preview'}: {counts} and {preview.unchanged:,} unchanged. "
        + f"The store keeps {counted(kept, 'record')} that the file lacks. " * bool(kept)
        + f"{counted(tables.with_new_id, 'record')} {'got' if applied else 'would get'} another cluster ID."
    )


def _no_change(preview: Refresh) -> str:
    missing = f" It lacks {counted(preview.missing, 'record')} of the store." if preview.missing else ""
    return f"The file has nothing new or changed.{missing}"


def _warnings(preview: Refresh, rejected: int) -> list[str]:
    lines = []
    if rejected:
        lines.append(f"{counted(rejected, 'row')} cannot be used. Nothing is deleted while any row is rejected.")
    if preview.added and preview.missing and not preview.updated + preview.unchanged:
        lines.append("No ID in the file is in the store. Check that it is the right file, and that its IDs are intact.")
    if preview.absent_columns:
        lines.append(f"Columns that the file lacks stay as they are: {first_few(preview.absent_columns)}.")
    if preview.ignored_columns:
        lines.append(f"Columns that the store lacks are left out: {first_few(preview.ignored_columns)}.")
    return lines + side_effects(preview.change)
