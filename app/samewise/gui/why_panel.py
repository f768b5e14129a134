"""Why two records are together or apart, wherever the window says so."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from samewise.gui.automated_evidence import EvidenceChart
from samewise.gui.icons import icon
from samewise.gui.session import Session
from samewise.gui.tasks import Latest
from samewise.gui.why_tree import PointTree
from samewise.gui.widgets import IconLabel, Label, column, empty_out, row, scrolling, selectable
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched
from samewise.matching.explanation import Explanation, examine, explain
from samewise.matching.settings import Judge
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.store.snapshots import Snapshot
from samewise.workspace.explaining import Account, account
from samewise.workspace.explaining_tree import Point, rule_tree
from samewise.workspace.review import decisions_about


class _Told(NamedTuple):
    matched: Matched
    found: Explanation
    said: Account
    points: list[Point]


class WhyPanel(QWidget):
    """It is blank while it works, so that it never speaks of an earlier pair."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Why")
        self._session, self._task = session, Latest(session.tasks)
        self._asked: tuple[Matched, int, int] | None = None
        self._ready: dict[tuple[Records, Judge, int, int], Explanation] = {}
        self._mark, self.headline = IconLabel(QIcon(), 20), _paragraph(Label(role="heading", wrap=True))
        self._details, self.chart, self.tree = column(gap=6), EvidenceChart(), PointTree()
        heading = row(column(self._mark, None), self.headline, gap=6)
        heading.setStretch(1, 1)
        self._area = scrolling(column(heading, self._details, self.chart, self.tree, None, gap=10))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.currentItemChanged.connect(self._keep_in_sight)
        self.setLayout(column(self._area))
        self.clear()

    def explain(
        self,
        matched: Matched,
        left: int,
        right: int,
        decisions: Decisions | None = None,
        upcoming: tuple[int, int] | None = None,
    ) -> None:
        """With no `decisions`, they are read from the session's store. The `upcoming` pair is got ready afterwards."""
        if self._asked == (matched, left, right):
            return
        examined = self._ready.get((matched.records, matched.judge, left, right))
        self.clear()
        self._asked, store = (matched, left, right), self._session.store

        def show(told: _Told) -> None:
            self._show(told)
            if upcoming:
                name = (matched.records, matched.judge, *upcoming)
                self._task.start(lambda _: {name: examine(matched, *upcoming)}, self._ready.update)

        def work(progress: Progress) -> _Told:
            in_force = decisions
            if in_force is None and store and isinstance(matched, Snapshot):
                in_force = decisions_about(store, matched, left)
            found = explain(matched, left, right, in_force, examined)
            progress.check()
            points = rule_tree(found)
            return _Told(
                matched,
                found,
                account(found, matched.records),
                points[: bool(found.never)] if found.evidence else points,
            )

        self._task.start(work, show, failed=self._show_failure)

    def clear(self) -> None:
        self._task.cancel()
        self._asked = None
        self._ready.clear()
        self._area.widget().hide()
        self.headline.clear()
        empty_out(self._details)
        self.chart.clear()
        self.tree.clear()

    def _show(self, told: _Told) -> None:
        found = told.found
        self._mark.picture = icon("merge", "success") if found.finding.together else icon("split", "error")
        self.headline.setText(told.said.headline)
        for detail in told.said.details:
            self._details.addWidget(_paragraph(Label(detail, wrap=True)))
        if found.score is not None:
            self.chart.show_pair(found.pair, told.matched.settings, *found.ends)
            self.chart.verdict.hide()
        self.chart.setVisible(found.score is not None)
        self.tree.setVisible(bool(told.points))
        self.tree.show_points(told.points)
        self._area.widget().show()
        self._area.verticalScrollBar().setValue(0)

    def _show_failure(self, error: Exception) -> None:
        self._asked = None
        self._session.tasks.failed.emit(error)

    def _keep_in_sight(self) -> None:
        line = self.tree.visualRect(self.tree.currentIndex())
        if line.isValid():
            self._area.ensureVisible(0, self.tree.y() + line.center().y(), 0, line.height())


def _paragraph(label: Label) -> Label:
    """A long value is cut off rather than let widen the panel."""
    label.setMinimumWidth(1)
    return selectable(label)
