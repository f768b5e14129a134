"""The lower half of the Try a pair panel, which says whether and why the pair matches."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QListWidgetItem,
    QWidget,
)

from samewise.core.progress import Progress
from samewise.evaluate.examples import TypedPair
from samewise.evaluate.pair_trials import (
    KeyValues,
    Tried,
    blank_context,
    try_rows,
    try_typed,
)
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.pair_wording import describe_key, describe_obstacles
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.widgets import sentence_list
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import (
    Notice,
    Tone,
    column,
)
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import report_in
from samewise.matching.evidence import Evidence
from samewise.matching.settings import Settings
from samewise.rules.language.plan import NO_MATCH
from samewise.rules.language.syntax import Address
from samewise.standardise.lexicon import Lexicon


@dataclass(frozen=True)
class _PairResult:
    """All that the panel shows about a pair, worked out on the worker thread."""

    tried: Tried
    outcomes: dict[Address, bool] | None
    obstacles: list[str]
    # Settings that give no scores have none.
    evidence: Evidence | None


class PairResultView(QWidget):
    """Compares a pair in the background, and shows the verdict above the reasons for it.

    `outcomes` says which nodes of the rules hold for the pair, and `level` how well it matches.
    """

    outcomes_changed = Signal()

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._compare_task = Latest(model.session.tasks)
        self.outcomes: dict[Address, bool] | None = None
        self.level = NO_MATCH

        self._verdict = Notice()
        self._reasons = sentence_list("Reasons")
        self.setLayout(column(self._verdict, self._reasons, gap=6))
        model.changed.connect(self._compare_task.cancel)

    def compare(self, pair: TypedPair, rows: tuple[int, int] | None, settings: Settings) -> None:
        """Compare the open records at `rows` if those are given, or else the values of `pair`."""
        model = self._model
        work = partial(_compare_pair, pair, rows, settings, model.trial_data, model.session.lexicon)
        self._compare_task.start(work, self._show_result, failed=self._show_failure)

    def show_advice(self, advice: str, tone: Tone) -> None:
        """Say why the pair cannot be compared, in place of any result."""
        self._compare_task.cancel()
        self._clear_result()
        self._verdict.say(advice, tone)

    def _clear_result(self) -> None:
        self._reasons.clear()
        self.outcomes = None
        self.outcomes_changed.emit()

    def _show_failure(self, error: Exception) -> None:
        self._clear_result()
        report_in(self._verdict, error)

    def _list_evidence(self, evidence: Evidence) -> None:
        """List the score, and then what each field made of the pair."""
        chart = evidence.chart()
        QListWidgetItem(chart.verdict, self._reasons)
        for bar in chart.bars:
            picture = icon("check", "success") if bar.favourable else icon("error", "error")
            finding = ", ".join(filter(None, (bar.outcome, bar.figure)))
            QListWidgetItem(picture, f"{bar.label}: {finding}", self._reasons)

    def _show_result(self, result: _PairResult) -> None:
        tried = result.tried
        self.level = tried.level
        self._verdict.say(tried.sentence, _verdict_tone(tried))

        self._reasons.clear()
        if result.evidence:
            self._list_evidence(result.evidence)
        for obstacle in result.obstacles:
            QListWidgetItem(icon("error", "error"), obstacle, self._reasons)
        for key in sorted(tried.keys, key=_key_order):
            finds_pair = key.shared and not key.skipped
            picture = icon("check", "success") if finds_pair else icon("close", "faint")
            QListWidgetItem(picture, describe_key(key), self._reasons)

        self.outcomes = result.outcomes
        self.outcomes_changed.emit()


def _compare_pair(
    pair: TypedPair,
    rows: tuple[int, int] | None,
    settings: Settings,
    trial_data: TrialData | None,
    lexicon: Lexicon,
    progress: Progress,
) -> _PairResult:
    if trial_data is None:
        context = blank_context(settings.default_country, lexicon)
        (tried,) = try_typed([pair], settings, context, progress)
    elif rows:
        prepared = trial_data.prepared_for(settings, progress)
        tried = try_rows(prepared, *rows, trial_data.fitted(settings, progress))
    else:
        context = trial_data.trials(progress).prepared.context
        (tried,) = try_typed([pair], trial_data.fitted(settings, progress), context, progress)
    return _PairResult(tried, tried.outcomes(), describe_obstacles(tried), tried.evidence())


def _verdict_tone(tried: Tried) -> Tone:
    if tried.outcome < NO_MATCH:
        return "success"
    if tried.level < NO_MATCH:
        # The rules match the pair, but a run would never compare it.
        return "warning"
    return "info"


def _key_order(key: KeyValues) -> tuple[bool, int]:
    """Sort the shared keys first, and then those that both records, one or neither has."""
    records_without_key = [key.left, key.right].count([])
    return not key.shared, records_without_key
