"""The Export page's dialogs: opt-outs, the report and the file to write."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import pyarrow as pa
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from samewise.gui.export_choices import ExportChoices
from samewise.gui.file_dialogs import ask_save
from samewise.gui.messages import Dialog
from samewise.gui.tables import one_line
from samewise.gui.widgets import Choice, Label, named, row
from samewise.sources.records import Records
from samewise.workspace.export_spec import OptOut, Report
from samewise.workspace.opt_outs import ANYTHING, common_values, refuses


class OptOutDialog(Dialog):
    def __init__(self, parent: QWidget, choices: ExportChoices, records: Records, in_force: Sequence[OptOut]) -> None:
        self._choices = choices
        self._sources = {source.name: source for source in records.sources}
        self._values = {(one.source, one.column): one.values for one in in_force}
        self._changed: dict[tuple[str, str], tuple[str, ...]] = {}
        every = [(source.name, name) for source in records.sources for name in source.table.column_names]
        self._places = list(dict.fromkeys([*self._values, *every]))
        self._columns, self._list = named(QListWidget(), "Column"), named(QListWidget(), "Values")
        self._columns.addItems([self._caption(place) for place in self._places])
        advice = (
            "Pick a column, and tick the values that mean “do not contact”. "
            "If any row of a cluster has one of them, the row that is kept gets it too."
        )
        super().__init__(parent, "Opt-outs", Label(advice, wrap=True), row(self._columns, self._list), action="Confirm")
        self._columns.currentRowChanged.connect(self._list_values)
        self._list.itemChanged.connect(self._take_ticks)
        self._columns.setCurrentRow(0)
        self.resize(680, 420)

    def _caption(self, place: tuple[str, str]) -> str:
        name = f"{place[1]} ({place[0]})" if len(self._sources) > 1 else place[1]
        return one_line(f"{name} = {spelt(self._values[place])}" if self._values.get(place) else name)

    def _list_values(self, line: int) -> None:
        source, column = place = self._places[line]
        wanted = self._values.get(place, ())
        counts = common_values(self._sources[source], column) | {v: 0 for v in wanted if v == ANYTHING}
        self._shown = [*dict.fromkeys([*(value for value in (*counts, *wanted) if value != ANYTHING), ANYTHING])]
        ticks = refuses(pa.array(self._shown), [value for value in wanted if value != ANYTHING]).tolist()
        self._list.blockSignals(True)
        self._list.clear()
        for value, ticked in zip(self._shown, [*ticks[:-1], ANYTHING in wanted], strict=True):
            count = "" if value == ANYTHING else f"   ({counts.get(value, 0):,})"
            item = QListWidgetItem(f"{one_line(spelt([value]))}{count}", self._list)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self._list.blockSignals(False)

    def _take_ticks(self) -> None:
        place = self._places[self._columns.currentRow()]
        ticked = [v for n, v in enumerate(self._shown) if self._list.item(n).checkState() == Qt.CheckState.Checked]
        self._values[place] = self._changed[place] = tuple(sorted(ticked, key=lambda value: not value))
        self._columns.currentItem().setText(self._caption(place))

    def submit(self) -> None:
        earlier = {(one.source, one.column): one.values for one in self._choices.export.opt_outs}
        self._choices.change(opt_outs=tuple(OptOut(*at, values) for at, values in (earlier | self._changed).items()))
        self.accept()


def spelt(values: Sequence[str]) -> str:
    return " or ".join({ANYTHING: "anything but blank or No", "": "blank"}.get(value, value) for value in values)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, write: Callable[[Report], object]) -> None:
        self._name, self._write = name, write
        self._format = Choice("Format", [(".pdf", "PDF"), (".html", "Web page (HTML)")])
        self._samples = QCheckBox("Show sample clusters, which hold personal data")
        advice = (
            "A summary for a manager, with charts: how many duplicates there are, how sure the matches are and how "
            "complete the records are. It holds no personal data unless you add samples."
        )
        parts = Label(advice, wrap=True), row(Label("Format"), self._format, None), self._samples, None
        super().__init__(parent, "Report", *parts, action="Save the report…")

    def submit(self) -> None:
        suffix = str(self._format.value())
        if path := ask_file(self, "Save the report", self._name, suffix, self._format.currentText()):
            self._write(Report(str(path), self._samples.isChecked()))
            self.accept()


def ask_file(parent: QWidget, title: str, name: str, suffix: str, format_name: str) -> Path | None:
    """Some systems' dialogs add no suffix. A file that has the name with the suffix added is asked about again."""
    while path := ask_save(parent, title, f"{name}{suffix}", f"{format_name} (*{suffix})"):
        if path.suffix.lower() in (suffix, ".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".pdf", ".html"):
            return path
        if not (whole := path.with_name(path.name + suffix)).exists():
            return whole
        name = str(path)
    return None
