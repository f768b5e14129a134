"""The dialog in which the user finds and picks one of their records."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.arrays import Ints
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.explain.wording import record_label, record_texts
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.widgets import line_edit
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Label
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, Row, TableView


class PickDialog(Dialog):
    """Searches the open records as the user types, starting with `query`.

    `on_picked` is called with the row number of the picked record and the query that found it.
    """

    def __init__(
        self,
        parent: QWidget,
        model: RulesEditorModel,
        title: str,
        query: str,
        on_picked: Callable[[int, str], object],
    ) -> None:
        assert model.trial_data
        self._records = model.trial_data.records
        self._text_search = model.trial_data.search
        self._on_picked = on_picked
        self._search_task = Latest(model.session.tasks)

        self._query = line_edit("Find a record", query, "An ID, or some words of the record")
        self._table_model = LazyModel()
        self._table = TableView("Records found", self._table_model)
        self._count = Label(role="muted")
        super().__init__(parent, title, self._query, self._table, self._count, action="Pick")

        self._query.textChanged.connect(self._search)
        self._table.doubleClicked.connect(self.submit)
        self.finished.connect(lambda: self._search_task.cancel())
        model.trial_data_changed.connect(self.reject)
        self.resize(820, 460)
        self._search()

    def submit(self) -> None:
        """Pick the current record, unless a search is still running."""
        index = self._table.currentIndex()
        if self.main_button.isEnabled() and index.isValid():
            _label, _text, record_row = self._table_model.rows[index.row()]
            self._on_picked(record_row, self._query.text())
            self.accept()

    def _search(self) -> None:
        self.main_button.setEnabled(False)
        work = partial(self._text_search.likeliest_first, self._query.text())
        self._search_task.start(work, self._show_found, failed=self.show_failure)

    def _show_found(self, found: Ints) -> None:
        count = len(found)
        fetch = partial(_table_rows, self._records, found)
        self._table_model.set_source(("ID", "Record"), count, fetch)
        self._table.fit_columns()
        self._table.selectRow(0)
        self._count.setText(counted(count, "record") if count else "No record has all these words.")
        self.main_button.setEnabled(count > 0)


def _table_rows(records: Records, found: Ints, start: int, stop: int) -> list[Row]:
    """Return the label, the text and the row number of each record in a range of those found."""
    rows = found[start:stop]
    row_numbers = rows.tolist()
    labels = [record_label(records, number) for number in row_numbers]
    return list(zip(labels, record_texts(records, rows), row_numbers, strict=True))
