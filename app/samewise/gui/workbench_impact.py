"""The Impact panel: what the edited settings change in the user's own records, and how accurate they are."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from samewise.errors import SamewiseError
from samewise.gui.bar_chart import Bar, BarChart
from samewise.gui.messages import report_in
from samewise.gui.narrow_choice import NarrowChoice
from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.tasks import Latest
from samewise.gui.widgets import EmptyState, Label, Notice, boxed, button, column, row
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_ground import Ground
from samewise.gui.workbench_widgets import RecordsDialog, stretch_columns
from samewise.matching.blocking import KeyStatistics
from samewise.matching.settings import RuleSettings, Settings
from samewise.progress import Progress
from samewise.rules.keys import Key
from samewise.sources.records import Records
from samewise.standardise.pipeline import supplied_by
from samewise.wording import counted
from samewise.workspace.accuracy import Accuracy, against_decisions, against_truth, truth_labels
from samewise.workspace.explaining import record_texts
from samewise.workspace.impact import Case, Change, Impact, impact
from samewise.workspace.rule_counts import pairs_decided
from samewise.workspace.trials import Trials


@dataclass
class Findings:
    """Of keys whose rules cannot be tried, there are only the `statistics`."""

    impact: Impact | None = None
    problem: str = ""
    statistics: tuple[KeyStatistics, ...] = ()
    accuracy: list[Accuracy] = field(default_factory=list)
    """Of the settings in use, then of the edited ones."""


class ImpactPanel(QStackedWidget):
    """It works while it is hidden too, as the editors show some of its `findings`."""

    found = Signal()
    counted = Signal(object)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._work = bench, Latest(bench.session.tasks)
        self._counting = Latest(bench.session.tasks)
        self.findings = Findings()
        self._chosen = Change.GAINED
        self._cases: list[Case] = []
        self._notice, self._accuracy, self._hint = Notice(), Label(wrap=True), Label(role="muted", wrap=True)
        self._chart = BarChart("Changes")
        self._chart.clicked.connect(lambda place: self._show_change(list(Change)[place]))
        self._model = LazyModel()
        self._table = TableView("Examples of the change", self._model)
        self._table.clicked.connect(lambda index: self._open_case(index.row()))
        self._table.activated.connect(lambda index: self._open_case(index.row()))
        self._truth = NarrowChoice("Measure accuracy against")
        self._truth.activated.connect(self.start)
        truth = row(Label("Accuracy against"), self._truth)
        truth.setStretch(1, 1)
        layout = column(self._notice, self._chart, self._table, self._hint, truth, self._accuracy, gap=6)
        layout.setStretch(2, 1)
        advice = "Open a file or a store, and each edit shows the pairs and clusters that it changes."
        go = button("Go to Data", lambda: bench.session.show_page("data"))
        self.addWidget(EmptyState("chart", "No records are open", advice, go))
        self.addWidget(boxed(layout))
        bench.changed.connect(self._cancel)
        bench.opened.connect(self._cancel)
        bench.settled.connect(self.start)
        bench.ground_changed.connect(self._offer_truths)

    @property
    def is_working(self) -> bool:
        return self._work.running

    def start(self) -> None:
        bench, ground = self._bench, self._bench.ground
        self.setCurrentIndex(ground is not None)
        self._cancel()
        if ground is None:
            self._show(Findings())
            return
        self._notice.say("Trying the settings on your records…", "info")
        edited, keys, problem, truth = bench.settings, bench.keys, bench.problem, self._truth.value()
        current = bench.in_use() or edited

        def work(progress: Progress) -> Findings:
            trials, findings = ground.trials(progress), Findings(problem=problem)
            try:
                if edited and current:
                    return _findings(trials, current, edited, truth, progress)
            except SamewiseError as error:
                findings.problem = str(error)
            findings.statistics = _statistics(trials, keys, progress)
            return findings

        self._work.start(work, self._show, failed=lambda error: report_in(self._notice, error))

    def _cancel(self) -> None:
        self._work.cancel()
        self._counting.cancel()

    def _offer_truths(self) -> None:
        ground, chosen = self._bench.ground, self._truth.value()
        sources = ground.records.sources if ground else ()
        free = [name for s in sources for name in s.table.column_names if all(one.column != name for one in s.tags)]
        self._truth.set_options([(None, "Decisions"), *((name, f"The column {name}") for name in dict.fromkeys(free))])
        self._truth.set_value(chosen if chosen in free else None)
        self._show(Findings())

    def _show(self, findings: Findings) -> None:
        self.findings, ground, found = findings, self._bench.ground, findings.impact
        if found and ground:
            self._notice.say(_summary(found, ground), "info")
            if not found.effects[self._chosen].total:
                self._chosen = next((change for change in Change if found.effects[change].total), self._chosen)
        else:
            self._notice.say(findings.problem and f"The settings cannot be tried yet. {findings.problem}", "warning")
        self._accuracy.setText(_accuracy_words(findings.accuracy) if found else "")
        self._show_change(self._chosen)
        self.found.emit()
        if found and isinstance(edited := self._bench.settings, RuleSettings):
            self._counting.start(partial(pairs_decided, edited.ruleset, found.after), self.counted.emit)
        else:
            self.counted.emit(None)

    def _show_change(self, chosen: Change) -> None:
        self._chosen, found, ground = chosen, self.findings.impact, self._bench.ground
        effects = found.effects.items() if found else ()
        self._chart.set_bars([Bar(change, effect.total) for change, effect in effects], list(Change).index(chosen))
        self._cases = cases = found.effects[chosen].cases if found else []
        records = ground.records if ground else Records(())

        def fetch(start: int, stop: int) -> list[Row]:
            ends = (record_texts(records, np.array([case.rows[end] for case in cases[start:stop]])) for end in (0, 1))
            return list(zip((case.what for case in cases[start:stop]), *ends, strict=True))

        self._model.set_source(("Change", "One record", "Another"), len(cases), fetch)
        stretch_columns(self._table, 1, 2)
        self._hint.setText(f"Click one of these {len(cases):,} to see it in full." if len(cases) > 1 else "")
        self._hint.setVisible(len(cases) > 1)

    def _open_case(self, place: int) -> None:
        if self._bench.ground and not self.findChildren(_CaseDialog):
            _CaseDialog(self, self._bench, self._bench.ground.records, self._cases[place]).open()


class _CaseDialog(RecordsDialog):
    def __init__(self, parent: ImpactPanel, bench: Bench, records: Records, case: Case) -> None:
        self._bench, self._case = bench, case
        super().__init__(parent, case.what, records, case.rows, "Try this pair")
        bench.ground_changed.connect(self.reject)

    def submit(self) -> None:
        picked = self.view.picked_rows()
        self._bench.pair_requested.emit(tuple(picked) if len(picked) == 2 else self._case.rows[:2])
        self.accept()


def _findings(trials: Trials, current: Settings, edited: Settings, truth: object, progress: Progress) -> Findings:
    try:
        trials.fitted(current, progress).judge(supplied_by(current.tagging(trials.prepared.records)))
    except SamewiseError:
        # The settings in use do not fit these records, which may be why they are being edited.
        current = edited
    found = impact(trials, current, edited, progress)
    findings = Findings(found, statistics=found.after.found.key_statistics)
    if isinstance(truth, str):
        labels = truth_labels(trials.prepared.records, truth)
        findings.accuracy = [against_truth(labels, trial.clusters) for trial in (found.before, found.after)]
    elif len(trials.decisions.same) + len(trials.decisions.different):
        findings.accuracy = [against_decisions(trials.decisions, one.unaided) for one in (found.before, found.after)]
    return findings


def _statistics(trials: Trials, keys: tuple[Key, ...] | None, progress: Progress) -> tuple[KeyStatistics, ...]:
    try:
        return trials.blocking(keys, trials.prepared.forms(progress=progress), progress).statistics if keys else ()
    except SamewiseError:
        return ()


def _summary(found: Impact, ground: Ground) -> str:
    before, after = found.before, found.after
    clusters = f"{counted(after.cluster_count, 'cluster')} in {counted(len(after.clusters), 'record')}"
    if before is after:
        return f"These settings find {clusters}. Edit them to see what changes."
    changes = f"against {before.cluster_count:,} with" if found.changes_anything else "just the same as"
    country, read_as = after.settings.default_country, ground.country
    note = f" The records are still read as {read_as}." if country not in (None, read_as) else ""
    return f"{clusters}, {changes} the settings in use ({before.settings.name}).{note}"


def _accuracy_words(accuracy: list[Accuracy]) -> str:
    if not accuracy:
        return "There are no decisions yet. Review some pairs, or choose a column that is equal for true duplicates."
    before, after = accuracy
    return str(after) + ("" if before == after else f" In use: {before.precision} and {before.recall}.")
