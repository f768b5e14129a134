"""The nickname and placeholder tables, as the user edits them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.errors import SamewiseError
from samewise.gui.messages import Dialog
from samewise.gui.widgets import Label, button, column, named, row
from samewise.gui.workbench_widgets import line_edit
from samewise.standardise.lexicon import Lexicon
from samewise.workspace.word_tables import edited_lexicon, nickname_rows, placeholder_rows


class WordsDialog(Dialog):
    """`save` may raise a SamewiseError."""

    def __init__(self, parent: QWidget, lexicon: Lexicon, note: str, save: Callable[[Lexicon], object]) -> None:
        self._save, self._lexicon = save, lexicon
        self._nicknames = _Words("Nicknames", ("Formal name", "Short forms"), "Names agree if they share a row.")
        self._placeholders = _Words("Placeholders", ("Value",), "These values count as blank.")
        tabs = QTabWidget()
        tabs.addTab(self._nicknames, "Nicknames")
        tabs.addTab(self._placeholders, "Placeholders")
        super().__init__(parent, "Nicknames and placeholders", tabs, Label(note, "muted", wrap=True), action="Save")
        self.buttons.insertWidget(0, button("Restore the built-in tables", lambda: self._fill(Lexicon())))
        self._fill(lexicon)
        self.resize(680, 560)

    def _fill(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._nicknames.fill(nickname_rows(lexicon))
        self._placeholders.fill([(value,) for value in placeholder_rows(lexicon)])

    def submit(self) -> None:
        self.main_button.setFocus()
        nicknames = [(formal, shorts) for formal, shorts in self._nicknames.rows()]
        try:
            self._save(edited_lexicon(self._lexicon, nicknames, [value for (value,) in self._placeholders.rows()]))
        except SamewiseError as error:
            self.show_failure(error)
        else:
            self.accept()


class _Words(QWidget):
    def __init__(self, name: str, headers: tuple[str, ...], advice: str) -> None:
        super().__init__()
        self._tree = named(QTreeWidget(), name)
        self._tree.setRootIsDecorated(False)
        self._tree.setUniformRowHeights(True)
        self._tree.setHeaderLabels(headers)
        self._tree.setColumnWidth(0, 180)
        self._tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._filter = line_edit("Find", hint="Find")
        self._filter.textChanged.connect(self._narrow)
        top = row(self._filter, button("Add", self._add, icon_name="add"), button("Remove", self._remove), gap=6)
        self.setLayout(column(top, self._tree, Label(f"{advice} Double-click to edit.", "muted"), gap=6))

    def fill(self, rows: Sequence[Sequence[str]]) -> None:
        self._tree.clear()
        self._tree.addTopLevelItems([_editable(cells) for cells in rows])
        self._narrow()

    def rows(self) -> list[list[str]]:
        return [self._cells(item) for item in self._items()]

    def _items(self) -> list[QTreeWidgetItem]:
        return [self._tree.topLevelItem(place) for place in range(self._tree.topLevelItemCount())]

    def _cells(self, item: QTreeWidgetItem) -> list[str]:
        return [item.text(place) for place in range(self._tree.columnCount())]

    def _narrow(self) -> None:
        wanted = self._filter.text().casefold().strip()
        for item in self._items():
            item.setHidden(wanted not in " ".join(self._cells(item)).casefold())

    def _add(self) -> None:
        self._tree.insertTopLevelItem(0, item := _editable([self._filter.text().strip()]))
        self._tree.setCurrentItem(item)
        self._tree.editItem(item)

    def _remove(self) -> None:
        for item in self._tree.selectedItems():
            if not item.isHidden():
                self._tree.takeTopLevelItem(self._tree.indexOfTopLevelItem(item))


def _editable(cells: Sequence[str]) -> QTreeWidgetItem:
    item = QTreeWidgetItem(list(cells))
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item
