"""Moving the master threshold of a result that has scores, with the effect shown at once."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QPushButton, QSpinBox, QWidget

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.clusters.level_dialog import LevelDialog
from samewise.gui.clusters.threshold_accuracy import ThresholdAccuracy
from samewise.gui.clusters.threshold_histogram import HIGHEST_SCORE, ThresholdSlider
from samewise.gui.state.basis import result_basis
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.why.evidence import EvidenceChart
from samewise.gui.widgets.basic import Label, column, named, row, scrolling
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.side_by_side import SideBySide
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.engine import Matched
from samewise.matching.settings import Settings
from samewise.matching.thresholds import ScoredPairs, ThresholdEffect

if TYPE_CHECKING:
    from samewise.gui.clusters.page import ClustersPage
    from samewise.store.store import Store

_NEAREST = "Pairs nearest the threshold"
_EXAMPLES_PER_SIDE = 4
_FIGURE_WIDTH_IN_DIGITS = 14
# The keys are the names of the fields of `ThresholdEffect`.
_FIGURE_CAPTIONS = {
    "matches": "Direct matches",
    "clusters": "Clusters",
    "duplicates": "Duplicates",
    "largest": "Largest cluster",
}


def add_to_clusters_page(page: ClustersPage) -> None:
    """Add a button that opens the dialog to the header of the Clusters page."""
    page.header.controls.addWidget(ThresholdButton(page.session, "Stricter or looser…", hides=True))


class ThresholdButton(QPushButton):
    """This button opens the threshold dialog.

    For rules it opens the dialog of levels. It is usable while the result has scores or such
    levels, and comes from settings that `accepts` approves. At other times it is disabled, and also
    hidden if `hides` is set.
    """

    applied = Signal(int)

    def __init__(
        self,
        session: Session,
        text: str,
        accepts: Callable[[Settings], bool] = lambda settings: True,
        *,
        hides: bool = False,
    ) -> None:
        super().__init__(text)
        self._session = session
        self._accepts = accepts
        self._hides = hides
        self.clicked.connect(self._open_dialog)
        session.result_changed.connect(self._update_usability)
        self._update_usability()

    def _open_dialog(self) -> None:
        matched = self._session.matched
        if matched and not matched.judge.gives_scores:
            LevelDialog(self.window(), self._session).open()
            return
        dialog = ThresholdDialog(self.window(), self._session)
        dialog.accepted.connect(lambda: self.applied.emit(dialog.slider.value()))
        dialog.open()

    def _update_usability(self) -> None:
        matched = self._session.matched
        usable = False
        if matched and self._accepts(matched.settings):
            usable = matched.judge.gives_scores or matched.settings.loosest_level is not None
        self.setEnabled(usable)
        if usable:
            self.setToolTip("See which pairs stricter or looser matching would gain or lose.")
        else:
            self.setToolTip("Find duplicates this way first.")

        # Showing a button that has no parent yet would open it as a window of its own.
        if self._hides and (self.parentWidget() or not usable):
            self.setVisible(usable)


class _Figure(NamedTuple):
    """A figure shows one count, and how it differs from the count at the current threshold."""

    value: Label
    difference: Label


class ThresholdDialog(Dialog):
    """This dialog previews other thresholds. Nothing changes until the user clicks Apply."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Master threshold", action="Apply")
        matched = session.matched
        assert matched
        self._session = session
        self._matched = matched
        self._work = Latest(session.tasks)
        self._current_threshold = matched.judge.threshold or 0
        self._previewed_threshold = self._current_threshold

        # These are None until a worker thread has worked them out.
        self._pairs: ScoredPairs | None = None
        self._current_effect: ThresholdEffect | None = None
        self._previewed_result: Matched | None = None

        self._build_controls()
        self._lay_out()
        self.main_button.setEnabled(False)
        self.finished.connect(self._work.cancel)
        self.finished.connect(self.accuracy.stop)
        session.result_changed.connect(self.reject)

        basis = result_basis(session)

        def score_pairs(progress: Progress) -> ScoredPairs:
            prepared, decisions = basis(progress)
            return ScoredPairs.of(matched, prepared, decisions)

        self._work.start(score_pairs, self._show_scores, failed=self.show_failure)

    def _build_controls(self) -> None:
        self.slider = ThresholdSlider()
        self._spin_box = named(QSpinBox(), "Master threshold")
        self._figures: dict[str, _Figure] = {}
        for name, caption in _FIGURE_CAPTIONS.items():
            self._figures[name] = _Figure(named(Label("…", "title"), caption), Label(" ", "muted"))

        self._examples_heading = Label(_NEAREST, "heading")
        self._examples_model = LazyModel()
        self.examples = TableView(_NEAREST, self._examples_model)
        self.examples.selectionModel().currentRowChanged.connect(self._show_selected_example)
        self._records = SideBySide()
        self.chart = EvidenceChart()
        self.accuracy = ThresholdAccuracy(self._session)

    def _lay_out(self) -> None:
        self.body.addLayout(self._figures_row())
        self.body.addWidget(self.slider)
        self.body.addWidget(self.accuracy)
        self.body.addWidget(self._examples_heading)
        self.body.addLayout(self._examples_row(), 1)
        self.resize(1080, 660)
        self.slider.setFocus()

    def _figures_row(self) -> QBoxLayout:
        threshold = column(Label("Threshold", "muted"), self._spin_box, None, gap=2)
        advice = Label(
            "Drag the line across the scores. Pairs to its left join nothing.", "muted", wrap=True
        )
        layout = row(threshold, column(advice, None), gap=28)
        layout.setStretch(1, 1)

        figure_width = self.fontMetrics().horizontalAdvance("0") * _FIGURE_WIDTH_IN_DIGITS
        for name, figure in self._figures.items():
            figure.value.setMinimumWidth(figure_width)
            caption = Label(_FIGURE_CAPTIONS[name], "muted")
            layout.addLayout(column(caption, figure.value, figure.difference, gap=0))
        return layout

    def _examples_row(self) -> QBoxLayout:
        self.examples.setFixedWidth(self.fontMetrics().horizontalAdvance("Score Kept apart") + 70)
        evidence = scrolling(column(self.chart, None))
        evidence.widget().setContentsMargins(4, 0, 8, 0)
        layout = row(self.examples, self._records, evidence)
        layout.setStretchFactor(self._records, 3)
        layout.setStretchFactor(evidence, 2)
        return layout

    def _show_scores(self, pairs: ScoredPairs) -> None:
        """Draw the histogram, and let the slider and the spin box move the threshold."""
        current = self._current_threshold
        self._pairs = pairs
        self._current_effect = pairs.effect(current, self._matched)

        lowest = math.ceil(min(pairs.lowest, current))
        self.slider.set_counts(pairs.histogram().tolist(), lowest)
        self.slider.setValue(math.ceil(current))
        self._spin_box.setRange(self.slider.minimum(), HIGHEST_SCORE)
        self._spin_box.setValue(self.slider.value())

        self.slider.valueChanged.connect(self._spin_box.setValue)
        self._spin_box.valueChanged.connect(self.slider.setValue)
        self.slider.valueChanged.connect(self._preview)
        self._preview(current)

    def _preview(self, threshold: float) -> None:
        """Show the pairs at a threshold at once, and the clusters when they have been formed."""
        pairs = self._pairs
        assert pairs
        is_current = threshold == self._current_threshold
        self._previewed_threshold = threshold
        self._previewed_result = None
        self.main_button.setEnabled(not is_current)
        crossing = pairs.crossing(self._current_threshold, threshold)
        if len(crossing):
            self._list_crossing(pairs, crossing, gained=threshold < self._current_threshold)
        else:
            self._list_examples(pairs, threshold)
        self._show_figure("matches", len(pairs.links) - pairs.first_matching(threshold))

        def form_clusters(progress: Progress) -> tuple[Matched, ThresholdEffect]:
            result = pairs.matched if is_current else pairs.at(threshold, progress)
            return result, pairs.effect(threshold, result)

        self._work.start(form_clusters, self._show_effect, failed=self.show_failure)

    def _show_effect(self, outcome: tuple[Matched, ThresholdEffect]) -> None:
        result, effect = outcome
        self._previewed_result = result
        assert self._pairs
        self.accuracy.show_result(self._pairs, self._previewed_threshold, result)
        for name, count in effect._asdict().items():
            self._show_figure(name, count)

    def _show_figure(self, name: str, count: int) -> None:
        figure = self._figures[name]
        figure.value.setText(f"{count:,}")
        difference = count - getattr(self._current_effect, name)
        if difference > 0:
            figure.difference.setText(f"{difference:,} more")
        elif difference < 0:
            figure.difference.setText(f"{-difference:,} fewer")
        else:
            figure.difference.setText("as now")

    def _list_crossing(self, pairs: ScoredPairs, crossing: Ints, *, gained: bool) -> None:
        """List every pair that the previewed threshold gains or loses."""
        outcome = "Gained" if gained else "Lost"

        def fetch(start: int, stop: int) -> list[Row]:
            links = crossing[start:stop].tolist()
            return [(f"{pairs.links.score[link]:.4g}", outcome, link) for link in links]

        self._examples_heading.setText(f"{counted(len(crossing), 'pair')} {outcome.lower()}")
        self._examples_model.set_source(("Score", "Outcome"), len(crossing), fetch)
        self.examples.fit_columns()
        self.examples.selectRow(0)

    def _list_examples(self, pairs: ScoredPairs, threshold: float) -> None:
        """List the pairs on both sides of the threshold, and select the weakest that matches."""
        self._examples_heading.setText(_NEAREST)
        # The links are in ascending order of score.
        links = pairs.links
        first_match = pairs.first_matching(threshold)
        start = max(first_match - _EXAMPLES_PER_SIDE, 0)
        stop = min(first_match + _EXAMPLES_PER_SIDE, len(links))

        # Each row ends with the index of its link, which has no header and so is not shown.
        table_rows = []
        match_count = 0
        for link in reversed(range(start, stop)):
            if links.left[link] == links.right[link]:
                continue
            outcome = "Kept apart"
            if link >= first_match:
                outcome = "Matched"
                match_count += 1
            table_rows.append((f"{links.score[link]:.4g}", outcome, link))

        self._examples_model.set_rows(("Score", "Outcome"), table_rows)
        self.examples.fit_columns()
        if table_rows:
            self.examples.selectRow(max(match_count - 1, 0))
        else:
            self._records.show_nothing()
            self.chart.clear()

    def _show_selected_example(self) -> None:
        pairs = self._pairs
        index = self.examples.currentIndex().row()
        if not pairs or index < 0:
            return

        _score, _outcome, link = self._examples_model.rows[index]
        left = int(pairs.links.left[link])
        right = int(pairs.links.right[link])
        settings = pairs.matched.settings.with_threshold(self._previewed_threshold)
        self._records.show_records(pairs.matched.records, np.array([left, right]))
        self.chart.show_pair(pairs.prepared, settings, left, right)

    def submit(self) -> None:
        """Apply the threshold to the open store, or else to the session's result."""
        assert self._pairs
        threshold = self.slider.value()
        store = self._session.store
        if store:
            self._apply_to_store(store, self._matched.settings.with_threshold(threshold))
        elif self._previewed_result:
            self._apply_to_session(self._previewed_result)
        else:
            self.main_button.setEnabled(False)
            form_clusters = partial(self._pairs.at, threshold)
            self._work.start(form_clusters, self._apply_to_session, failed=self.show_failure)

    def _apply_to_store(self, store: Store, settings: Settings) -> None:
        def change_settings(progress: Progress) -> Matched:
            store.rulesets.put(settings, progress=progress)
            return store.snapshot()

        session = self._session
        self.accept()
        session.tasks.start(change_settings, session.set_matched, title="Applying the threshold")

    def _apply_to_session(self, result: Matched) -> None:
        session = self._session
        threshold = self.slider.value()
        # Accepting the dialog and choosing settings can change these two, so they are read first.
        was_fresh = not session.stale
        chosen = session.settings()
        self.accept()

        # The choice may be settings that learn afresh on each run, or that were edited since.
        if chosen and chosen.kind == result.settings.kind:
            session.choose(chosen.with_threshold(threshold))
        session.set_matched(result, fresh=was_fresh)

        duplicates = len(result.clusters) - len(np.unique(result.clusters.ids))
        session.announce(
            f"The threshold is now {threshold}, which finds {counted(duplicates, 'duplicate')}."
        )
