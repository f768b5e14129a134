"""The editor of entity-based and of custom scenarios."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from samewise.approaches.scenarios.entity_judge import EntityJudge
from samewise.approaches.scenarios.model import (
    LONGEST_NAME,
    MOST_SCENARIOS,
    Conflict,
    CustomScenario,
    EntityScenario,
    Scenario,
)
from samewise.approaches.scenarios.offers import Offers
from samewise.approaches.scenarios.settings import (
    USUAL_NAMES,
    CustomSettings,
    EntitySettings,
    ScenarioSettings,
)
from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.gui.clusters.threshold_dialog import ThresholdButton
from samewise.gui.rules.approaches.entity_keys import EntityKeysDialog
from samewise.gui.rules.approaches.scenario_rows import (
    ConditionRows,
    ConflictRows,
    DecimalSpinBox,
    KeyRows,
    MeasureRows,
    icon_button,
)
from samewise.gui.state.session import Session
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
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.standardise.elements import Supplied
from samewise.standardise.pipeline import supplied_by
from samewise.standardise.vocabulary import Element

_ADVICE = {
    "entity": "Two records match if any one scenario holds.",
    "custom": (
        "A scenario scores the weighted mean likeness of its fields. The best scenario counts."
    ),
}
# How long a new card is given to be laid out, before the list scrolls to it.
_SCROLL_DELAY_MS = 50


class ScenarioCard(Card):
    """The controls of one scenario: its name, and its conditions or its key and scored fields."""

    edited = Signal()
    removed = Signal()

    def __init__(self, scenario: Scenario, suggestions: Offers) -> None:
        self._name = named(QLineEdit(scenario.name), "Scenario name")
        self._name.setMaxLength(LONGEST_NAME)
        self._name.setPlaceholderText("Name this scenario")
        self.remove_button = icon_button(
            "delete", "Remove this scenario", lambda: self.removed.emit()
        )
        self._count = Label(role="muted")
        self._count.setToolTip("These records owe their best match to this scenario.")
        heading = row(Label("Scenario", "heading"), self._name, self._count, self.remove_button)
        super().__init__("", heading)
        self._name.textEdited.connect(lambda: self.edited.emit())

        self._conditions: ConditionRows | None = None
        if isinstance(scenario, EntityScenario):
            self._add_entity_controls(scenario, suggestions)
        else:
            self._add_custom_controls(scenario, suggestions)

    def _add_entity_controls(self, scenario: EntityScenario, suggestions: Offers) -> None:
        self._conditions = ConditionRows(
            scenario.conditions, suggestions.subjects, suggestions.condition
        )
        self.body.addWidget(self._conditions)
        self._conditions.edited.connect(self.edited)

    def _add_custom_controls(self, scenario: CustomScenario, suggestions: Offers) -> None:
        self._key = KeyRows(scenario.key, suggestions.values, suggestions.piece)

        self._max_block_size = named(QSpinBox(), "Most records to a key")
        self._max_block_size.setRange(2, LARGEST_NUMBER)
        self._max_block_size.setValue(scenario.max_block_size)
        self._max_block_size.setFixedWidth(self.fontMetrics().horizontalAdvance("000000") + 44)
        self._max_block_size.valueChanged.connect(lambda: self.edited.emit())
        caption = Label("Skip a key shared by more records than", "muted")
        self._key.footer.addLayout(row(caption, self._max_block_size))

        self._measures = MeasureRows(scenario.measures, suggestions.values, suggestions.measure)
        for rows in (self._key, self._measures):
            self.body.addWidget(rows)
            rows.edited.connect(self.edited)

    def show_count(self, count: int | None) -> None:
        """Say how many records the scenario matches, or say nothing if that is not known."""
        self._count.setText("" if count is None else f"Matches {counted(count, 'record')}")

    def scenario(self) -> Scenario:
        """Return the scenario that the controls describe, which may not be valid."""
        name = self._name.text()
        if self._conditions:
            return EntityScenario(name, self._conditions.items())
        max_block_size = self._max_block_size.value()
        return CustomScenario(name, self._key.items(), self._measures.items(), max_block_size)


class ScenarioEditor(QWidget):
    """Edits a list of scenarios of one `kind`, which is "entity" or "custom".

    Until it is given settings or is edited, it suggests a scenario for the open records.
    """

    edited = Signal()

    def __init__(self, session: Session, kind: str) -> None:
        super().__init__()
        self.session = session
        self.kind = kind
        self.cards: list[ScenarioCard] = []
        settings_class = EntitySettings if kind == "entity" else CustomSettings
        # These supply whatever has no control here, such as the name and the country.
        self._base_settings = settings_class(USUAL_NAMES[kind], ())
        self._shows_suggestion = True
        self._suggestions = Offers(None)

        self._threshold = DecimalSpinBox("Master threshold", self._base_settings.threshold, 1, 100)
        self._threshold.setToolTip("A pair that scores less than this joins nothing.")
        self._threshold.valueChanged.connect(self._announce_edit)
        self._add_button = button("Add a scenario", self._add_scenario, icon_name="add")
        self.notice = Notice()
        self._card_layout = column(gap=4)
        self._conflict_layout = column()
        self._show_conflicts(())
        conflicts = Card("Never in one cluster", self._conflict_layout)
        self._scroll_area = scrolling(column(self._card_layout, conflicts, None))
        self._keys_button = button("Keys…", self._edit_keys)

        advice = Label(_ADVICE[kind], "muted", wrap=True)
        tune = ThresholdButton(session, "Tune…", lambda settings: settings.kind == kind)
        tune.applied.connect(self._threshold.setValue)
        threshold_label = Label("Master threshold")
        toolbar = row(
            self._add_button,
            self._keys_button,
            advice,
            threshold_label,
            self._threshold,
            tune,
            gap=8,
        )
        toolbar.setStretchFactor(advice, 1)
        self.setLayout(column(toolbar, self.notice, self._scroll_area))
        self._keys_button.setVisible(kind == "entity")

        session.inputs_changed.connect(self._follow_records)
        session.store_changed.connect(self._follow_records)
        self._follow_records()

    def set_settings(self, settings: Settings) -> None:
        """Show these settings, without sending `edited`."""
        assert isinstance(settings, type(self._base_settings))
        self._base_settings = settings
        self._shows_suggestion = False
        with QSignalBlocker(self._threshold):
            self._threshold.setValue(settings.threshold)
        if settings.scenarios != tuple(self._scenarios()):
            self._show_scenarios(list(settings.scenarios))
        if settings.conflicts != self._conflicts.items():
            self._show_conflicts(settings.conflicts)
        self._show_problems()

    def show_counts(self, counts: Mapping[str, int]) -> None:
        """Show how many records each scenario matches, given the counts by name."""
        for index, card in enumerate(self.cards):
            name = card.scenario().name.strip() or f"Scenario {index + 1}"
            card.show_count(counts.get(name))

    def settings(self) -> Settings | None:
        """Return the edited settings, or None while they have an error that makes them unusable."""
        try:
            return self._validated_settings()
        except SamewiseError:
            return None

    def snapshot(self) -> Settings:
        """Return what `set_settings` needs to bring back the present state, valid or not."""
        return replace(
            self._base_settings,
            scenarios=tuple(self._scenarios()),
            threshold=self._threshold.value(),
            conflicts=self._conflicts.items(),
        )

    def _validated_settings(self) -> ScenarioSettings:
        """Return the edited settings, or raise the error that loading them from a file would."""
        return ScenarioSettings.from_json(self.snapshot().to_json())

    def _scenarios(self) -> list[Scenario]:
        return [card.scenario() for card in self.cards]

    def _follow_records(self) -> None:
        """Rebuild the cards, so that their lists offer what the open records have."""
        self._suggestions = Offers(_open_records(self.session))
        if self._shows_suggestion:
            self._show_scenarios([self._suggestions.scenario(self.kind, [])])
        else:
            self._show_scenarios(self._scenarios())
        self._show_conflicts(self._conflicts.items())
        self._show_problems()

    def _show_conflicts(self, conflicts: Sequence[Conflict]) -> None:
        empty_out(self._conflict_layout)
        suggestions = self._suggestions
        self._conflicts = ConflictRows(conflicts, suggestions.values, suggestions.conflict)
        self._conflicts.edited.connect(self._announce_edit)
        self._conflict_layout.addWidget(self._conflicts)

    def _edit_keys(self) -> None:
        records = _open_records(self.session)
        try:
            settings = self._validated_settings()
            supplied: Supplied = dict.fromkeys(Element, ("",))
            if records:
                supplied = supplied_by(settings.tagging(records))
            elif settings.columns():
                supplied = {**supplied, Element.GENERIC_STRING: tuple(settings.column_groups())}
            country = settings.country or self.session.country
            judge = replace(settings, country=country, keys=()).judge(supplied)
        except SamewiseError as error:
            self.notice.say(str(error), "error")
            return
        assert isinstance(judge, EntityJudge)
        EntityKeysDialog(self, settings.keys, judge.scenario_keys, supplied, self._set_keys).open()

    def _set_keys(self, keys: tuple[Key, ...]) -> None:
        self._base_settings = replace(self._base_settings, keys=keys)
        self._announce_edit()

    def _show_scenarios(self, scenarios: list[Scenario]) -> None:
        empty_out(self._card_layout)
        self.cards = []
        for index, scenario in enumerate(scenarios):
            card = ScenarioCard(scenario, self._suggestions)
            card.edited.connect(self._announce_edit)
            card.removed.connect(partial(self._remove_scenario, index))
            card.remove_button.setEnabled(len(scenarios) > 1)
            if index > 0:
                self._card_layout.addLayout(row(None, Label("or", "muted"), None))
            self._card_layout.addWidget(card)
            self.cards.append(card)
        self._add_button.setEnabled(len(scenarios) < MOST_SCENARIOS)

    def _add_scenario(self) -> None:
        scenarios = self._scenarios()
        new_scenario = self._suggestions.scenario(self.kind, scenarios)
        self._show_scenarios([*scenarios, new_scenario])
        bar = self._scroll_area.verticalScrollBar()
        QTimer.singleShot(_SCROLL_DELAY_MS, bar, lambda: bar.setValue(bar.maximum()))
        self._announce_edit()

    def _remove_scenario(self, index: int) -> None:
        # The button that has the focus is about to be deleted.
        self._add_button.setFocus()
        scenarios = self._scenarios()
        del scenarios[index]
        self._show_scenarios(scenarios)
        self._announce_edit()

    def _announce_edit(self) -> None:
        self._shows_suggestion = False
        self._show_problems()
        self.edited.emit()

    def _show_problems(self) -> None:
        self._keys_button.setText("Your keys…" if self._base_settings.keys else "Keys…")
        try:
            warnings = _warnings(self._validated_settings(), _open_records(self.session))
        except SamewiseError as error:
            self.notice.say(str(error), "error")
        else:
            self.notice.say("\n".join(warnings), "warning")


def _open_records(session: Session) -> Records | None:
    """Return the records of the open files, or else of the result that is shown, or else None."""
    if session.records is None and session.matched:
        return session.matched.records
    return session.records


def _warnings(settings: ScenarioSettings, records: Records | None) -> list[str]:
    """Return the warnings about using the settings on the records, or raise if they cannot be."""
    if records is None:
        return []
    supplied = supplied_by(settings.tagging(records))
    return list(settings.judge(supplied).warnings)
