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
from samewise.store.results import Cluster, Member, Record
from samewise.store.setup import Setup
from samewise.store.storage import schema
from samewise.store.storage.draft import Draft
from samewise.store.storage.rows import Rows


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


class Loaded(Numbering):
    """Stored records, source by source and then by internal ID; all of them, if no IDs are given."""

    def __init__(self, draft: Draft, setup: Setup, ids: Ints | None = None) -> None:
        tables = [draft.table(schema.records_table(place)) for place in range(len(setup.layouts))]
        parts = [list(table.parts()) if ids is None else [table.find(ids)] for table in tables]
        super().__init__(np.concatenate([part["key"].to_numpy() for own in parts for part in own]))
        self.records = Records(tuple(setup.source(place, *own) for place, own in enumerate(parts)))
        self._setup = setup

    def prepared(self, progress: Progress | None = None) -> Prepared:
        return Prepared.within(self._setup.context, self.records, progress)


def unique_id_hashes(source: int, unique_ids: pa.ChunkedArray) -> Ints:
    hashes = np.concatenate([np.empty(0, np.uint64), *map(hash_texts, unique_ids.chunks)])
    return combine(np.uint64(source + 1), hashes).view(np.int64)


def stored_row(draft: Draft, setup: Setup, source: int, unique_id: str) -> Rows:
    """The record's row, or no row."""
    hashes = unique_id_hashes(source, pa.chunked_array([[unique_id]], pa.string()))
    rows = draft.find(schema.records_table(source), draft.records_with("unique_id", hashes))
    layout = setup.layouts[source]
    found = rows.column(1 + layout.columns.index(layout.id_column)).to_pylist()
    return rows.slice(found.index(unique_id), 1) if unique_id in found else rows.slice(0, 0)


def internal_id(draft: Draft, setup: Setup, source: str | None, unique_id: str) -> int:
    if not len(row := stored_row(draft, setup, setup.place_of(source), unique_id)):
        raise NotFoundError(f'There is no record "{unique_id}".')
    return row["key"][0].as_py()


def existing(draft: Draft, ids: list[int]) -> Rows:
    """The facts of these records, by internal ID, if they all exist."""
    facts = draft.find(schema.FACTS, [one for one in ids if 0 < one < 1 << 63])
    if missing := set(ids) - set(facts["key"].tolist()):
        raise NotFoundError(f"There is no record with the internal ID {min(missing)}.")
    return facts


def first_copies(draft: Draft, forms: Ints) -> tuple[Ints, Ints]:
    """For each of these ascending forms, one of its records, or 0 if it has none; and how many it has."""
    members = draft.find(schema.index_table("form"), forms)
    places = np.searchsorted(forms, members["key"])
    firsts = np.zeros(len(forms), np.int64)
    starts = starts_run(places)
    firsts[places[starts]] = members["item"][starts]
    return firsts, np.bincount(places, minlength=len(forms))


def members(draft: Draft, setup: Setup, ids: Ints) -> dict[int, Member]:
    loaded = Loaded(draft, setup, ids)
    names = [source.name for source in loaded.records.sources for _ in range(len(source))]
    found = zip(loaded.ids.tolist(), names, loaded.records.unique_ids().to_pylist(), strict=True)
    return {one[0]: Member(*one) for one in found}


def records(draft: Draft, setup: Setup, facts: Rows) -> dict[int, Record]:
    """By internal ID."""
    clusters = {key: rest for key, *rest in facts[["key", "cluster", "status"]].tolist()}
    found = {}
    for place, layout in enumerate(setup.layouts):
        rows = draft.find(schema.records_table(place), facts["key"][facts["source"] == place])
        tagged, id_column = layout.tagged_columns, layout.id_column
        for key, *cells in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            values = dict(zip(layout.columns, cells, strict=True))
            cluster_id, status = clusters[key]
            data = tuple(values[column] for column in tagged)
            found[key] = Record(
                key, layout.name, values[id_column], cluster_id, status, values, data
            )
    return found


def clusters(draft: Draft, setup: Setup, facts: Rows) -> tuple[Cluster, ...]:
    """From the facts of whole clusters, which must be in the order of internal IDs."""
    known = members(draft, setup, facts["key"])
    grouped = defaultdict(list)
    for key, *about in facts[["key", "cluster", "status", "ambiguous", "manual"]].tolist():
        grouped[tuple(about)].append(known[key])
    return tuple(Cluster(*about, members=tuple(own)) for about, own in sorted(grouped.items()))  # type: ignore[misc]


def cluster(draft: Draft, setup: Setup, cluster_id: int) -> Cluster:
    """A retired ID leads to the cluster that now holds the oldest of the records that it brought."""
    asked = [cluster_id] if 0 < cluster_id < 1 << 63 else []
    if not len(ids := draft.records_with("cluster", asked)):
        survivors = draft.find(schema.FACTS, distinct(draft.find(schema.FORWARDS, asked)["item"]))
        ids = draft.records_with("cluster", survivors["cluster"][:1])
    if not len(ids):
        raise NotFoundError(f"There is no cluster {cluster_id}.")
    return clusters(draft, setup, draft.find(schema.FACTS, ids))[0]


def record_counts(draft: Draft, setup: Setup) -> tuple[int, ...]:
    counts = dict(draft.find(schema.TALLIES, [schema.RECORD_COUNTS])[["item", "count"]].tolist())
    return tuple(counts.get(place, 0) for place in range(len(setup.layouts)))
