"""The list of past decisions, from which any can be withdrawn."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.gui.messages import Dialog
from samewise.gui.review_changes import change_decisions
from samewise.gui.session import Session
from samewise.gui.side_by_side import SideBySide
from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.widgets import button, named
from samewise.store.results import Decision, Member
from samewise.store.snapshots import Snapshot
from samewise.workspace.review import pair_of
from samewise.workspace.review_words import local_time

_HEADERS = ("When", "Record", "Other record", "Decision", "By", "Note")


class DecisionsDialog(Dialog):
    """The latest first, over the two records of the one that is picked."""

    def __init__(self, parent: QWidget, session: Session, snapshot: Snapshot, decisions: Sequence[Decision]) -> None:
        super().__init__(parent, "Decisions")
        self._session, self._snapshot = session, snapshot
        self._all = sorted(decisions, key=lambda one: one.time)[::-1]
        self._listed: list[Decision] = []
        self._search, self._model = named(QLineEdit(), "Find a decision"), LazyModel()
        self._search.setPlaceholderText("Find by ID, reviewer or note")
        self._search.textChanged.connect(lambda: self._list(0))
        self.table, self._records = TableView("Decisions", self._model), SideBySide("The two records")
        self.table.selectionModel().currentRowChanged.connect(self._show_picked)
        self._withdraw = button("Withdraw", self._withdraw_picked, "danger")
        self._withdraw.setToolTip("Let the settings decide about these two again")
        self.buttons.insertWidget(0, self._withdraw)
        self.main_button.setDefault(False)
        self.body.addWidget(self._search)
        self.body.addWidget(self.table, 4)
        self.body.addWidget(self._records, 5)
        session.result_changed.connect(self._close_if_locked)
        self._list(0)
        self.resize(900, 660)

    def _list(self, place: int) -> None:
        wanted = self._search.text().strip().casefold()
        listed = self._listed = [one for one in self._all if wanted in f"{one} {one.user} {one.note}".casefold()]
        self._model.set_source(_HEADERS, len(listed), lambda start, stop: list(map(self._cells, listed[start:stop])))
        self.table.fit_columns()
        self.table.selectRow(min(place, len(listed) - 1))
        self._show_picked()

    def _cells(self, decision: Decision) -> Row:
        def label(member: Member) -> str:
            return f"{member.source}:" * (len(self._snapshot.records.sources) > 1) + member.unique_id

        verdict = ("Same" if decision.same else "Different") + ", to be confirmed" * decision.suspended
        when = f"{local_time(decision):%d %b %Y %H:%M}"
        return when, label(decision.one), label(decision.other), verdict, decision.user, decision.note

    def _show_picked(self) -> None:
        place = self.table.currentIndex().row()
        self._withdraw.setEnabled(place >= 0)
        rows = self._snapshot.rows_of(list(pair_of(self._listed[place])) if place >= 0 else [])
        self._records.show_records(self._snapshot.records, rows[rows >= 0])

    def _withdraw_picked(self) -> None:
        store, place = self._session.store, self.table.currentIndex().row()
        decision = self._listed[place]
        assert store

        def done(_: object) -> None:
            self._all.remove(decision)
            self._list(place)
            self.notice.say(f"Withdrawn: {decision}.", "success")

        change_decisions(self._session, self, lambda _: store.withdraw(*pair_of(decision)), done)

    def _close_if_locked(self) -> None:
        if self._session.matched is None:
            self.reject()
