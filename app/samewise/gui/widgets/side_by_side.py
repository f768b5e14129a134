"""A table of records side by side, with a column for each record and the differences marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QTableView

from samewise.core.arrays import Ints
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.explain.plain_forms import plain_form
from samewise.explain.side_by_side import field_values, fields_of
from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.tables import (
    DISPLAY,
    LEFT,
    ROOT,
    TOOL_TIP,
    Index,
    Row,
    RowCache,
    TableView,
    one_line,
)
from samewise.gui.widgets.theme import colours

# These marks stand before a value.
DIFFERENT = "≠"
RESTYLED = "≈"
MISSING = "—"
LEGEND = f"{DIFFERENT} differs · {RESTYLED} the same, written another way · {MISSING} blank"

_BACKGROUND = int(Qt.ItemDataRole.BackgroundRole)
_FOREGROUND = int(Qt.ItemDataRole.ForegroundRole)
# The commonest value of a field is worked out from the first records only.
_SAMPLE_SIZE = 64
_MIN_COLUMN_WIDTH = 140
_MAX_COLUMN_WIDTH = 420
_MAX_FIELD_NAME_WIDTH = 170


def _commonest_value(values: Sequence[str], tag: Tag | None) -> str:
    """Return the commonest spelling of the commonest value, or "" if all are blank.

    The first one wins a tie.
    """
    filled = [value for value in values if value.strip()]
    value_counts = Counter(plain_form(value, tag) for value in filled)
    spelling_counts = Counter(filled)

    def frequency(value: str) -> tuple[int, int]:
        return value_counts[plain_form(value, tag)], spelling_counts[value]

    return max(filled, key=frequency, default="")


def _default_caption(index: int) -> str:
    return f"Record {index + 1}"


class _FieldRow(NamedTuple):
    """This describes one row of the table, which shows one field of every record.

    `commonest` is the value that the others are compared with. It is None for a field that is
    expected to differ, such as the ID.
    """

    name: str
    tag: Tag | None
    commonest: str | None

    def mark(self, value: str) -> str:
        """Return the mark that stands before a value, or "" if it needs none."""
        if not value.strip():
            return MISSING
        if self.commonest is None or value == self.commonest:
            return ""
        if plain_form(value, self.tag) == plain_form(self.commonest, self.tag):
            return RESTYLED
        return DIFFERENT

    def tooltip(self, value: str) -> str:
        """Return a tooltip that gives a value in full, and what it differs from."""
        if self.commonest and self.mark(value) in (RESTYLED, DIFFERENT):
            return plain_tip(f"{value}\ndiffers from\n{self.commonest}")
        return plain_tip(value)

    def background(self, value: str) -> QColor | None:
        """Return the shade for a differing value, if its field could play a part in the match."""
        if self.tag and self.mark(value) == DIFFERENT:
            return QColor(colours().different_soft)
        return None

    def foreground(self, value: str) -> QColor | None:
        """Return the colour of a marked value's text, or None for the usual colour."""
        mark = self.mark(value)
        if not mark:
            return None
        if mark == MISSING:
            return QColor(colours().faint)
        if mark == RESTYLED:
            return QColor(colours().muted)
        return QColor(colours().different)


