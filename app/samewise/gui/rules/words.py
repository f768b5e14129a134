"""The dialog in which the user edits nicknames, placeholders, and company and address words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.wording import counted
from samewise.gui.rules.widgets import line_edit
from samewise.gui.widgets.basic import Label, button, column, named, row
from samewise.gui.widgets.file_dialogs import ask_open
from samewise.gui.widgets.messages import Dialog
from samewise.library.nickname_files import read_nicknames
from samewise.library.word_tables import edited_lexicon, nickname_rows, placeholder_rows
from samewise.standardise.lexicon import Lexicon

_WORD_HEADERS = ("Word or phrase", "Read as")
_WORD_ADVICE = "Leave “Read as” blank to ignore the word. These come before the built-in words."
_COMPANY_ADVICE = f"For example, read CDC as Child Development Center. {_WORD_ADVICE}"
_ADDRESS_ADVICE = f"For example, read MLK as Martin Luther King. {_WORD_ADVICE}"


class LexiconDialog(Dialog):
    """Shows a lexicon's tables for editing, with `note` below them.

    `save` is called with the edited lexicon. If it raises a SamewiseError, the dialog stays open.
    """

    def __init__(
        self, parent: QWidget, lexicon: Lexicon, note: str, save: Callable[[Lexicon], object]
    ) -> None:
        self._save = save
        self._lexicon = lexicon
        self._nicknames = _WordTable(
            "Nicknames", ("Formal name", "Short forms"), "Names agree if they share a row."
        )
        self._placeholders = _WordTable("Placeholders", ("Value",), "These values count as blank.")
        self._company_words = _WordTable("Company words", _WORD_HEADERS, _COMPANY_ADVICE)
        self._address_words = _WordTable("Address words", _WORD_HEADERS, _ADDRESS_ADVICE)
        self._nicknames.toolbar.addWidget(button("Import…", self._import_nicknames))

        tabs = QTabWidget()
        tabs.addTab(self._nicknames, "Nicknames")
        tabs.addTab(self._placeholders, "Placeholders")
        tabs.addTab(self._company_words, "Company words")
        tabs.addTab(self._address_words, "Address words")
        note_label = Label(note, "muted", wrap=True)
        super().__init__(parent, "Nicknames and other words", tabs, note_label, action="Save")
        restore = button("Restore the built-in tables", lambda: self._show_lexicon(Lexicon()))
        self.buttons.insertWidget(0, restore)
        self._show_lexicon(lexicon)
        self.resize(680, 560)

    def _show_lexicon(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._nicknames.set_rows(nickname_rows(lexicon))
        self._placeholders.set_rows([(value,) for value in placeholder_rows(lexicon)])
        self._company_words.set_rows(lexicon.company_words)
        self._address_words.set_rows(lexicon.address_words)

    def _import_nicknames(self) -> None:
        """Add the nicknames in a file to the table."""
        path = ask_open(self, "Import nicknames", "Nickname files (*.csv *.tsv *.txt)")
        if not path:
            return
        try:
            before = self._edited_lexicon()
            after = replace(before, nicknames=(*before.nicknames, *read_nicknames(path)))
        except SamewiseError as error:
            self.show_failure(error)
            return
        self._nicknames.set_rows(nickname_rows(after))
        added = counted(_nickname_count(after) - _nickname_count(before), "new nickname")
        self.notice.say(f"{path.name} gave {added}. Press Save to keep the table.", "success")

    def _edited_lexicon(self) -> Lexicon:
        placeholders = [value for (value,) in self._placeholders.rows()]
        return replace(
            edited_lexicon(self._lexicon, self._nicknames.pairs(), placeholders),
            company_words=self._company_words.pairs(),
            address_words=self._address_words.pairs(),
        )

    def submit(self) -> None:
        """Save the tables as they stand."""
        # Moving the focus makes a cell that is still being edited keep its text.
        self.main_button.setFocus()
        try:
            self._save(self._edited_lexicon())
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self.accept()


class _WordTable(QWidget):
    """A table of editable text, with a filter and buttons that add and remove rows."""

    def __init__(self, name: str, headers: tuple[str, ...], advice: str) -> None:
        super().__init__()
        self._tree = named(QTreeWidget(), name)
        self._tree.setRootIsDecorated(False)
        self._tree.setUniformRowHeights(True)
        self._tree.setHeaderLabels(headers)
        self._tree.setColumnWidth(0, 180)
        self._tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)

        self._filter = line_edit("Find", hint="Find")
        self._filter.textChanged.connect(self._apply_filter)
        add = button("Add", self._add_row, icon_name="add")
        remove = button("Remove", self._remove_selected)
        advice_label = Label(f"{advice} Double-click to edit.", "muted", wrap=True)
        self.toolbar = row(self._filter, add, remove, gap=6)
        self.setLayout(column(self.toolbar, self._tree, advice_label, gap=6))

    def set_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """Replace all the rows of the table."""
        self._tree.clear()
        self._tree.addTopLevelItems([_editable_item(cells) for cells in rows])
        self._apply_filter()

    def rows(self) -> list[list[str]]:
        """Return the cells of every row, including the rows that the filter hides."""
        return [self._cells(item) for item in self._items()]

    def pairs(self) -> tuple[tuple[str, str], ...]:
        """Return the rows of a table that has two columns, without those that are empty."""
        return tuple((first, second) for first, second in self.rows() if (first + second).strip())

    def _items(self) -> list[QTreeWidgetItem]:
        return [self._tree.topLevelItem(index) for index in range(self._tree.topLevelItemCount())]

    def _cells(self, item: QTreeWidgetItem) -> list[str]:
        return [item.text(index) for index in range(self._tree.columnCount())]

    def _apply_filter(self) -> None:
        wanted = self._filter.text().casefold().strip()
        for item in self._items():
            text = " ".join(self._cells(item)).casefold()
            item.setHidden(wanted not in text)

    def _add_row(self) -> None:
        """Add a row that starts with the filter's text, and let the user edit it."""
        item = _editable_item([self._filter.text().strip()])
        self._tree.insertTopLevelItem(0, item)
        self._tree.setCurrentItem(item)
        self._tree.editItem(item)

    def _remove_selected(self) -> None:
        for item in self._tree.selectedItems():
            if not item.isHidden():
                self._tree.takeTopLevelItem(self._tree.indexOfTopLevelItem(item))


def _nickname_count(lexicon: Lexicon) -> int:
    return sum(map(len, lexicon.nickname_table().values()))


def _editable_item(cells: Sequence[str]) -> QTreeWidgetItem:
    item = QTreeWidgetItem(list(cells))
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item
