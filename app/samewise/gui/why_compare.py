"""The dialog that compares any two records."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from samewise.gui.messages import Dialog
from samewise.gui.review_changes import change_decisions
from samewise.gui.session import Session
from samewise.gui.side_by_side import SideBySide
from samewise.gui.store_link import ensure_store
from samewise.gui.why_finder import RecordFinder
from samewise.gui.why_panel import WhyPanel
from samewise.gui.widgets import Card, EmptyState, Label, boxed, button, column, row
from samewise.workspace.text_search import TextSearch

_NAMES = ("First record", "Second record")
_LIST_HEIGHT = 128


class CompareDialog(Dialog):
    """It starts with these rows of the session's result, if any are given."""

    def __init__(self, parent: QWidget, session: Session, rows: Sequence[int] = ()) -> None:
        super().__init__(parent, "Compare any two records")
        assert session.matched
        self._session, search = session, TextSearch(session.matched.records)
        self.finders = [RecordFinder(name, session.tasks, session.matched, search) for name in _NAMES]
        self.table, self.why = SideBySide("The two records"), WhyPanel(session)
        self._decide = [
            button(text, partial(self._make_decision, same), icon_name=picture)
            for text, same, picture in (("They are the same", True, "merge"), ("They are different", False, "split"))
        ]
        self._lay_out()
        for finder in self.finders:
            finder.changed.connect(self._compare)
            self.finished.connect(finder.stop)
        self.finished.connect(self.why.clear)
        session.result_changed.connect(self._take_result)
        for finder, given in zip(self.finders, rows, strict=False):
            finder.offer(np.array([given]))
        self.finders[len(rows) == 1].setFocus()
        self._compare()

    def _lay_out(self) -> None:
        for finder in self.finders:
            finder.list.setFixedHeight(_LIST_HEIGHT)
        answer = row(self.table, Card("", self.why))
        answer.setStretch(0, 1)
        answer.setStretch(1, 1)
        self._answer = QStackedWidget()
        advice = "You will see why they are in one cluster, or why not."
        self._answer.addWidget(EmptyState("search", "Find two different records", advice))
        self._answer.addWidget(boxed(answer))
        titled = (column(Label(name, "muted"), one, gap=4) for name, one in zip(_NAMES, self.finders, strict=True))
        self.body.addLayout(row(*titled))
        self.body.addWidget(self._answer, 1)
        for place, one in enumerate(self._decide):
            self.buttons.insertWidget(place, one)
        self.main_button.setDefault(False)
        self.resize(1100, 680)

    def _compare(self) -> None:
        matched, (left, right) = self._session.matched, (finder.row for finder in self.finders)
        ready = left is not None and right is not None and left != right
        self._answer.setCurrentIndex(ready)
        for one in self._decide:
            one.setEnabled(ready)
        if ready:
            assert matched and left is not None and right is not None
            self.table.show_records(matched.records, (left, right), _NAMES.__getitem__)
            self.why.explain(matched, left, right)
        else:
            self.why.clear()

    def _take_result(self) -> None:
        """Saving a store, or a change to it, can renumber the rows."""
        if (matched := self._session.matched) is None:
            self.reject()
            return
        search = self.finders[0].search
        search = search if search.records is matched.records else TextSearch(matched.records)
        for finder in self.finders:
            finder.follow(matched, search)
        self._compare()

    def _make_decision(self, same: bool) -> None:
        def decide() -> None:
            store, matched, rows = self._session.store, self._session.snapshot, [one.row for one in self.finders]
            if store and matched and None not in rows:
                one, other = matched.internal_ids[np.array(rows)].tolist()
                change_decisions(
                    self._session,
                    self,
                    lambda replacing: store.decide(one, other, same, replacing=replacing),
                    lambda _: self._session.announce("The decision is saved."),
                )

        ensure_store(self._session, self, decide)