class SideBySideModel(QAbstractTableModel):
    """This model has a row for each field and a column for each record.

    `rows` holds the row numbers that those records have in the data.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: Ints = np.empty(0, np.int64)
        self._field_rows: list[_FieldRow] = []
        self._caption: Callable[[int], str] = _default_caption
        self._record_values = RowCache.empty()

    def set_records(self, records: Records, rows: Ints, caption: Callable[[int], str]) -> None:
        """Show these rows of `records`. `caption` gives the heading for a column's index."""
        field_rows = []
        shows_source = len(records.sources) > 1
        if shows_source:
            field_rows.append(_FieldRow("Source", tag=None, commonest=None))

        all_fields = fields_of(records)
        sample = field_values(records, all_fields, rows[:_SAMPLE_SIZE])
        sample_is_complete = len(rows) <= _SAMPLE_SIZE
        shown_fields = []
        for index, field in enumerate(all_fields):
            field_sample = [values[index] for values in sample]
            commonest: str | None = _commonest_value(field_sample, field.tag)
            if sample_is_complete and not commonest:
                continue
            if field.tag is Tag.UNIQUE_ID:
                commonest = None
            shown_fields.append(field)
            field_rows.append(_FieldRow(field.name, field.tag, commonest))

        def fetch(start: int, stop: int) -> Sequence[Row]:
            block = rows[start:stop]
            block_values = field_values(records, shown_fields, block)
            if not shows_source:
                return block_values
            names = [records.sources[index].name for index in records.source_of(block)]
            return [[name, *values] for name, values in zip(names, block_values, strict=True)]

        self.beginResetModel()
        self.rows = rows
        self._field_rows = field_rows
        self._caption = caption
        self._record_values = RowCache(len(rows), fetch)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        """Return the number of fields."""
        return 0 if parent.isValid() else len(self._field_rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        """Return the number of records."""
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        """Return a cell's marked text, its tooltip or one of its colours."""
        if role not in (DISPLAY, TOOL_TIP, _BACKGROUND, _FOREGROUND):
            return None
        field_row = self._field_rows[index.row()]
        value = self._record_values[index.column()][index.row()]

        if role == DISPLAY:
            return f"{field_row.mark(value)} {one_line(value)}".strip()
        if role == TOOL_TIP:
            return field_row.tooltip(value)
        if role == _BACKGROUND:
            return field_row.background(value)
        return field_row.foreground(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        """Return a record's caption for a column, or a field's name for a row."""
        if orientation == Qt.Orientation.Horizontal:
            if role == DISPLAY and section < len(self.rows):
                return self._caption(section)
            return None

        if section >= len(self._field_rows):
            return None
        name = self._field_rows[section].name
        if role == DISPLAY:
            return one_line(name)
        if role == TOOL_TIP:
            return plain_tip(name)
        return None


class SideBySide(TableView):
    """This table shows records side by side, and lets the user pick some by their columns.

    It emits `picked` when the user has changed what `picked_rows` returns.
    """

    picked = Signal()

    def __init__(self, name: str = "Records side by side") -> None:
        self._model = SideBySideModel()
        super().__init__(name, self._model)
        self._selecting_from_code = False

        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setShowGrid(True)
        self.horizontalHeader().setStretchLastSection(False)

        field_names = self.verticalHeader()
        field_names.show()
        field_names.setDefaultSectionSize(self.fontMetrics().height() + 11)
        field_names.setDefaultAlignment(LEFT)
        field_names.setMaximumWidth(_MAX_FIELD_NAME_WIDTH)
        field_names.setTextElideMode(Qt.TextElideMode.ElideRight)

        self.selectionModel().selectionChanged.connect(self._emit_picked)

    def show_records(
        self,
        records: Records,
        rows: Ints | Sequence[int],
        caption: Callable[[int], str] | None = None,
    ) -> None:
        """Show these rows of `records`, leaving out the fields that are blank in all of them.

        `caption` is given an index into `rows`, and returns the heading of that column.
        """
        self._model.set_records(records, np.asarray(rows, np.int64), caption or _default_caption)
        self._share_width()

    def show_nothing(self) -> None:
        """Empty the table, and drop the records that it held."""
        self.show_records(Records(()), ())

    def picked_rows(self) -> list[int]:
        """Return the row numbers of the selected records, from left to right."""
        selected_ranges: Any = self.selectionModel().selection()
        columns: set[int] = set()
        for selected in selected_ranges:
            columns.update(range(selected.left(), selected.right() + 1))
        return self._model.rows[sorted(columns)].tolist()

    def pick_rows(self, rows: Sequence[int]) -> None:
        """Select the records that have these row numbers, without emitting `picked`."""
        columns = np.flatnonzero(np.isin(self._model.rows, rows)).tolist()
        if self._model.rows[columns].tolist() == self.picked_rows():
            return

        selection = QItemSelection()
        last_field = self._model.rowCount() - 1
        for column in columns:
            selection.select(self._model.index(0, column), self._model.index(last_field, column))
        self._selecting_from_code = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._selecting_from_code = False

        if columns:
            # Aiming at a field that is already in view scrolls the table sideways only.
            top_field = max(self.rowAt(0), 0)
            self.scrollTo(self._model.index(top_field, columns[-1]))

    def _emit_picked(self) -> None:
        if not self._selecting_from_code:
            self.picked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit the columns to the new width."""
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """Give each column an equal share of the table's width, within limits."""
        share = self.viewport().width() // max(len(self._model.rows), 1)
        width = min(max(share, _MIN_COLUMN_WIDTH), _MAX_COLUMN_WIDTH)
        self.horizontalHeader().setDefaultSectionSize(width)
