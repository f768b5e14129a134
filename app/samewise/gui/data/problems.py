"""What is wrong with a source: rejected rows, blank or repeated IDs, and a spreadsheet's damage."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.gui.widgets.basic import EmptyState, Label, boxed, column
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.io.detect.profile import ColumnProfile, Notice, profile_source
from samewise.io.detect.tags import IdProblems, id_problems

_HEADERS = ("Where", "Problem", "Text")
_MAX_COLUMN_WIDTH = 380
_ID_ADVICE = (
    "The row is still matched, but a store would refuse it. "
    "Mend the ID, or tag another column as the ID."
)
_REJECTED_ADVICE = "Mend the file and open it again, or choose another separator."


class SourceProblem(NamedTuple):
    """One problem of a source. The first three fields are the columns of the problems table.

    `row` is the source's row that has the problem, or None if it is not about a row that was read.
    """

    where: str
    what: str
    text: str
    advice: str
    row: int | None = None


@dataclass(frozen=True, eq=False)
class Checked:
    """The result of checking a source: the profile of each column, and all of its problems."""

    source: Source
    country: str
    profiles: list[ColumnProfile]
    ids: IdProblems

    @staticmethod
    def of(source: Source, country: str, progress: Progress) -> Checked:
        """Check a source. This reads every column, so it is meant for a worker thread."""
        profiles = profile_source(source, country, progress)
        return Checked(source, country, profiles, id_problems(source))

    @cached_property
    def damage(self) -> list[Notice]:
        """The signs that a spreadsheet has damaged values, in all the columns."""
        notices: list[Notice] = []
        for profile in self.profiles:
            notices += profile.notices
        return notices

    @property
    def count(self) -> int:
        """The number of problems of all kinds."""
        id_problem_count = len(self.ids.blank) + len(self.ids.repeated)
        return len(self.damage) + len(self.source.rejected) + id_problem_count

    @property
    def summary(self) -> str:
        """A sentence for each kind of problem that the source has, or "" if it has none."""
        damaged_columns = {notice.column for notice in self.damage}
        kinds = (
            (len(self.source.rejected), "row", "could not be read, and will be left out"),
            (len(self.ids.blank), "row", "without an ID"),
            (len(self.ids.repeated), "row", "with a repeated ID"),
            (len(damaged_columns), "column", "damaged by a spreadsheet"),
        )
        sentences = [f"{counted(count, noun)} {what}." for count, noun, what in kinds if count]
        return " ".join(sentences)

    def problem(self, index: int) -> SourceProblem:
        """Return one problem, counting through damage, rejected rows, blank IDs and repeated IDs.

        Each is described only when it is asked for, since there may be one for every row.
        """
        if index < len(self.damage):
            notice = self.damage[index]
            what = f"{counted(notice.rows, 'value')}: {notice.damage}"
            return SourceProblem(notice.column, what, notice.example, notice.message)
        index -= len(self.damage)

        if index < len(self.source.rejected):
            rejected = self.source.rejected[index]
            advice = f"{rejected.cause} {_REJECTED_ADVICE}"
            return SourceProblem(f"Line {rejected.line:,}", rejected.cause, rejected.text, advice)
        index -= len(self.source.rejected)

        if index < len(self.ids.blank):
            return self._id_problem(int(self.ids.blank[index]), "The ID is blank.")
        index -= len(self.ids.blank)

        return self._id_problem(int(self.ids.repeated[index]), "An earlier row has this ID.")

    def _id_problem(self, row: int, what: str) -> SourceProblem:
        unique_id = self.source.unique_ids()[row].as_py()
        return SourceProblem(f"Row {row + 1:,}", what, unique_id, _ID_ADVICE, row)


class ProblemsTab(QWidget):
    """Lists a source's problems, with advice on the current one."""

    # It gives the source's row that has the problem which the user moved to.
    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Checked | None = None
        self._table_model = LazyModel()
        self._table = TableView("Problems", self._table_model)
        self._table.selectionModel().currentRowChanged.connect(self._show_current_problem)
        self._advice = Label(role="muted", wrap=True)

        self._waiting_view = QWidget()
        self._no_problems_view = EmptyState(
            "success", "No problems", "Every row was read, and nothing looks damaged."
        )
        self._problems_view = boxed(column(self._table, self._advice, gap=6))
        self._views = QStackedLayout(self)
        for view in (self._waiting_view, self._no_problems_view, self._problems_view):
            self._views.addWidget(view)

    def show_problems(self, check: Checked | None) -> None:
        """List the problems that a check found. `check` is None until it has finished."""
        if check is None:
            self._views.setCurrentWidget(self._waiting_view)
            self._table_model.set_rows(_HEADERS, [])
            self._advice.clear()
        elif check is not self._shown:
            view = self._problems_view if check.count else self._no_problems_view
            self._views.setCurrentWidget(view)
            self._table_model.set_source(_HEADERS, check.count, partial(_problem_rows, check))
            self._table.fit_columns(_MAX_COLUMN_WIDTH)
            self._advice.setText(check.problem(0).advice if check.count else "")
        self._shown = check

    def _show_current_problem(self) -> None:
        index = self._table.currentIndex().row()
        if index < 0:
            return
        problem = SourceProblem(*self._table_model.rows[index])
        self._advice.setText(problem.advice)
        if problem.row is not None:
            self.row_chosen.emit(problem.row)


def _problem_rows(check: Checked, start: int, stop: int) -> list[Row]:
    return [check.problem(index) for index in range(start, stop)]
