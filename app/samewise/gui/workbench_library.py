"""The settings library in the window: the list to choose from, and the menu that copies, renames and exports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from samewise.errors import SamewiseError
from samewise.gui.file_dialogs import ask_open, ask_save
from samewise.gui.messages import Dialog, confirm, show_error
from samewise.gui.narrow_choice import NarrowChoice
from samewise.gui.widgets import Choice, Label, plain_tip, row
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_widgets import line_edit, menu_button
from samewise.workspace import drafts
from samewise.workspace.documents import KINDS, RULES
from samewise.workspace.library import Entry, Level, export

LIBRARY_LEVELS = {Level.WORKSPACE: "This workspace", Level.USER: "All my workspaces", Level.BUILT_IN: "Preset"}


class LibraryBar(QWidget):
    """`chosen` says that the user has opened some settings."""

    chosen = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._list = _Listing("Settings", 24)
        self._list.opening.connect(self.list_entries)
        self._list.activated.connect(lambda: self._guarded(self._open_chosen))
        menu = QMenu(self)
        self._add(menu, "Make a Copy…", self.ask_to_copy)
        self._rename = self._add(menu, "Rename, Move or Describe…", self._ask_to_rename)
        self._revert = self._add(menu, "Discard Unsaved Changes…", self._ask_to_revert)
        self._delete = self._add(menu, "Delete These Settings…", self._ask_to_delete)
        menu.addSeparator()
        self._add(menu, "Import Settings…", self._import)
        self._add(menu, "Export Settings…", partial(self._export, flat=False))
        self._flat = self._add(menu, "Export Flat…", partial(self._export, flat=True))
        self.setLayout(row(self._list, menu_button("Library", menu), gap=6))
        bench.opened.connect(self.list_entries)
        bench.opened.connect(self._enable)
        bench.edited.connect(self._enable)
        bench.copy_requested.connect(self.ask_to_copy)

    def list_entries(self) -> None:
        bench = self._bench
        entries = sorted(bench.library.entries(), key=lambda entry: list(LIBRARY_LEVELS).index(entry.level))
        unlisted = [] if bench.entry in entries else [(bench.entry, bench.document.name)]
        self._list.set_options([*unlisted, *((entry, _caption(entry, bench.entry)) for entry in entries)])
        for place, entry in enumerate(entries, len(unlisted)):
            tip = plain_tip(f"{LIBRARY_LEVELS[entry.level]}\n{entry.description}".strip())
            self._list.setItemData(place, tip, Qt.ItemDataRole.ToolTipRole)
        self._list.set_value(bench.entry)

    def save(self) -> None:
        bench = self._bench
        if bench.entry is None:
            self._ask_for_name("Save in the library", "Save", "", self._file_as)
        elif bench.changed_on_disk():
            question = f"{bench.entry.name} has been changed by another program. Replace that with your version?"
            confirm(self, question, "Replace", partial(self._guarded, bench.save))
        else:
            self._guarded(bench.save)

    def ask_to_copy(self) -> None:
        if not self.findChildren(_NameDialog):
            advice = "Presets cannot be changed, so you edit a copy." if self._bench.read_only else ""
            self._ask_for_name("Make a copy", "Copy", advice, self._file_as)

    def _add(self, menu: QMenu, caption: str, action: Callable[[], object]) -> QAction:
        return menu.addAction(caption, partial(self._guarded, action))

    def _guarded(self, action: Callable[[], object]) -> None:
        try:
            action()
        except SamewiseError as error:
            self.list_entries()
            show_error(self, error)

    def _enable(self) -> None:
        bench = self._bench
        for action in (self._rename, self._delete):
            action.setEnabled(bench.entry is not None and not bench.read_only)
        self._revert.setEnabled(bench.unsaved)
        self._flat.setEnabled(bench.document.kind == RULES)

    def _open(self, entry: Entry) -> None:
        self._bench.open(entry)
        self.chosen.emit()

    def _open_chosen(self) -> None:
        if isinstance(entry := self._list.value(), Entry) and entry != self._bench.entry:
            self._open(entry)

    def _ask_for_name(self, title: str, action: str, advice: str, named_as: Callable[[str, Level, str], None]) -> None:
        bench = self._bench
        name = bench.library.free_name(f"My {bench.document.name}" if bench.read_only else bench.document.name)
        _NameDialog(self, title, action, advice, (name, Level.WORKSPACE, bench.document.description), named_as).open()

    def _file_as(self, name: str, level: Level, description: str) -> None:
        """The copy takes the unsaved changes with it."""
        bench = self._bench
        entry = bench.library.add(replace(bench.document, name=name, description=description), level)
        bench.forget_changes()
        self._open(entry)

    def _ask_to_rename(self) -> None:
        if entry := self._bench.entry:
            details = entry.name, entry.level, self._bench.document.description
            _NameDialog(self, "Rename, move or describe", "Change", "", details, partial(self._refile, entry)).open()

    def _refile(self, entry: Entry, name: str, level: Level, description: str) -> None:
        bench = self._bench
        edited, unsaved = bench.document, bench.unsaved
        if (name, level) != (entry.name, entry.level):
            entry = bench.library.rename(entry, name, level)
        bench.library.describe(entry, description)
        bench.forget_changes()
        if unsaved:
            drafts.keep_draft(str(entry.path), edited)
        self._open(entry)

    def _ask_to_revert(self) -> None:
        confirm(self, f"Discard the unsaved changes to {self._bench.document.name}?", "Discard", self._bench.revert)

    def _ask_to_delete(self) -> None:
        if entry := self._bench.entry:
            question = f"Delete {entry.name}, with its examples? Stores that use it keep their own copy."
            confirm(self, question, "Delete", partial(self._guarded, partial(self._delete_entry, entry)))

    def _delete_entry(self, entry: Entry) -> None:
        self._bench.library.delete(entry)
        self._bench.forget_changes()
        self._open(self._bench.library.entries()[0])

    def _import(self) -> None:
        if path := ask_open(self, "Import settings", f"Settings ({' '.join(f'*.{kind}' for kind in KINDS)})"):
            self._open(self._bench.library.import_file(path))

    def _export(self, *, flat: bool) -> None:
        document = self._bench.document
        if path := ask_save(
            self, "Export settings", f"{document.name}.{document.kind}", f"Settings (*.{document.kind})"
        ):
            written = export(document, path, flat=flat)
            self._bench.session.announce(f"Written: {', '.join(sorted(file.name for file in written))}")


class _Listing(NarrowChoice):
    opening = Signal()

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


class _NameDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        action: str,
        advice: str,
        details: tuple[str, Level, str],
        named_as: Callable[[str, Level, str], None],
    ) -> None:
        self._named_as = named_as
        name, level, description = details
        self._name = line_edit("Name", name)
        self._description = line_edit("Description", description)
        self._description.setCursorPosition(0)
        self._level = Choice("Available in", ((one, LIBRARY_LEVELS[one]) for one in (Level.WORKSPACE, Level.USER)))
        self._level.set_value(level)
        form = QFormLayout()
        for field in (self._name, self._description, self._level):
            form.addRow(Label(field.accessibleName()), field)
        super().__init__(parent, title, *([Label(advice, wrap=True)] if advice else []), form, action=action)
        self._name.selectAll()
        self._name.setFocus()
        self.setMinimumWidth(560)

    def submit(self) -> None:
        try:
            self._named_as(self._name.text().strip(), Level(str(self._level.value())), self._description.text().strip())
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self.accept()


def _caption(entry: Entry, open_entry: Entry | None) -> str:
    notes = ["all workspaces"] * (entry.level is Level.USER)
    notes += ["unsaved"] * (entry != open_entry and drafts.has_draft(str(entry.path)))
    return entry.name + (f" ({', '.join(notes)})" if notes else "")
