"""The line of the threshold dialog that gives precision, recall and F1 at the chosen threshold."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.progress import Progress
from samewise.evaluate.accuracy import measure
from samewise.gui.state.labels import LabelReader, LabelSource
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import ElidedLabel, Label, named, row
from samewise.gui.widgets.label_choice import LabelChoice
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.thresholds import ScoredPairs

_NO_LABELS = "Choose a column or a file, to see precision, recall and F1."


class ThresholdAccuracy(QWidget):
    """Measures each previewed result against the labels that the Rules page uses too."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._source = LabelSource.of(session)
        self._task = Latest(session.tasks)
        self._previewed: tuple[ScoredPairs, float, Matched] | None = None
        self.figures = named(ElidedLabel(), "Accuracy")

        layout = row(Label("Right answers"), LabelChoice(session), self.figures, gap=8)
        layout.setStretchFactor(self.figures, 1)
        self.setLayout(layout)
        self._source.changed.connect(self._measure)

    def show_result(self, pairs: ScoredPairs, threshold: float, result: Matched) -> None:
        """Measure the result that the pairs give at a threshold."""
        self._previewed = (pairs, threshold, result)
        self._measure()

    def stop(self) -> None:
        """Cancel any measuring that is under way."""
        self._previewed = None
        self._task.cancel()

    def _measure(self) -> None:
        if self._previewed:
            work = partial(_accuracy_sentence, *self._previewed, self._source.reader())
            show = self.figures.setText
            self._task.start(work, show, failed=lambda error: show(str(error)))


def _accuracy_sentence(
    pairs: ScoredPairs,
    threshold: float,
    result: Matched,
    read_labels: LabelReader,
    progress: Progress,
) -> str:
    decisions = pairs.decisions
    labels = read_labels(result.records, decisions).labels
    if not labels:
        return _NO_LABELS
    if len(decisions.same) or len(decisions.different):
        # The decisions would make every threshold look right about them.
        result = replace(pairs, decisions=Decisions()).at(threshold, progress)
    return str(measure(labels, result.clusters.ids))
