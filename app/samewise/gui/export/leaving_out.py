"""The tab in which the user leaves rows out of a mailing list by a column's value."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from samewise.core.wording import counted
from samewise.export.previews import Preview
from samewise.export.spec import Exclusion
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import Label, button, column, named, row
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.gui.widgets.tables import one_line

_MOST_VALUES_LISTED = 200
_ADVICE = "Pick a column, and tick the values whose rows get no letter."


class LeaveOut(QWidget):
    """Lists the commonest values of one column. The rows with the ticked ones are left out."""

    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._preview: Preview | None = None

        self._column = NarrowChoice("Column to leave out by")
        self._column.activated.connect(self._list_values)
        self._search = named(QLineEdit(), "Find a value")
        self._search.setPlaceholderText("Find a value")
        self._search.textChanged.connect(self._list_values)
        self._values = named(QListWidget(), "Values to leave out")
        self._values.itemChanged.connect(self._take_tick)
        self._summary = Label(wrap=True)
        self._clear = button("Leave none out", lambda: choices.change(leave_out=()), "link")

        top = row(Label("Column"), self._column, self._search)
        top.setStretchFactor(self._column, 1)
        top.setStretchFactor(self._search, 1)
        bottom = row(self._summary, self._clear)
        bottom.setStretchFactor(self._summary, 1)
        body = column(Label(_ADVICE, "muted", wrap=True), top, self._values, bottom)
        body.setContentsMargins(12, 12, 12, 12)
        self.setLayout(body)

    def show_nothing(self) -> None:
        """Drop every value."""
        self._preview = None
        self._search.clear()
        self._values.clear()
        self._summary.clear()

    def show_preview(self, preview: Preview) -> None:
        """Offer the list's columns, and say what is left out. The user's place is kept."""
        previous = self._preview
        self._preview = preview
        exclusions = preview.export.leave_out
        described = [f"{rule.column} is {one_line(rule.value) or 'blank'}" for rule in exclusions]
        self._summary.setText(f"Left out: {'; '.join(described)}." if described else "")
        self._clear.setVisible(bool(exclusions))

        is_same_list = (
            previous is not None
            and previous.layout is preview.layout
            and previous.do_not_contact == preview.do_not_contact
        )
        if is_same_list:
            self._show_ticks()
            return

        fields = [field for field in preview.layout.fields if self._sources_with(field.name)]
        # The columns that matching does not read, such as a status, are the likeliest.
        fields.sort(key=lambda field: field.tag is not None)
        self._column.set_options((field.name, field.name) for field in fields)
        self._list_values()

    def _sources_with(self, name: str) -> dict[str, str]:
        """Return what each source of the list calls a field."""
        assert self._preview
        columns = self._preview.layout.field(name).columns
        left_out = self._preview.do_not_contact
        return {source: header for source, header in columns.items() if source not in left_out}

    def _list_values(self) -> None:
        if self._preview is None:
            return
        headers = self._sources_with(str(self._column.value()))
        sources = self._preview.layout.records.sources
        columns = [
            source.table[headers[source.name]] for source in sources if source.name in headers
        ]
        counts = _commonest_values(columns, self._search.text(), _MOST_VALUES_LISTED)

        with QSignalBlocker(self._values):
            self._values.clear()
            for value, count in counts.items():
                caption = f"{one_line(value) or '(Blank)'}  ({counted(count, 'row')})"
                item = QListWidgetItem(caption, self._values)
                item.setData(Qt.ItemDataRole.UserRole, value)
        self._show_ticks()

    def _show_ticks(self) -> None:
        with QSignalBlocker(self._values):
            for index in range(self._values.count()):
                item = self._values.item(index)
                is_ticked = self._exclusion(item) in self._choices.export.leave_out
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self._values.viewport().update()

    def _take_tick(self, item: QListWidgetItem) -> None:
        changed = self._exclusion(item)
        exclusions = [other for other in self._choices.export.leave_out if other != changed]
        if item.checkState() == Qt.CheckState.Checked:
            exclusions.append(changed)
        self._choices.change(leave_out=tuple(exclusions))

    def _exclusion(self, item: QListWidgetItem) -> Exclusion:
        """Return the exclusion of an item's value, under the list's own name for the column."""
        headers = self._sources_with(str(self._column.value()))
        return Exclusion(next(iter(headers.values())), item.data(Qt.ItemDataRole.UserRole))


def _commonest_values(columns: list[pa.ChunkedArray], part: str, limit: int) -> dict[str, int]:
    """Return the commonest values that hold some text, with the number of rows that have each."""
    cells = pa.chunked_array([chunk for cells in columns for chunk in cells.chunks], pa.string())
    counts = pa.Table.from_struct_array(pc.utf8_trim_whitespace(cells).value_counts())
    counts = counts.filter(pc.match_substring(counts["values"], part, ignore_case=True))
    commonest = counts.sort_by([("counts", "descending")])[:limit]
    return dict(zip(commonest["values"].to_pylist(), commonest["counts"].to_pylist(), strict=True))
