"""The settings library in the window: a list to choose from, and a menu to manage it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from samewise.core.errors import SamewiseError
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.tuning.versions import VersionsDialog
from samewise.gui.rules.widgets import line_edit, menu_button
from samewise.gui.widgets.basic import Choice, Label, plain_tip, row
from samewise.gui.widgets.file_dialogs import ask_open, ask_save
from samewise.gui.widgets.messages import Dialog, confirm, show_error
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.library import drafts
from samewise.library.documents import KINDS, RULES, Document
from samewise.library.presets import preset_name
from samewise.library.settings import Entry, Scope, export
from samewise.library.targets import Target

# The caption of each level of the library, in the order in which the levels are listed.
LIBRARY_LEVELS = {
    Scope.WORKSPACE: "This workspace",
    Scope.USER: "All my workspaces",
    Scope.BUILT_IN: "Preset",
}
_LIST_WIDTH_IN_CHARACTERS = 24


class _EntryDetails(NamedTuple):
    """What the user says about settings when they put them in the library."""

    name: str
    level: Scope
    description: str


class LibraryBar(QWidget):
    """The list of the library's settings, and the Library menu beside it."""

    # The user has opened some settings.
    chosen = Signal()

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._list = _EntryList("Settings", _LIST_WIDTH_IN_CHARACTERS)
        self._list.opening.connect(self._list_entries)
        self._list.activated.connect(lambda: self._run_showing_errors(self._open_selected))

        self._menu = QMenu(self)
        self._add_action("New Blank Rules…", self._ask_to_start_blank)
        self._add_action("Make a Copy…", self.ask_to_copy)
        self._rename = self._add_action("Rename, Move or Describe…", self._ask_to_rename)
        self._versions = self._add_action("Versions…", self._open_versions)
        self._revert = self._add_action("Discard Unsaved Changes…", self._ask_to_revert)
        self._delete = self._add_action("Delete These Settings…", self._ask_to_delete)
        self._menu.addSeparator()
        self._add_action("Import Settings…", self._import)
        self._add_action("Export Settings…", partial(self._export, flat=False))
        self._export_flat = self._add_action("Export Flat…", partial(self._export, flat=True))
        self.setLayout(row(self._list, menu_button("Library", self._menu), gap=6))

        model.opened.connect(self._list_entries)
        model.opened.connect(self._enable_actions)
        model.edited.connect(self._enable_actions)
        model.copy_requested.connect(self.ask_to_copy)

    def save(self) -> None:
        """Save the document. Ask first if it needs a name, or another program has changed it."""
        model = self._model
        if model.entry is None:
            self._ask_to_add("Save in the library", "Save")
        elif model.changed_on_disk():
            question = (
                f"{model.entry.name} has been changed by another program. "
                "Replace that with your version?"
            )
            confirm(self, question, "Replace", partial(self._run_showing_errors, model.save))
        else:
            self._run_showing_errors(model.save)

    def ask_to_copy(self) -> None:
        """Ask for a name for a copy of the document, unless the user is being asked already."""
        if self.findChildren(_DetailsDialog):
            return
        advice = "Presets cannot be changed, so you edit a copy." if self._model.read_only else ""
        self._ask_to_add("Make a copy", "Copy", advice)

    def show_versions(self) -> None:
        """Open the history of the document."""
        self._run_showing_errors(self._open_versions)

    def _open_versions(self) -> None:
        VersionsDialog(self, self._model).open()

    def _ask_to_start_blank(self) -> None:
        details = _EntryDetails(self._model.library.free_name("My rules"), Scope.WORKSPACE, "")
        advice = "It starts with no rules. Its keys are a preset's, and you can change them."
        _DetailsDialog(self, "New blank rules", "Create", details, self._add_blank, advice).open()

    def _add_blank(self, details: _EntryDetails) -> None:
        model = self._model
        is_of_companies = model.session.likeliest_target is Target.ORGANISATIONS
        preset = preset_name(model.session.country, "Business" if is_of_companies else "Contact")
        keys = model.library.read(preset).keys
        document = Document(details.name, RULES, "", keys, details.description)
        self._open(model.library.add(document, details.level))

    def _add_action(self, caption: str, action: Callable[[], object]) -> QAction:
        return self._menu.addAction(caption, partial(self._run_showing_errors, action))

    def _run_showing_errors(self, action: Callable[[], object]) -> None:
        try:
            action()
        except SamewiseError as error:
            # The list may be showing settings that could not be opened.
            self._list_entries()
            show_error(self, error)

    def _list_entries(self) -> None:
        model = self._model
        level_order = list(LIBRARY_LEVELS)
        # Presets that borrow their files would make the list long, and add nothing to read.
        entries = [entry for entry in model.library.entries() if entry.path.is_file()]
        entries.sort(key=lambda entry: level_order.index(entry.level))

        # The open document comes first if it is not in the library.
        unlisted = [] if model.entry in entries else [(model.entry, model.document.name)]
        listed = [(entry, _caption(entry, model.entry)) for entry in entries]
        self._list.set_options([*unlisted, *listed])
        for index, entry in enumerate(entries, start=len(unlisted)):
            tip = plain_tip(f"{LIBRARY_LEVELS[entry.level]}\n{entry.description}".strip())
            self._list.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
        self._list.set_value(model.entry)

    def _enable_actions(self) -> None:
        model = self._model
        is_users_entry = model.entry is not None and not model.read_only
        self._rename.setEnabled(is_users_entry)
        self._versions.setEnabled(is_users_entry)
        self._delete.setEnabled(is_users_entry)
        self._revert.setEnabled(model.unsaved)
        self._export_flat.setEnabled(model.document.kind == RULES)

    def _open(self, entry: Entry) -> None:
        self._model.open(entry)
        self.chosen.emit()

    def _open_selected(self) -> None:
        entry = self._list.value()
        if isinstance(entry, Entry) and entry != self._model.entry:
            self._open(entry)

    def _ask_to_add(self, title: str, action: str, advice: str = "") -> None:
        """Ask for a name under which to add the document to the library."""
        model = self._model
        name = f"My {model.document.name}" if model.read_only else model.document.name
        free_name = model.library.free_name(name)
        suggested = _EntryDetails(free_name, Scope.WORKSPACE, model.document.description)
        _DetailsDialog(self, title, action, suggested, self._add_to_library, advice).open()

    def _add_to_library(self, details: _EntryDetails) -> None:
        """Add the document as a new entry. The unsaved changes go to it, and leave the original."""
        model = self._model
        document = replace(model.document, name=details.name, description=details.description)
        entry = model.library.add(document, details.level)
        model.forget_changes()
        self._open(entry)

    def _ask_to_rename(self) -> None:
        entry = self._model.entry
        if not entry:
            return
        details = _EntryDetails(entry.name, entry.level, self._model.document.description)
        on_submit = partial(self._change_details, entry)
        _DetailsDialog(self, "Rename, move or describe", "Change", details, on_submit).open()

    def _change_details(self, entry: Entry, details: _EntryDetails) -> None:
        model = self._model
        edited = model.document
        was_unsaved = model.unsaved
        if details.name != entry.name or details.level != entry.level:
            entry = model.library.rename(entry, details.name, details.level)
        model.library.describe(entry, details.description)

        # A draft is found by its file's path, so it has to move with the file.
        model.forget_changes()
        if was_unsaved:
            drafts.keep_draft(str(entry.path), edited)
        self._open(entry)

    def _ask_to_revert(self) -> None:
        question = f"Discard the unsaved changes to {self._model.document.name}?"
        confirm(self, question, "Discard", self._model.revert)

    def _ask_to_delete(self) -> None:
        entry = self._model.entry
        if not entry:
            return
        question = (
            f"Delete {entry.name}, with its examples? Stores that use it keep their own copy."
        )
        delete = partial(self._delete_entry, entry)
        confirm(self, question, "Delete", partial(self._run_showing_errors, delete))

    def _delete_entry(self, entry: Entry) -> None:
        self._model.library.delete(entry)
        self._model.forget_changes()
        self._open(self._model.library.entries()[0])

    def _import(self) -> None:
        patterns = " ".join(f"*.{kind}" for kind in KINDS)
        path = ask_open(self, "Import settings", f"Settings ({patterns})")
        if path:
            self._open(self._model.library.import_file(path))

    def _export(self, *, flat: bool) -> None:
        document = self._model.document
        file_name = f"{document.name}.{document.kind}"
        path = ask_save(self, "Export settings", file_name, f"Settings (*.{document.kind})")
        if not path:
            return
        written = export(document, path, flat=flat)
        names = ", ".join(sorted(file.name for file in written))
        self._model.session.announce(f"Written: {names}")


