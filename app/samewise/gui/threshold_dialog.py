"""Moving the master threshold of a scored result, with its effect shown at once."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSpinBox, QWidget

from samewise.gui.automated_evidence import EvidenceChart
from samewise.gui.messages import Dialog
from samewise.gui.session import Session
from samewise.gui.side_by_side import SideBySide
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.tasks import Latest
from samewise.gui.threshold_basis import result_basis, store_behind
from samewise.gui.threshold_histogram import ThresholdSlider
from samewise.gui.widgets import Label, column, named, row, scrolling
from samewise.matching.engine import Matched
from samewise.matching.settings import Settings
from samewise.matching.thresholds import Effect, ScoredPairs, threshold_of, with_threshold
from samewise.progress import Progress
from samewise.wording import counted

if TYPE_CHECKING:
    from samewise.gui.clusters_page import ClustersPage
    from samewise.store.store import Store

_EXAMPLES_A_SIDE = 4
_FIGURES = {
    "matches": "Matching pairs",
    "clusters": "Clusters",
    "duplicates": "Duplicates",
    "largest": "Largest cluster",
}


def add_to_clusters_page(page: ClustersPage) -> None:
    page.header.controls.addWidget(ThresholdButton(page.session, "Threshold…", hides=True))


class ThresholdButton(QPushButton):
    """Opens the dialog. It is usable while the result has scores, and comes from settings of the given type."""

    applied = Signal(int)

    def __init__(self, session: Session, text: str, kind: type[Settings] = Settings, *, hides: bool = False) -> None:
        super().__init__(text)
        self._session, self._kind, self._hides = session, kind, hides
        self.clicked.connect(self._open)
        session.result_changed.connect(self._follow)
        self._follow()

    def _open(self) -> None:
        dialog = ThresholdDialog(self.window(), self._session)
        dialog.accepted.connect(lambda: self.applied.emit(dialog.slider.value()))
        dialog.open()

    def _follow(self) -> None:
        matched = self._session.matched
        usable = bool(matched and isinstance(matched.settings, self._kind) and threshold_of(matched.judge) is not None)
        self.setEnabled(usable)
        self.setToolTip("See the scores and move the threshold." if usable else "Find duplicates this way first.")
        if self._hides and (self.parentWidget() or not usable):
            self.setVisible(usable)


class ThresholdDialog(Dialog):
    """Nothing changes until Apply."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        matched = session.matched
        assert matched
        self._session, self._matched, self._work = session, matched, Latest(session.tasks)
        self._current = threshold_of(matched.judge) or 0
        self._pairs: ScoredPairs | None = None
        self._before: Effect | None = None
        self._moved: Matched | None = None
        self._threshold_shown = self._current
        self.slider, self._number = ThresholdSlider(), named(QSpinBox(), "Master threshold")
        self._figures = {
            name: (named(Label("…", "title"), text), Label(" ", "muted")) for name, text in _FIGURES.items()
        }
        self._model = LazyModel()
        self.examples = TableView("Pairs nearest the threshold", self._model)
        self._records, self.chart = SideBySide(), EvidenceChart()
        super().__init__(parent, "Master threshold", action="Apply")
        self._lay_out()
        self.main_button.setEnabled(False)
        self.examples.selectionModel().currentRowChanged.connect(self._show_example)
        self.finished.connect(self._work.cancel)
        session.result_changed.connect(self.reject)
        basis = result_basis(session)
        self._work.start(
            lambda progress: ScoredPairs.of(matched, *basis(progress)), self._start, failed=self.show_failure
        )

    def _lay_out(self) -> None:
        advice = Label("Drag the line across the scores. Pairs to its left join nothing.", "muted", wrap=True)
        figures = row(column(Label("Threshold", "muted"), self._number, None, gap=2), column(advice, None), gap=28)
        figures.setStretch(1, 1)
        for name, (figure, change) in self._figures.items():
            figure.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 14)
            figures.addLayout(column(Label(_FIGURES[name], "muted"), figure, change, gap=0))
        self.examples.setFixedWidth(self.fontMetrics().horizontalAdvance("Score Kept apart") + 70)
        evidence = scrolling(column(self.chart, None))
        evidence.widget().setContentsMargins(4, 0, 8, 0)
        pairs = row(self.examples, self._records, evidence)
        pairs.setStretch(1, 3)
        pairs.setStretch(2, 2)
        self.body.addLayout(figures)
        self.body.addWidget(self.slider)
        self.body.addWidget(Label("Pairs nearest the threshold", "heading"))
        self.body.addLayout(pairs, 1)
        self.resize(1080, 660)
        self.slider.setFocus()

    def _start(self, pairs: ScoredPairs) -> None:
        self._pairs, self._before = pairs, pairs.effect(self._current, self._matched)
        self.slider.set_counts(pairs.histogram().tolist(), math.ceil(min(pairs.lowest, self._current)))
        self._number.setRange(self.slider.minimum(), 100)
        for control, other in ((self.slider, self._number), (self._number, self.slider)):
            control.setValue(math.ceil(self._current))
            control.valueChanged.connect(other.setValue)
        self._number.setValue(self.slider.value())
        self.slider.valueChanged.connect(self._move)
        self._move(self._current)

    def _move(self, threshold: float) -> None:
        pairs = self._pairs
        assert pairs
        self._moved = None
        self.main_button.setEnabled(threshold != self._current)
        self._list_examples(pairs, threshold)
        self._show_figure("matches", len(pairs.links) - pairs.first_matching(threshold))

        def work(progress: Progress) -> tuple[Matched, Effect]:
            moved = pairs.matched if threshold == self._current else pairs.at(threshold, progress)
            return moved, pairs.effect(threshold, moved)

        self._work.start(work, lambda found: self._show_effect(*found), failed=self.show_failure)

    def _show_effect(self, moved: Matched, effect: Effect) -> None:
        self._moved = moved
        for name, count in effect._asdict().items():
            self._show_figure(name, count)

    def _show_figure(self, name: str, count: int) -> None:
        figure, change = self._figures[name]
        more = count - getattr(self._before, name)
        figure.setText(f"{count:,}")
        change.setText(f"{abs(more):,} {'more' if more > 0 else 'fewer'}" if more else "as now")

    def _list_examples(self, pairs: ScoredPairs, threshold: float) -> None:
        first, links = pairs.first_matching(threshold), pairs.links
        places = np.arange(max(first - _EXAMPLES_A_SIDE, 0), min(first + _EXAMPLES_A_SIDE, len(links)))[::-1]
        places = places[links.left[places] != links.right[places]].tolist()
        rows = [(f"{links.score[at]:.4g}", "Matched" if at >= first else "Kept apart", at) for at in places]
        self._threshold_shown = threshold
        self._model.set_rows(("Score", "Outcome"), rows)
        self.examples.fit_columns()
        if rows:
            self.examples.selectRow(max(sum(at >= first for at in places) - 1, 0))
        else:
            self._records.show_nothing()
            self.chart.clear()

    def _show_example(self) -> None:
        pairs, place = self._pairs, self.examples.currentIndex().row()
        if pairs and place >= 0:
            at = self._model.rows[place][2]
            ends = [int(pairs.links.left[at]), int(pairs.links.right[at])]
            self._records.show_records(pairs.matched.records, np.array(ends))
            self.chart.show_pair(pairs.prepared, with_threshold(pairs.matched.settings, self._threshold_shown), *ends)

    def submit(self) -> None:
        pairs, threshold = self._pairs, self.slider.value()
        assert pairs
        if store := store_behind(self._session):
            self._save(store, with_threshold(self._matched.settings, threshold))
        elif self._moved:
            self._apply(self._moved)
        else:
            self.main_button.setEnabled(False)
            self._work.start(lambda progress: pairs.at(threshold, progress), self._apply, failed=self.show_failure)

    def _save(self, store: Store, settings: Settings) -> None:
        def work(progress: Progress) -> Matched:
            store.set_ruleset(settings, progress=progress)
            return store.snapshot()

        session = self._session
        self.accept()
        session.tasks.start(work, session.set_matched, title="Applying the threshold")

    def _apply(self, moved: Matched) -> None:
        session, threshold = self._session, self.slider.value()
        fresh, choice = not session.stale, session.choice
        self.accept()
        # The choice may be settings that learn afresh on each run, or that the user has edited since.
        if isinstance(choice, type(moved.settings)):
            session.choose(with_threshold(choice, threshold))
        session.set_matched(moved, fresh=fresh)
        duplicates = len(moved.clusters) - len(np.unique(moved.clusters.ids))
        session.announce(f"The threshold is now {threshold}, which finds {counted(duplicates, 'duplicate')}.")
