"""A duplicate store, for Python users."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, Unpack

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import unused_name
from samewise.core.tags import Tag
from samewise.jobs.model import Job, JobSource
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.jobs.runner import FrontEnd, Given, Runner, passphrase_from_environment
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
from samewise.python_api.results import Result
from samewise.python_api.tables import (
    FilePath,
    Input,
    Tables,
    absolute_path,
    inputs_of,
    value_text,
)
from samewise.review.session import in_force
from samewise.store.errors import LockedError
from samewise.store.results import Answer, Record
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store as OpenStore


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
    """Their columns as text, then `cluster_id`, and `match_level` from 0 (Exact) to 3."""
    incomplete: bool
    """Whether so many records were alike that some were passed over. Another field helps."""

    def __len__(self) -> int:
        return len(self.table)


class Store:
    """One file that keeps records in their clusters while they are added, changed and deleted.

    Get one from `Store.build` or `Store.open`, best in a `with` statement. Each change is saved at
    once. Where a method takes a `source`, it is needed only if the store has several.
    """

    def __init__(self, store: OpenStore) -> None:
        self._store = store

    @classmethod
    def build(
        cls,
        path: FilePath,
        table: Tables,
        *,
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
        job = job_of(inputs_of(table), country, skip_rejected)
        job = replace(job, store=str(absolute_path(path)), encrypt=passphrase is not None)
        given = Given(tags=tagged_columns(tags), settings=chosen_settings(settings, auto))
        front_end = FrontEnd(new_passphrase=lambda _: passphrase or "")
        with advice_for_python():
            Runner(job, given=given, front_end=front_end).run()
        return cls.open(path, passphrase)

    @classmethod
    def open(cls, path: FilePath, passphrase: str | None = None) -> Self:
        """Open a store. An encrypted one needs its `passphrase`, or else SAMEWISE_PASSPHRASE.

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
        except LockedError:
            store.close()
            raise LockedError(f"{store.path.name} is encrypted. Pass its passphrase.") from None
        except BaseException:
            store.close()
            raise
        return cls(store)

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
            by_group.setdefault(group, []).append((tag_named(tag), value_text(value)))
        return self._search_result(self._store.search.by_fields(by_group))

    def search_like(self, row: Mapping[str, object], source: str | None = None) -> SearchResult:
        """Look up a row that has some or all of the store's own columns."""
        return self._search_result(self._store.search.like(_texts(row), source))

    def get(self, record_id: str | int, source: str | None = None) -> StoredRecord:
        """Return the record with this unique ID, or raise NotFoundError."""
        return _stored_record(self._store.records.get(value_text(record_id), source))

    def add(self, row: Mapping[str, object], source: str | None = None) -> StoredRecord:
        """Add a record, and return it with its cluster.

        If the store has a record with the row's unique ID, the given columns of that are updated.
        """
        record = self._store.records.put(_texts(row), source).after.record
        assert record is not None
        return _stored_record(record)

    def delete(self, record_id: str | int, source: str | None = None) -> None:
        """Delete the record with this unique ID, or raise NotFoundError.

        An opt-out or a death that only this record holds is carried to the same person's other one.
        """
        self._store.records.delete(value_text(record_id), source, flag_reader=StoreFlagReader())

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

    def _search_result(self, answer: Answer) -> SearchResult:
        layouts = self._store.details().sources
        records = [hit.record for hit in answer.hits]
        columns = {}
        for layout in layouts:
            for name in layout.columns:
                texts = [record.values.get(name, "") for record in records]
                columns[name] = pa.array(texts, pa.string())

        added = {
            "cluster_id": pa.array([record.cluster_id for record in records], pa.int64()),
            "match_level": pa.array([hit.level for hit in answer.hits], pa.int8()),
        }
        if len(layouts) > 1:
            added["source"] = pa.array([record.source for record in records], pa.string())
        for name, column in added.items():
            columns[unused_name(name, columns)] = column
        return SearchResult(pa.table(columns), answer.incomplete)


def _texts(row: Mapping[str, object]) -> dict[str, str]:
    return {str(column): value_text(value) for column, value in row.items()}


def _stored_record(record: Record) -> StoredRecord:
    return StoredRecord(
        record.unique_id, record.source, record.cluster_id, record.status, record.values
    )
