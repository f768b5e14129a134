"""The duplicate store, as Python programs, the window, the API and the command line use it.

The classes of its answers are in `results`, and those of its errors in `errors`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.prepared import Context, Prepared
from samewise.store import history, reading
from samewise.store.maintenance.building import build_store
from samewise.store.parts.backups import StoreBackups
from samewise.store.parts.clusters import StoreClusters
from samewise.store.parts.decisions import StoreDecisions
from samewise.store.parts.history import StoreHistory
from samewise.store.parts.records import StoreRecords
from samewise.store.parts.refreshes import StoreRefreshes
from samewise.store.parts.rulesets import StoreRulesets
from samewise.store.parts.search import StoreSearch
from samewise.store.parts.sources import StoreSources
from samewise.store.parts.ticks import StoreTicks
from samewise.store.parts.upgrades import StoreUpgrades
from samewise.store.parts.values import StoreValues
from samewise.store.results import Change, Details
from samewise.store.shared_state import Listener, SharedState
from samewise.store.snapshots import Snapshot
from samewise.store.storage.encryption import Cipher

# Learning again is suggested once a store holds this many times the records that it learned from.
GROWTH_WORTH_LEARNING = 1.5


class Store:
    """An open store: a file of records whose clusters are kept up to date as they change.

        with Store.open("customers.samewise") as store:
            record = store.records.get("C-1042")
            cluster = store.clusters.get(record.cluster_id)

    Each job has a part of its own:

    - `records` reads, adds, updates, deletes and erases records.
    - `clusters` reads, splits and merges clusters.
    - `search` finds the records that match a query or the rows of a file.
    - `decisions` holds reviewers' decisions that two records are the same or different.
    - `refreshes` brings the sources up to date from new files.
    - `sources` adds sources and columns.
    - `rulesets` changes how the records are matched, and keeps every version.
    - `history` lists, undoes and redoes changes.
    - `backups` makes and restores backups.
    - `upgrades` tells what changed when a later version of Samewise first opened the store.
    - `values` keeps a program's own small values with the data.

    Any thread may call any method. Calls take turns, and each change is one transaction. A call
    that has waited too long for its turn raises BusyError, and one that needs the data of a
    locked store raises LockedError.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared
        self.path = shared.database.path
        self.name = self.path.stem
        self._taken_notices: set[str] = set()

        self.records = StoreRecords(shared)
        self.clusters = StoreClusters(shared)
        self.search = StoreSearch(shared)
        self.decisions = StoreDecisions(shared)
        self.refreshes = StoreRefreshes(shared)
        self.sources = StoreSources(shared)
        self.rulesets = StoreRulesets(shared)
        self.history = StoreHistory(shared)
        self.backups = StoreBackups(shared)
        self.upgrades = StoreUpgrades(shared)
        self.values = StoreValues(shared)
        self.ticks = StoreTicks(shared)

    @classmethod
    def open(
        cls, path: Path | str, passphrase: str | None = None, progress: Progress | None = None
    ) -> Self:
        """Open a store. An encrypted one stays locked unless its passphrase is given.

        A store that an earlier version wrote is backed up and upgraded. This may raise
        NotFoundError, InUseError, NotAStoreError, NewerStoreError, DamagedError or WrongKeyError.
        """
        store = cls(SharedState(Path(path)))
        try:
            if not store.encrypted:
                store._shared.unlock(None, progress or Progress())
            elif passphrase is not None:
                store.unlock(passphrase, progress)
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def save(
        cls,
        path: Path | str,
        matched: Matched,
        *,
        passphrase: str | None = None,
        decisions: Decisions | None = None,
        skip_rejected: bool = False,
        prepared: Prepared | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Write a new store from the result of a run, and open it. A passphrase encrypts it.

        Rows with a blank or repeated unique ID raise RejectedRowsError, unless `skip_rejected`
        leaves them out. Giving the run's `prepared` records saves standardising them again.
        """
        build_store(
            Path(path),
            prepared or Prepared.within(matched.context, matched.records, progress),
            matched.settings,
            passphrase=passphrase,
            decisions=decisions,
            skip_rejected=skip_rejected,
            progress=progress,
        )
        return cls.open(path, passphrase)

    @property
    def copy_warnings(self) -> tuple[str, ...]:
        """Sentences that say why the file may lack its latest changes. A whole file has none."""
        return tuple(self._shared.database.notices)

    @property
    def notices(self) -> tuple[str, ...]:
        """All that a user must be told once the store is open: `copy_warnings`, and any upgrade."""
        upgrade = self.upgrades.on_opening
        if upgrade:
            return (*self.copy_warnings, upgrade.describe(self.path.name))
        return self.copy_warnings

    def take_notices(self) -> list[str]:
        """Return those of the `notices` that this has not returned before."""
        new_notices = [notice for notice in self.notices if notice not in self._taken_notices]
        self._taken_notices.update(new_notices)
        return new_notices

    def close(self) -> None:
        """Close the file, once any running job has finished. Closing it again does nothing."""
        self._shared.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def exclusively(self) -> AbstractContextManager[None]:
        """Return a context in which other threads must wait to use the store."""
        return self._shared.exclusively()

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` after each change, and return a function that stops the calls.

        It is called on the thread that made the change. It also hears of the actions "lock",
        "unlock", "passphrase" and "restore".
        """
        self._shared.listeners.append(listener)
        return lambda: self._shared.listeners.remove(listener)

    # Encryption

    @property
    def encrypted(self) -> bool:
        """Whether the store has a passphrase."""
        return self._shared.encrypted

    @property
    def locked(self) -> bool:
        """Whether the data cannot be used until `unlock` is given the passphrase."""
        return self._shared.locked

    def unlock(self, passphrase: str, progress: Progress | None = None) -> None:
        """Unlock the store. A wrong passphrase raises WrongKeyError, even if it is not locked."""
        # Deriving the key is slow on purpose, so it is done before other threads are kept out.
        wrapped_key = self._wrapped_key()
        cipher = Cipher.unlock(passphrase, wrapped_key)
        with self._shared.exclusively():
            if not self.locked:
                return
            if self._wrapped_key() != wrapped_key:
                # Another thread has changed the passphrase or restored a backup meanwhile.
                cipher = Cipher.unlock(passphrase, self._wrapped_key())
            self._shared.unlock(cipher, progress or Progress())
            self._shared.announce(Change("unlock"))

    def lock(self) -> None:
        """Forget the key, all decrypted data and what could be undone, once any job has ended."""
        with self._shared.exclusively(wait_forever=True):
            self._check_encrypted()
            self._shared.lock()
            self._shared.announce(Change("lock"))

    def change_passphrase(self, passphrase: str, progress: Progress | None = None) -> None:
        """Write the whole file again under a new passphrase and a new key.

        This also encrypts a store that had no passphrase. Backups stay as they are.
        """
        cipher = Cipher.create(passphrase)
        with self._shared.transaction() as (transaction, _):
            history.log(transaction, "passphrase")
            self._shared.storage.rewrite(transaction, cipher, progress or Progress())
            self._shared.advance_revision()
            self._shared.announce(Change("passphrase"))

    def _check_encrypted(self) -> None:
        if not self.encrypted:
            raise SamewiseError(f"{self.name} is not encrypted, so it has no lock.")

    def _wrapped_key(self) -> dict[str, Any]:
        """Return the store's key as the file's header holds it, encrypted by the passphrase."""
        self._check_encrypted()
        return self._shared.database.header["lock"]

    # What the store holds

    def details(self) -> Details:
        """Return the store's sources, record counts and rulesets, or just its name if locked."""
        with self._shared.exclusively():
            header = self._shared.database.header
            details = Details(self.name, self.path, header["format"], self.encrypted, self.locked)
            if self.locked:
                return details

            with self._shared.transaction() as (transaction, config):
                counts = reading.record_counts(transaction, config)
                worth_learning = max(1, GROWTH_WORTH_LEARNING * config.learned_from)
                return replace(
                    details,
                    sources=config.layouts,
                    record_counts=counts,
                    rulesets=config.rulesets,
                    cluster_management=config.cluster_management and config.rulesets[0].clustering,
                    country=config.country,
                    suggests_learning=sum(counts) >= worth_learning,
                    upgrade=config.upgrade,
                )

    @property
    def source_names(self) -> tuple[str, ...]:
        """The names of the store's sources, in order."""
        with self._shared.transaction() as (_, config):
            return tuple(layout.name for layout in config.layouts)

    def empty_sources(self) -> tuple[Source, ...]:
        """Return each source with its columns, tags and types, but with none of its rows."""
        with self._shared.transaction() as (_, config):
            return tuple(config.source(index) for index in range(len(config.layouts)))

    @property
    def context(self) -> Context:
        """The country, lexicon and learned tables with which the store standardises records."""
        with self._shared.transaction() as (_, config):
            return config.context

    def snapshot(self, earlier: Snapshot | None = None) -> Snapshot:
        """Return all the records and clusters in memory, in the same form as the result of a run.

        Given an earlier snapshot, this reads only what has changed since.
        """
        with self._shared.exclusively():
            return self._shared.snapshot(earlier)
