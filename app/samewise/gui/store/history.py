"""The dialog that shows the store's log of changes."""

from __future__ import annotations

from functools import partial

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from samewise.core.wording import capital
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.wording import first_few, local_time
from samewise.gui.widgets.basic import Label, button
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.store.actions import describe_action
from samewise.store.results import Event
from samewise.store.snapshots import Snapshot

_HEADERS = "When", "Who", "What", "Outcome", "Records", "Clusters"
_NOTE = "The latest first. The log holds no values, so a record that is gone cannot be named."
_EVENTS_AT_FIRST = 500
# Each click on "Show earlier changes" multiplies the number of events by this.
_GROWTH_FACTOR = 4
_WIDEST_COLUMN = 480


class HistoryDialog(Dialog):
    """This dialog lists the latest changes, and follows the store while it is open."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self._read_task = Latest(session.tasks)
        self._event_limit = _EVENTS_AT_FIRST
        self._model = LazyModel()
        self._table = TableView("Changes", self._model)
        super().__init__(parent, "History", Label(_NOTE, "muted"), self._table)

        self._earlier_button = button("Show earlier changes", self._read_earlier_events)
        self.buttons.insertWidget(0, self._earlier_button)
        self._earlier_button.hide()
        self.resize(1040, 520)

        StoreLink.of(session).caught_up.connect(self._read_events)
        self.finished.connect(self._read_task.cancel)
        self._read_events()

    def _read_earlier_events(self) -> None:
        self._event_limit *= _GROWTH_FACTOR
        self._read_events()

    def _read_events(self) -> None:
        store = self._session.store
        snapshot = shown_snapshot(self._session)
        limit = self._event_limit
        if store and snapshot:
            show = partial(self._show_events, snapshot)
            self._read_task.start(lambda _: store.history.events(limit), show)

    def _show_events(self, snapshot: Snapshot, events: list[Event]) -> None:
        unique_ids = snapshot.records.unique_ids()

        def fetch(start: int, stop: int) -> list[Row]:
            return [_event_row(event, snapshot, unique_ids) for event in events[start:stop]]

        scroll_position = self._table.verticalScrollBar().value()
        self._model.set_source(_HEADERS, len(events), fetch)
        self._table.fit_columns(_WIDEST_COLUMN)
        self._table.verticalScrollBar().setValue(scroll_position)
        self._earlier_button.setVisible(len(events) == self._event_limit)


def _event_row(event: Event, snapshot: Snapshot, unique_ids: pa.ChunkedArray) -> Row:
    """Return the cells of an event. `unique_ids` are those of the snapshot's records."""
    outcome = "" if event.outcome == "unchanged" else capital(event.outcome)
    rows = snapshot.rows_of(list(event.records)).tolist()
    record_names = [unique_ids[row] if row >= 0 else "(gone)" for row in rows]
    return (
        local_time(event.time),
        event.user,
        describe_action(event.action).capitalize(),
        outcome,
        first_few(record_names),
        first_few(event.clusters),
    )
