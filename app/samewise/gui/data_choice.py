"""What to find, in which country, and the button that finds it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QComboBox, QRadioButton

from samewise.gui.data_menu import find_duplicates
from samewise.gui.page import Panel
from samewise.gui.session import Session
from samewise.gui.widgets import Card, Choice, Label, boxed, button, column, plain_caption, row, scrolling
from samewise.matching.settings import Settings
from samewise.standardise.countries import country_names
from samewise.tags import NAME_TAGS, Tag
from samewise.workspace.presets import COUNTRIES, KINDS

_WIDTH = 272
_NEEDS = {
    "Contact": "a name, and an email, phone or birth date",
    "Individual": "a name and an address",
    "Household": "a name and an address",
    "Location": "an address",
    "Business": "a company, and an address or phone",
}


class ChoicePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._own: Settings | None = None
        self._group = QButtonGroup(self)
        self._options = {kind: self._option(kind) for kind in KINDS}
        self._automated = self._option("Automated")
        self._own_option = self._option("")
        self._own_option[1].setText("Chosen on the Rules page")
        self._own_box = boxed(column(*self._own_option, gap=0))
        options = column(*(column(*option, gap=0) for option in (*self._options.values(), self._automated)), gap=9)
        options.addWidget(self._own_box)
        options.addLayout(row(button("Your own rules…", partial(session.show_page, "rules"), "link"), None))
        options.addStretch()
        names = country_names()
        self._country = Choice("Country", ((code, names[code]) for code in dict.fromkeys((*COUNTRIES, *names))))
        self._country.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._country.setToolTip("The country of the records that state none")
        self._country.activated.connect(lambda: session.set_country(str(self._country.value())))
        self._advice = Label("Tag a name or a company, and an address, email, phone or birth date.", "error", wrap=True)
        self._find = button("Find duplicates", partial(find_duplicates, session), "primary")
        self._find.setMinimumHeight(38)
        country = column(Label("Country", "muted"), self._country, gap=4)
        self.setLayout(column(Card("What to find", scrolling(options), country, self._advice, self._find)))
        self.setFixedWidth(_WIDTH)
        self.setFocusProxy(self._find)
        self.follow(session.inputs_changed, session.settings_changed)
        session.tasks.changed.connect(self._enable_finding)

    def _option(self, kind: str) -> tuple[QRadioButton, Label]:
        radio, meaning = QRadioButton(kind), Label(role="muted", wrap=True)
        radio.clicked.connect(lambda: self._choose(kind))
        meaning.setContentsMargins(22, 0, 0, 0)
        self._group.addButton(radio)
        return radio, meaning

    def _choose(self, kind: str) -> None:
        if kind == "Automated":
            from samewise.matching.automated import Automated

            self.session.choose(Automated("business" if self._for_businesses else "person"))
        else:
            self.session.choose(kind or self._own)

    @property
    def _for_businesses(self) -> bool:
        tags = {tagged.tag for one in self.session.inputs for tagged in one.source.tags}
        return Tag.COMPANY in tags and tags.isdisjoint(NAME_TAGS)

    def refresh(self) -> None:
        choice, suitable = self.session.effective_choice, self.session.suitable_kinds
        self._group.setExclusive(False)
        for kind, (radio, meaning) in self._options.items():
            radio.setChecked(kind == choice)
            radio.setEnabled(kind in suitable or kind == choice)
            meaning.setText(KINDS[kind] if kind in suitable else f"Needs {_NEEDS[kind]}")
            meaning.setEnabled(radio.isEnabled())
            radio.setAccessibleDescription(meaning.text())
        entity = "business" if self._for_businesses else "person"
        automated = isinstance(choice, Settings) and choice.name == f"Automated ({entity})"
        self._automated[0].setChecked(automated)
        self._automated[1].setText(f"One {entity}, by what it learns from the data")
        if isinstance(choice, Settings) and not automated:
            self._own = choice
            self._own_option[0].setText(plain_caption(choice.name))
        self._own_option[0].setChecked(isinstance(choice, Settings) and not automated)
        self._own_box.setVisible(self._own is not None)
        self._group.setExclusive(True)
        self._country.set_value(self.session.country)
        self._advice.setVisible(choice is None)
        self._enable_finding()

    def _enable_finding(self) -> None:
        running = self.session.is_running
        self._find.setEnabled(not running and self.session.effective_choice is not None)
        self._find.setText("Finding duplicates…" if running else "Find duplicates")
