"""Asking what has become of the store's columns that a new file lacks."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from samewise.gui.widgets.basic import Choice, Label, column, empty_out, row
from samewise.store.maintenance.columns import ColumnPairing

# A file that lacks more columns than this is a partial update, or another file altogether.
_MOST_ASKED = 6


class RenamedColumns(QWidget):
    """For each column that the file lacks, a list of the file's other columns that it may now be."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._choices: dict[str, Choice] = {}
        self._rows = column(gap=4)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._rows)

    def ask_about(self, columns: ColumnPairing) -> None:
        """Offer the file's extra columns for the absent ones. Nothing is taken as renamed yet."""
        empty_out(self._rows)
        self._choices = {}
        likeliest_first = (
            dict.fromkeys([*columns.likely_names, *columns.absent]) if columns.extra else {}
        )
        for absent in list(likeliest_first)[:_MOST_ASKED]:
            options = [
                ("", "not in the file"),
                *((name, f"now called “{name}”") for name in columns.extra),
            ]
            choice = Choice(f"The column {absent}", options)
            choice.activated.connect(self.changed)
            self._choices[absent] = choice
            self._rows.addLayout(row(Label(f"The store's column “{absent}” is"), choice, None))
        self.setHidden(not self._choices)

    def renamed(self) -> dict[str, str]:
        """Return the file's name for each column that the user says was renamed."""
        return {old: str(choice.value()) for old, choice in self._choices.items() if choice.value()}
