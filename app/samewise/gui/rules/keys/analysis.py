"""The views of a key's blocks, of how it is made for a record, and of what the keys may miss."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.key_coverage import Gap
from samewise.explain.wording import record_texts
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.picking import PickDialog
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.widgets import RecordsDialog, sentence_list
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.bar_chart import Bar, BarChart
from samewise.gui.widgets.basic import ElidedLabel, Label, Notice, button, column, row
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.matching.blocking.keying import Keyer, KeyStep
from samewise.rules.keys.model import Key
from samewise.rules.language.registry import ELEMENTS
from samewise.standardise.elements import Elements

# The caption of each bar of the chart, with the size of the smallest block that it counts.
_SIZE_BANDS = {"1": 1, "2": 2, "3 to 5": 3, "6 to 20": 6, "21 to 200": 21, "Over 200": 201}
_BLOCK_HEADERS = ("Records", "Key value", "Double-click to open")
_STEP_HEADERS = ("Part", "Value", "Variant", "Encoded", "Kept")
# A record has a value of the key for each combination of its groups. Only so many are shown.
_MAX_KEY_VALUES = 20
# The value that a block shares is worked out from so many of its records.
_RECORDS_TO_FIND_VALUE = 8
_NO_RECORDS = "Open some records to see this."
_GAPS_ADVICE = (
    "Fuzzy rules always leave some gaps for blanks and spelling. Mind those with a warning sign."
)


class BlocksView(QWidget):
    """Shows a chart of the sizes of one key's blocks, beside a list of the largest."""

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._summary = Label(role="muted", wrap=True)
        self._chart = BarChart("Blocks by size", clickable=False)
        self._table_model = LazyModel()
        self._table = TableView("Largest blocks", self._table_model)
        self._table.activated.connect(self._open_block)

        chart = column(Label("Blocks, by number of records", "muted"), self._chart, None, gap=4)
        body = row(chart, self._table)
        body.setStretchFactor(chart, 2)
        body.setStretchFactor(self._table, 3)
        self.setLayout(column(self._summary, body, gap=6))

    def show_statistics(self, statistics: KeyStatistics | None) -> None:
        """Show the blocks of a key, or nothing if they have not been counted."""
        trial_data = self._model.trial_data
        if not statistics or not trial_data:
            self._summary.setText("" if trial_data else _NO_RECORDS)
            self._chart.set_bars([])
            self._table_model.set_rows((), [])
            return

        self._summary.setText(_describe_blocks(statistics))
        self._chart.set_bars(_size_bars(statistics))
        fetch = partial(_block_rows, trial_data, statistics)
        self._table_model.set_source(_BLOCK_HEADERS, len(statistics.largest), fetch)
        self._table.setColumnWidth(0, 76)
        self._table.setColumnWidth(1, 130)

    def _open_block(self, index: QModelIndex) -> None:
        trial_data = self._model.trial_data
        if not trial_data:
            return
        _size, _value, _first_record, block = self._table_model.rows[index.row()]
        title = f"A block of {counted(len(block), 'record')}"
        dialog = RecordsDialog(self, title, trial_data.records, block)
        self._model.trial_data_changed.connect(dialog.reject)
        dialog.open()


def _describe_blocks(statistics: KeyStatistics) -> str:
    sizes = statistics.including_skipped
    key = statistics.key
    treatment = "split" if key.split_large_blocks else "skipped"
    return (
        f"{counted(sizes.blocks, 'block')}, of {sizes.mean:.1f} records on average. "
        f"{statistics.oversized_blocks:,} {treatment} for holding more than {key.max_block_size:,}."
    )


def _size_bars(statistics: KeyStatistics) -> list[Bar]:
    """Return a bar for each band of sizes, with the number of blocks that fall in it."""
    # Each size belongs to the last band that starts at or below it.
    band_of_size = np.searchsorted(list(_SIZE_BANDS.values()), statistics.sizes, "right") - 1
    counts = np.bincount(band_of_size, weights=statistics.counts, minlength=len(_SIZE_BANDS))
    return [Bar(band, int(count)) for band, count in zip(_SIZE_BANDS, counts, strict=True)]


def _block_rows(
    trial_data: TrialData, statistics: KeyStatistics, start: int, stop: int
) -> list[Row]:
    """Return the size, value and first record of some of the largest blocks, and each block."""
    # The statistics were counted on the standardised records, so those are ready.
    elements = trial_data.preparation.get(Progress()).elements
    blocks = statistics.largest[start:stop]
    texts = record_texts(trial_data.records, np.array([block[0] for block in blocks]))
    return [
        (f"{len(block):,}", _shared_value(elements, statistics.key, block), text, block)
        for block, text in zip(blocks, texts, strict=True)
    ]


