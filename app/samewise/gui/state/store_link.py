"""Keeping the session in step with its store, which a job or the server may change too."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, Qt, Signal

from samewise.gui.state.preferences import remember_recent
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Task

if TYPE_CHECKING:
    from samewise.store.results import Details
    from samewise.store.snapshots import Snapshot
    from samewise.store.store import Store

# A locked store has no snapshot.
Contents: TypeAlias = "tuple[Details, Snapshot | None]"


def shown_snapshot(session: Session) -> Snapshot | None:
    """Return the session's result if it is a store's, for work that needs the store's IDs."""
    if session.store is None:
        return None
    from samewise.store.snapshots import Snapshot

    return session.matched if isinstance(session.matched, Snapshot) else None


def contents_of(store: Store, earlier: Snapshot | None = None) -> Contents:
    """Return a store's details and, unless it is locked, its snapshot. This can take a while."""
    from samewise.store.errors import LockedError

    try:
        snapshot = store.snapshot(earlier)
    except LockedError:
        snapshot = None
    return store.details(), snapshot


class StoreLink(QObject):
    """This listens to the session's store, and reads it again after each change."""

    # Sent after each change, once the session shows it.
    caught_up = Signal()
    # The store was locked, closed or restored, and nothing may go on holding its records.
    emptied = Signal()
    # This carries a change from the thread that made it to the window's.
    _changed = Signal(object, str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.details: Details | None = None
        """The details of the session's store."""
        self._session = session
        self._stop_listening: Callable[[], None] | None = None
        self._reading: Task | None = None
        self._changed_while_reading = False
        self._when_shown: Callable[[], object] | None = None
        self._changed.connect(self._follow_change, Qt.ConnectionType.QueuedConnection)

    @staticmethod
    def of(session: Session) -> StoreLink:
        """Return the session's link, which is made on first use."""
        link = session.findChild(StoreLink)
        return link if isinstance(link, StoreLink) else StoreLink(session)

    def adopt(self, store: Store, contents: Contents) -> None:
        """Make this the store of a session that has none."""
        self._stop_listening = store.listen(lambda change: self._changed.emit(store, change.action))
        remember_recent(store.path)
        self.details, snapshot = contents
        self._session.set_store(store, snapshot)
        self.caught_up.emit()

    def when_shown(self, then: Callable[[], object]) -> None:
        """Call `then` once the session has the records of the store, which is unlocked."""
        if self._session.shows_store:
            then()
        else:
            self._when_shown = then

    def release(self) -> Store | None:
        """Take the store and its records from the session. Return the store, to be closed."""
        store = self._session.store
        self.stop_listening()
        self.details = None
        self._forget_records(None)
        self.caught_up.emit()
        return store

    def stop_listening(self) -> None:
        """Stop following the store's changes."""
        if self._stop_listening:
            self._stop_listening()
        self._stop_listening = None

    def _forget_records(self, store: Store | None) -> None:
        self._stop_reading()
        for task in self._session.tasks.running:
            if task.disposable:
                task.cancel()
        self._session.clear()
        self._session.set_store(store)
        self.emptied.emit()

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.abandoned = True
        self._reading = None
        self._changed_while_reading = False
        self._when_shown = None

    def _follow_change(self, store: Store, action: str) -> None:
        # The signal may have been on its way when the store was released or the window closed.
        if store is not self._session.store or not self._stop_listening:
            return
        if action in ("lock", "restore"):
            self._forget_records(store)
        self._read_again()

    def _read_again(self) -> None:
        """Read the store. If a reading is under way, one more will follow for all new changes."""
        store = self._session.store
        earlier = shown_snapshot(self._session)
        self._changed_while_reading = self._reading is not None
        if store is None or self._changed_while_reading:
            return
        self._reading = self._session.tasks.start(
            lambda _: contents_of(store, earlier),
            self._show,
            title="" if earlier or store.locked else f"Reading {store.name}",
            failed=self._fail,
            cancellable=False,
        )

    def _show(self, contents: Contents) -> None:
        session = self._session
        details, snapshot = contents
        self._reading = None
        assert session.store and self.details
        encryption_changed = details.encrypted != self.details.encrypted
        self.details = details

        shown = shown_snapshot(session)
        if snapshot and not session.store.locked:
            if shown is None or encryption_changed:
                session.set_store(session.store, snapshot)
            elif snapshot.revision > shown.revision:
                session.set_matched(snapshot)
        self.caught_up.emit()

        if self._changed_while_reading:
            self._read_again()
        then = self._when_shown
        if then and session.shows_store:
            self._when_shown = None
            then()

    def _fail(self, error: Exception) -> None:
        from samewise.store.errors import BusyError

        self._reading = None
        if isinstance(error, BusyError):
            self._read_again()
        else:
            self._session.tasks.failed.emit(error)
