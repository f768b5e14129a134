"""Keeps the session in step with its store, whoever changes that: this window, a job or a client of the API."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from samewise.gui import features
from samewise.gui.preferences import remember_recent
from samewise.gui.session import Session
from samewise.gui.tasks import Task

if TYPE_CHECKING:
    from samewise.store.results import Details
    from samewise.store.snapshots import Snapshot
    from samewise.store.store import Store

Contents: TypeAlias = "tuple[Details, Snapshot | None]"


def ensure_store(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    """Call `then` once `session.matched` is a snapshot of an unlocked `session.store`; never, if the user declines.

    A result that is in no store is first saved as one, and a locked store is unlocked.
    """
    if session.store is None:
        if session.matched is not None:
            features.load("store_saving:SaveDialog")(parent, session, then).open()
    elif session.store.locked:
        features.load("store_saving:UnlockDialog")(parent, session, session.store, then).open()
    else:
        StoreLink.of(session).when_shown(then)


def contents_of(store: Store, earlier: Snapshot | None = None) -> Contents:
    """For a worker thread. A locked store has no snapshot."""
    from samewise.store.errors import LockedError

    try:
        snapshot = store.snapshot(earlier)
    except LockedError:
        snapshot = None
    return store.details(), snapshot


class StoreLink(QObject):
    """`details` are those of the session's store."""

    # After each change, once the session shows it.
    caught_up = Signal()
    # The store was locked, closed or restored, and nothing may go on holding its records.
    emptied = Signal()
    _heard = Signal(object, str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.details: Details | None = None
        self._session = session
        self._stop_listening: Callable[[], None] | None = None
        self._task: Task | None = None
        self._behind = False
        self._awaited: Callable[[], object] | None = None
        self._heard.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    @staticmethod
    def of(session: Session) -> StoreLink:
        link = session.findChild(StoreLink)
        return link if isinstance(link, StoreLink) else StoreLink(session)

    def adopt(self, store: Store, contents: Contents) -> None:
        """Make this the store of a session that has none."""
        self._stop_listening = store.listen(lambda change: self._heard.emit(store, change.action))
        remember_recent(store.path)
        self.details = contents[0]
        self._session.set_store(store, contents[1])
        self.caught_up.emit()

    def when_shown(self, then: Callable[[], object]) -> None:
        """Call `then` once the session has the records of the store, which is unlocked."""
        if self._session.snapshot:
            then()
        else:
            self._awaited = then

    def release(self) -> Store | None:
        """Leave the session without its store and its records. The caller closes the store."""
        store = self._session.store
        self.stop_listening()
        self.details = None
        self._forget(None)
        self.caught_up.emit()
        return store

    def stop_listening(self) -> None:
        if self._stop_listening:
            self._stop_listening()
        self._stop_listening = None

    def _forget(self, store: Store | None) -> None:
        self._stop_reading()
        for task in self._session.tasks.running:
            if task.disposable:
                task.cancel()
        self._session.clear()
        self._session.set_store(store)
        self.emptied.emit()

    def _stop_reading(self) -> None:
        if self._task:
            self._task.abandoned = True
        self._task, self._behind, self._awaited = None, False, None

    def _follow(self, store: Store, action: str) -> None:
        # The news may have been on its way when the store was released or the window closed.
        if store is not self._session.store or not self._stop_listening:
            return
        if action in ("lock", "restore"):
            self._forget(store)
        self._catch_up()

    def _catch_up(self) -> None:
        """One reading at a time takes in all the changes made during the last."""
        store, earlier = self._session.store, self._session.snapshot
        self._behind = self._task is not None
        if store and not self._behind:
            self._task = self._session.tasks.start(
                lambda _: contents_of(store, earlier),
                self._arrive,
                title="" if earlier or store.locked else f"Reading {store.name}",
                failed=self._fail,
                cancellable=False,
            )

    def _arrive(self, contents: Contents) -> None:
        session, (details, snapshot), self._task = self._session, contents, None
        assert session.store and self.details
        was_encrypted, self.details, shown = self.details.encrypted, details, session.snapshot
        if snapshot and not session.store.locked:
            if shown is None or was_encrypted != details.encrypted:
                session.set_store(session.store, snapshot)
            elif snapshot.revision > shown.revision:
                session.set_matched(snapshot)
        self.caught_up.emit()
        if self._behind:
            self._catch_up()
        if session.snapshot and (then := self._awaited):
            self._awaited = None
            then()

    def _fail(self, error: Exception) -> None:
        from samewise.store.errors import BusyError

        self._task = None
        if isinstance(error, BusyError):
            self._catch_up()
        else:
            self._session.tasks.failed.emit(error)
