"""The values that count as blank, which the user can overrule or add to."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.gui.session import Session
from samewise.gui.widgets import Label, boxed, button, column, named, row
from samewise.standardise.folding import fold_text
from samewise.standardise.learned import Learned

_ADVICE = "Ticked values count as blank. Untick one that is real."


class PlaceholdersTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Learned | None = None
        self._list = named(QTreeWidget(), "Placeholders")
        self._list.setHeaderLabels(["Value", "In", "Records", "Why"])
        self._list.setRootIsDecorated(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.itemChanged.connect(self._take_tick)
        self._advice = Label(role="muted", wrap=True)
        self._new = named(QLineEdit(), "Another placeholder")
        self._new.setPlaceholderText("Another value")
        self._new.returnPressed.connect(self._add)
        side = boxed(column(self._advice, row(self._new, button("Add", self._add), gap=6), None))
        side.setFixedWidth(220)
        self.setLayout(row(self._list, side))

    def show_learned(self, learned: Learned | None) -> None:
        """None while the records are being standardised: the earlier list then stays in sight."""
        if learned is None:
            self._advice.setText("Looking for values that stand in for a missing one…")
        if learned is None or learned is self._shown:
            return
        self._shown, lexicon = learned, self._session.lexicon
        lines = [
            [
                one.value,
                one.kind.capitalize(),
                f"{one.records:,}",
                "Too many people share it" if one.shared else "Listed",
            ]
            for one in learned.placeholders
        ]
        found = {fold_text(one.value) for one in learned.placeholders}
        lines += [[value, "", "", "You added it"] for value in lexicon.placeholders if value not in found]
        lines += [[value, "", "", "You overruled it"] for value in lexicon.not_placeholders if value not in found]
        with QSignalBlocker(self._list):
            self._list.clear()
            for line in lines:
                item = QTreeWidgetItem(self._list, line)
                overruled = fold_text(line[0]) in lexicon.not_placeholders
                item.setCheckState(0, Qt.CheckState.Unchecked if overruled else Qt.CheckState.Checked)
        self._advice.setText(_ADVICE if lines else "None was found, such as N/A or 0000000000. Add any that you know.")

    def _take_tick(self, item: QTreeWidgetItem) -> None:
        value, lexicon = fold_text(item.text(0)), self._session.lexicon
        if item.checkState(0) == Qt.CheckState.Checked:
            lexicon = replace(lexicon, not_placeholders=_without(lexicon.not_placeholders, value))
        elif value in lexicon.placeholders:
            lexicon = replace(lexicon, placeholders=_without(lexicon.placeholders, value))
        else:
            lexicon = replace(lexicon, not_placeholders=(*lexicon.not_placeholders, value))
        self._session.set_lexicon(lexicon)

    def _add(self) -> None:
        value, lexicon = fold_text(self._new.text()), self._session.lexicon
        self._new.clear()
        kept = _without(lexicon.not_placeholders, value)
        self._session.set_lexicon(replace(lexicon, placeholders=(*lexicon.placeholders, value), not_placeholders=kept))


def _without(values: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(value for value in values if value != unwanted)
