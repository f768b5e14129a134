"""A search box in which to find one record, by its ID or by any words in it."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from samewise.core.arrays import Ints
from samewise.core.errors import NotFoundError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.explain.wording import find_record, record_label, record_texts
from samewise.gui.state.tasks import Latest, Tasks
from samewise.gui.widgets.basic import ElidedLabel, column, named
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.engine import Matched
from samewise.review.text_search import TextSearch

_ID_COLUMN = 0
_CLUSTER_COLUMN = 1
_MAX_ID_WIDTH = 180
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class RecordList(TableView):
    """This lists records, each with its ID, its cluster and its tagged values on one line."""

    def __init__(self, name: str) -> None:
        self._model = LazyModel()
        super().__init__(name, self._model)
        self.rows: Ints = np.empty(0, np.int64)

    def show_rows(self, matched: Matched, rows: Ints) -> None:
        """List the records that have these row numbers in a result."""
        records = matched.records
        cluster_ids = matched.clusters.ids

        def fetch(start: int, stop: int) -> list[Row]:
            block = rows[start:stop]
            texts = record_texts(records, block)
            return [
                (record_label(records, row), cluster_ids[row], text)
                for row, text in zip(block, texts, strict=True)
            ]

        self.rows = rows
        self._model.set_source(("ID", "Cluster", "Record"), len(rows), fetch)
        for index in (_ID_COLUMN, _CLUSTER_COLUMN):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, min(self.columnWidth(index) + 16, _MAX_ID_WIDTH))

    def picked_rows(self) -> list[int]:
        """Return the row numbers of the selected records, in the order in which they are listed."""
        selected_lines = sorted(index.row() for index in self.selectionModel().selectedRows())
        return self.rows[selected_lines].tolist()


class RecordFinder(QWidget):
    """This has a search box over a list of the records found, one of which is picked.

    `row` is the picked record, which at first is the likeliest one. The widget emits `changed`
    when that changes. If `leaving_out` is set to a cluster's ID, its records are never found.
    """

    changed = Signal()

    def __init__(self, name: str, tasks: Tasks, matched: Matched, search: TextSearch) -> None:
        super().__init__()
        self.row: int | None = None
        self.leaving_out: int | None = None
        self.search = search
        self._matched = matched
        self._search_task = Latest(tasks)

        self.field = named(QLineEdit(), name)
        self.field.setPlaceholderText("An ID, or any words of the record")
        self.field.setClearButtonEnabled(True)
        self.field.textChanged.connect(self._start_search)
        self.field.installEventFilter(self)

        self.list = RecordList(f"{name}: records found")
        self.list.selectionModel().currentRowChanged.connect(lambda index: self._pick(index.row()))
        self._caption = ElidedLabel(role="muted")

        self.setFocusProxy(self.field)
        self.setLayout(column(self.field, self.list, self._caption, gap=6))

    def offer(self, rows: Ints, caption: str = "") -> None:
        """List these records over a caption, and pick the first."""
        self._search_task.cancel()
        self.list.show_rows(self._matched, rows)
        self._caption.setText(caption)
        self.list.selectRow(0)
        self._pick(0)

    def follow(self, matched: Matched, search: TextSearch) -> None:
        """Move to a newer result, and keep the picked record if it is still there.

        This does not emit `changed`.
        """
        old_records = self._matched.records
        self._matched = matched
        self.search = search

        if self.row is None:
            kept_rows = np.empty(0, np.int64)
        elif old_records is matched.records:
            kept_rows = np.array([self.row], np.int64)
        else:
            kept_rows = _rows_with_id(matched.records, record_label(old_records, self.row))
        with QSignalBlocker(self):
            self.offer(kept_rows)

    def stop(self) -> None:
        """Cancel any search that is under way."""
        self._search_task.cancel()

    def _start_search(self, typed: str) -> None:
        text = typed.strip()
        no_rows = np.empty(0, np.int64)
        if not text:
            self.offer(no_rows)
            return

        self.offer(no_rows, "Searching…")
        find_rows = partial(_find_rows, self._matched.records, self.search, text)
        self._search_task.start(find_rows, self._show_found)

    def _show_found(self, found_rows: Ints) -> None:
        cluster_ids = self._matched.clusters.ids[found_rows]
        rows = found_rows[cluster_ids != self.leaving_out]
        caption = f"{counted(len(rows), 'record')} found"
        if len(rows) < len(found_rows):
            caption += " outside this cluster"
        self.offer(rows, caption)

    def _pick(self, line: int) -> None:
        """Pick the record on a line of the list, or no record if there is no such line."""
        row = None
        if 0 <= line < len(self.list.rows):
            row = int(self.list.rows[line])
        if row != self.row:
            self.row = row
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Pass the arrow and page keys to the list, while the cursor stays in the search box."""
        is_key_press = event.type() == QEvent.Type.KeyPress
        if isinstance(event, QKeyEvent) and is_key_press and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.list, event)
            return True
        return False


def _find_rows(records: Records, search: TextSearch, text: str, progress: Progress) -> Ints:
    """Return the row whose ID is this text, and then the other rows that hold its words."""
    id_rows = _rows_with_id(records, text)
    # A word can be an ID by chance, but an ID with a digit in it was surely meant as an ID.
    has_digit = any(character.isdigit() for character in text)
    if len(id_rows) > 0 and has_digit:
        return id_rows

    word_rows = np.flatnonzero(search.rows(text, progress))
    other_rows = word_rows[~np.isin(word_rows, id_rows)]
    return np.concatenate([id_rows, other_rows])


def _rows_with_id(records: Records, record_id: str) -> Ints:
    """Return an array of the one row that has this ID, or an empty array if there is none."""
    try:
        return np.array([find_record(records, record_id)], np.int64)
    except NotFoundError:
        return np.empty(0, np.int64)
