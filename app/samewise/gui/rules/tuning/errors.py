"""The Errors panel: the accuracy of the edited settings, and their errors grouped by cause."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.accuracy import Accuracy, measure
from samewise.evaluate.errors.causes import CauseKind
from samewise.evaluate.errors.pairs import RowPairs, right_pairs
from samewise.evaluate.errors.report import (
    MOST_PAIRS_EXAMINED,
    ErrorGroup,
    ErrorReport,
    find_errors,
)
from samewise.evaluate.errors.unlabelled import pairs_to_label
from samewise.evaluate.impact import Impact
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.tuning.pairs import PairList, open_pairs
from samewise.gui.rules.widgets import sentence_list
from samewise.gui.state.labels import LabelReader, LabelSource
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Label, Notice, button, column, named, row
from samewise.gui.widgets.label_choice import LabelChoice
from samewise.gui.widgets.messages import report_in
from samewise.library.versions import record_accuracy

_PAIR_LIST = Qt.ItemDataRole.UserRole
# The keys are the names of the properties of `Accuracy`.
_FIGURE_CAPTIONS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_NO_LABELS = (
    "Errors are found by comparing the clusters with right answers. Choose a column that is equal "
    "for true duplicates, or a file of clusters or pairs. Or mark some pairs yourself."
)


class _Measured(NamedTuple):
    """The errors of the edited settings, and the accuracy of those in use."""

    report: ErrorReport
    in_use: Accuracy
    warning: str


class _Figure(NamedTuple):
    value: Label
    in_use: Label


class ErrorsPanel(QWidget):
    """Measures each trial against the labels. `report` is None while there is nothing to show."""

    report_changed = Signal()
    suggestions_requested = Signal()

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._source = LabelSource.of(model.session)
        self._task = Latest(model.session.tasks)
        self._impact: Impact | None = None
        self.report: ErrorReport | None = None

        self._notice = Notice()
        self._figures = {
            name: _Figure(named(Label("", "title"), caption), Label("", "muted"))
            for name, caption in _FIGURE_CAPTIONS.items()
        }
        self._basis = Label(role="muted", wrap=True)
        self.causes = sentence_list("Errors by cause")
        self._mark_button = button("Mark pairs…", self._mark_pairs)
        self._suggest_button = button("Suggest edits", self.suggestions_requested.emit, "primary")
        self._lay_out()

        self.causes.itemClicked.connect(self._open_item)
        self.causes.itemActivated.connect(self._open_item)
        self._source.changed.connect(self._start)
        for signal in (model.changed, model.opened):
            signal.connect(self._wait_for_trial)
        self._start()

    def _lay_out(self) -> None:
        choice = LabelChoice(self._model.session)
        choice_row = row(Label("Right answers"), choice)
        choice_row.setStretchFactor(choice, 1)

        figures = row(gap=12)
        for name, figure in self._figures.items():
            caption = Label(_FIGURE_CAPTIONS[name], "muted")
            figures.addLayout(column(caption, figure.value, figure.in_use, gap=0), 1)

        buttons = row(self._mark_button, None, self._suggest_button)
        layout = column(choice_row, self._notice, figures, self._basis, self.causes, buttons, gap=6)
        layout.setStretchFactor(self.causes, 1)
        self.setLayout(layout)

    def show_trial(self, impact: Impact | None) -> None:
        """Measure the latest trial of the settings, or show that there is none."""
        self._impact = impact
        self._start()

    def _wait_for_trial(self) -> None:
        """Keep the last figures in view, but let nothing act on them."""
        self._task.cancel()
        self._impact = None
        self.report = None
        self.causes.setEnabled(False)
        self._mark_button.setEnabled(False)
        self.report_changed.emit()

    def _start(self) -> None:
        trial_data = self._model.trial_data
        if trial_data is None or self._impact is None:
            self._task.cancel()
            self._clear()
            problem = f"The settings cannot be tried yet. {self._model.problem}"
            self._notice.say(problem if trial_data else "Open a file or a store first.", "info")
            return
        work = partial(_measure, trial_data, self._impact, self._source.reader())
        self._task.start(work, self._show, failed=self._show_failure)

    def _show_failure(self, error: Exception) -> None:
        self._clear()
        report_in(self._notice, error)

    def _clear(self) -> None:
        self.report = None
        self.causes.clear()
        self._basis.setText("")
        for figure in self._figures.values():
            figure.value.setText("–")
            figure.in_use.setText("")
        self._mark_button.setEnabled(False)
        self._suggest_button.setEnabled(False)
        self.report_changed.emit()

    def _show(self, measured: _Measured) -> None:
        report = measured.report
        if report.labels:
            self._notice.say(measured.warning, "warning")
            self._show_figures(report.accuracy, measured.in_use)
            self._list_causes(report)
            self._note_in_history(report.accuracy)
        else:
            self._clear()
            self._notice.say(_NO_LABELS, "info")
        self.report = report
        self._mark_button.setEnabled(True)
        self._suggest_button.setEnabled(bool(report.labels))
        self.report_changed.emit()

    def _show_figures(self, accuracy: Accuracy, in_use: Accuracy) -> None:
        for name, figure in self._figures.items():
            figure.value.setText(getattr(accuracy, name))
            figure.in_use.setText("" if in_use == accuracy else f"{getattr(in_use, name)} in use")
        self._basis.setText(
            f"From {accuracy.labels}. Missed: {accuracy.missed:,}. "
            f"Wrongly joined: {accuracy.wrong:,}. Choose a line to see its pairs."
        )

    def _note_in_history(self, accuracy: Accuracy) -> None:
        model = self._model
        if model.entry and not model.read_only:
            with suppress(SamewiseError):
                record_accuracy(model.entry.path, model.document, accuracy)

    def _list_causes(self, report: ErrorReport) -> None:
        self.causes.clear()
        self.causes.setEnabled(True)
        accuracy = report.accuracy
        sections = [
            (accuracy.missed, "missed", report.missed),
            (accuracy.wrong, "wrongly joined", report.wrong),
        ]
        for total, outcome, groups in sorted(sections, key=lambda section: -section[0]):
            title = f"{counted(total, 'pair')} {outcome}"
            pairs = RowPairs.concat([group.pairs for group in groups])
            self._add_line(title, PairList(title, pairs, total, report.labels), is_heading=True)
            for group in groups:
                self._add_line(f"{group.count_text}:  {group.cause}", _pair_list(group, report))

        title = f"{counted(accuracy.right, 'pair')} rightly joined"
        pairs = right_pairs(report.labels, report.clusters, MOST_PAIRS_EXAMINED)
        self._add_line(
            title, PairList(title, pairs, accuracy.right, report.labels), is_heading=True
        )

    def _add_line(self, text: str, listed: PairList, *, is_heading: bool = False) -> None:
        item = QListWidgetItem(text, self.causes)
        item.setData(_PAIR_LIST, listed)
        font = item.font()
        font.setBold(is_heading)
        item.setFont(font)

    def _open_item(self, item: QListWidgetItem) -> None:
        open_pairs(self, self._model, item.data(_PAIR_LIST))

    def _mark_pairs(self) -> None:
        """Offer pairs with no label: some that are joined, and as many that nearly are."""
        report = self.report
        if report is None:
            return
        pairs = pairs_to_label(report.trial, report.clusters, report.labels)
        if not pairs.size:
            self._notice.say("Every pair that is joined or compared has a label already.", "info")
        title = "Pairs with no label: some that are joined, and some that are alike but apart"
        open_pairs(self, self._model, PairList(title, pairs, labels=report.labels))


def _measure(
    trial_data: TrialData, impact: Impact, read_labels: LabelReader, progress: Progress
) -> _Measured:
    decisions = trial_data.trials(progress).decisions
    labels, warning = read_labels(trial_data.records, decisions)
    report = find_errors(impact.after, labels, progress)
    in_use = report.accuracy
    if labels and impact.before is not impact.after:
        in_use = measure(labels, impact.before.unaided_clusters(progress))
    return _Measured(report, in_use, warning)


def _pair_list(group: ErrorGroup, report: ErrorReport) -> PairList:
    cause = group.cause
    return PairList(
        title=cause.sentence,
        pairs=group.pairs,
        total=group.count,
        labels=report.labels,
        address=cause.address,
        rule=cause.rule,
        chained_in=report.trial if cause.kind is CauseKind.CHAIN else None,
    )