class _EntryList(NarrowChoice):
    """A drop-down list that can be refilled just before it opens."""

    opening = Signal()

    def showPopup(self) -> None:
        """Send `opening`, and then open the list."""
        self.opening.emit()
        super().showPopup()


class _DetailsDialog(Dialog):
    """Asks for the name, level and description of an entry of the library."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        action: str,
        details: _EntryDetails,
        on_submit: Callable[[_EntryDetails], None],
        advice: str = "",
    ) -> None:
        self._on_submit = on_submit
        self._name = line_edit("Name", details.name)
        self._description = line_edit("Description", details.description)
        self._description.setCursorPosition(0)
        levels = [(level, LIBRARY_LEVELS[level]) for level in (Scope.WORKSPACE, Scope.USER)]
        self._level = Choice("Available in", levels)
        self._level.set_value(details.level)

        form = QFormLayout()
        for field in (self._name, self._description, self._level):
            form.addRow(Label(field.accessibleName()), field)
        advice_labels = [Label(advice, wrap=True)] if advice else []
        super().__init__(parent, title, *advice_labels, form, action=action)
        self._name.selectAll()
        self._name.setFocus()
        self.setMinimumWidth(560)

    def submit(self) -> None:
        """Pass on the details, and stay open with the error if they are refused."""
        details = _EntryDetails(
            name=self._name.text().strip(),
            level=Scope(str(self._level.value())),
            description=self._description.text().strip(),
        )
        try:
            self._on_submit(details)
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self.accept()


def _caption(entry: Entry, open_entry: Entry | None) -> str:
    """Return the entry's name, with a note if it is shared or has unsaved changes."""
    notes = []
    if entry.level is Scope.USER:
        notes.append("all workspaces")
    if entry != open_entry and drafts.has_draft(str(entry.path)):
        notes.append("unsaved")
    if not notes:
        return entry.name
    return f"{entry.name} ({', '.join(notes)})"
