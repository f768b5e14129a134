"""Tables that fetch only the rows in view, however many rows they have."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from samewise.gui.widgets.basic import plain_tip

if TYPE_CHECKING:
    import pyarrow as pa

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Row: TypeAlias = Sequence[Any]
# `fetch(start, stop)` returns the rows from `start` up to, but not including, `stop`.
Fetch: TypeAlias = Callable[[int, int], Sequence[Row]]

# These are short names for the Qt values that every model uses.
ROOT = QModelIndex()
DISPLAY = int(Qt.ItemDataRole.DisplayRole)
TOOL_TIP = int(Qt.ItemDataRole.ToolTipRole)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

_ROWS_PER_BLOCK = 64
_MAX_CACHED_BLOCKS = 64
_MAX_CELL_CHARACTERS = 300
_ROWS_SAMPLED_FOR_WIDTH = 30
_TEXTS_MEASURED_FOR_WIDTH = 3
_COLUMN_PADDING = 26


def one_line(text: str) -> str:
    """Return text as it is shown in a cell: on one line, and cut short if it is very long."""
    return " ".join(text[:_MAX_CELL_CHARACTERS].splitlines())


class RowCache:
    """This gives rows by index. It fetches them a block at a time and keeps the newest blocks."""

    def __init__(self, count: int, fetch: Fetch) -> None:
        self.count = count
        self._fetch = fetch
        self._blocks_by_start: dict[int, Sequence[Row]] = {}

    @staticmethod
    def empty() -> RowCache:
        """Return a cache that has no rows."""
        return RowCache(0, lambda start, stop: ())

    def __getitem__(self, index: int) -> Row:
        offset = index % _ROWS_PER_BLOCK
        start = index - offset
        if start not in self._blocks_by_start:
            self._load_block(start)
        return self._blocks_by_start[start][offset]

    def _load_block(self, start: int) -> None:
        if len(self._blocks_by_start) >= _MAX_CACHED_BLOCKS:
            oldest_start = next(iter(self._blocks_by_start))
            del self._blocks_by_start[oldest_start]
        stop = min(start + _ROWS_PER_BLOCK, self.count)
        self._blocks_by_start[start] = self._fetch(start, stop)


class LazyModel(QAbstractTableModel):
    """This read-only model shows each value as text.

    Fill it with `set_rows`, `set_table` or `set_source`. A row may be longer than the headers,
    to carry values that are not shown. `header_tips` gives a tooltip to any of the headers.
    """

    def __init__(self) -> None:
        super().__init__()
        self.headers: Sequence[str] = ()
        self.header_tips: Mapping[str, str] = {}
        self.rows = RowCache.empty()

    @staticmethod
    def of_rows(headers: Sequence[str], rows: Sequence[Row]) -> LazyModel:
        """Return a new model that shows these rows."""
        model = LazyModel()
        model.set_rows(headers, rows)
        return model

    def set_source(self, headers: Sequence[str], count: int, fetch: Fetch) -> None:
        """Show `count` rows, which `fetch` supplies as they come into view."""
        self.beginResetModel()
        self.headers = headers
        self.rows = RowCache(count, fetch)
        self.endResetModel()

    def set_rows(self, headers: Sequence[str], rows: Sequence[Row]) -> None:
        """Show rows that are already in memory."""
        self.set_source(headers, len(rows), lambda start, stop: rows[start:stop])

    def set_table(self, table: pa.Table) -> None:
        """Show an Arrow table under its own column names."""

        def fetch(start: int, stop: int) -> list[Row]:
            block = table.slice(start, stop - start)
            columns = [column.to_pylist() for column in block.columns]
            return list(zip(*columns, strict=True))

        self.set_source(table.column_names, table.num_rows, fetch)

    def rowCount(self, parent: Index = ROOT) -> int:
        """Return the number of rows, whether or not they have been fetched."""
        return 0 if parent.isValid() else self.rows.count

    def columnCount(self, parent: Index = ROOT) -> int:
        """Return the number of headers."""
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        """Return a cell's text or its tooltip."""
        if role not in (DISPLAY, TOOL_TIP):
            return None
        value = self.rows[index.row()][index.column()]
        text = "" if value is None else str(value)
        if role == TOOL_TIP:
            return plain_tip(text)
        return one_line(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        """Return a column's header or its tooltip, or a row's number counted from 1."""
        if orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}" if role == DISPLAY else None
        if section >= len(self.headers):
            return None
        header = self.headers[section]
        if role == DISPLAY:
            return one_line(header)
        if role == TOOL_TIP:
            return plain_tip(self.header_tips.get(header, ""))
        return None


class TableView(QTableView):
    """This table has rows of equal height, which are selected one at a time. It owns its model."""

    def __init__(self, name: str, model: QAbstractItemModel) -> None:
        super().__init__()
        self.setAccessibleName(name)
        model.setParent(self)
        self.setModel(model)

        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

        row_header = self.verticalHeader()
        row_header.hide()
        row_header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        row_header.setDefaultSectionSize(self.fontMetrics().height() + 13)
        row_header.setHighlightSections(False)

        column_header = self.horizontalHeader()
        column_header.setStretchLastSection(True)
        column_header.setDefaultAlignment(LEFT)
        column_header.setHighlightSections(False)

    def selected_rows(self) -> list[int]:
        """Return the selected rows in order. Qt's own `selectedRows` is slow if there are many."""
        rows: set[int] = set()
        for span in self.selectionModel().selection().toList():
            rows.update(range(span.top(), span.bottom() + 1))
        return sorted(rows)

    def fit_columns(self, widest: int = 280, padding: int = _COLUMN_PADDING) -> None:
        """Size each column to its header and its first rows, up to `widest` pixels."""
        for column in range(self.model().columnCount()):
            needed_width = self._widest_text_in(column) + padding
            self.setColumnWidth(column, min(widest, needed_width))

    def _widest_text_in(self, column: int) -> int:
        """Return the width in pixels of the widest text in a column's header and first rows."""
        model = self.model()
        texts = [model.headerData(column, Qt.Orientation.Horizontal) or ""]
        for row in range(min(model.rowCount(), _ROWS_SAMPLED_FOR_WIDTH)):
            texts.append(model.index(row, column).data() or "")

        # Measuring is slow, so only the texts with the most characters are measured.
        longest_texts = sorted(texts, key=len)[-_TEXTS_MEASURED_FOR_WIDTH:]
        metrics = self.fontMetrics()
        return max(metrics.horizontalAdvance(text) for text in longest_texts)
