"""The list of past decisions, from which any can be withdrawn."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import button, named
from samewise.gui.widgets.decisions import change_decisions
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.side_by_side import SideBySide
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.review.decisions import pair_of
from samewise.review.wording import local_time
from samewise.store.results import Change, Decision, Member
from samewise.store.snapshots import Snapshot

_HEADERS = ("When", "Record", "Other record", "Decision", "By", "Note")


class DecisionsDialog(Dialog):
    """This dialog lists decisions with the latest first, above the selected one's two records."""

    def __init__(
        self, parent: QWidget, session: Session, snapshot: Snapshot, decisions: Sequence[Decision]
    ) -> None:
        super().__init__(parent, "Decisions")
        self._session = session
        self._snapshot = snapshot
        # Reversing after the sort also puts the later of two with equal times first.
        self._decisions = sorted(decisions, key=lambda decision: decision.time)
        self._decisions.reverse()
        self._listed: list[Decision] = []

        self._search = named(QLineEdit(), "Find a decision")
        self._search.setPlaceholderText("Find by ID, reviewer or note")
        self._search.textChanged.connect(lambda: self._fill_table())

        self._model = LazyModel()
        self.table = TableView("Decisions", self._model)
        self._records = SideBySide("The two records")
        self.table.selectionModel().currentRowChanged.connect(self._show_selected)

        self._withdraw = button("Withdraw", self._withdraw_selected, "danger")
        self._withdraw.setToolTip("Let the settings decide about these two again")
        self.buttons.insertWidget(0, self._withdraw)
        self.main_button.setDefault(False)

        self.body.addWidget(self._search)
        self.body.addWidget(self.table, 4)
        self.body.addWidget(self._records, 5)
        session.result_changed.connect(self._close_if_locked)
        self._fill_table()
        self.resize(900, 660)

    def _fill_table(self, index_to_select: int = 0) -> None:
        """List the decisions that hold the search text."""
        wanted = self._search.text().strip().casefold()
        listed = [decision for decision in self._decisions if wanted in _search_text(decision)]
        self._listed = listed

        def fetch_rows(start: int, stop: int) -> list[Row]:
            return [self._table_row(decision) for decision in listed[start:stop]]

        self._model.set_source(_HEADERS, len(listed), fetch_rows)
        self.table.fit_columns()
        self.table.selectRow(min(index_to_select, len(listed) - 1))
        self._show_selected()

    def _table_row(self, decision: Decision) -> Row:
        verdict = "Same" if decision.same else "Different"
        if decision.suspended:
            verdict += ", to be confirmed"
        return (
            f"{local_time(decision):%d %b %Y %H:%M}",
            self._record_label(decision.one),
            self._record_label(decision.other),
            verdict,
            decision.user,
            decision.note,
        )

    def _record_label(self, member: Member) -> str:
        if len(self._snapshot.records.sources) > 1:
            return f"{member.source}:{member.unique_id}"
        return member.unique_id

    def _show_selected(self) -> None:
        index = self.table.currentIndex().row()
        has_selection = index >= 0
        self._withdraw.setEnabled(has_selection)

        internal_ids = list(pair_of(self._listed[index])) if has_selection else []
        rows = self._snapshot.rows_of(internal_ids)
        # A record that is not in the snapshot has a negative row.
        self._records.show_records(self._snapshot.records, rows[rows >= 0])

    def _withdraw_selected(self) -> None:
        store = self._session.store
        assert store
        index = self.table.currentIndex().row()
        decision = self._listed[index]

        def withdraw(_replacing: bool) -> Change:
            return store.decisions.withdraw(*pair_of(decision))

        def remove_from_list(_change: Change) -> None:
            self._decisions.remove(decision)
            self._fill_table(index)
            self.notice.say(f"Withdrawn: {decision}.", "success")

        change_decisions(self._session, self, withdraw, remove_from_list)

    def _close_if_locked(self) -> None:
        if self._session.matched is None:
            self.reject()


def _search_text(decision: Decision) -> str:
    """Return the text in which the search box looks for a decision."""
    return f"{decision} {decision.user} {decision.note}".casefold()
