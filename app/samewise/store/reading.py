"""Reads stored records and clusters, both for callers of the store and for the matching engine."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints, distinct, find, starts_run
from samewise.core.errors import NotFoundError
from samewise.core.hashing import combine, hash_texts
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.prepared import Prepared
from samewise.store.config import StoreConfig
from samewise.store.results import Cluster, Member, Record
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# IDs are positive 64-bit integers. A caller may ask for any number, which numpy could not hold.
_MAX_ID = int(np.iinfo(np.int64).max)


class Numbering:
    """The internal ID of each row of some records, and the way back from IDs to rows."""

    def __init__(self, ids: Ints) -> None:
        self.ids = ids

    def rows_of(self, ids: Ints) -> Ints:
        """Return the row of each internal ID, or -1 for one that is not here."""
        order, sorted_ids = self._sorted
        rows, found = find(sorted_ids, ids)
        if order is not None:
            rows = order[rows]
        return np.where(found, rows, -1)

    @cached_property
    def _sorted(self) -> tuple[Ints | None, Ints]:
        """The order that sorts the IDs, or None if they are in order, and the sorted IDs."""
        is_sorted = (self.ids[1:] > self.ids[:-1]).all()
        if is_sorted:
            return None, self.ids
        order = np.argsort(self.ids, kind="stable")
        return order, self.ids[order]


class LoadedRecords(Numbering):
    """The stored records that have some internal IDs, or all of them if no IDs are given.

    The rows come source by source, and in the order of internal IDs within each source.
    """

    def __init__(
        self, transaction: Transaction, config: StoreConfig, ids: Ints | None = None
    ) -> None:
        sources = []
        found_ids = []
        for index in range(len(config.layouts)):
            table = transaction.table(schema.records_table(index))
            parts = list(table.parts()) if ids is None else [table.find(ids)]
            sources.append(config.source(index, *parts))
            found_ids += [part["key"].to_numpy() for part in parts]

        super().__init__(np.concatenate(found_ids))
        self.records = Records(tuple(sources))
        self._config = config

    def prepared(self, progress: Progress | None = None) -> Prepared:
        """Standardise the records with the store's lexicon and learned tables."""
        return Prepared.within(self._config.context, self.records, progress)


def unique_id_hashes(source: int, unique_ids: pa.ChunkedArray) -> Ints:
    """Return the hashes under which a store indexes these unique IDs of one source."""
    # The empty array is for a column that has no chunks.
    hashes = [np.empty(0, np.uint64)]
    hashes += [hash_texts(chunk) for chunk in unique_ids.chunks]
    return combine(np.uint64(source + 1), np.concatenate(hashes)).view(np.int64)


def stored_row(transaction: Transaction, config: StoreConfig, source: int, unique_id: str) -> Rows:
    """Return the stored row of the record that has this unique ID, or no rows if there is none."""
    hashes = unique_id_hashes(source, pa.chunked_array([[unique_id]], pa.string()))
    candidate_ids = transaction.records_with("unique_id", hashes)
    candidates = transaction.find(schema.records_table(source), candidate_ids)

    # Two unique IDs can have the same hash, so the text decides.
    layout = config.layouts[source]
    id_field = str(layout.columns.index(layout.id_column))
    candidate_unique_ids = candidates.column(id_field).to_pylist()
    if unique_id not in candidate_unique_ids:
        return candidates.slice(0, 0)
    return candidates.slice(candidate_unique_ids.index(unique_id), 1)


def internal_id(
    transaction: Transaction, config: StoreConfig, source: str | None, unique_id: str
) -> int:
    """Return the internal ID of the record that has this unique ID, or raise NotFoundError."""
    row = stored_row(transaction, config, config.source_index(source), unique_id)
    if not len(row):
        raise NotFoundError(f'There is no record "{unique_id}".')
    return row["key"][0].as_py()


def existing_metadata(transaction: Transaction, ids: list[int]) -> Rows:
    """Return the metadata of these records in order of internal ID, or raise NotFoundError."""
    metadata = transaction.find(schema.METADATA, _possible_ids(ids))
    missing = set(ids) - set(metadata["key"].tolist())
    if missing:
        raise NotFoundError(f"There is no record with the internal ID {min(missing)}.")
    return metadata