def _shared_value(elements: Elements, key: Key, block: Ints) -> str:
    """Return the key's value for a block: of those that its records have, the commonest."""
    stride = max(len(block) // _RECORDS_TO_FIND_VALUE, 1)
    rows = block[::stride][:_RECORDS_TO_FIND_VALUE]
    keyer = Keyer(elements.take(rows))

    counts: Counter[str] = Counter()
    for index in range(len(rows)):
        values = {
            " ".join(step.kept for step in steps)
            for steps in islice(keyer.steps(key, index), _MAX_KEY_VALUES)
            if all(step.kept for step in steps)
        }
        counts.update(sorted(values))
    return counts.most_common(1)[0][0] if counts else ""


class StepsView(QWidget):
    """Shows, part by part, how a key is made for a record that the user picks."""

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._keying_task = Latest(model.session.tasks)
        self._key: Key | None = None
        self._record_row = 0
        self._last_query = ""

        self._pick_button = button("Pick a record…", self._ask_to_pick, icon_name="search")
        self._record_label = ElidedLabel()
        self._notice = Notice()
        self._table_model = LazyModel()
        self._table = TableView("Steps of the key", self._table_model)

        toolbar = row(self._pick_button, self._record_label)
        toolbar.setStretchFactor(self._record_label, 1)
        self.setLayout(column(toolbar, self._notice, self._table, gap=6))
        model.trial_data_changed.connect(lambda: self._show_record(0, ""))

    def show_key(self, key: Key) -> None:
        """Show how this key is made for the picked record."""
        if key != self._key:
            self._key = key
            self._refresh()

    def _ask_to_pick(self) -> None:
        PickDialog(self, self._model, "Pick a record", self._last_query, self._show_record).open()

    def _show_record(self, record_row: int, query: str) -> None:
        self._record_row = record_row
        self._last_query = query
        self._refresh()

    def _refresh(self) -> None:
        trial_data = self._model.trial_data
        self._pick_button.setEnabled(trial_data is not None)
        self._notice.say("")
        if not trial_data or not self._key or len(trial_data.records) == 0:
            self._keying_task.cancel()
            self._record_label.setText(_NO_RECORDS)
            self._show_rows([])
            return

        (text,) = record_texts(trial_data.records, np.array([self._record_row]))
        self._record_label.setText(text)
        work = partial(_keying_rows, trial_data, self._key, self._record_row)
        self._keying_task.start(work, self._show_rows, failed=self._show_failure)

    def _show_failure(self, error: Exception) -> None:
        self._show_rows([])
        report_in(self._notice, error)

    def _show_rows(self, rows: list[Row]) -> None:
        self._table_model.set_rows(_STEP_HEADERS, rows)
        self._table.fit_columns(150)


def _keying_rows(trial_data: TrialData, key: Key, record_row: int, progress: Progress) -> list[Row]:
    """Return, for each value that a record has of a key, a row for each part and one for all."""
    elements = trial_data.trials(progress).prepared.elements.take(np.array([record_row]))
    country = elements.countries[0]
    if key.valid_countries and country not in key.valid_countries:
        return [_whole_key_row(f"None, as the record is in {country}")]

    rows: list[Row] = []
    for steps in islice(Keyer(elements).steps(key, 0), _MAX_KEY_VALUES):
        rows += [_step_row(step) for step in steps]
        kept_parts = [step.kept for step in steps]
        rows.append(_whole_key_row("".join(kept_parts) if all(kept_parts) else "None"))
    return rows or [_whole_key_row("None, as no column supplies a part")]


def _step_row(step: KeyStep) -> Row:
    part = ELEMENTS[step.part.element].label
    if step.group:
        part += f" ({step.group})"
    kept = step.kept
    if not kept:
        kept = "Too short" if step.encoded else "Blank"
    return (part, step.plain, step.modified, step.encoded, kept)


def _whole_key_row(text: str) -> Row:
    return ("The key", "", "", "", text)


class GapsView(QWidget):
    """Lists the ways in which two records can match and yet share no key."""

    # It gives the key that would close the selected gap.
    key_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._gaps: Sequence[Gap] = ()
        self._summary = Label(role="muted", wrap=True)
        self._add_button = button("Add a key for this", self._request_key, icon_name="add")
        self._list = sentence_list("Ways to match without a key")
        self._list.currentRowChanged.connect(self._enable_add_button)

        toolbar = row(self._summary, self._add_button)
        toolbar.setStretchFactor(self._summary, 1)
        self.setLayout(column(toolbar, self._list, gap=6))

    def show_gaps(self, gaps: Sequence[Gap] | None) -> None:
        """List the gaps. None means that they are not known, as the rules or keys have errors."""
        self._gaps = gaps or ()
        self._list.clear()
        for gap in self._gaps:
            picture = icon("warning", "warning") if gap.serious else icon("info")
            QListWidgetItem(picture, str(gap), self._list)

        if gaps is None:
            self._summary.setText("")
        elif gaps:
            self._summary.setText(_GAPS_ADVICE)
        else:
            self._summary.setText("Every pair that can match shares a key.")
        self._enable_add_button()

    def _key_for_selected_gap(self) -> Key | None:
        index = self._list.currentRow()
        if 0 <= index < len(self._gaps):
            return self._gaps[index].key
        return None

    def _request_key(self) -> None:
        self.key_wanted.emit(self._key_for_selected_gap())

    def _enable_add_button(self) -> None:
        self._add_button.setEnabled(self._key_for_selected_gap() is not None)
