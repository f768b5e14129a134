"""Records side by side, a column each, with the values that differ marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QTableView

from samewise.arrays import Ints
from samewise.gui.tables import DISPLAY, LEFT, ROOT, TOOL_TIP, Blocks, Index, Row, TableView, one_line
from samewise.gui.theme import colours
from samewise.gui.widgets import plain_tip
from samewise.sources.records import Records
from samewise.tags import Tag
from samewise.workspace.fields import field_values, fields_of

DIFFERENT, RESTYLED, MISSING = "≠", "≈", "—"
LEGEND = f"{DIFFERENT} differs · {RESTYLED} differs only in case or punctuation · {MISSING} blank"
_BACKGROUND, _FOREGROUND = int(Qt.ItemDataRole.BackgroundRole), int(Qt.ItemDataRole.ForegroundRole)
_RECORDS_SAMPLED = 64
_NARROWEST, _WIDEST = 140, 420
_WIDEST_NAME = 170


def _gist(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _usual(values: Sequence[str]) -> str:
    """The commonest spelling of the commonest value; on a tie, the first."""
    filled = [value for value in values if value.strip()]
    gists, spellings = Counter(map(_gist, filled)), Counter(filled)
    return max(filled, key=lambda value: (gists[_gist(value)], spellings[value]), default="")


class SideBySideModel(QAbstractTableModel):
    """A row for each field. A value is marked where it is not the one that most of the records have.

    Only tagged fields are also shaded, since the others played no part in the match.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: Ints = np.empty(0, np.int64)
        self._names: list[str] = []
        self._tagged: list[bool] = []
        self._usual: list[str | None] = []
        self._caption: Callable[[int], str] = str
        self._values = Blocks(0, lambda start, stop: ())

    def set_records(self, records: Records, rows: Ints, caption: Callable[[int], str]) -> None:
        fields = fields_of(records)
        sample = field_values(records, fields, rows[:_RECORDS_SAMPLED])
        usual = {field: _usual([values[at] for values in sample]) for at, field in enumerate(fields)}
        fields = [field for field in fields if usual[field] or len(rows) > _RECORDS_SAMPLED]
        several = len(records.sources) > 1

        def fetch(start: int, stop: int) -> Sequence[Row]:
            values = field_values(records, fields, rows[start:stop])
            names = [records.sources[place].name for place in records.source_of(rows[start:stop])]
            return [[name, *own] for name, own in zip(names, values, strict=True)] if several else values

        self.beginResetModel()
        self.rows, self._caption, self._values = rows, caption, Blocks(len(rows), fetch)
        self._names = ["Source"] * several + [field.name for field in fields]
        self._tagged = [False] * several + [field.tag is not None for field in fields]
        self._usual = [None] * several
        self._usual += [None if field.tag is Tag.UNIQUE_ID else usual[field] for field in fields]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOL_TIP, _BACKGROUND, _FOREGROUND):
            return None
        value, usual = self._values[index.column()][index.row()], self._usual[index.row()]
        if not value.strip():
            mark = MISSING
        elif usual is None or value == usual:
            mark = ""
        else:
            mark = RESTYLED if _gist(value) == _gist(usual) else DIFFERENT
        if role == DISPLAY:
            return f"{mark} {one_line(value)}".strip()
        if role == TOOL_TIP:
            return plain_tip(f"{value}\ndiffers from\n{usual}" if usual and mark in (RESTYLED, DIFFERENT) else value)
        if role == _BACKGROUND:
            return QColor(colours().different_soft) if mark == DIFFERENT and self._tagged[index.row()] else None
        return QColor(colours().faint if mark == MISSING else colours().different) if mark else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return self._caption(section) if role == DISPLAY and section < len(self.rows) else None
        if role not in (DISPLAY, TOOL_TIP) or section >= len(self._names):
            return None
        return one_line(self._names[section]) if role == DISPLAY else plain_tip(self._names[section])


class SideBySide(TableView):
    """The user picks records by their columns, and `picked` then says that `picked_rows` has changed."""

    picked = Signal()

    def __init__(self, name: str = "Records side by side") -> None:
        self._model = SideBySideModel()
        super().__init__(name, self._model)
        self._picking_for_user = False
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setShowGrid(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.verticalHeader().show()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.verticalHeader().setDefaultAlignment(LEFT)
        self.verticalHeader().setMaximumWidth(_WIDEST_NAME)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.selectionModel().selectionChanged.connect(self._tell_of_picking)

    def show_records(
        self, records: Records, rows: Ints | Sequence[int], caption: Callable[[int], str] | None = None
    ) -> None:
        """`caption` gives the heading for a place in `rows`. Fields that are blank in all of them are left out."""
        self._model.set_records(records, np.asarray(rows, np.int64), caption or (lambda place: f"Record {place + 1}"))
        self._share_width()

    def show_nothing(self) -> None:
        self.show_records(Records(()), ())

    def picked_rows(self) -> list[int]:
        ranges: Any = self.selectionModel().selection()
        places = sorted({place for part in ranges for place in range(part.left(), part.right() + 1)})
        return self._model.rows[places].tolist()

    def pick_rows(self, rows: Sequence[int]) -> None:
        """This does not send `picked`."""
        places = np.flatnonzero(np.isin(self._model.rows, rows)).tolist()
        if self._model.rows[places].tolist() == self.picked_rows():
            return
        selection = QItemSelection()
        for place in places:
            selection.select(self._model.index(0, place), self._model.index(self._model.rowCount() - 1, place))
        self._picking_for_user = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._picking_for_user = False
        if places:
            self.scrollTo(self._model.index(max(self.rowAt(0), 0), places[-1]))

    def _tell_of_picking(self) -> None:
        if not self._picking_for_user:
            self.picked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        share = self.viewport().width() // max(len(self._model.rows), 1)
        self.horizontalHeader().setDefaultSectionSize(min(max(share, _NARROWEST), _WIDEST))
