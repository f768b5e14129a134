"""The Suggestions panel: the edits that would gain most, each of which one click applies."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.progress import Progress
from samewise.core.wording import capital, counted
from samewise.evaluate.errors.pairs import RowPairs, pairs_across
from samewise.evaluate.errors.report import MOST_PAIRS_EXAMINED, ErrorReport
from samewise.evaluate.suggestions.search import NO_SUGGESTIONS, Suggestion, suggest_edits
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.tuning.pairs import PairList, open_pairs
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import (
    Card,
    Label,
    Notice,
    button,
    column,
    empty_out,
    named,
    row,
    scrolling,
)
from samewise.gui.widgets.messages import report_in

_NO_LABELS = "Suggestions need right answers. Choose or mark some under Errors."
_NOT_RULES = 'Edits are suggested only for rules. Choose "Rules and keys" at the top of the page.'


class SuggestionsPanel(QWidget):
    """Looks for edits while it is in view, afresh after each change of the rules or the labels."""

    # It gives the `Edit` that the user wants made.
    apply_requested = Signal(object)

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._task = Latest(model.session.tasks)
        self._report: ErrorReport | None = None
        self._is_searched = False
        self.suggestions: list[Suggestion] = []

        self._notice = Notice(_NO_LABELS)
        self._cards = column(gap=8)
        area = scrolling(column(self._cards, None))
        layout = column(self._notice, area, gap=6)
        layout.setStretchFactor(area, 1)
        self.setLayout(layout)

    def show_report(self, report: ErrorReport | None) -> None:
        """Drop the suggestions, and look for those that would mend these errors."""
        self._task.cancel()
        self._report = report
        self._is_searched = False
        self.suggestions = []
        empty_out(self._cards)
        self._notice.say("Waiting for settings that can be tried on records.", "info")
        if self.isVisible():
            self._search()

    def showEvent(self, event: QShowEvent) -> None:
        """Start the search that was put off while the panel was hidden."""
        super().showEvent(event)
        self._search()

    def _search(self) -> None:
        report = self._report
        trial_data = self._model.trial_data
        if self._is_searched or report is None or trial_data is None:
            return
        self._is_searched = True
        settings = self._model.settings
        if not isinstance(settings, RuleSettings):
            self._notice.say(_NOT_RULES, "info")
            return
        if not report.labels:
            self._notice.say(_NO_LABELS, "info")
            return

        def work(progress: Progress) -> list[Suggestion]:
            return suggest_edits(trial_data.trials(progress), settings, report.labels, progress)

        self._notice.say(f"F1 is {report.accuracy.f1}. Looking for edits that raise it…", "info")
        self._task.start(work, partial(self._show, report), failed=partial(report_in, self._notice))

    def _show(self, report: ErrorReport, suggestions: list[Suggestion]) -> None:
        self.suggestions = suggestions
        advice = "Each gain is measured on a third of the labels, held out from the search."
        if not suggestions:
            advice = f"{NO_SUGGESTIONS} More labels may reveal one."
        self._notice.say(f"F1 is {report.accuracy.f1}. {advice}", "info")
        for number, suggestion in enumerate(suggestions, start=1):
            self._cards.addWidget(self._card(number, suggestion, report))

    def _card(self, number: int, suggestion: Suggestion, report: ErrorReport) -> Card:
        apply = button("Apply", partial(self.apply_requested.emit, suggestion.edit))
        named(apply, f"Apply suggestion {number}")

        links = []
        rows = np.arange(len(report.clusters))
        for verb, wholes, parts in (
            ("joins", suggestion.clusters, report.clusters),
            ("separates", report.clusters, suggestion.clusters),
        ):
            pairs, total = pairs_across(rows, wholes, parts, MOST_PAIRS_EXAMINED)
            if total:
                links.append(self._link(verb, pairs, total, report))

        sentence = Label(suggestion.edit.sentence, wrap=True)
        effect = Label(suggestion.effect, "muted", wrap=True)
        return Card("", sentence, effect, row(*links, None, apply, gap=2))

    def _link(self, verb: str, pairs: RowPairs, total: int, report: ErrorReport) -> QWidget:
        listed = PairList(f"Pairs that this edit {verb}", pairs, total, report.labels)
        link = button(
            f"{capital(verb)} {total:,} in all",
            partial(open_pairs, self, self._model, listed),
            "link",
        )
        link.setToolTip(f"See the {counted(total, 'pair')}, labelled or not.")
        return link
