"""The store's log of changes."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from samewise.core.wording import capital
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.words import action_words, first_few
from samewise.gui.widgets.basic import Label, button
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, Row, TableView

if TYPE_CHECKING:
    from samewise.store.results import Event
    from samewise.store.snapshots import Snapshot

_HEADERS = "When", "Who", "What", "Outcome", "Records", "Clusters"
_AT_FIRST = 500
_WIDEST_COLUMN = 480


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._reading, self._limit = session, Latest(session.tasks), _AT_FIRST
        self._model = LazyModel()
        self._table = TableView("Changes", self._model)
        note = Label(
            "The latest first. The log holds no values, so a record that is gone cannot be named.",
            "muted",
        )
        super().__init__(parent, "History", note, self._table)
        self._earlier = button("Show earlier changes", self._show_earlier)
        self.buttons.insertWidget(0, self._earlier)
        self._earlier.hide()
        self.resize(1040, 520)
        StoreLink.of(session).caught_up.connect(self._read)
        self.finished.connect(self._reading.cancel)
        self._read()

    def _show_earlier(self) -> None:
        self._limit *= 4
        self._read()

    def _read(self) -> None:
        store, snapshot, limit = self._session.store, shown_snapshot(self._session), self._limit
        if store and snapshot:
            self._reading.start(
                lambda _: store.history.events(limit), lambda events: self._show(snapshot, events)
            )

    def _show(self, snapshot: Snapshot, events: list[Event]) -> None:
        unique_ids, top = snapshot.records.unique_ids(), self._table.verticalScrollBar().value()

        def line(event: Event) -> Row:
            rows = snapshot.rows_of(list(event.records)).tolist()
            return (
                f"{datetime.fromisoformat(event.time).astimezone():%d %b %Y %H:%M}",
                event.user,
                action_words(event.action).capitalize(),
                "" if event.outcome == "unchanged" else capital(event.outcome),
                first_few(unique_ids[row] if row >= 0 else "(gone)" for row in rows),
                first_few(event.clusters),
            )

        self._model.set_source(
            _HEADERS, len(events), lambda start, stop: list(map(line, events[start:stop]))
        )
        self._table.fit_columns(_WIDEST_COLUMN)
        self._table.verticalScrollBar().setValue(top)
        self._earlier.setVisible(len(events) == self._limit)
