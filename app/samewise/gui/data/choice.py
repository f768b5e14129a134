"""The panel that asks what to find and in which country, with the button that finds it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QButtonGroup, QComboBox, QLayout, QRadioButton

from samewise.core.tags import NAME_TAGS, Tag
from samewise.gui.data.menu import find_duplicates
from samewise.gui.state.session import Session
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
from samewise.library.presets import COUNTRIES, KINDS
from samewise.matching.settings import Settings
from samewise.standardise.countries import country_names

if TYPE_CHECKING:
    from samewise.approaches.automated.settings import Entity

_WIDTH = 272
# This lines a description up with the text of the radio button above it.
_DESCRIPTION_INDENT = 22
_COLUMNS_NEEDED = {
    "Contact": "a name, and an email, phone or birth date",
    "Individual": "a name and an address",
    "Household": "a name and an address",
    "Location": "an address",
    "Business": "a company, and an address or phone",
}
_NOTHING_TO_MATCH = "Tag a name or a company, and an address, email, phone or birth date."


def suggested_entity(session: Session) -> Entity:
    """Return "business" if the open files name companies and no people, or else "person"."""
    tags: set[Tag] = set()
    for open_input in session.inputs:
        tags.update(tagged.tag for tagged in open_input.source.tags)
    if Tag.COMPANY in tags and tags.isdisjoint(NAME_TAGS):
        return "business"
    return "person"


class _Option(NamedTuple):
    """A radio button, with a description below it."""

    radio: QRadioButton
    description: Label

    def lay_out(self) -> QLayout:
        """Return a new layout that holds both widgets."""
        return column(self.radio, self.description, gap=0)


class ChoicePanel(Panel):
    """Offers the presets, the automated approach, and any settings chosen on the Rules page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._own_settings: Settings | None = None

        self._radio_group = QButtonGroup(self)
        self._preset_options = {
            kind: self._build_option(kind, partial(session.choose, kind)) for kind in KINDS
        }
        self._automated_option = self._build_option("Automated", self._choose_automated)
        self._own_option = self._build_option("", self._choose_own_settings)
        self._own_option.description.setText("Chosen on the Rules page")
        self._own_option_box = boxed(self._own_option.lay_out())

        self._country = self._build_country_list()
        self._advice = Label(_NOTHING_TO_MATCH, "error", wrap=True)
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
        for option in (*self._preset_options.values(), self._automated_option):
            layout.addLayout(option.lay_out())
        layout.addWidget(self._own_option_box)
        go_to_rules = button("Your own rules…", partial(self.session.show_page, "rules"), "link")
        layout.addLayout(row(go_to_rules, None))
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

    def _choose_automated(self) -> None:
        # This is imported late so that opening a file need not wait for it.
        from samewise.approaches.automated.settings import Automated

        self.session.choose(Automated(suggested_entity(self.session)))

    def _choose_own_settings(self) -> None:
        self.session.choose(self._own_settings)

    def refresh(self) -> None:
        """Show the session's choice, and which presets suit the tagged columns."""
        choice = self.session.effective_choice

        # An exclusive group would refuse to have all of its buttons unchecked.
        self._radio_group.setExclusive(False)
        self._show_preset_options(choice)
        self._show_other_options(choice)
        self._radio_group.setExclusive(True)

        self._country.set_value(self.session.country)
        self._advice.setVisible(choice is None)
        self._update_find_button()

    def _show_preset_options(self, choice: str | Settings | None) -> None:
        suitable_kinds = self.session.suitable_kinds
        for kind, (radio, description) in self._preset_options.items():
            is_suitable = kind in suitable_kinds
            radio.setChecked(kind == choice)
            radio.setEnabled(is_suitable or kind == choice)
            description.setText(KINDS[kind] if is_suitable else f"Needs {_COLUMNS_NEEDED[kind]}")
            description.setEnabled(radio.isEnabled())
            radio.setAccessibleDescription(description.text())

    def _show_other_options(self, choice: str | Settings | None) -> None:
        """Show the automated option, and the user's own settings once they have chosen some."""
        entity = suggested_entity(self.session)
        settings = None if isinstance(choice, str) else choice
        is_automated = settings is not None and settings.learned_entity == entity
        self._automated_option.radio.setChecked(is_automated)
        self._automated_option.description.setText(f"One {entity}, by what it learns from the data")

        own_settings = None if is_automated else settings
        if own_settings is not None:
            self._own_settings = own_settings
            self._own_option.radio.setText(plain_caption(own_settings.name))
        self._own_option.radio.setChecked(own_settings is not None)
        self._own_option_box.setVisible(self._own_settings is not None)

    def _update_find_button(self) -> None:
        running = self.session.is_running
        self._find_button.setEnabled(not running and self.session.effective_choice is not None)
        self._find_button.setText("Finding duplicates…" if running else "Find duplicates")
