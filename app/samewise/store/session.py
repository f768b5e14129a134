"""An open store as threads share it: whose turn it is, what is unlocked, and what has changed since it was opened."""

from __future__ import annotations

import gc
import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from samewise.arrays import Ints
from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.store import backups, history, schema
from samewise.store.changes import Pending, Step
from samewise.store.database import remove_part_files
from samewise.store.draft import Draft, union
from samewise.store.errors import BusyError, LockedError
from samewise.store.rebuilding import NOBODY
from samewise.store.results import Change
from samewise.store.sealing import Cipher
from samewise.store.seniority import with_seniority
from samewise.store.setup import Setup
from samewise.store.snapshots import Snapshot, take_snapshot, update_snapshot
from samewise.store.storage import Storage

Listener = Callable[[Change], None]
PATIENCE_SECONDS = 15.0
_REVISIONS_REMEMBERED = 2_000
# No two states of any stores in one process share a revision, so a snapshot or preview never fits the wrong one.
_revisions = count(1)
log = logging.getLogger(__name__)


class _Trace(NamedTuple):
    """What the change that followed a revision touched."""

    revision: int
    touched: Ints
    rewritten: Ints


class Session:
    def __init__(self, path: Path) -> None:
        self.database = backups.open_database(path)
        self.listeners: list[Listener] = []
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.revision = next(_revisions)
        self.closed = False
        self._opened: tuple[Storage, Setup] | None = None
        self._traces: deque[_Trace] = deque(maxlen=_REVISIONS_REMEMBERED)
        self._turn, self._depth = RLock(), 0
        self._news: list[Change] = []
        remove_part_files(self.database.path)

    @property
    def locked(self) -> bool:
        return self._opened is None

    @property
    def storage(self) -> Storage:
        return self._unlocked()[0]

    @contextmanager
    def turn(self, *, patient: bool = False) -> Iterator[None]:
        """Sole use of the store. Listeners hear of what was done once it is free again."""
        name = self.database.path.name
        if not self._turn.acquire(timeout=-1 if patient else PATIENCE_SECONDS):
            raise BusyError(f"{name} is busy with a long job. Try again when it has finished.")
        self._depth += 1
        try:
            if self.closed and not patient:
                raise SamewiseError(f"{name} has been closed.")
            yield
        except UnicodeEncodeError as error:
            raise SamewiseError("Some of the text is not valid Unicode: it holds half of a surrogate pair.") from error
        finally:
            self._depth -= 1
            news, self._news = ([], self._news) if self._depth else (self._news, [])
            self._turn.release()
            for change in news:
                self._tell(change)

    @contextmanager
    def drafting(self) -> Iterator[tuple[Draft, Setup]]:
        with self.turn():
            storage, setup = self._unlocked()
            yield Draft(storage.tables), setup

    def unlock(self, cipher: Cipher | None, progress: Progress) -> None:
        storage = Storage(self.database, cipher)
        backups.upgrade(storage, progress)
        self._opened = storage, Setup(storage.read)

    def lock(self) -> None:
        if self._opened:
            if self.storage.cipher:
                _forget_words()
            self.storage.forget()
        self._opened = None
        self.forget_changes()

    def forget_changes(self) -> None:
        self.done, self.undone, self.revision = [], [], next(_revisions)
        self._traces.clear()

    def revise(self) -> None:
        """After a change that left the records and clusters as they were."""
        self._traces.append(_Trace(self.revision, NOBODY, NOBODY))
        self.revision = next(_revisions)

    def announce(self, change: Change) -> Change:
        self._news.append(change)
        return change

    def completed(self, pending: Pending) -> Pending:
        """Return the change as it would be committed."""
        storage, setup = self._unlocked()
        return with_seniority(replace(pending, draft=pending.draft.onto(storage.tables)), setup)

    def make(self, pending: Pending, progress: Progress | None = None) -> Change:
        """Commit a change, so that it can be undone. One that changes nothing leaves no trace."""
        pending = pending.summarised()
        if pending.draft.edits or pending.draft.rebuilt:
            pending = self.completed(pending)
            self.commit(pending, progress or Progress())
            self.done.append(Step.of(pending, pending.change.action))
            self.undone.clear()
        return pending.change

    def go_back(self, verb: str, steps: list[Step], opposite: list[Step], progress: Progress) -> Change:
        """Undo or redo the last of the steps."""
        draft = Draft(self.storage.tables)
        if not steps:
            raise SamewiseError(f"There is nothing to {verb}. Undo reaches back to when the store was opened.")
        pending = steps[-1].reversed(f"{verb} {steps[-1].action}", draft, progress).summarised()
        self.commit(pending, progress)
        opposite.append(Step.of(pending, steps.pop().action))
        return pending.change

    def commit(self, pending: Pending, progress: Progress) -> None:
        storage, change, effect = self.storage, pending.change, pending.effect
        draft = pending.draft.onto(storage.tables)
        clusters = {cluster.id for state in (change.before, change.after) for cluster in state.clusters}
        logged = (pending.records.tolist(), sorted(clusters)) if len(pending.records) else ((), ())
        history.log(draft, change.action, change.summary, *logged)
        storage.commit(draft, progress)

        resettled = any(edit.table in (schema.SETTINGS, schema.LEARNED) for edit in draft.edits)
        if resettled or draft.rebuilt:
            self._traces.clear()
        else:
            written = [edit.layer.keys for edit in draft.edits if edit.table.startswith(schema.RECORDS)]
            touched = union(effect.before["key"], effect.after["key"], *written)
            self._traces.append(_Trace(self.revision, touched, union(NOBODY, *written)))
        if resettled:
            self._opened = storage, Setup(storage.read)
        self.revision = next(_revisions)
        self.announce(change)

    def snapshot(self, earlier: Snapshot | None) -> Snapshot:
        storage, setup = self._unlocked()
        if earlier and earlier.revision == self.revision:
            return earlier
        draft = Draft(storage.tables)
        since = [trace for trace in self._traces if earlier and trace.revision >= earlier.revision]
        if not earlier or not since or since[0].revision != earlier.revision:
            return take_snapshot(draft, setup, self.revision)
        touched, rewritten = union(*(one.touched for one in since)), union(*(one.rewritten for one in since))
        return update_snapshot(draft, setup, earlier, touched, rewritten, self.revision)

    def _unlocked(self) -> tuple[Storage, Setup]:
        if self._opened is None:
            raise LockedError(f"{self.database.path.stem} is locked. Unlock it with its passphrase.")
        return self._opened

    def _tell(self, change: Change) -> None:
        for listener in list(self.listeners):
            try:
                listener(change)
            except Exception as error:
                # The change is made, and its maker must hear so. The message could hold record values.
                log.error("A listener failed with %s", type(error).__name__)


def _forget_words() -> None:
    """The standardiser remembers words that it has met. A cache that depends on records is one that has a limit."""
    cache_type = type(lru_cache(len))
    caches: list[Any] = [one for one in gc.get_objects() if type(one) is cache_type]
    for cache in caches:
        if cache.cache_info().maxsize and str(cache.__module__).startswith("samewise.standardise"):
            cache.cache_clear()
