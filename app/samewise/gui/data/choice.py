"""The panel that asks what to find and in which country, with the button that finds it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QButtonGroup, QComboBox, QLayout, QRadioButton

from samewise.gui.data.menu import find_duplicates
from samewise.gui.state.session import MatchChoice, Session
from samewise.gui.widgets.basic import (
    Card,
    Choice,
    Label,
    boxed,
    button,
    column,
    plain_caption,
    row,
    scrolling,
)
from samewise.gui.widgets.page import Panel
from samewise.jobs.targets import NOTHING_TO_MATCH, preset_kind, targets_of
from samewise.library.presets import COUNTRIES, KINDS
from samewise.library.targets import Target
from samewise.matching.settings import Settings
from samewise.standardise.countries import country_names

_WIDTH = 272
# This lines a description up with the text of the radio button above it.
_DESCRIPTION_INDENT = 22
_DESCRIPTIONS = {
    Target.PEOPLE: "One person, wherever they live",
    Target.HOUSEHOLDS: "One surname at one address",
    Target.ADDRESSES: "One front door, whoever lives there",
    Target.ORGANISATIONS: "One company, charity or other body",
}


class _Option(NamedTuple):
    """A radio button, with a description below it."""

    radio: QRadioButton
    description: Label

    def lay_out(self) -> QLayout:
        """Return a new layout that holds both widgets."""
        return column(self.radio, self.description, gap=0)


class ChoicePanel(Panel):
    """Offers people, households, addresses and organisations, and any rules that were chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._own_choice: MatchChoice | None = None

        self._radio_group = QButtonGroup(self)
        self._target_options = {
            target: self._build_option(target.value.capitalize(), partial(session.choose, target))
            for target in Target
        }
        self._own_option = self._build_option("", self._choose_own_settings)
        self._own_option_box = boxed(self._own_option.lay_out())
        self._method = Label("What counts as a match is learned from your records.", wrap=True)
        self._rules_link = button("Use rules instead…", self._open_rules, "link")

        self._exact_link = button("Only exact duplicates…", self._choose_exact_columns, "link")

        self._country = self._build_country_list()
        self._advice = Label(NOTHING_TO_MATCH, "error", wrap=True)
        self._find_button = button("Find duplicates", partial(find_duplicates, session), "primary")
        self._find_button.setMinimumHeight(38)

        options = scrolling(self._lay_out_options())
        country = column(Label("Country", "muted"), self._country, gap=4)
        card = Card("What to find", options, country, self._advice, self._find_button)
        self.setLayout(column(card))
        self.setFixedWidth(_WIDTH)
        self.setFocusProxy(self._find_button)

        self.follow(session.inputs_changed, session.settings_changed)
        session.tasks.changed.connect(self._update_find_button)

    def _build_option(self, caption: str, choose: Callable[[], object]) -> _Option:
        radio = QRadioButton(caption)
        radio.clicked.connect(lambda: choose())
        self._radio_group.addButton(radio)
        description = Label(role="muted", wrap=True)
        description.setContentsMargins(_DESCRIPTION_INDENT, 0, 0, 0)
        return _Option(radio, description)

    def _lay_out_options(self) -> QLayout:
        layout = column(gap=9)
        for option in self._target_options.values():
            layout.addLayout(option.lay_out())
        layout.addWidget(self._own_option_box)
        layout.addSpacing(4)
        layout.addLayout(column(self._method, row(self._rules_link, None), gap=2))
        layout.addLayout(row(self._exact_link, None))
        layout.addStretch()
        return layout

    def _build_country_list(self) -> Choice:
        names = country_names()
        # The countries that have presets come first.
        codes = dict.fromkeys((*COUNTRIES, *names))
        countries = Choice("Country", [(code, names[code]) for code in codes])
        countries.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        countries.setToolTip("The country of the records that state none")
        countries.activated.connect(lambda: self.session.set_country(str(countries.value())))
        return countries

    def _choose_own_settings(self) -> None:
        self.session.choose(self._own_choice)

    def _choose_exact_columns(self) -> None:
        # This imports the engine, which would slow the start of the window.
        from samewise.gui.data.exact import ExactDialog

        ExactDialog(self.window(), self.session).open()

    def _open_rules(self) -> None:
        """Turn to the Rules page, after choosing the matching preset in place of learning."""
        session = self.session
        target = _target_of(session.effective_choice)
        if target and target.is_automated and session.records is not None:
            session.choose(preset_kind(target, session.records))
        session.show_page("rules")

    def refresh(self) -> None:
        """Show the session's choice, and what the tagged columns are enough to find."""
        choice = self.session.effective_choice
        target = _target_of(choice)

        # An exclusive group would refuse to have all of its buttons unchecked.
        self._radio_group.setExclusive(False)
        self._show_targets(target)
        self._show_own_choice(None if target else choice)
        self._radio_group.setExclusive(True)
        self._show_method(target)

        self._country.set_value(self.session.country)
        self._advice.setVisible(choice is None)
        self._update_find_button()

    def _show_targets(self, chosen: Target | None) -> None:
        records = self.session.records
        possible = [] if records is None else targets_of(records)
        for target, (radio, description) in self._target_options.items():
            radio.setChecked(target is chosen)
            radio.setEnabled(target in possible or target is chosen)
            if target in possible:
                description.setText(_DESCRIPTIONS[target])
            else:
                description.setText(f"Needs {target.columns_needed}")
            description.setEnabled(radio.isEnabled())
            radio.setAccessibleDescription(description.text())

    def _show_own_choice(self, choice: MatchChoice | None) -> None:
        """Offer a preset or the user's own settings, from the time that they first choose some."""
        radio, description = self._own_option
        if isinstance(choice, str):
            radio.setText(f"{choice} rules")
            description.setText(KINDS[choice])
        elif isinstance(choice, Settings):
            radio.setText(plain_caption(choice.name))
            description.setText(_describe_own_settings(choice))

        self._own_choice = choice or self._own_choice
        radio.setChecked(choice is not None)
        self._own_option_box.setVisible(self._own_choice is not None)

    def _show_method(self, target: Target | None) -> None:
        """Say whether matches are learned or go by rules, and offer the way to the rules."""
        is_automated = target is not None and target.is_automated
        self._method.setVisible(is_automated)
        self._rules_link.setText("Use rules instead…" if is_automated else "See the rules…")

    def _update_find_button(self) -> None:
        running = self.session.is_running
        self._find_button.setEnabled(not running and self.session.effective_choice is not None)
        self._find_button.setText("Finding duplicates…" if running else "Find duplicates")


def _describe_own_settings(settings: Settings) -> str:
    if settings.reads_tags:
        return "Chosen on the Rules page"
    return "Equal in the columns that you chose"


def _target_of(choice: MatchChoice | None) -> Target | None:
    """Return the target whose button stands for a choice, or None if it needs one of its own."""
    if isinstance(choice, Settings):
        return Target.learned_by(choice)
    if not isinstance(choice, str):
        return choice
    for target in Target:
        if not target.is_automated and choice in target.preset_kinds:
            return target
    return None
