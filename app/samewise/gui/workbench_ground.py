"""The records that edited settings are tried on: the open store's, or else the open files'."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Lock

from samewise.gui.session import Preparation, Session
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store
from samewise.workspace.review import in_force
from samewise.workspace.trials import Trials


class Ground:
    """A method that takes a `Progress` is for a worker thread."""

    store: Store | None = None

    def __init__(self, records: Records, country: str) -> None:
        self.records, self.country = records, country

    def trials(self, progress: Progress) -> Trials:
        raise NotImplementedError

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        return self.trials(progress).fitted(settings, progress)

    def sealed_ids(self, rows: Sequence[int]) -> list[int]:
        """The internal IDs of these rows, if they are in a store."""
        return []


class _Files(Ground):
    def __init__(self, preparation: Preparation) -> None:
        super().__init__(preparation.records, preparation.country)
        self.preparation = preparation
        self._trials: Trials | None = None

    def trials(self, progress: Progress) -> Trials:
        prepared = self.preparation.get(progress)
        self._trials = self._trials or Trials(prepared)
        return self._trials


class _Stored(Ground):
    store: Store

    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        super().__init__(snapshot.records, snapshot.context.country)
        self.store, self.snapshot = store, snapshot
        self._trials: Trials | None = None
        self._revision: int | None = None
        self._lock = Lock()

    def holds_the_same(self, snapshot: Snapshot) -> bool:
        """Whether only its decisions or rulesets differ, so that nothing need be standardised again."""
        old, new = self.snapshot.context, snapshot.context
        return snapshot.records is self.records and (old.learned, old.lexicon) == (new.learned, new.lexicon)

    def trials(self, progress: Progress) -> Trials:
        with self._lock:
            progress.check()
            snapshot = self.snapshot
            if self._trials is None:
                self._trials = Trials(Prepared.within(snapshot.context, self.records, progress))
            if self._revision != snapshot.revision:
                decisions = in_force(snapshot, self.store.decisions())
                self._trials, self._revision = self._trials.with_decisions(decisions), snapshot.revision
            return self._trials

    def sealed_ids(self, rows: Sequence[int]) -> list[int]:
        return self.snapshot.internal_ids[list(rows)].tolist()


def ground_of(session: Session, earlier: Ground | None) -> Ground | None:
    """`earlier` itself, if the records are as they were."""
    if session.store is not None:
        if session.store.locked:
            return None
        if isinstance(snapshot := session.matched, Snapshot):
            if isinstance(earlier, _Stored) and earlier.store is session.store and earlier.holds_the_same(snapshot):
                earlier.snapshot = snapshot
                return earlier
            return _Stored(session.store, snapshot)
    if isinstance(earlier, _Files) and earlier.preparation is session.preparation:
        return earlier
    return _Files(session.preparation) if session.preparation else None


def settings_in_use(session: Session, ground: Ground | None) -> Settings | None:
    return ground.snapshot.settings if isinstance(ground, _Stored) else session.settings()
