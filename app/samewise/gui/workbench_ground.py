"""The records that edited settings are tried on: the open store's, or else the open files'."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

from samewise.errors import SamewiseError
from samewise.gui.session import Preparation, Session
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store
from samewise.workspace.review import in_force
from samewise.workspace.text_search import TextSearch
from samewise.workspace.trials import Trials


class Ground:
    """A method that takes a `Progress` is for a worker thread."""

    def __init__(self, preparation: Preparation, store: Store | None, snapshot: Snapshot | None) -> None:
        self.records, self.country = preparation.records, preparation.country
        self.preparation, self.store, self.snapshot = preparation, store, snapshot
        self.search = TextSearch(self.records)
        self._trials: Trials | None = None
        self._decided_in: Snapshot | None = None
        self._lock = Lock()

    def trials(self, progress: Progress) -> Trials:
        prepared = self.preparation.get(progress)
        with self._lock:
            self._trials = self._trials or Trials(prepared)
            if self.store and (snapshot := self.snapshot) and snapshot is not self._decided_in:
                self._trials = self._trials.with_decisions(in_force(snapshot, self.store.decisions()))
                self._decided_in = snapshot
            return self._trials

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        return self.trials(progress).fitted(settings, progress)

    def prepared_for(self, settings: Settings, progress: Progress) -> Prepared:
        return self.trials(progress).tagged_for(settings, progress=progress).prepared

    def records_for(self, settings: Settings | None) -> Records:
        """With the tags that the settings add, if they fit."""
        with suppress(SamewiseError):
            return settings.tagging(self.records) if settings else self.records
        return self.records

    def sealed_ids(self, rows: Sequence[int]) -> list[int]:
        """The internal IDs of these rows, if they are in a store."""
        return self.snapshot.internal_ids[list(rows)].tolist() if self.snapshot else []


def ground_of(session: Session, earlier: Ground | None) -> Ground | None:
    """`earlier` itself, if the records are as they were."""
    if earlier and earlier.preparation is session.preparation:
        earlier.snapshot = session.snapshot
        return earlier
    return Ground(session.preparation, session.store, session.snapshot) if session.preparation else None
