"""The Impact panel: what the edited settings change in the user's records."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from samewise.approaches.scenarios.counts import records_by_scenario
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.evaluate.impact import Case, Change, Impact, impact
from samewise.evaluate.rule_counts import pairs_decided
from samewise.evaluate.trials import Trial, Trials
from samewise.explain.wording import record_texts
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.widgets import RecordsDialog, stretch_columns
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.bar_chart import Bar, BarChart
from samewise.gui.widgets.basic import EmptyState, Label, Notice, boxed, button, column
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.matching.clustering.clusters import record_links
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key
from samewise.standardise.pipeline import supplied_by

# The kinds of change, in the order of the chart's bars.
_CHANGES = list(Change)
_CASE_HEADERS = ("Change", "One record", "Another")


@dataclass
class Findings:
    """The result of trying the edited settings on the records.

    If the settings cannot be tried, `impact` is None and `problem` says why. Their keys may still
    have `statistics`.
    """

    impact: Impact | None = None
    problem: str = ""
    statistics: tuple[KeyStatistics, ...] = ()


class ImpactPanel(QStackedWidget):
    """Tries the settings on the records after every edit, and shows what changes.

    It works while it is hidden too, because the editors show some of its `findings`.
    """

    findings_changed = Signal()
    # It gives the number of pairs that each rule decides, or None if there are no such counts.
    rule_counts_changed = Signal(object)
    # It gives the number of records that each scenario matches, by name.
    scenario_counts_changed = Signal(object)

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._trial_task = Latest(model.session.tasks)
        self._count_task = Latest(model.session.tasks)
        self.findings = Findings()
        self._selected_change = Change.GAINED
        self._cases: list[Case] = []

        self._notice = Notice()
        self._chart = BarChart("Changes")
        self._table_model = LazyModel()
        self._table = TableView("Examples of the change", self._table_model)
        self._hint = Label(role="muted", wrap=True)
        self._empty_view = self._build_empty_view()
        self._results_view = self._build_results_view()
        self.addWidget(self._empty_view)
        self.addWidget(self._results_view)

        self._chart.clicked.connect(lambda index: self._show_change(_CHANGES[index]))
        self._table.clicked.connect(self._open_case)
        self._table.activated.connect(self._open_case)
        model.changed.connect(self._cancel)
        model.opened.connect(self._cancel)
        model.parsed.connect(self._start_trial)
        model.trial_data_changed.connect(self._clear_findings)

    def _build_empty_view(self) -> QWidget:
        advice = (
            "Open a file or a store, and each edit shows the pairs and clusters that it changes."
        )
        go_to_data = button("Go to Data", partial(self._model.session.show_page, "data"))
        return EmptyState("chart", "No records are open", advice, go_to_data)

    def _build_results_view(self) -> QWidget:
        layout = column(self._notice, self._chart, self._table, self._hint, gap=6)
        layout.setStretchFactor(self._table, 1)
        return boxed(layout)

    @property
    def is_working(self) -> bool:
        """Whether a trial is running, so that `findings` is out of date."""
        return self._trial_task.running

    def _start_trial(self) -> None:
        model = self._model
        trial_data = model.trial_data
        self.setCurrentWidget(self._results_view if trial_data else self._empty_view)
        self._cancel()
        if trial_data is None:
            self._show_findings(Findings())
            return

        self._notice.say("Trying the settings on your records…", "info")
        edited = model.settings
        in_use = model.settings_in_use() or edited
        keys = model.keys
        parse_problem = model.problem

        def work(progress: Progress) -> Findings:
            trials = trial_data.trials(progress)
            problem = parse_problem
            if edited and in_use:
                try:
                    return _compare_settings(trials, in_use, edited, progress)
                except SamewiseError as error:
                    problem = str(error)
            return Findings(problem=problem, statistics=_key_statistics(trials, keys, progress))

        self._trial_task.start(work, self._show_findings, failed=partial(report_in, self._notice))

    def _cancel(self) -> None:
        self._trial_task.cancel()
        self._count_task.cancel()

    def _clear_findings(self) -> None:
        self._show_findings(Findings())

    def _show_findings(self, findings: Findings) -> None:
        self.findings = findings
        trial_data = self._model.trial_data
        if findings.impact and trial_data:
            self._notice.say(_summary(findings.impact, trial_data), "info")
            self._selected_change = _change_to_show(findings.impact, self._selected_change)
        elif findings.problem:
            self._notice.say(f"The settings cannot be tried yet. {findings.problem}", "warning")
        else:
            self._notice.say("", "warning")

        self._show_change(self._selected_change)
        self.findings_changed.emit()
        self._count_pairs_by_rule(findings.impact)
        self._count_records_by_scenario(findings.impact)

    def _count_records_by_scenario(self, found: Impact | None) -> None:
        if found and found.after.judge.scenario_names:
            work = partial(_scenario_counts, found.after)
            self._count_task.start(work, self.scenario_counts_changed.emit)
        else:
            self.scenario_counts_changed.emit({})

    def _count_pairs_by_rule(self, found: Impact | None) -> None:
        edited = self._model.settings
        rules = edited.written_rules if edited else None
        if found and rules is not None:
            work = partial(pairs_decided, rules, found.after)
            self._count_task.start(work, self.rule_counts_changed.emit)
        else:
            self.rule_counts_changed.emit(None)

    def _show_change(self, selected: Change) -> None:
        """Select one kind of change in the chart, and list its examples."""
        self._selected_change = selected
        found = self.findings.impact
        bars = []
        self._cases = []
        if found:
            bars = [Bar(change, effect.total) for change, effect in found.effects.items()]
            self._cases = found.effects[selected].cases
        self._chart.set_bars(bars, _CHANGES.index(selected))

        trial_data = self._model.trial_data
        records = trial_data.records if trial_data else Records(())
        count = len(self._cases)
        self._table_model.set_source(
            _CASE_HEADERS, count, partial(_case_rows, records, self._cases)
        )
        stretch_columns(self._table, 1, 2)

        hint = f"Click one of these {count:,} to see it in full." if count > 1 else ""
        self._hint.setText(hint)
        self._hint.setVisible(bool(hint))

    def _open_case(self, index: QModelIndex) -> None:
        trial_data = self._model.trial_data
        # One gesture can send both `clicked` and `activated`, and must open only one dialog.
        if trial_data and not self.findChildren(_CaseDialog):
            _CaseDialog(self, self._model, trial_data.records, self._cases[index.row()]).open()


class _CaseDialog(RecordsDialog):
    """Shows the records of one change, and offers to try two of them as a pair."""

    def __init__(
        self, parent: ImpactPanel, model: RulesEditorModel, records: Records, case: Case
    ) -> None:
        self._model = model
        self._case = case
        super().__init__(parent, case.what, records, case.rows, "Try this pair")
        model.trial_data_changed.connect(self.reject)

    def submit(self) -> None:
        """Try the two records that the user picked, or else the pair that shows the change."""
        picked = self.view.picked_rows()
        pair = tuple(picked) if len(picked) == 2 else self._case.rows[:2]
        self._model.pair_requested.emit(pair)
        self.accept()


def _compare_settings(
    trials: Trials, in_use: Settings, edited: Settings, progress: Progress
) -> Findings:
    """Run both settings on the records, and return how the results differ."""
    if not _fit_the_records(trials, in_use, progress):
        # That may be why they are being edited, so it must not stop the trial.
        in_use = edited
    found = impact(trials, in_use, edited, progress)
    return Findings(found, statistics=found.after.found.key_statistics)


def _fit_the_records(trials: Trials, settings: Settings, progress: Progress) -> bool:
    """Return whether the records have all that the settings need."""
    try:
        fitted = trials.fitted(settings, progress)
        fitted.judge(supplied_by(settings.tagging(trials.prepared.records)))
    except SamewiseError:
        return False
    return True


def _scenario_counts(trial: Trial, progress: Progress) -> dict[str, int]:
    links = record_links(trial.clusters, trial.copy_groups.first_copy, trial.found.matches)
    return records_by_scenario(trial.judge, links, trial.clusters)


def _key_statistics(
    trials: Trials, keys: tuple[Key, ...] | None, progress: Progress
) -> tuple[KeyStatistics, ...]:
    """Return the statistics of blocking by the keys alone, or () if that cannot be done."""
    if not keys:
        return ()
    try:
        distinct_records = trials.prepared.copy_groups(progress=progress)
        return trials.blocking(keys, distinct_records, progress).statistics
    except SamewiseError:
        return ()


def _change_to_show(found: Impact, preferred: Change) -> Change:
    """Return the preferred kind of change, unless it never happens and another kind does."""
    for change in (preferred, *_CHANGES):
        if found.effects[change].total:
            return change
    return preferred


def _case_rows(records: Records, cases: list[Case], start: int, stop: int) -> list[Row]:
    """Return the description and the texts of the first two records, for a range of the cases."""
    wanted = cases[start:stop]
    descriptions = [case.what for case in wanted]
    left_texts = record_texts(records, np.array([case.rows[0] for case in wanted]))
    right_texts = record_texts(records, np.array([case.rows[1] for case in wanted]))
    return list(zip(descriptions, left_texts, right_texts, strict=True))


def _summary(found: Impact, trial_data: TrialData) -> str:
    """Return a sentence that compares the clusters with those of the settings in use."""
    before = found.before
    after = found.after
    record_count = counted(len(after.clusters), "record")
    clusters = f"{counted(after.cluster_count, 'cluster')} in {record_count}"
    if before is after:
        return f"These settings find {clusters}. Edit them to see what changes."

    if found.changes_anything:
        comparison = f"against {before.cluster_count:,} with"
    else:
        comparison = "just the same as"
    summary = f"{clusters}, {comparison} the settings in use ({before.settings.name})."
    if after.settings.default_country not in (None, trial_data.country):
        summary += f" The records are still read as {trial_data.country}."
    return summary
