"""The duplicate store, as the window, the API and the command line use it.

`building.build_store` makes one. What it answers with is in `results`, and how it refuses in `errors`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from samewise.errors import SamewiseError
from samewise.matching.blocking import KeyStatistics
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.store import backups, editing, history, reading, schema
from samewise.store.building import build_store
from samewise.store.changes import describe, in_detail
from samewise.store.decisions import Deciding, described
from samewise.store.draft import Draft
from samewise.store.errors import MassDeletionError
from samewise.store.facts import NO_EFFECT
from samewise.store.rebuilding import key_statistics
from samewise.store.refreshing import Refresh, Refreshed, RefreshOptions, plan_refresh
from samewise.store.results import Answer, Change, Cluster, Decision, Details, Event, Record, Screening, StoreRuleset
from samewise.store.sealing import Cipher
from samewise.store.searching import Fields, Search, query_of_fields
from samewise.store.session import Listener, Session
from samewise.store.setup import save_settings
from samewise.store.snapshots import Snapshot, preview_snapshot

GROWTH_WORTH_LEARNING = 1.5


class Store:
    """An open store. Any thread may call any method; calls take turns, and each change is one transaction.

    A call that has waited too long for its turn raises BusyError, and one that needs the data of a locked store
    LockedError. A record is named by its unique ID, with its `source` if the store has several; decisions name
    records by internal ID. One that is not there raises NotFoundError.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.path = session.database.path
        self.name = self.path.stem

    @classmethod
    def open(cls, path: Path, passphrase: str | None = None, progress: Progress | None = None) -> Self:
        """An encrypted store opens locked unless its passphrase is given. An older one is backed up and upgraded.

        Raises NotFoundError, InUseError, NotAStoreError, NewerStoreError, DamagedError or WrongKeyError.
        """
        store = cls(Session(path))
        try:
            if not store.encrypted:
                store._session.unlock(None, progress or Progress())
            elif passphrase is not None:
                store.unlock(passphrase, progress)
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def save(
        cls,
        path: Path,
        matched: Matched,
        *,
        passphrase: str | None = None,
        decisions: Decisions | None = None,
        skip_rejected: bool = False,
        prepared: Prepared | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Build a store from a result, as `build_store` does, and open it. Its `prepared` saves some time."""
        prepared = prepared or Prepared.within(matched.context, matched.records, progress)
        options: dict[str, Any] = {"decisions": decisions, "skip_rejected": skip_rejected, "progress": progress}
        build_store(path, prepared, matched.settings, passphrase=passphrase, **options)
        return cls.open(path, passphrase)

    def close(self) -> None:
        with self._session.turn(patient=True):
            if not self._session.closed:
                self._session.closed = True
                self._session.lock()
                self._session.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def exclusively(self) -> AbstractContextManager[None]:
        """Return a context in which other threads must wait to use the store."""
        return self._session.turn()

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Hear of each change on the thread that made it, and of the actions "lock", "unlock" and "restore".

        Returns a function that ends this.
        """
        self._session.listeners.append(listener)
        return lambda: self._session.listeners.remove(listener)

    # Encryption

    @property
    def encrypted(self) -> bool:
        return bool(self._session.database.header.get("lock"))

    @property
    def locked(self) -> bool:
        return self._session.locked

    def unlock(self, passphrase: str, progress: Progress | None = None) -> None:
        """Raises WrongKeyError, even if the store is unlocked already."""
        cipher = Cipher.unlock(passphrase, lock := self._lock())
        with self._session.turn():
            if self.locked:
                cipher = cipher if lock == self._lock() else Cipher.unlock(passphrase, self._lock())
                self._session.unlock(cipher, progress or Progress())
                self._session.announce(Change("unlock"))

    def lock(self) -> None:
        """Forget the key, all plain data, and what could be undone. Waits for a running job."""
        with self._session.turn(patient=True):
            self._lock()
            self._session.lock()
            self._session.announce(Change("lock"))

    def change_passphrase(self, passphrase: str, progress: Progress | None = None) -> None:
        """Write the file again under a new data key. This also encrypts a plain store. Backups stay as they are."""
        cipher = Cipher.create(passphrase)
        with self._session.drafting() as (draft, _):
            history.log(draft, "passphrase")
            self._session.storage.rewrite(draft, cipher, progress or Progress())
            self._session.revise()
            self._session.announce(Change("passphrase"))

    # What it holds

    def details(self) -> Details:
        """Also answers while locked."""
        with self._session.turn():
            header = self._session.database.header
            details = Details(self.name, self.path, header["format"], self.encrypted, self.locked)
            if self.locked:
                return details
            with self._session.drafting() as (draft, setup):
                counts = reading.record_counts(draft, setup)
                return replace(
                    details,
                    sources=setup.layouts,
                    record_counts=counts,
                    rulesets=setup.rulesets,
                    cluster_management=setup.cluster_management and setup.rulesets[0].clustering,
                    country=setup.country,
                    suggests_learning=sum(counts) >= max(1, GROWTH_WORTH_LEARNING * setup.learned_from),
                )

    @property
    def source_names(self) -> tuple[str, ...]:
        with self._session.drafting() as (_, setup):
            return tuple(layout.name for layout in setup.layouts)

    @property
    def context(self) -> Context:
        """The country, lexicon and learned tables."""
        with self._session.drafting() as (_, setup):
            return setup.context

    @property
    def settings(self) -> Settings:
        """Those of the clustering ruleset, or of the first if none clusters."""
        with self._session.drafting() as (_, setup):
            return setup.rulesets[0].settings

    def blocking_statistics(self) -> tuple[KeyStatistics, ...]:
        """For the keys of all rulesets. `matches_only_here` dates from when all records were last matched at once."""
        with self._session.drafting() as (draft, setup):
            return key_statistics(draft, setup.rulebook)

    def record(self, unique_id: str, source: str | None = None) -> Record:
        with self._session.drafting() as (draft, setup):
            return self.records([reading.internal_id(draft, setup, source, unique_id)])[0]

    def records(self, internal_ids: Iterable[int]) -> list[Record]:
        ids = [int(one) for one in internal_ids]
        with self._session.drafting() as (draft, setup):
            found = reading.records(draft, setup, reading.existing(draft, ids))
        return [found[one] for one in ids]

    def cluster(self, cluster_id: int) -> Cluster:
        """A retired ID is forwarded, so the answer may have another."""
        with self._session.drafting() as (draft, setup):
            return reading.cluster(draft, setup, int(cluster_id))

    def snapshot(self, earlier: Snapshot | None = None) -> Snapshot:
        """Everything, as a `Matched`. Given any earlier snapshot, it reads only what has changed since."""
        with self._session.turn():
            return self._session.snapshot(earlier)

    # Search. `rules` is rule text to use instead, which may include only built-in files; `ruleset` names a stored one.

    def search(self, fields: Fields, *, rules: str | None = None, ruleset: str | None = None) -> Answer:
        """By fields, such as `{"": [(Tag.NAME, "A Fisher"), (Tag.POSTCODE, "GL50 3BB")]}`."""
        with self._session.drafting() as (draft, setup):
            return Search(draft, setup, rules, ruleset).answer(query_of_fields(setup, fields))

    def search_like(
        self, values: editing.Values, source: str | None = None, *, rules: str | None = None, ruleset: str | None = None
    ) -> Answer:
        """By a record in a source's layout, given as to `put`. A stored record finds itself too."""
        with self._session.drafting() as (draft, setup):
            layout = setup.layouts[setup.place_of(source)]
            cells = dict.fromkeys(layout.columns, "") | editing.carried(layout, values)
            query = replace(Source.of_rows(layout.name, layout.columns, [list(cells.values())]), tags=layout.tags)
            return Search(draft, setup, rules, ruleset).answer(query)

    def screen(
        self,
        records: Records,
        *,
        rules: str | None = None,
        ruleset: str | None = None,
        reverse: bool = False,
        progress: Progress | None = None,
    ) -> Screening:
        """Screen some tagged sources against the store or, in `reverse`, the store against them."""
        with self._session.drafting() as (draft, setup):
            return Search(draft, setup, rules, ruleset).screen(records, progress or Progress(), reverse=reverse)

    # Maintenance

    def put(self, values: editing.Values, source: str | None = None) -> Change:
        """Add a record, or update the one with its unique ID, leaving alone the columns that are not given.

        `values` are the tagged columns in order, or any columns by name. In a numbered source a blank ID adds a row.
        """
        with self._session.drafting() as (draft, setup):
            return self._session.make(editing.put(draft, setup, setup.place_of(source), values))

    def delete(self, unique_id: str, source: str | None = None) -> Change:
        """Its decisions go with it."""
        with self._session.drafting() as (draft, setup):
            record = reading.internal_id(draft, setup, source, unique_id)
            return self._session.make(editing.delete(draft, setup, setup.place_of(source), record))

    def erase(self, internal_ids: Iterable[int], progress: Progress | None = None) -> Change:
        """Delete records from the log, the learned tables and the file's free space too. Nothing can be undone after.

        It also clears the file of records that were deleted earlier, even if given none.
        Given none, it forgets that users deleted those, too. See `remove_backups`.
        """
        with self._session.drafting() as (draft, setup):
            ids = reading.existing(draft, [int(one) for one in internal_ids])["key"].copy()
            pending = editing.erase(draft, setup, ids, progress := progress or Progress()).summarised()
            self._session.commit(pending, progress)
            self._session.forget_changes()
            return pending.change

    def preview_refresh(
        self,
        file: Source,
        source: str | None = None,
        *,
        delete_missing: bool = False,
        overwrite_corrections: bool = False,
        progress: Progress | None = None,
    ) -> Refresh:
        """Return what a new file would do to one source, as `preview_refreshes` does for several."""
        return self.preview_refreshes({source: file}, RefreshOptions(delete_missing, overwrite_corrections), progress)

    def preview_refreshes(
        self,
        files: Mapping[str, Source] | Mapping[str | None, Source],
        options: RefreshOptions,
        progress: Progress | None = None,
    ) -> Refresh:
        """Return what new files, given by the names of their sources, would do as one change.

        Columns go by name, and the files' tags do not matter.
        """
        with self._session.drafting() as (draft, setup):
            by_place = {setup.place_of(source): file for source, file in files.items()}
            return plan_refresh(draft, setup, by_place, options, self._session.revision, progress or Progress())

    def snapshot_after(self, preview: Refresh) -> Snapshot:
        """Return the store as a refresh would leave it, without changing anything."""
        with self._session.turn():
            self._check_current(preview)
            return preview_snapshot(self._session.completed(preview.pending).draft)

    def refresh(
        self, preview: Refresh, progress: Progress | None = None, *, allow_mass_deletion: bool = False
    ) -> Refreshed:
        """Do just what was previewed, or nothing if the store has changed since.

        Deleting over a fifth of a source raises MassDeletionError unless it is allowed, and then
        the store is backed up first.
        """
        with self._session.drafting():
            self._check_current(preview)
            backup = None
            if preview.mass_deletion:
                if not allow_mass_deletion:
                    raise MassDeletionError(preview.mass_deletion)
                backup = self.backup()
            return Refreshed(self._session.make(preview.pending, progress), backup)

    def _check_current(self, preview: Refresh) -> None:
        if preview.revision != self._session.revision:
            raise SamewiseError("The store has changed since this refresh was previewed. Preview it again.")

    # Decisions. One that contradicts earlier ones raises ContradictionError, unless it is `replacing` them.

    def decide(self, one: int, other: int, same: bool, *, note: str = "", replacing: bool = False) -> Change:
        one, other = int(one), int(other)
        action = "same" if same else "different"
        return self._decide(action, [one, other], lambda work: work.decide(one, other, same, note), replacing)

    def split(self, parts: Sequence[Iterable[int]], *, note: str = "", replacing: bool = False) -> Change:
        """Make a cluster of each part. The records of their clusters that no part names make one more."""
        groups = [sorted({int(one) for one in part}) for part in parts]
        named = [one for group in groups for one in group]
        with self._session.drafting() as (draft, _):
            everyone = draft.records_with("cluster", reading.existing(draft, named)["cluster"]).tolist()
            groups = [group for group in [*groups, sorted(set(everyone) - set(named))] if group]
            if len(groups) < 2 or len(set(named)) < len(named):
                raise SamewiseError("A split needs two parts or more, with no record in two of them.")
            return self._decide("split", everyone, lambda work: work.arrange(groups, groups, note), replacing)

    def move(self, record: int, cluster_id: int, *, note: str = "", replacing: bool = False) -> Change:
        """Take a record from its cluster and put it in another."""
        with self._session.turn():
            moved, target = [int(record)], self._members(cluster_id)
            if moved[0] in target:
                raise SamewiseError("The record is in that cluster already.")
            rest = [one for one in self._members(self.records(moved)[0].cluster_id) if one != moved[0]]
            parts, apart = [target + moved, rest], [moved, rest] if rest else []
            return self._decide("move", moved + target + rest, lambda work: work.arrange(parts, apart, note), replacing)

    def merge(self, cluster_ids: Iterable[int], *, note: str = "", replacing: bool = False) -> Change:
        with self._session.turn():
            everyone = sorted({one for cluster_id in cluster_ids for one in self._members(cluster_id)})
            return self._decide("merge", everyone, lambda work: work.arrange([everyone], [], note), replacing)

    def withdraw(self, one: int, other: int) -> Change:
        one, other = int(one), int(other)
        return self._decide("withdraw", [one, other], lambda work: work.withdrawn.append(work.withdraw(one, other)))

    def confirm(self, one: int, other: int, *, replacing: bool = False) -> Change:
        """Put a suspended decision back in force."""
        one, other = int(one), int(other)
        return self._decide("confirm", [one, other], lambda work: work.confirm(one, other), replacing)

    def decisions(self, internal_ids: Iterable[int] | None = None) -> tuple[Decision, ...]:
        """All of them, suspended or not; or those about these records."""
        with self._session.drafting() as (draft, setup):
            ids = None if internal_ids is None else list(internal_ids)
            rows = draft.all(schema.DECISIONS) if ids is None else draft.find(schema.DECISIONS, ids)
            return described(draft, setup, rows.to_pylist())

    # Settings. These keep cluster IDs and decisions, and can be undone.

    def configure(
        self,
        rulesets: Sequence[StoreRuleset] | None = None,
        lexicon: Lexicon | None = None,
        *,
        tags: editing.Tags | None = None,
        learn: bool = False,
        progress: Progress | None = None,
    ) -> Change:
        """Replace all the rulesets, or the lexicon, or `learn` again from the records that the store now holds.

        `tags` replaces the tags of the sources that it names, except for their unique IDs. New tags are learned from.
        """
        with self._session.drafting() as (draft, setup):
            rulesets = setup.rulesets if rulesets is None else rulesets
            progress, lexicon = progress or Progress(), lexicon or setup.context.lexicon
            pending = editing.configure(draft, setup, rulesets, lexicon, tags or {}, learn, progress)
            return self._session.make(pending, progress)

    def set_ruleset(
        self,
        settings: Settings,
        *,
        clustering: bool = True,
        tags: editing.Tags | None = None,
        progress: Progress | None = None,
    ) -> Change:
        """Add a ruleset, in the place of any of its name. A `clustering` one also replaces the one that clustered."""
        with self._session.drafting() as (_, setup):
            others = [one for one in setup.rulesets if one.name.casefold() != settings.name.casefold()]
            kept = [one for one in others if not (clustering and one.clustering)]
            return self.configure([*kept, StoreRuleset(settings, clustering)], tags=tags, progress=progress)

    def remove_ruleset(self, name: str, progress: Progress | None = None) -> Change:
        with self._session.drafting() as (_, setup):
            gone = setup.rulebook.place_of(name)
            return self.configure([one for i, one in enumerate(setup.rulesets) if i != gone], progress=progress)

    def set_cluster_management(self, on: bool) -> Change:
        """While it is off, decisions cannot be changed, and those that were made still hold."""
        with self._session.drafting() as (draft, setup):
            save_settings(draft, cluster_management=on)
            return self._session.make(describe("settings", draft, setup, NO_EFFECT))

    # History and backups

    @property
    def undoable(self) -> str | None:
        """The action that `undo` would take back."""
        return next((step.action for step in self._session.done[-1:]), None)

    @property
    def redoable(self) -> str | None:
        return next((step.action for step in self._session.undone[-1:]), None)

    def undo(self, progress: Progress | None = None) -> Change:
        """Take back the latest change, whoever made it, with its cluster IDs and forwards."""
        with (session := self._session).turn():
            return session.go_back("undo", session.done, session.undone, progress or Progress())

    def redo(self, progress: Progress | None = None) -> Change:
        with (session := self._session).turn():
            return session.go_back("redo", session.undone, session.done, progress or Progress())

    def history(self, limit: int = 100, before: int | None = None) -> list[Event]:
        """The latest changes first; `before` is an event's number."""
        with self._session.drafting() as (draft, _):
            return history.events(draft, limit, before)

    def backup(self, path: Path | None = None) -> Path:
        """One consistent file, beside the store unless a path is given. It needs no passphrase, and keeps its own."""
        with self._session.turn():
            return backups.back_up(self._session.database, path)

    def backups(self) -> list[Path]:
        return backups.backups_of(self.path)

    def remove_backups(self) -> list[Path]:
        """Those beside the store. They still hold whatever was erased after they were made."""
        return backups.remove_backups(self.path)

    def restore(self, backup: Path, progress: Progress | None = None) -> Path:
        """Go back to a backup; an encrypted one is then locked. Returns a backup of the store as it was.

        `backups.restore` does the same for a store that will not open.
        """
        with self._session.turn():
            kept = backups.restore_open(backup, self._session.database, None if self.locked else self._session.storage)
            self._session.lock()
            self._session.announce(Change("restore"))
            if not self.encrypted:
                self._session.unlock(None, progress or Progress())
            return kept

    # Values that a front end keeps with the data. They are sealed with it, and undo leaves them alone.

    def values(self, name: str) -> dict[str, Any]:
        """The entries under this name."""
        with self._session.drafting() as (draft, _):
            return history.values(draft, name)

    def set_values(
        self, name: str, entries: Mapping[str, Any], records: Mapping[str, Iterable[int]] | None = None
    ) -> None:
        """Set some entries to anything that JSON can hold, or remove them with None.

        `records` ties entries to internal IDs. Erasing any of an entry's records erases it.
        """
        with self._session.drafting() as (draft, _):
            history.set_values(draft, name, entries, records or {})
            self._session.storage.commit(draft, Progress())

    def _lock(self) -> dict[str, Any]:
        if not (lock := self._session.database.header.get("lock")):
            raise SamewiseError(f"{self.name} is not encrypted, so it has no lock.")
        return lock

    def _members(self, cluster_id: int) -> list[int]:
        return [member.internal_id for member in self.cluster(cluster_id).members]

    def _decide(self, action: str, ids: list[int], work: Callable[[Deciding], None], replacing: bool = False) -> Change:
        with self._session.drafting() as (draft, setup):
            work(deciding := Deciding(draft, setup, ids, replacing=replacing))
            pending = describe(action, draft, setup, deciding.finish(), np.array(sorted(ids), np.int64))
            pending = in_detail(pending, Draft(draft.begun_from), setup)
            change = replace(pending.change, withdrawn=described(draft, setup, deciding.withdrawn))
            return self._session.make(replace(pending, change=change))
