"""A box in which to find one record by its ID or by any words in it."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from samewise.arrays import Ints
from samewise.errors import NotFoundError
from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.tasks import Latest, Tasks
from samewise.gui.widgets import ElidedLabel, column, named
from samewise.matching.engine import Matched
from samewise.progress import Progress
from samewise.wording import counted
from samewise.workspace.explaining import find_record, record_label, record_texts
from samewise.workspace.text_search import TextSearch

_WIDEST_ID = 180
_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class RecordList(TableView):
    """A line for each record: its ID, its cluster, and its tagged values run together."""

    def __init__(self, name: str) -> None:
        self._model = LazyModel()
        super().__init__(name, self._model)
        self.rows: Ints = np.empty(0, np.int64)

    def show_rows(self, matched: Matched, rows: Ints) -> None:
        records, ids = matched.records, matched.clusters.ids

        def fetch(start: int, stop: int) -> list[Row]:
            some = rows[start:stop]
            texts = record_texts(records, some)
            return [(record_label(records, row), ids[row], text) for row, text in zip(some, texts, strict=True)]

        self.rows = rows
        self._model.set_source(("ID", "Cluster", "Record"), len(rows), fetch)
        for place in (0, 1):
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(self.columnWidth(place) + 16, _WIDEST_ID))

    def picked_rows(self) -> list[int]:
        return self.rows[sorted(index.row() for index in self.selectionModel().selectedRows())].tolist()


class RecordFinder(QWidget):
    """`changed` says that `row` has: the record that is picked among those found, at first the likeliest.

    The records of the cluster `leaving_out` are never found.
    """

    changed = Signal()

    def __init__(self, name: str, tasks: Tasks, matched: Matched, search: TextSearch) -> None:
        super().__init__()
        self.row: int | None = None
        self.leaving_out: int | None = None
        self._matched, self.search, self._task = matched, search, Latest(tasks)
        self.field = named(QLineEdit(), name)
        self.field.setPlaceholderText("An ID, or any words of the record")
        self.field.setClearButtonEnabled(True)
        self.field.textChanged.connect(self._look)
        self.field.installEventFilter(self)
        self.list, self._count = RecordList(f"{name}: records found"), ElidedLabel(role="muted")
        self.list.selectionModel().currentRowChanged.connect(lambda index: self._pick(index.row()))
        self.setFocusProxy(self.field)
        self.setLayout(column(self.field, self.list, self._count, gap=6))

    def offer(self, rows: Ints, caption: str = "") -> None:
        """List these, and pick the first."""
        self._task.cancel()
        self.list.show_rows(self._matched, rows)
        self._count.setText(caption)
        self.list.selectRow(0)
        self._pick(0)

    def follow(self, matched: Matched, search: TextSearch) -> None:
        """Keep to the picked record in a later result, if it is still there. This does not send `changed`."""
        earlier, self._matched, self.search = self._matched.records, matched, search
        kept = [] if self.row is None else [self.row]
        if kept and earlier is not matched.records:
            label, kept = record_label(earlier, kept[0]), []
            with suppress(NotFoundError):
                kept.append(find_record(matched.records, label))
        with QSignalBlocker(self):
            self.offer(np.array(kept, np.int64))

    def stop(self) -> None:
        self._task.cancel()

    def _look(self, typed: str) -> None:
        text, records, search = typed.strip(), self._matched.records, self.search
        self.offer(self.list.rows[:0], "Searching…" * bool(text))

        def work(progress: Progress) -> Ints:
            exact = []
            with suppress(NotFoundError):
                exact.append(find_record(records, text))
            # A word can be an ID by chance, but a number that is one is meant as one.
            if exact and any(map(str.isdigit, text)):
                return np.array(exact)
            holding = np.flatnonzero(search.rows(text, progress))
            return np.concatenate([np.array(exact, np.int64), holding[~np.isin(holding, exact)]])

        if text:
            self._task.start(work, self._show_found)

    def _show_found(self, rows: Ints) -> None:
        others = rows[self._matched.clusters.ids[rows] != self.leaving_out]
        where = " outside this cluster" * (len(others) < len(rows))
        self.offer(others, f"{counted(len(others), 'record')} found{where}")

    def _pick(self, place: int) -> None:
        row = int(self.list.rows[place]) if 0 <= place < len(self.list.rows) else None
        if row != self.row:
            self.row = row
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the records found while the cursor stays in the box."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _ARROWS:
            QApplication.sendEvent(self.list, event)
            return True
        return False
