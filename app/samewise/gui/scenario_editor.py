"""The editor of entity-based and of custom scenarios."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from samewise.errors import SamewiseError
from samewise.gui.scenario_rows import ConditionRows, KeyRows, MeasureRows, Number, icon_button
from samewise.gui.session import Session
from samewise.gui.threshold_dialog import ThresholdButton
from samewise.gui.widgets import Card, Label, Notice, button, column, empty_out, named, row, scrolling
from samewise.matching.scenarios import USUAL_NAMES, CustomSettings, EntitySettings, ScenarioSettings
from samewise.matching.settings import Settings
from samewise.rules.limits import LARGEST_NUMBER
from samewise.rules.scenario_offers import Offers
from samewise.rules.scenarios import LONGEST_NAME, MOST_SCENARIOS, CustomScenario, EntityScenario, Scenario
from samewise.sources.records import Records
from samewise.standardise.pipeline import supplied_by

_ADVICE = {
    "entity": "Two records match if any one scenario holds.",
    "custom": "A scenario scores the weighted mean likeness of its fields. The best scenario counts.",
}


class ScenarioCard(Card):
    edited = Signal()
    removed = Signal()

    def __init__(self, scenario: Scenario, offers: Offers) -> None:
        self._name = named(QLineEdit(scenario.name), "Scenario name")
        self._name.setMaxLength(LONGEST_NAME)
        self._name.setPlaceholderText("Name this scenario")
        self.remove = icon_button("delete", "Remove this scenario", lambda: self.removed.emit())
        super().__init__("", row(Label("Scenario", "heading"), self._name, self.remove))
        self._name.textEdited.connect(lambda: self.edited.emit())
        self._conditions: ConditionRows | None = None
        if isinstance(scenario, EntityScenario):
            self._conditions = ConditionRows(scenario.conditions, offers.subjects, offers.condition)
            self.body.addWidget(self._conditions)
            self._conditions.edited.connect(self.edited)
            return
        self._key = KeyRows(scenario.key, offers.values, offers.piece)
        self._limit = named(QSpinBox(), "Most records to a key")
        self._limit.setRange(2, LARGEST_NUMBER)
        self._limit.setValue(scenario.max_block_size)
        self._limit.setFixedWidth(self.fontMetrics().horizontalAdvance("000000") + 44)
        self._limit.valueChanged.connect(lambda: self.edited.emit())
        self._key.footer.addLayout(row(Label("Skip a key shared by more records than", "muted"), self._limit))
        self._measures = MeasureRows(scenario.measures, offers.values, offers.measure)
        for rows in (self._key, self._measures):
            self.body.addWidget(rows)
            rows.edited.connect(self.edited)

    def scenario(self) -> Scenario:
        if self._conditions:
            return EntityScenario(self._name.text(), self._conditions.items())
        return CustomScenario(self._name.text(), self._key.items(), self._measures.items(), self._limit.value())


class ScenarioEditor(QWidget):
    """`kind` is "entity" or "custom". Until it is given settings or edited, it suggests a scenario for the inputs."""

    edited = Signal()

    def __init__(self, session: Session, kind: str) -> None:
        super().__init__()
        self.session, self.kind = session, kind
        self.cards: list[ScenarioCard] = []
        self._base = (EntitySettings if kind == "entity" else CustomSettings)(USUAL_NAMES[kind], ())
        self._suggesting = True
        self._offers = Offers(None)
        self._threshold = Number("Master threshold", self._base.threshold, 1, 100)
        self._threshold.setToolTip("A pair that scores less than this joins nothing.")
        self._threshold.valueChanged.connect(self._changed)
        self._add = button("Add a scenario", self._add_scenario, icon_name="add")
        self.notice = Notice()
        self._list = column(gap=4)
        self._scroller = scrolling(column(self._list, None))
        advice = Label(_ADVICE[kind], "muted", wrap=True)
        tune = ThresholdButton(session, "Tune…", type(self._base))
        tune.applied.connect(self._threshold.setValue)
        top = row(self._add, advice, Label("Master threshold"), self._threshold, tune, gap=8)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.notice, self._scroller))
        session.inputs_changed.connect(self._follow_inputs)
        session.store_changed.connect(self._follow_inputs)
        self._follow_inputs()

    def set_settings(self, settings: Settings) -> None:
        assert isinstance(settings, type(self._base))
        unchanged = settings.scenarios == tuple(self._scenarios())
        self._base, self._suggesting = settings, False
        self._threshold.blockSignals(True)
        self._threshold.setValue(settings.threshold)
        self._threshold.blockSignals(False)
        if not unchanged:
            self._fill(list(settings.scenarios))
        self._report()

    def settings(self) -> Settings | None:
        """None while the editor shows an error that makes them unusable."""
        try:
            return self._checked()
        except SamewiseError:
            return None

    def _checked(self) -> ScenarioSettings:
        drafted = replace(self._base, scenarios=tuple(self._scenarios()), threshold=self._threshold.value())
        return ScenarioSettings.from_json(drafted.to_json())

    def _scenarios(self) -> list[Scenario]:
        return [card.scenario() for card in self.cards]

    def _follow_inputs(self) -> None:
        self._offers = Offers(_records(self.session))
        self._fill([self._offers.scenario(self.kind, [])] if self._suggesting else self._scenarios())
        self._report()

    def _fill(self, scenarios: list[Scenario]) -> None:
        empty_out(self._list)
        self.cards = []
        for place, scenario in enumerate(scenarios):
            card = ScenarioCard(scenario, self._offers)
            card.edited.connect(self._changed)
            card.removed.connect(partial(self._remove, place))
            card.remove.setEnabled(len(scenarios) > 1)
            if place:
                self._list.addLayout(row(None, Label("or", "muted"), None))
            self._list.addWidget(card)
            self.cards.append(card)
        self._add.setEnabled(len(scenarios) < MOST_SCENARIOS)

    def _add_scenario(self) -> None:
        scenarios = self._scenarios()
        self._fill([*scenarios, self._offers.scenario(self.kind, scenarios)])
        bar = self._scroller.verticalScrollBar()
        QTimer.singleShot(50, bar, lambda: bar.setValue(bar.maximum()))
        self._changed()

    def _remove(self, place: int) -> None:
        self._add.setFocus()
        self._fill([scenario for at, scenario in enumerate(self._scenarios()) if at != place])
        self._changed()

    def _changed(self) -> None:
        self._suggesting = False
        self._report()
        self.edited.emit()

    def _report(self) -> None:
        try:
            settings, records = self._checked(), _records(self.session)
            warnings = () if records is None else settings.judge(supplied_by(settings.tagging(records))).warnings
        except SamewiseError as error:
            self.notice.say(str(error), "error")
        else:
            self.notice.say("\n".join(warnings), "warning")


def _records(session: Session) -> Records | None:
    return session.matched.records if session.records is None and session.matched else session.records
