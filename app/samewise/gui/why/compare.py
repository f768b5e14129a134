"""The dialog that compares any two records."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.access import ensure_store
from samewise.gui.why.finder import RecordFinder
from samewise.gui.why.panel import WhyPanel
from samewise.gui.widgets.basic import Card, EmptyState, Label, boxed, button, column, row
from samewise.gui.widgets.decisions import change_decisions
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.side_by_side import SideBySide
from samewise.review.text_search import TextSearch

_RECORD_NAMES = ("First record", "Second record")
_LIST_HEIGHT = 128


class CompareDialog(Dialog):
    """Here the user finds two records, sees why they are together or apart, and may decide."""

    def __init__(self, parent: QWidget, session: Session, rows: Sequence[int] = ()) -> None:
        """Build the dialog. It starts with these rows of the session's result, if any are given."""
        super().__init__(parent, "Compare any two records")
        assert session.matched
        self._session = session

        search = TextSearch(session.matched.records)
        self.finders = [
            RecordFinder(name, session.tasks, session.matched, search) for name in _RECORD_NAMES
        ]
        self.table = SideBySide("The two records")
        self.why = WhyPanel(session)
        self._same_button = button(
            "They are the same", partial(self._decide, same=True), icon_name="merge"
        )
        self._different_button = button(
            "They are different", partial(self._decide, same=False), icon_name="split"
        )
        self._lay_out()

        for finder in self.finders:
            finder.changed.connect(self._compare)
            self.finished.connect(finder.stop)
        self.finished.connect(self.why.clear)
        session.result_changed.connect(self._follow_new_result)

        for finder, given_row in zip(self.finders, rows, strict=False):
            finder.offer(np.array([given_row]))
        first_finder, second_finder = self.finders
        if len(rows) == 1:
            second_finder.setFocus()
        else:
            first_finder.setFocus()
        self._compare()

    def _lay_out(self) -> None:
        finder_columns = []
        for name, finder in zip(_RECORD_NAMES, self.finders, strict=True):
            finder.list.setFixedHeight(_LIST_HEIGHT)
            finder_columns.append(column(Label(name, "muted"), finder, gap=4))

        comparison = row(self.table, Card("", self.why))
        comparison.setStretch(0, 1)
        comparison.setStretch(1, 1)
        self._comparison = boxed(comparison)
        advice = "You will see why they are in one cluster, or why not."
        self._no_pair = EmptyState("search", "Find two different records", advice)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._no_pair)
        self._stack.addWidget(self._comparison)

        self.body.addLayout(row(*finder_columns))
        self.body.addWidget(self._stack, 1)
        self.buttons.insertWidget(0, self._same_button)
        self.buttons.insertWidget(1, self._different_button)
        # Pressing Enter in a search box must not close the dialog.
        self.main_button.setDefault(False)
        self.resize(1100, 680)

    def _picked_rows(self) -> list[int]:
        """Return the row of each finder that has a record picked."""
        return [finder.row for finder in self.finders if finder.row is not None]

    def _compare(self) -> None:
        """Show and explain the picked records, if there are two different ones."""
        rows = self._picked_rows()
        has_pair = len(set(rows)) == 2
        self._stack.setCurrentWidget(self._comparison if has_pair else self._no_pair)
        self._same_button.setEnabled(has_pair)
        self._different_button.setEnabled(has_pair)
        if not has_pair:
            self.why.clear()
            return

        matched = self._session.matched
        assert matched
        left, right = rows
        self.table.show_records(matched.records, rows, lambda index: _RECORD_NAMES[index])
        self.why.explain(matched, left, right)

    def _follow_new_result(self) -> None:
        """Find the same records in a new result, whose rows may have been renumbered."""
        matched = self._session.matched
        if matched is None:
            self.reject()
            return

        search = self.finders[0].search
        if search.records is not matched.records:
            search = TextSearch(matched.records)
        for finder in self.finders:
            finder.follow(matched, search)
        self._compare()

    def _decide(self, same: bool) -> None:
        """Save a decision about the pair, first asking for a store to keep it in if need be."""
        ensure_store(self._session, self, partial(self._save_decision, same))

    def _save_decision(self, same: bool) -> None:
        # The rows are read only here, since saving a store can renumber them.
        rows = self._picked_rows()
        store = self._session.store
        snapshot = shown_snapshot(self._session)
        if not store or not snapshot or len(rows) < 2:
            return

        left_id, right_id = snapshot.internal_ids[np.array(rows)].tolist()
        change_decisions(
            self._session,
            self,
            lambda replacing: store.decisions.add(left_id, right_id, same, replacing=replacing),
            lambda _result: self._session.announce("The decision is saved."),
        )
