"""What the refresh dialog asks about each file: its source, and any columns that were renamed."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from samewise.core.records import Source
from samewise.gui.state.session import Input
from samewise.gui.store.findings import file_heading
from samewise.gui.widgets.basic import Choice, Label, boxed, column, empty_out, row
from samewise.store.maintenance.columns import ColumnPairing, pair_columns

# A file that lacks more columns than this is a partial update, or another file altogether.
_MAX_COLUMNS_ASKED_ABOUT = 6


class RefreshFile(QWidget):
    """This shows one file of a refresh. It emits `changed` when the user changes an answer."""

    changed = Signal()

    def __init__(
        self, read: Input, stored: Sequence[Source], source_name: str, reading_button: QPushButton
    ) -> None:
        """Show a file as a newer export of the stored source that has this name."""
        super().__init__()
        self.read = read
        self._stored_columns = {source.name: source.table.column_names for source in stored}
        self._reading_button = reading_button

        options = [(name, name) for name in self._stored_columns]
        self._source_choice = Choice(f"Source of {read.source.name}", options)
        self._source_choice.set_value(source_name)
        source_question = boxed(row(Label("A newer export of"), self._source_choice))
        top_row = row(file_heading(read), source_question, reading_button)
        top_row.setStretch(0, 1)
        self._renamed_columns = _RenamedColumns()
        self.setLayout(column(top_row, self._renamed_columns, gap=4))
        source_question.setVisible(len(stored) > 1)

        self._source_choice.activated.connect(self._change_source)
        self._renamed_columns.changed.connect(self.changed)
        self._ask_about_columns()

    @property
    def source_name(self) -> str:
        """The name of the stored source that the file is to refresh."""
        return str(self._source_choice.value())

    def renamed(self) -> dict[str, str]:
        """Return the file's name for each column that the user says was renamed."""
        return self._renamed_columns.renamed()

    def stop_asking(self) -> None:
        """Keep the answers from being changed, once the refresh has been applied."""
        self._source_choice.setEnabled(False)
        self._renamed_columns.hide()
        self._reading_button.hide()

    def _change_source(self) -> None:
        self._ask_about_columns()
        self.changed.emit()

    def _ask_about_columns(self) -> None:
        stored_columns = self._stored_columns[self.source_name]
        file_columns = self.read.source.table.column_names
        self._renamed_columns.ask_about(pair_columns(stored_columns, file_columns))


class _RenamedColumns(QWidget):
    """For each column that the file lacks, this lists the other columns that it may have become."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._choices: dict[str, Choice] = {}
        self._rows = column(gap=4)
        self.setLayout(self._rows)

    def ask_about(self, columns: ColumnPairing) -> None:
        """Offer the file's extra columns for the absent ones. Nothing is taken as renamed yet."""
        empty_out(self._rows)
        self._choices = {}
        if columns.extra:
            # A dictionary drops repeats and keeps the order.
            likeliest_first = list(dict.fromkeys([*columns.likely_names, *columns.absent]))
            for absent in likeliest_first[:_MAX_COLUMNS_ASKED_ABOUT]:
                self._add_question(absent, columns.extra)
        self.setHidden(not self._choices)

    def _add_question(self, absent: str, extra_columns: Sequence[str]) -> None:
        options = [("", "not in the file")]
        options += [(name, f"now called “{name}”") for name in extra_columns]
        choice = Choice(f"The column {absent}", options)
        choice.activated.connect(self.changed)
        self._choices[absent] = choice
        self._rows.addLayout(row(Label(f"The store's column “{absent}” is"), choice, None))

    def renamed(self) -> dict[str, str]:
        """Return the file's name for each column that the user says was renamed."""
        return {old: str(choice.value()) for old, choice in self._choices.items() if choice.value()}
