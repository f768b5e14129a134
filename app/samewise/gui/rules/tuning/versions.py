"""The Versions dialog: the history of some settings, what differs between two, and a way back."""

from __future__ import annotations

from datetime import datetime
from functools import partial

import numpy as np
from PySide6.QtGui import QColor, QFontDatabase, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from samewise.core.progress import Progress
from samewise.evaluate.accuracy import Accuracy, measure
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.impact import Impact, impact
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.tuning.pairs import PairList, open_pairs
from samewise.gui.rules.widgets import stretch_columns
from samewise.gui.state.labels import LabelReader, LabelSource
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Label, button, empty_out, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.gui.widgets.theme import colours
from samewise.library.documents import Document
from samewise.library.versions import Version, read_versions, text_diff

_HEADERS = ("Version", "When", "What changed", "Precision", "Recall", "F1", "Measured on")
_NOTE_COLUMN = 2


class VersionsDialog(Dialog):
    """Lists the versions of the open settings, the latest first. They must be in the library."""

    def __init__(self, parent: QWidget, model: RulesEditorModel) -> None:
        assert model.entry
        model.keep_version("Edited")
        self._model = model
        self._versions = read_versions(model.entry.path)[::-1]
        self._task = Latest(model.session.tasks)

        rows = [_table_row(version) for version in self._versions]
        self.table = TableView("Versions", LazyModel.of_rows(_HEADERS, rows))
        options = [(version, f"Version {version.number}") for version in self._versions]
        self._baseline = NarrowChoice("Compare with", 12)
        self._baseline.set_options(options)
        self._summary = Label(wrap=True)
        self._changes = row(gap=2)
        self.diff = _diff_view()

        comparing = row(Label("Compare with"), self._baseline, self._summary, gap=8)
        comparing.setStretchFactor(self._summary, 1)
        parts = (self.table, comparing, self._changes, self.diff)
        title = f"Versions of {model.entry.name}"
        super().__init__(parent, title, *parts, action="Go back to this version")
        self.cancel_button.setText("Close")
        self.body.setStretchFactor(self.table, 2)
        self.body.setStretchFactor(self.diff, 3)
        self.resize(960, 620)

        self.table.selectionModel().currentRowChanged.connect(self._compare_with_previous)
        self._baseline.activated.connect(self._compare)
        self.finished.connect(self._task.cancel)
        model.trial_data_changed.connect(self.reject)
        stretch_columns(self.table, _NOTE_COLUMN)
        self.table.selectRow(0)

    @property
    def _selected(self) -> Version:
        return self._versions[max(self.table.currentIndex().row(), 0)]

    def submit(self) -> None:
        """Put the selected version in the editors, as an unsaved change."""
        version = self._selected
        self.accept()
        self._model.go_back_to(version)

    def _compare_with_previous(self) -> None:
        previous = min(self.table.currentIndex().row() + 1, len(self._versions) - 1)
        self._baseline.setCurrentIndex(previous)
        self._compare()

    def _compare(self) -> None:
        model = self._model
        old = self._versions[self._baseline.currentIndex()].restored_in(model.document)
        new = self._selected.restored_in(model.document)
        is_same_kind = new.kind == model.document.kind
        self.main_button.setEnabled(is_same_kind and new != model.document)
        self._show_diff(text_diff(old, new) or ["The two are the same."])

        self._task.cancel()
        self.notice.say("")
        empty_out(self._changes)
        if old == new:
            self._summary.setText("")
        elif model.trial_data is None:
            self._summary.setText("Open a file or a store to see the impact.")
        else:
            self._summary.setText("Trying both on your records…")
            read_labels = LabelSource.of(model.session).reader()
            work = partial(_try_both, model.trial_data, read_labels, old, new)
            self._task.start(work, self._show_impact, failed=self._show_problem)

    def _show_problem(self, error: Exception) -> None:
        self._summary.setText("")
        self.show_failure(error)

    def _show_diff(self, lines: list[str]) -> None:
        colour_by_mark = {"+": colours().success, "-": colours().error, "@": colours().faint}
        self.diff.clear()
        cursor = self.diff.textCursor()
        for line in lines:
            style = QTextCharFormat()
            if line[:1] in colour_by_mark:
                style.setForeground(QColor(colour_by_mark[line[:1]]))
            cursor.insertText(line + "\n", style)
        self.diff.moveCursor(cursor.MoveOperation.Start)

    def _show_impact(self, outcome: tuple[Impact, list[Accuracy]]) -> None:
        found, accuracies = outcome
        summary = (
            f"Clusters go from {found.before.cluster_count:,} to {found.after.cluster_count:,}."
        )
        if accuracies:
            before, after = accuracies
            summary += f" F1 goes from {before.f1} to {after.f1}, on {after.labels}."
        self._summary.setText(summary)

        for change, tally in found.effects.items():
            if tally.total:
                rows = np.array([case.rows[:2] for case in tally.cases])
                listed = PairList(change, RowPairs(rows[:, 0], rows[:, 1]), tally.total)
                show = partial(open_pairs, self, self._model, listed)
                self._changes.addWidget(button(f"{change}: {tally.total:,}", show, "link"))
        self._changes.addStretch()


def _diff_view() -> QPlainTextEdit:
    view = named(QPlainTextEdit(), "Differences")
    view.setReadOnly(True)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return view


def _table_row(version: Version) -> Row:
    when = datetime.fromisoformat(version.saved_at).astimezone().strftime("%Y-%m-%d %H:%M")
    figures = ("", "", "", "")
    if version.accuracy:
        accuracy = version.accuracy
        figures = (accuracy.precision, accuracy.recall, accuracy.f1, accuracy.labels)
    return (version.number, when, version.note, *figures)


def _try_both(
    trial_data: TrialData,
    read_labels: LabelReader,
    old: Document,
    new: Document,
    progress: Progress,
) -> tuple[Impact, list[Accuracy]]:
    """Return the impact of going from one version to another, and the accuracy of each if known."""
    shared = trial_data.trials(progress)
    # The page may be using the shared trials on another thread, so this has its own.
    trials = shared.with_decisions(shared.decisions)
    found = impact(trials, old.settings(), new.settings(), progress)
    labels = read_labels(trial_data.records, trials.decisions).labels
    if not labels:
        return found, []
    both = (found.before, found.after)
    return found, [measure(labels, trial.unaided_clusters(progress)) for trial in both]
