"""The panel that explains why two records are in the same cluster or in different ones."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.explain.explanation import Explanation, examine, explain
from samewise.explain.rule_tree import Point, rule_tree
from samewise.explain.wording import Account, account
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.why.evidence import EvidenceChart
from samewise.gui.why.tree import ExplanationTree
from samewise.gui.widgets.basic import (
    IconLabel,
    Label,
    column,
    empty_out,
    row,
    scrolling,
    selectable,
)
from samewise.gui.widgets.icons import icon
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.judge import Judge
from samewise.review.decisions import decisions_about
from samewise.store.snapshots import Snapshot

# Comparing two rows gives the same answer in every result that has the same records and judge.
_ComparisonKey: TypeAlias = tuple[Records, Judge, int, int]


class _Content(NamedTuple):
    """This holds all that the panel shows about one pair."""

    matched: Matched
    explanation: Explanation
    sentences: Account
    points: list[Point]


class WhyPanel(QWidget):
    """This shows a headline about a pair, some details, and the rules or the evidence.

    It is blank while it works, so that it never seems to speak of an earlier pair.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Why")
        self._session = session
        self._task = Latest(session.tasks)
        self._requested_pair: tuple[Matched, int, int] | None = None
        self._prefetched: dict[_ComparisonKey, Explanation] = {}

        self._icon_label = IconLabel(QIcon(), 20)
        self.headline = _paragraph("", "heading")
        self._details = column(gap=6)
        self.chart = EvidenceChart()
        self.tree = ExplanationTree()
        self.tree.currentItemChanged.connect(self._scroll_to_current_line)

        heading = row(column(self._icon_label, None), self.headline, gap=6)
        heading.setStretch(1, 1)
        contents = column(heading, self._details, self.chart, self.tree, None, gap=10)
        self._scroll_area = scrolling(contents)
        self._scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._scroll_area))
        self.clear()

    def explain(
        self,
        matched: Matched,
        left: int,
        right: int,
        decisions: Decisions | None = None,
        upcoming: tuple[int, int] | None = None,
    ) -> None:
        """Work out the explanation for two rows in the background, and then show it.

        If no `decisions` are given, they are read from the session's store. The `upcoming` pair
        is compared afterwards, so that it appears sooner when its turn comes.
        """
        if self._requested_pair == (matched, left, right):
            return
        prefetched = self._prefetched.get((matched.records, matched.judge, left, right))
        self.clear()
        self._requested_pair = (matched, left, right)
        store = self._session.store

        def work(progress: Progress) -> _Content:
            decisions_in_force = decisions
            if decisions is None and store and isinstance(matched, Snapshot):
                decisions_in_force = decisions_about(store, matched, left)
            explanation = explain(matched, left, right, decisions_in_force, prefetched)
            progress.check()
            points = _points_to_show(explanation)
            return _Content(matched, explanation, account(explanation, matched.records), points)

        def show(content: _Content) -> None:
            self._show_content(content)
            if upcoming:
                self._prefetch(matched, *upcoming)

        self._task.start(work, show, failed=self._show_failure)

    def _prefetch(self, matched: Matched, left: int, right: int) -> None:
        """Compare two rows in the background, and keep the answer for the next `explain`."""
        key = (matched.records, matched.judge, left, right)

        def keep(explanation: Explanation) -> None:
            self._prefetched[key] = explanation

        self._task.start(lambda _progress: examine(matched, left, right), keep)

    def clear(self) -> None:
        """Make the panel blank, stop its work, and drop the record values that it held."""
        self._task.cancel()
        self._requested_pair = None
        self._prefetched.clear()

        self._scroll_area.widget().hide()
        self.headline.clear()
        empty_out(self._details)
        self.chart.clear()
        self.tree.clear()

    def _show_content(self, content: _Content) -> None:
        explanation = content.explanation
        if explanation.finding.together:
            self._icon_label.picture = icon("merge", "success")
        else:
            self._icon_label.picture = icon("split", "error")
        self.headline.setText(content.sentences.headline)
        for detail in content.sentences.details:
            self._details.addWidget(_paragraph(detail))

        has_score = explanation.score is not None
        if has_score:
            self.chart.show_pair(explanation.pair, content.matched.settings, *explanation.ends)
            # The headline has already given the verdict.
            self.chart.verdict.hide()
        self.chart.setVisible(has_score)

        self.tree.setVisible(bool(content.points))
        self.tree.show_points(content.points)
        self._scroll_area.widget().show()
        self._scroll_area.verticalScrollBar().setValue(0)

    def _show_failure(self, error: Exception) -> None:
        """Report an error, and let the same pair be asked for again."""
        self._requested_pair = None
        self._session.tasks.failed.emit(error)

    def _scroll_to_current_line(self) -> None:
        line = self.tree.visualRect(self.tree.currentIndex())
        if line.isValid():
            middle = self.tree.y() + line.center().y()
            self._scroll_area.ensureVisible(0, middle, 0, line.height())


def _points_to_show(explanation: Explanation) -> list[Point]:
    """Return the top lines of the rule tree, leaving out evidence, which the chart shows."""
    points = rule_tree(explanation)
    if explanation.steps or not explanation.evidence:
        return points
    if explanation.never:
        return points[:1]
    return []


def _paragraph(text: str, role: str = "") -> Label:
    """Return a wrapped label that cuts off a very long word rather than widen the panel."""
    label = Label(text, role, wrap=True)
    label.setMinimumWidth(1)
    return selectable(label)