def first_copies(transaction: Transaction, groups: Ints) -> tuple[Ints, Ints]:
    """Return the internal ID of one record of each group, and each group's number of records.

    The groups must be in ascending order. One that has no records gets the ID 0.
    """
    index_rows = transaction.find(schema.index_table("form"), groups)
    group_indices = np.searchsorted(groups, index_rows["key"])
    is_first = starts_run(group_indices)

    ids = np.zeros(len(groups), np.int64)
    ids[group_indices[is_first]] = index_rows["item"][is_first]
    counts = np.bincount(group_indices, minlength=len(groups))
    return ids, counts


def members(transaction: Transaction, config: StoreConfig, ids: Ints) -> dict[int, Member]:
    """Return the source and unique ID of each of these records, by internal ID."""
    loaded = LoadedRecords(transaction, config, ids)
    unique_ids = loaded.records.unique_ids().to_pylist()
    source_names = []
    for source in loaded.records.sources:
        source_names += [source.name] * len(source)

    rows = zip(loaded.ids.tolist(), source_names, unique_ids, strict=True)
    return {key: Member(key, source_name, unique_id) for key, source_name, unique_id in rows}


def records(transaction: Transaction, config: StoreConfig, metadata: Rows) -> dict[int, Record]:
    """Return the records that these rows of metadata describe, by internal ID."""
    ids = metadata["key"].tolist()
    cluster_ids = dict(zip(ids, metadata["cluster"].tolist(), strict=True))
    statuses = dict(zip(ids, metadata["status"].tolist(), strict=True))

    found = {}
    for index, layout in enumerate(config.layouts):
        ids_in_source = metadata["key"][metadata["source"] == index]
        rows = transaction.find(schema.records_table(index), ids_in_source)
        columns = [column.to_pylist() for column in rows.columns]
        tagged_columns = layout.tagged_columns
        id_column = layout.id_column

        for key, *cells in zip(*columns, strict=True):
            values = dict(zip(layout.columns, cells, strict=True))
            found[key] = Record(
                internal_id=key,
                source=layout.name,
                unique_id=values[id_column],
                cluster_id=cluster_ids[key],
                status=statuses[key],
                values=values,
                data=tuple(values[column] for column in tagged_columns),
            )
    return found


def clusters(transaction: Transaction, config: StoreConfig, metadata: Rows) -> tuple[Cluster, ...]:
    """Return clusters in order of ID, given all their records' metadata in order of internal ID."""
    member_by_id = members(transaction, config, metadata["key"])

    # Every record of a cluster has the same values in the fields that describe the cluster.
    descriptions = metadata[["cluster", "status", "ambiguous", "manual"]].tolist()
    cluster_members = defaultdict(list)
    for key, description in zip(metadata["key"].tolist(), descriptions, strict=True):
        cluster_members[description].append(member_by_id[key])

    found = []
    for description in sorted(cluster_members):
        cluster_id, status, ambiguous, manual = description
        found.append(
            Cluster(cluster_id, status, ambiguous, manual, tuple(cluster_members[description]))
        )
    return tuple(found)


def cluster(transaction: Transaction, config: StoreConfig, cluster_id: int) -> Cluster:
    """Return the cluster that has this ID, or raise NotFoundError.

    A retired ID leads to the cluster that holds the oldest of the records that it had then.
    """
    wanted = _possible_ids([cluster_id])
    member_ids = transaction.records_with("cluster", wanted)
    if not len(member_ids):
        # Some of the forwarded records may have been deleted since, and so have no metadata.
        forwarded_ids = distinct(transaction.find(schema.FORWARDS, wanted)["item"])
        oldest = transaction.find(schema.METADATA, forwarded_ids)[:1]
        member_ids = transaction.records_with("cluster", oldest["cluster"])
    if not len(member_ids):
        raise NotFoundError(f"There is no cluster {cluster_id}.")

    metadata = transaction.find(schema.METADATA, member_ids)
    return clusters(transaction, config, metadata)[0]


def record_counts(transaction: Transaction, config: StoreConfig) -> tuple[int, ...]:
    """Return the number of records in each source."""
    tallies = transaction.find(schema.TALLIES, [schema.RECORD_COUNTS])
    count_by_source = dict(tallies[["item", "count"]].tolist())
    return tuple(count_by_source.get(index, 0) for index in range(len(config.layouts)))


def _possible_ids(numbers: list[int]) -> list[int]:
    return [number for number in numbers if 0 < number <= _MAX_ID]
