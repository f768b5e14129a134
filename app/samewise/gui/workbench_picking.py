"""Choosing one of the user's records."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.arrays import Ints
from samewise.gui.messages import Dialog
from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Label
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_widgets import line_edit
from samewise.wording import counted
from samewise.workspace.explaining import record_label, record_texts


class PickDialog(Dialog):
    """`picked` is given the row, and the words that found it."""

    def __init__(
        self, parent: QWidget, bench: Bench, title: str, words: str, picked: Callable[[int, str], object]
    ) -> None:
        assert bench.ground
        self._records, self._picked, self._work = bench.ground.records, picked, Latest(bench.session.tasks)
        self._finder = bench.ground.search
        self._words, self._tally = (
            line_edit("Find a record", words, "An ID, or some words of the record"),
            Label(role="muted"),
        )
        self._model = LazyModel()
        self._table = TableView("Records found", self._model)
        super().__init__(parent, title, self._words, self._table, self._tally, action="Pick")
        self._words.textChanged.connect(self._search)
        self._table.doubleClicked.connect(self.submit)
        self.finished.connect(lambda: self._work.cancel())
        bench.ground_changed.connect(self.reject)
        self.resize(820, 460)
        self._search()

    def submit(self) -> None:
        if self.main_button.isEnabled() and (index := self._table.currentIndex()).isValid():
            self._picked(self._model.rows[index.row()][-1], self._words.text())
            self.accept()

    def _search(self) -> None:
        self.main_button.setEnabled(False)
        self._work.start(
            partial(self._finder.likeliest_first, self._words.text()), self._show, failed=self.show_failure
        )

    def _show(self, found: Ints) -> None:
        records = self._records

        def fetch(start: int, stop: int) -> list[Row]:
            rows = found[start:stop].tolist()
            return list(
                zip(
                    map(partial(record_label, records), rows),
                    record_texts(records, found[start:stop]),
                    rows,
                    strict=True,
                )
            )

        self._model.set_source(("ID", "Record"), len(found), fetch)
        self._table.fit_columns()
        self._table.selectRow(0)
        self._tally.setText(counted(len(found), "record") if len(found) else "No record has all these words.")
        self.main_button.setEnabled(bool(len(found)))
