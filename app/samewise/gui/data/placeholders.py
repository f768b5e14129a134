"""The tab of the values that count as blank, which the user can overrule or add to."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import Label, boxed, button, column, named, row
from samewise.standardise.folding import fold_text
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon

_HEADERS = ("Value", "In", "Records", "Why")
_VALUE_COLUMN = 0
_ADVICE = "Ticked values count as blank. Untick one that is real."
_ADVICE_IF_NONE = "None was found, such as N/A or 0000000000. Add any that you know."


class PlaceholdersTab(QWidget):
    """Lists the placeholders with a tick each, and keeps the user's changes in the lexicon."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Learned | None = None

        self._list = named(QTreeWidget(), "Placeholders")
        self._list.setHeaderLabels(_HEADERS)
        self._list.setRootIsDecorated(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.itemChanged.connect(self._apply_tick)

        self._advice = Label(role="muted", wrap=True)
        self._new_value = named(QLineEdit(), "Another placeholder")
        self._new_value.setPlaceholderText("Another value")
        self._new_value.returnPressed.connect(self._add_placeholder)
        add_row = row(self._new_value, button("Add", self._add_placeholder), gap=6)
        side = boxed(column(self._advice, add_row, None))
        side.setFixedWidth(220)
        self.setLayout(row(self._list, side))

    def show_learned(self, learned: Learned | None) -> None:
        """List the placeholders that were found in the records.

        `learned` is None while the records are being standardised. The old list then stays.
        """
        if learned is None:
            self._advice.setText("Looking for values that stand in for a missing one…")
            return
        if learned is self._shown:
            return
        self._shown = learned

        lexicon = self._session.lexicon
        rows = _placeholder_rows(learned, lexicon)
        with QSignalBlocker(self._list):
            self._list.clear()
            for cells in rows:
                item = QTreeWidgetItem(self._list, cells)
                overruled = fold_text(cells[_VALUE_COLUMN]) in lexicon.not_placeholders
                state = Qt.CheckState.Unchecked if overruled else Qt.CheckState.Checked
                item.setCheckState(_VALUE_COLUMN, state)
        self._advice.setText(_ADVICE if rows else _ADVICE_IF_NONE)

    def _apply_tick(self, item: QTreeWidgetItem) -> None:
        value = fold_text(item.text(_VALUE_COLUMN))
        lexicon = self._session.lexicon
        if item.checkState(_VALUE_COLUMN) == Qt.CheckState.Checked:
            lexicon = replace(lexicon, not_placeholders=_without(lexicon.not_placeholders, value))
        elif value in lexicon.placeholders:
            # The user added this value, so it is removed rather than overruled.
            lexicon = replace(lexicon, placeholders=_without(lexicon.placeholders, value))
        else:
            lexicon = replace(lexicon, not_placeholders=(*lexicon.not_placeholders, value))
        self._session.set_lexicon(lexicon)

    def _add_placeholder(self) -> None:
        value = fold_text(self._new_value.text())
        self._new_value.clear()
        lexicon = self._session.lexicon
        lexicon = replace(
            lexicon,
            placeholders=(*lexicon.placeholders, value),
            not_placeholders=_without(lexicon.not_placeholders, value),
        )
        self._session.set_lexicon(lexicon)


def _placeholder_rows(learned: Learned, lexicon: Lexicon) -> list[list[str]]:
    """Return a row for each placeholder found, then for each other value that the user named."""
    rows = []
    found = set()
    for placeholder in learned.placeholders:
        kind = placeholder.kind.capitalize()
        reason = "Too many people share it" if placeholder.shared else "Listed"
        rows.append([placeholder.value, kind, f"{placeholder.records:,}", reason])
        found.add(fold_text(placeholder.value))

    for value in lexicon.placeholders:
        if value not in found:
            rows.append([value, "", "", "You added it"])
    for value in lexicon.not_placeholders:
        if value not in found:
            rows.append([value, "", "", "You overruled it"])
    return rows


def _without(values: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(value for value in values if value != unwanted)
