"""A duplicate store, for Python users."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, Unpack, overload

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.tables import input_table, with_columns
from samewise.io.typed_values import with_types
from samewise.jobs.model import Job, JobSource
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.jobs.refresh.preview import preview_refresh
from samewise.jobs.regrouping import regrouped_table
from samewise.jobs.runner import FrontEnd, Given, Runner, passphrase_from_environment
from samewise.library.targets import TargetName
from samewise.python_api.administration import StoreAdministration
from samewise.python_api.arguments import checked
from samewise.python_api.functions import advice_for_python, job_of
from samewise.python_api.options import (
    Auto,
    ExportOptions,
    KindName,
    Tags,
    chosen_settings,
    tag_named,
    tagged_columns,
)
from samewise.python_api.pandas_frames import for_pandas
from samewise.python_api.refreshing import (
    RefreshResult,
    check_ids,
    objections,
    read_by_source,
    refresh_result,
)
from samewise.python_api.results import Result
from samewise.python_api.tables import (
    ArrowStream,
    FilePath,
    Input,
    Tables,
    absolute_path,
    inputs_of,
    rows_to_add,
)
from samewise.python_api.values import Row, id_text, is_row, row_texts, value_text
from samewise.review.decisions import in_force
from samewise.store import restoring
from samewise.store.errors import ContradictionError, LockedError
from samewise.store.maintenance.rejections import rejected_rows, rejection_error
from samewise.store.results import Answer, Record
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store as OpenStore

# A warning names the line of the user's that is this many frames up.
_CALLER_OF_A_CHECKED_METHOD = 3


@dataclass(frozen=True)
class StoredRecord:
    """A record in a store. `values` has the text of each of its columns."""

    id: str
    source: str
    cluster_id: int
    match_status: int
    values: dict[str, str]


@dataclass(frozen=True)
class SearchResult:
    """The records that a search found, the best first."""

    table: pa.Table
    """Their columns, then `cluster_id`, and `match_level` from 0 (Exact) to 3."""
    incomplete: bool
    """Whether so many records were alike that some were passed over. Another field helps."""

    def __len__(self) -> int:
        return len(self.table)


class StoreWarning(UserWarning):
    """A store that has been opened may lack its latest changes, or has been upgraded."""


class Store(StoreAdministration):
    """One file that keeps records in their clusters while they are added, changed and deleted.

    Get one from `Store.build` or `Store.open`, best in a `with` statement. Each change is saved at
    once. Where a method takes a `source`, it is needed only if the store has several.
    """

    @classmethod
    @checked
    def build(
        cls,
        path: FilePath,
        table: Tables,
        *,
        find: TargetName | None = None,
        settings: FilePath | None = None,
        auto: Auto | None = None,
        tags: Tags | None = None,
        country: str | None = None,
        skip_rejected: bool = False,
        passphrase: str | None = None,
    ) -> Self:
        """Find the duplicates as `dedupe` does, keep them in a new store, and return that open.

        `path` ends in .samewise, and must not exist yet. With a `passphrase` the store is
        encrypted. `skip_rejected` also leaves out the rows whose unique ID is blank or repeated.
        """
        if passphrase is not None and not passphrase.strip():
            raise SamewiseError("The passphrase is blank. Give one, or None for no encryption.")
        job = job_of(inputs_of(table), find, country, skip_rejected)
        job = replace(job, store=str(absolute_path(path)), encrypt=passphrase is not None)
        given = Given(tags=tagged_columns(tags), settings=chosen_settings(find, settings, auto))
        front_end = FrontEnd(new_passphrase=lambda _: passphrase or "")
        with advice_for_python():
            Runner(job, given=given, front_end=front_end).run()
        return cls.open(path, passphrase)

    @classmethod
    @checked
    def open(cls, path: FilePath, passphrase: str | None = None) -> Self:
        """Open a store. An encrypted one needs its `passphrase`, or else SAMEWISE_PASSPHRASE.

        A StoreWarning says if the file is a copy that may be behind, or if opening it has upgraded
        it: see `regrouped`.

        Raises:
            NotFoundError: There is no such file.
            BusyError: Another program has the store open.
            LockedError: The store is encrypted, and no passphrase was given.
            WrongKeyError: The passphrase is not the store's.
        """
        store = OpenStore.open(absolute_path(path), passphrase)
        try:
            if store.locked:
                store.unlock(passphrase_from_environment(store.path))
            for notice in store.take_notices():
                warnings.warn(notice, StoreWarning, stacklevel=_CALLER_OF_A_CHECKED_METHOD)
        except LockedError:
            store.close()
            raise LockedError(f"{store.path.name} is encrypted. Pass its passphrase.") from None
        except BaseException:
            store.close()
            raise
        return cls(store)

    @classmethod
    @checked
    def restore(
        cls, path: FilePath, backup: FilePath, passphrase: str | None = None
    ) -> Path | None:
        """Put a backup in the place of a store that is closed, damaged or gone.

        Return a new backup of what was there, if anything was. An encrypted store stays encrypted,
        so a backup from before its encryption needs the `passphrase`, or else SAMEWISE_PASSPHRASE.
        """
        store_path = absolute_path(path)

        def known_passphrase() -> str:
            with suppress(LockedError):
                return passphrase or passphrase_from_environment(store_path)
            return ""

        return restoring.restore(absolute_path(backup), store_path, known_passphrase).previous

    def close(self) -> None:
        """Close the file, so that other programs can open it."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._store.details().record_count

    def __repr__(self) -> str:
        return f"<samewise.Store {self.path}>"

    @property
    def path(self) -> Path:
        """The store's file."""
        return self._store.path

    def search(self, **fields: object) -> SearchResult:
        """Look someone up by tags, as in `search(name="A Fisher", postcode="GL50 3BB")`.

        A tag in a group is written as in `search(**{"phone:mobile": "07700 900123"})`.
        """
        if not fields:
            raise SamewiseError('Give some fields, such as name="A Fisher", postcode="GL50 3BB".')
        by_group: dict[str, list[tuple[Tag, str]]] = {}
        for field, value in fields.items():
            tag, _, group = field.partition(":")
            by_group.setdefault(group, []).append((tag_named(tag), value_text(value, field)))
        return self._search_result(self._store.search.by_fields(by_group))

    @checked
    def search_like(self, row: Row, source: str | None = None) -> SearchResult:
        """Look up a row, a dict or a pandas Series, that has some of the store's own columns."""
        return self._search_result(self._store.search.like(row_texts(row), source))

    @checked
    def get(self, record_id: str | int, source: str | None = None) -> StoredRecord:
        """Return the record with this unique ID, or raise NotFoundError."""
        return _stored_record(self._store.records.get(id_text(record_id), source))

    @overload
    def add(self, rows: Mapping[str, object], source: str | None = None) -> StoredRecord: ...

    @overload
    def add(self, rows: ArrowStream, source: str | None = None) -> list[StoredRecord]: ...

    @checked
    def add(
        self, rows: Row | ArrowStream, source: str | None = None
    ) -> StoredRecord | list[StoredRecord]:
        """Add one row or a table of rows, and return the record or the records with their clusters.

        One row is a dict or a pandas Series. If the store has a record with a row's unique ID, the
        given columns of that are updated. A table is checked whole, and then added row by row.
        """
        if is_row(rows):
            return _stored_record(self._put(row_texts(rows), source))

        table = rows_to_add(rows)
        with self._store.exclusively():
            self._check_ids(table, source)
            ids = [self._put(row, source).internal_id for row in table.table.to_pylist()]
            # A later row may have changed the cluster of an earlier one.
            return [_stored_record(record) for record in self._store.records.by_internal_ids(ids)]

    @checked
    def delete(self, record_id: str | int, source: str | None = None) -> None:
        """Delete the record with this unique ID, or raise NotFoundError.

        An opt-out or a death that only this record holds is carried to the same person's other one.
        """
        self._store.records.delete(id_text(record_id), source, flag_reader=StoreFlagReader())

    @checked
    def decide(
        self,
        first_id: str | int,
        second_id: str | int,
        *,
        same: bool,
        note: str = "",
        replacing: bool = False,
        source: str | None = None,
        second_source: str | None = None,
    ) -> None:
        """Decide that two records are the same or different, whatever the matching finds.

        A decision that contradicts earlier ones is refused, unless it is `replacing` them.
        `second_source` is needed only if the second record is not in `source`.
        """
        first = self._store.records.get(id_text(first_id), source)
        second = self._store.records.get(id_text(second_id), second_source or source)
        try:
            self._store.decisions.add(
                first.internal_id, second.internal_id, same, note=note, replacing=replacing
            )
        except ContradictionError as error:
            raise SamewiseError(f"{error} Pass replacing=True to replace it.") from None

    @checked
    def refresh(
        self,
        table: Tables,
        *,
        preview: bool = False,
        delete_missing: bool = False,
        allow_mass_deletion: bool = False,
        skip_rejected: bool = False,
        partial: bool = False,
        add_columns: bool = False,
        overwrite_corrections: bool = False,
        allow_changed_ids: bool = False,
    ) -> RefreshResult:
        """Apply a new version of the data as one change, keeping decisions and changes by hand.

        Args:
            table: A table or a file. For a store of several sources, a dict of them by source.
            preview: Whether only to return what would change, with any objections in its notes.
            delete_missing: Whether to delete the records that the table lacks.
            allow_mass_deletion: Whether to go on, after a backup, if over a fifth would be deleted.
            skip_rejected: Whether to leave out unreadable rows, and blank or repeated IDs.
            partial: Whether to go on although the table's columns are not the store's.
            add_columns: Whether to add the table's new columns to the store, without tags.
            overwrite_corrections: Whether the table wins over the changes that were made by hand.
            allow_changed_ids: Whether to go on although stored records seem to have other IDs.
        """
        files = read_by_source(inputs_of(table), self._store.source_names, skip_rejected)
        plan = preview_refresh(
            self._store,
            files,
            Progress(),
            delete_missing=delete_missing,
            overwrite_corrections=overwrite_corrections,
            allow_changed_ids=allow_changed_ids,
            add_columns=add_columns,
        )
        if not skip_rejected:
            check_ids(plan)

        problems = objections(plan, files, partial=partial, allow_mass_deletion=allow_mass_deletion)
        if preview:
            return refresh_result(plan, problems)
        if problems:
            raise SamewiseError("\n".join([*problems, "Nothing was changed."]))

        backup = self._store.refreshes.apply(plan, allow_mass_deletion=allow_mass_deletion).backup
        if backup:
            return refresh_result(plan, [f"The store was backed up first, as {backup.name}."])
        return refresh_result(plan, [])

    def regrouped(self) -> pa.Table:
        """Return the records of the clusters that the store's last upgrade merged or split.

        `old_cluster_id` and `new_cluster_id` come before the records' own columns.
        """
        return regrouped_table(self._store)

    def result(self) -> Result:
        """Return all the records as they stand, to export, write or explain."""
        front_end = FrontEnd(open_store=lambda _: nullcontext(self._store))
        with self._store.exclusively():
            outcome = Runner(Job(store=str(self.path)), front_end=front_end).run()
            assert isinstance(outcome.matched, Snapshot)
            decisions = in_force(outcome.matched, self._store.decisions.all())
        return Result(outcome, [Input(JobSource(file=str(self.path)))], decisions)

    def export(self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]) -> pa.Table:
        """Return an export of the store as it stands, as `Result.export` does."""
        return self.result().export(kind, **options)

    def _put(self, row: Mapping[str, str], source: str | None) -> Record:
        record = self._store.records.put(row, source).after.record
        assert record is not None
        return record

    def _check_ids(self, table: Source, source: str | None) -> None:
        """Refuse a table in which a row would fail for its ID, or would overwrite another."""
        layouts = self._store.details().sources
        chosen = [layout for layout in layouts if source in (None, layout.name)]
        # Without one source, or without IDs, the first row is as good or as bad as the rest.
        if len(chosen) != 1 or chosen[0].id_column not in table.table.column_names:
            return

        with_ids = table.tagged([TaggedColumn(chosen[0].id_column, Tag.UNIQUE_ID)])
        rejected = rejected_rows(Records((with_ids,)))
        if rejected:
            raise rejection_error(rejected)

    def _search_result(self, answer: Answer) -> SearchResult:
        sources = self._store.empty_sources()
        records = [hit.record for hit in answer.hits]
        # These fields of text carry the types that the columns have in exports.
        schema = input_table(Records(sources)).schema
        rows = [dict.fromkeys(schema.names, "") | record.values for record in records]
        table = with_types(pa.Table.from_pylist(rows, schema))

        added = {
            "cluster_id": pa.array([record.cluster_id for record in records], pa.int64()),
            "match_level": pa.array([hit.level for hit in answer.hits], pa.int8()),
        }
        if len(sources) > 1:
            added["source"] = pa.array([record.source for record in records], pa.string())
        return SearchResult(for_pandas(with_columns(table, added), {}), answer.incomplete)


def _stored_record(record: Record) -> StoredRecord:
    return StoredRecord(
        record.unique_id, record.source, record.cluster_id, record.status, record.values
    )
