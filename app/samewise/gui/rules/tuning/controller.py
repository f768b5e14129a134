"""Joins the Errors and Suggestions panels to the editors and to the trials of the Rules page."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QTreeWidgetItem

from samewise.core.errors import SamewiseError
from samewise.evaluate.errors.causes import rule_name
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.rule_counts import pairs_decided_at
from samewise.evaluate.suggestions.edits import Edit
from samewise.gui.rules.editor.items import COUNT, SENTENCE, RuleTreeItem
from samewise.gui.rules.editors import EditorStack
from samewise.gui.rules.impact import ImpactPanel
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.tuning.applying import apply_suggestion
from samewise.gui.rules.tuning.errors import ErrorsPanel
from samewise.gui.rules.tuning.pairs import PairList, open_pairs
from samewise.gui.rules.tuning.suggestions import SuggestionsPanel
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.messages import show_error


class Tuning(QObject):
    """Owns the two panels. A trial leads to its errors, and those lead to suggestions."""

    def __init__(self, model: RulesEditorModel, editors: EditorStack, impact: ImpactPanel) -> None:
        super().__init__(model)
        self._model = model
        self._editors = editors
        self._impact = impact
        self._count_task = Latest(model.session.tasks)
        self.errors = ErrorsPanel(model)
        self.suggestions = SuggestionsPanel(model)

        impact.findings_changed.connect(lambda: self.errors.show_trial(impact.findings.impact))
        self.errors.report_changed.connect(lambda: self.suggestions.show_report(self.errors.report))
        self.suggestions.apply_requested.connect(self._apply)
        model.rule_requested.connect(editors.show_rule)
        editors.rules.visual.tree.itemClicked.connect(self._open_count)
        for signal in (model.changed, model.opened, model.trial_data_changed):
            signal.connect(self._count_task.cancel)

    def _apply(self, edit: Edit) -> None:
        report = self.errors.report
        if report is None:
            return
        try:
            apply_suggestion(self._model, self._editors, edit, report.accuracy)
        except SamewiseError as error:
            show_error(self.suggestions, error)

    def _open_count(self, item: QTreeWidgetItem, column: int) -> None:
        """Open the pairs that a row of the tree decides, when its count is clicked."""
        found = self._impact.findings.impact
        ruleset = self._model.settings.written_rules if self._model.settings else None
        row = item.row if isinstance(item, RuleTreeItem) else None
        if column != COUNT or not item.text(COUNT) or not (found and ruleset and row):
            return

        title = f"Pairs decided in {rule_name(ruleset, row.address)}: {item.text(SENTENCE)}"
        labels = self.errors.report.labels if self.errors.report else None

        def show(pairs: RowPairs) -> None:
            open_pairs(self._editors, self._model, PairList(title, pairs, labels=labels))

        self._count_task.start(partial(pairs_decided_at, ruleset, found.after, row.address), show)
