"""Tables that fetch only the rows in sight, however many there are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from samewise.gui.widgets import plain_tip

if TYPE_CHECKING:
    import pyarrow as pa

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Row: TypeAlias = Sequence[Any]
Fetch: TypeAlias = Callable[[int, int], Sequence[Row]]
ROOT = QModelIndex()
DISPLAY, TOOL_TIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_BLOCK_ROWS = 64
_BLOCKS_KEPT = 64
_LONGEST_CELL = 300
_ROWS_MEASURED = 30


def one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_CELL].splitlines())


class Blocks:
    """Rows by their place, fetched a block at a time. `fetch(start, stop)` gives the rows of that range."""

    def __init__(self, count: int, fetch: Fetch) -> None:
        self.count, self._fetch = count, fetch
        self._kept: dict[int, Sequence[Row]] = {}

    def __getitem__(self, place: int) -> Row:
        start = place - place % _BLOCK_ROWS
        if start not in self._kept:
            if len(self._kept) >= _BLOCKS_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[start] = self._fetch(start, min(start + _BLOCK_ROWS, self.count))
        return self._kept[start][place - start]


class LazyModel(QAbstractTableModel):
    """Read-only cells, shown as `str` of their values. Fill it with `set_rows`, `set_table` or `set_source`."""

    def __init__(self) -> None:
        super().__init__()
        self.headers: Sequence[str] = ()
        self.rows = Blocks(0, lambda start, stop: ())

    @staticmethod
    def of_rows(headers: Sequence[str], rows: Sequence[Row]) -> LazyModel:
        model = LazyModel()
        model.set_rows(headers, rows)
        return model

    def set_source(self, headers: Sequence[str], count: int, fetch: Fetch) -> None:
        """A row may be longer than `headers`, to carry values that are not shown."""
        self.beginResetModel()
        self.headers, self.rows = headers, Blocks(count, fetch)
        self.endResetModel()

    def set_rows(self, headers: Sequence[str], rows: Sequence[Row]) -> None:
        self.set_source(headers, len(rows), lambda start, stop: rows[start:stop])

    def set_table(self, table: pa.Table) -> None:
        def fetch(start: int, stop: int) -> list[Row]:
            return list(zip(*(column.to_pylist() for column in table.slice(start, stop - start).columns), strict=True))

        self.set_source(table.column_names, table.num_rows, fetch)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.rows.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role != DISPLAY and role != TOOL_TIP:
            return None
        value = self.rows[index.row()][index.column()]
        text = "" if value is None else str(value)
        return one_line(text) if role == DISPLAY else plain_tip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}"
        return one_line(self.headers[section]) if section < len(self.headers) else None


class TableView(QTableView):
    """Rows of one height, selected one at a time. It keeps its model alive."""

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
        down, across = self.verticalHeader(), self.horizontalHeader()
        down.hide()
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(self.fontMetrics().height() + 13)
        across.setStretchLastSection(True)
        across.setDefaultAlignment(LEFT)
        for header in (down, across):
            header.setHighlightSections(False)

    def fit_columns(self, widest: int = 280) -> None:
        """Size the columns to their headers and first rows."""
        model, metrics = self.model(), self.fontMetrics()
        rows = range(min(model.rowCount(), _ROWS_MEASURED))
        for place in range(model.columnCount()):
            texts = [model.headerData(place, Qt.Orientation.Horizontal), *(model.index(r, place).data() for r in rows)]
            longest = sorted((text or "" for text in texts), key=len)[-3:]
            self.setColumnWidth(place, min(widest, max(map(metrics.horizontalAdvance, longest)) + 26))
