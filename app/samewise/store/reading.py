"""Stored records and clusters, read for people and for the engine."""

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


class Numbering:
    """The internal ID of each of some rows, and the way back."""

    def __init__(self, ids: Ints) -> None:
        self.ids = ids

    def rows_of(self, ids: Ints) -> Ints:
        """-1 for an ID that is not here."""
        order, ordered = self._ordered
        places, found = find(ordered, ids)
        return np.where(found, places if order is None else order[places], -1)

    @cached_property
    def _ordered(self) -> tuple[Ints | None, Ints]:
        if (self.ids[1:] > self.ids[:-1]).all():
            return None, self.ids
        order = np.argsort(self.ids, kind="stable")
        return order, self.ids[order]


class LoadedRecords(Numbering):
    """Stored records, source by source and then by internal ID; all of them, if no IDs are given."""

    def __init__(
        self, transaction: Transaction, config: StoreConfig, ids: Ints | None = None
    ) -> None:
        tables = [
            transaction.table(schema.records_table(place)) for place in range(len(config.layouts))
        ]
        parts = [list(table.parts()) if ids is None else [table.find(ids)] for table in tables]
        super().__init__(np.concatenate([part["key"].to_numpy() for own in parts for part in own]))
        self.records = Records(tuple(config.source(place, *own) for place, own in enumerate(parts)))
        self._config = config

    def prepared(self, progress: Progress | None = None) -> Prepared:
        return Prepared.within(self._config.context, self.records, progress)


def unique_id_hashes(source: int, unique_ids: pa.ChunkedArray) -> Ints:
    hashes = np.concatenate([np.empty(0, np.uint64), *map(hash_texts, unique_ids.chunks)])
    return combine(np.uint64(source + 1), hashes).view(np.int64)


def stored_row(transaction: Transaction, config: StoreConfig, source: int, unique_id: str) -> Rows:
    """The record's row, or no row."""
    hashes = unique_id_hashes(source, pa.chunked_array([[unique_id]], pa.string()))
    rows = transaction.find(
        schema.records_table(source), transaction.records_with("unique_id", hashes)
    )
    layout = config.layouts[source]
    found = rows.column(1 + layout.columns.index(layout.id_column)).to_pylist()
    return rows.slice(found.index(unique_id), 1) if unique_id in found else rows.slice(0, 0)


def internal_id(
    transaction: Transaction, config: StoreConfig, source: str | None, unique_id: str
) -> int:
    if not len(row := stored_row(transaction, config, config.source_index(source), unique_id)):
        raise NotFoundError(f'There is no record "{unique_id}".')
    return row["key"][0].as_py()


def existing_metadata(transaction: Transaction, ids: list[int]) -> Rows:
    """The facts of these records, by internal ID, if they all exist."""
    metadata = transaction.find(schema.METADATA, [one for one in ids if 0 < one < 1 << 63])
    if missing := set(ids) - set(metadata["key"].tolist()):
        raise NotFoundError(f"There is no record with the internal ID {min(missing)}.")
    return metadata


def first_copies(transaction: Transaction, forms: Ints) -> tuple[Ints, Ints]:
    """For each of these ascending forms, one of its records, or 0 if it has none; and how many it has."""
    members = transaction.find(schema.index_table("form"), forms)
    places = np.searchsorted(forms, members["key"])
    firsts = np.zeros(len(forms), np.int64)
    starts = starts_run(places)
    firsts[places[starts]] = members["item"][starts]
    return firsts, np.bincount(places, minlength=len(forms))


def members(transaction: Transaction, config: StoreConfig, ids: Ints) -> dict[int, Member]:
    loaded = LoadedRecords(transaction, config, ids)
    names = [source.name for source in loaded.records.sources for _ in range(len(source))]
    found = zip(loaded.ids.tolist(), names, loaded.records.unique_ids().to_pylist(), strict=True)
    return {one[0]: Member(*one) for one in found}


def records(transaction: Transaction, config: StoreConfig, metadata: Rows) -> dict[int, Record]:
    """By internal ID."""
    clusters = {key: rest for key, *rest in metadata[["key", "cluster", "status"]].tolist()}
    found = {}
    for place, layout in enumerate(config.layouts):
        rows = transaction.find(
            schema.records_table(place), metadata["key"][metadata["source"] == place]
        )
        tagged, id_column = layout.tagged_columns, layout.id_column
        for key, *cells in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            values = dict(zip(layout.columns, cells, strict=True))
            cluster_id, status = clusters[key]
            data = tuple(values[column] for column in tagged)
            found[key] = Record(
                key, layout.name, values[id_column], cluster_id, status, values, data
            )
    return found


def clusters(transaction: Transaction, config: StoreConfig, metadata: Rows) -> tuple[Cluster, ...]:
    """From the facts of whole clusters, which must be in the order of internal IDs."""
    known = members(transaction, config, metadata["key"])
    grouped = defaultdict(list)
    for key, *about in metadata[["key", "cluster", "status", "ambiguous", "manual"]].tolist():
        grouped[tuple(about)].append(known[key])
    return tuple(Cluster(*about, members=tuple(own)) for about, own in sorted(grouped.items()))  # type: ignore[misc]


def cluster(transaction: Transaction, config: StoreConfig, cluster_id: int) -> Cluster:
    """A retired ID leads to the cluster that now holds the oldest of the records that it brought."""
    asked = [cluster_id] if 0 < cluster_id < 1 << 63 else []
    if not len(ids := transaction.records_with("cluster", asked)):
        survivors = transaction.find(
            schema.METADATA, distinct(transaction.find(schema.FORWARDS, asked)["item"])
        )
        ids = transaction.records_with("cluster", survivors["cluster"][:1])
    if not len(ids):
        raise NotFoundError(f"There is no cluster {cluster_id}.")
    return clusters(transaction, config, transaction.find(schema.METADATA, ids))[0]


def record_counts(transaction: Transaction, config: StoreConfig) -> tuple[int, ...]:
    counts = dict(
        transaction.find(schema.TALLIES, [schema.RECORD_COUNTS])[["item", "count"]].tolist()
    )
    return tuple(counts.get(place, 0) for place in range(len(config.layouts)))
