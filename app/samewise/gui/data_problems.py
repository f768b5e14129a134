"""What is wrong with a source: rejected rows, blank and repeated IDs, and a spreadsheet's damage."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.widgets import EmptyState, Label, boxed, column
from samewise.progress import Progress
from samewise.sources.guessing import IdProblems, id_problems
from samewise.sources.profile import ColumnProfile, Notice, profile_source
from samewise.sources.records import Source
from samewise.wording import counted

_HEADERS = ("Where", "Problem", "Text")
_IDS_ADVICE = "The row is still matched, but a store would refuse it. Mend the ID, or tag another column as the ID."


@dataclass(frozen=True, eq=False)
class Checked:
    source: Source
    country: str
    profiles: list[ColumnProfile]
    ids: IdProblems

    @staticmethod
    def of(source: Source, country: str, progress: Progress) -> Checked:
        return Checked(source, country, profile_source(source, country, progress), id_problems(source))

    @cached_property
    def damage(self) -> list[Notice]:
        return [notice for profile in self.profiles for notice in profile.notices]

    @property
    def count(self) -> int:
        return len(self.damage) + len(self.source.rejected) + len(self.ids.blank) + len(self.ids.repeated)

    @property
    def summary(self) -> str:
        damaged = len({notice.column for notice in self.damage})
        said = (
            (len(self.source.rejected), "row", "could not be read, and will be left out"),
            (len(self.ids.blank), "row", "without an ID"),
            (len(self.ids.repeated), "row", "with a repeated ID"),
            (damaged, "column", "damaged by a spreadsheet"),
        )
        return " ".join(f"{counted(count, noun)} {what}." for count, noun, what in said if count)

    def problem(self, place: int) -> Row:
        """Where, what and the text; then the advice, and the row of the table if it has one."""
        if place < len(self.damage):
            notice = self.damage[place]
            return (
                notice.column,
                f"{counted(notice.rows, 'value')}: {notice.damage}",
                notice.example,
                notice.message,
                None,
            )
        if (place := place - len(self.damage)) < len(self.source.rejected):
            rejected = self.source.rejected[place]
            advice = f"{rejected.cause} Mend the file and open it again, or choose another separator."
            return f"Line {rejected.line:,}", rejected.cause, rejected.text, advice, None
        blank = (place := place - len(self.source.rejected)) < len(self.ids.blank)
        row = int(self.ids.blank[place] if blank else self.ids.repeated[place - len(self.ids.blank)])
        what = "The ID is blank." if blank else "An earlier row has this ID."
        return f"Row {row + 1:,}", what, self.source.unique_ids()[row].as_py(), _IDS_ADVICE, row


class ProblemsTab(QWidget):
    """`row_chosen` gives the row of the problem that the user moved to."""

    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Checked | None = None
        self._model, self._advice = LazyModel(), Label(role="muted", wrap=True)
        self._table = TableView("Problems", self._model)
        self._table.selectionModel().currentRowChanged.connect(self._show_advice)
        self._views = QStackedLayout(self)
        self._views.addWidget(QWidget())
        self._views.addWidget(EmptyState("success", "No problems", "Every row was read, and nothing looks damaged."))
        self._views.addWidget(boxed(column(self._table, self._advice, gap=6)))

    def show_problems(self, checked: Checked | None) -> None:
        self._views.setCurrentIndex(0 if checked is None else 2 if checked.count else 1)
        if checked is None:
            self._model.set_rows(_HEADERS, [])
            self._advice.clear()
        elif checked is not self._shown:
            problem = checked.problem
            self._model.set_source(_HEADERS, checked.count, lambda start, stop: list(map(problem, range(start, stop))))
            self._table.fit_columns(380)
            self._advice.setText(problem(0)[3] if checked.count else "")
        self._shown = checked

    def _show_advice(self) -> None:
        if (place := self._table.currentIndex().row()) >= 0:
            *_, advice, row = self._model.rows[place]
            self._advice.setText(advice)
            if row is not None:
                self.row_chosen.emit(row)
