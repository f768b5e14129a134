"""Views of one key: its blocks, how it is made for a record, and what all the keys together may miss."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.key_coverage import Gap
from samewise.explain.wording import record_texts
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.picking import PickDialog
from samewise.gui.rules.widgets import RecordsDialog, sentence_list
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.bar_chart import Bar, BarChart
from samewise.gui.widgets.basic import ElidedLabel, Label, Notice, button, column, row
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.matching.blocking.keying import Keyer
from samewise.rules.keys.model import Key
from samewise.rules.language.registry import ELEMENTS

_BANDS = {"1": 1, "2": 2, "3 to 5": 3, "6 to 20": 6, "21 to 200": 21, "Over 200": 201}
_MOST_VALUES = 20
_NO_RECORDS = "Open some records to see this."


class BlocksView(QWidget):
    def __init__(self, bench: RulesEditorModel) -> None:
        super().__init__()
        self._bench = bench
        self._summary, self._chart = (
            Label(role="muted", wrap=True),
            BarChart("Blocks by size", clickable=False),
        )
        self._model = LazyModel()
        self._table = TableView("Largest blocks", self._model)
        self._table.activated.connect(lambda index: self._open(self._model.rows[index.row()][-1]))
        halves = row(
            column(Label("Blocks, by their records", "muted"), self._chart, None, gap=4),
            self._table,
        )
        halves.setStretch(0, 2)
        halves.setStretch(1, 3)
        self.setLayout(column(self._summary, halves, gap=6))

    def show_statistics(self, statistics: KeyStatistics | None) -> None:
        ground = self._bench.trial_data
        if not (statistics and ground):
            self._summary.setText("" if ground else _NO_RECORDS)
            self._chart.set_bars([])
            self._model.set_rows((), [])
            return
        sizes, largest = statistics.including_skipped, statistics.largest
        treatment = "split" if statistics.key.split_large_blocks else "skipped"
        self._summary.setText(
            f"{counted(sizes.blocks, 'block')}, of {sizes.mean:.1f} records on average. "
            f"{statistics.oversized_blocks:,} {treatment} for holding more than {statistics.key.max_block_size:,}."
        )
        bands = np.searchsorted(list(_BANDS.values()), statistics.sizes, "right") - 1
        counts = np.bincount(bands, statistics.counts, len(_BANDS))
        self._chart.set_bars(
            [Bar(band, int(count)) for band, count in zip(_BANDS, counts, strict=True)]
        )

        def fetch(start: int, stop: int) -> list[Row]:
            lines = record_texts(
                ground.records, np.array([block[0] for block in largest[start:stop]])
            )
            return [
                (f"{len(block):,}", line, block)
                for block, line in zip(largest[start:stop], lines, strict=True)
            ]

        self._model.set_source(
            ("Records", "The largest blocks (double-click to open)"), len(largest), fetch
        )
        self._table.setColumnWidth(0, 76)

    def _open(self, rows: Sequence[int]) -> None:
        if ground := self._bench.trial_data:
            dialog = RecordsDialog(
                self, f"A block of {counted(len(rows), 'record')}", ground.records, rows
            )
            self._bench.trial_data_changed.connect(dialog.reject)
            dialog.open()


class StepsView(QWidget):
    def __init__(self, bench: RulesEditorModel) -> None:
        super().__init__()
        self._bench, self._work = bench, Latest(bench.session.tasks)
        self._key: Key | None = None
        self._row, self._words = 0, ""
        self._record, self._notice, self._model = ElidedLabel(), Notice(), LazyModel()
        self._table = TableView("Steps of the key", self._model)
        self._pick = button("Pick a record…", self._ask, icon_name="search")
        top = row(self._pick, self._record)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._notice, self._table, gap=6))
        bench.trial_data_changed.connect(lambda: self._take(0, ""))

    def show_key(self, key: Key) -> None:
        if key != self._key:
            self._key = key
            self._refresh()

    def _ask(self) -> None:
        PickDialog(self, self._bench, "Pick a record", self._words, self._take).open()

    def _take(self, picked: int, words: str) -> None:
        self._row, self._words = picked, words
        self._refresh()

    def _refresh(self) -> None:
        ground, key, picked = self._bench.trial_data, self._key, self._row
        self._pick.setEnabled(ground is not None)
        self._notice.say("")
        if not (ground and key and len(ground.records)):
            self._work.cancel()
            self._record.setText(_NO_RECORDS)
            self._show([])
            return
        self._record.setText(record_texts(ground.records, np.array([picked]))[0])

        def work(progress: Progress) -> list[Row]:
            elements = ground.trials(progress).prepared.elements.take(np.array([picked]))
            if key.valid_countries and elements.countries[0] not in key.valid_countries:
                return [
                    ("The key", "", "", "", f"None, as the record is in {elements.countries[0]}")
                ]
            rows: list[Row] = []
            for steps in islice(Keyer(elements).steps(key, 0), _MOST_VALUES):
                for step in steps:
                    part = ELEMENTS[step.part.element].label + (
                        f" ({step.group})" if step.group else ""
                    )
                    kept = step.kept or ("Too short" if step.encoded else "Blank")
                    rows.append((part, step.plain, step.modified, step.encoded, kept))
                whole = all(step.kept for step in steps)
                rows.append(
                    (
                        "The key",
                        "",
                        "",
                        "",
                        "".join(step.kept for step in steps) if whole else "None",
                    )
                )
            return rows or [("The key", "", "", "", "None, as no column supplies a part")]

        self._work.start(work, self._show, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self._show([])
        report_in(self._notice, error)

    def _show(self, rows: list[Row]) -> None:
        self._model.set_rows(("Part", "Value", "Variant", "Encoded", "Kept"), rows)
        self._table.fit_columns(150)


class GapsView(QWidget):
    key_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._gaps: Sequence[Gap] = ()
        self._list = sentence_list("Ways to match without a key")
        self._list.currentRowChanged.connect(self._offer_key)
        self._summary = Label(role="muted", wrap=True)
        self._add = button(
            "Add a key for this", lambda: self.key_wanted.emit(self._chosen_key()), icon_name="add"
        )
        top = row(self._summary, self._add)
        top.setStretch(0, 1)
        self.setLayout(column(top, self._list, gap=6))

    def show_gaps(self, gaps: Sequence[Gap] | None) -> None:
        """None if the rules or keys have errors."""
        self._gaps = gaps or ()
        self._list.clear()
        for gap in self._gaps:
            QListWidgetItem(
                icon("warning", "warning") if gap.serious else icon("info"), str(gap), self._list
            )
        usual = "Fuzzy rules always leave some gaps for blanks and spelling. Mind those with a warning sign."
        self._summary.setText(
            "" if gaps is None else usual if gaps else "Every pair that can match shares a key."
        )
        self._offer_key()

    def _chosen_key(self) -> Key | None:
        return (
            self._gaps[place].key
            if 0 <= (place := self._list.currentRow()) < len(self._gaps)
            else None
        )

    def _offer_key(self) -> None:
        self._add.setEnabled(self._chosen_key() is not None)
