"""The card in which the user says what to search for: some details, or an ID."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QTabWidget

from samewise.gui.search.fields import SearchFields
from samewise.gui.state.session import Session
from samewise.gui.store.ruleset_choice import RulesetChoice
from samewise.gui.widgets.basic import Card, Label, boxed, button, column, named, scrolling
from samewise.store.results import Layout

_WIDTH = 300


class SearchForm(Card):
    """This has a tab for details and a tab for IDs. It emits `changed` when the query changes."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.fields = SearchFields()
        self.ruleset = RulesetChoice(session)
        self.record_id = named(QLineEdit(), "Record ID")
        self.cluster_id = named(QLineEdit(), "Cluster ID")
        self._tabs = named(QTabWidget(), "Search by")
        self._lay_out()

        self.fields.edited.connect(self.changed)
        self.ruleset.activated.connect(self.changed)
        self._tabs.currentChanged.connect(self._follow_tab)
        # Typing one kind of ID empties the field for the other.
        self.record_id.textEdited.connect(self.cluster_id.clear)
        self.cluster_id.textEdited.connect(self.record_id.clear)
        self.record_id.textEdited.connect(self.changed)
        self.cluster_id.textEdited.connect(self.changed)

    def _lay_out(self) -> None:
        record_id = column(Label("Record ID", "muted"), self.record_id, gap=1)
        cluster_id = column(Label("Cluster ID", "muted"), self.cluster_id, gap=1)
        self._id_tab = boxed(column(record_id, cluster_id, None, gap=6))
        self._tabs.addTab(scrolling(column(self.fields, None)), "Details")
        self._tabs.addTab(self._id_tab, "ID")
        self._tabs.setCornerWidget(button("Clear", self.clear, "link"))

        # A ruleset's long name must not widen the card.
        self.ruleset.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.body.addWidget(self._tabs)
        self.body.addLayout(column(Label("Match by", "muted"), self.ruleset, gap=1))
        self.body.setContentsMargins(12, 4, 12, 12)
        self.setFixedWidth(_WIDTH)

    @property
    def is_blank(self) -> bool:
        """Whether nothing is typed in either tab."""
        return not (self.fields.typed() or self.record_id.text() or self.cluster_id.text())

    @property
    def by_id(self) -> bool:
        """Whether the tab for IDs is the current one."""
        return self._tabs.currentWidget() is self._id_tab

    def show_fields_for(self, sources: Sequence[Layout]) -> None:
        """Show the fields that these sources need."""
        self.fields.show_fields_for(sources, self._tabs.tabBar())

    def clear(self) -> None:
        """Empty every field of both tabs."""
        self.fields.clear()
        # Unlike `clear`, this also forgets the text that the field could bring back by undo.
        self.record_id.setText("")
        self.cluster_id.setText("")
        self.changed.emit()

    def _follow_tab(self) -> None:
        self.ruleset.setEnabled(not self.by_id)
        self.changed.emit()
