"""A store's contents as one result in memory, to browse, explain and export."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.hashing import mix
from samewise.core.records import Records, Source
from samewise.matching.clustering.clusters import Clusters, record_links
from samewise.matching.clustering.links import Links
from samewise.matching.copies import CopyGroups
from samewise.matching.engine import Matched
from samewise.store.config import StoreConfig
from samewise.store.conversion import active_decisions, reversed_matches, stored_links
from samewise.store.maintenance.seniority import Seniority
from samewise.store.maintenance.tallies import key_statistics
from samewise.store.reading import LoadedRecords, Numbering
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

_OF_CLUSTERS = {"ids": "cluster"} | {
    name: name for name in ("status", "best_level", "ambiguous", "manual")
}
_MOST_PIECES = 2_000
_NO_REVISION = 0


@dataclass(frozen=True, eq=False)
class Snapshot(Matched):
    """Rows come source by source, and by internal ID within each. It never changes; `Store.snapshot` gives the next."""

    numbering: Numbering
    revision: int
    seniority: Seniority

    @property
    def internal_ids(self) -> Ints:
        """For each row."""
        return self.numbering.ids

    def rows_of(self, internal_ids: Ints | list[int]) -> Ints:
        """-1 for a record that is not here."""
        return self.numbering.rows_of(np.asarray(internal_ids, np.int64))


def take_snapshot(transaction: Transaction, config: StoreConfig, revision: int) -> Snapshot:
    loaded = LoadedRecords(transaction, config)
    metadata = _in_row_order(transaction.all(schema.METADATA))
    links = _links(
        config, metadata, transaction.all(schema.MATCHES), transaction.all(schema.DECISIONS)
    )
    clusters = Clusters(
        **{name: metadata[field].copy() for name, field in _OF_CLUSTERS.items()}, links=links
    )
    # Each page is a chunk of its own until now, and so many would slow whatever reads the columns.
    sources = tuple(
        replace(source, table=source.table.combine_chunks()) for source in loaded.records.sources
    )
    keyless = np.flatnonzero(metadata["keyless"])
    return _snapshot(
        transaction, config, Records(sources), clusters, keyless, Numbering(loaded.ids), revision
    )


def preview_snapshot(transaction: Transaction) -> Snapshot:
    """Return the store as it would be once this draft is committed. No later snapshot builds on it."""
    readable = transaction.readable([schema.METADATA, schema.MATCHES, schema.TALLIES])
    return take_snapshot(readable, StoreConfig(readable.all), _NO_REVISION)


def update_snapshot(
    transaction: Transaction,
    config: StoreConfig,
    earlier: Snapshot,
    touched: Ints,
    rewritten: Ints,
    revision: int,
) -> Snapshot:
    """Since `earlier`, only the whole connected sets `touched` changed, and only the values of `rewritten`."""
    if (
        len(rewritten)
        + max(source.table.column(0).num_chunks for source in earlier.records.sources)
        > _MOST_PIECES
    ):
        return take_snapshot(transaction, config, revision)
    records, numbering, new_row = earlier.records, earlier.numbering, None
    columns = {name: getattr(earlier.clusters, name) for name in _OF_CLUSTERS}
    if len(rewritten):
        records, ids, old_row = _spliced(
            earlier, LoadedRecords(transaction, config, rewritten), rewritten
        )
        if not np.array_equal(ids, numbering.ids):
            numbering, new_row = Numbering(ids), np.zeros(len(earlier.records) + 1, np.int32)
            new_row[old_row] = np.arange(len(ids), dtype=np.int32)
            columns = {
                name: np.append(values, values.dtype.type(0)).take(old_row)
                for name, values in columns.items()
            }

    metadata = transaction.find(schema.METADATA, touched)
    rows = numbering.rows_of(metadata["key"])
    for name, field in _OF_CLUSTERS.items():
        columns[name] = columns[name].copy()
        columns[name][rows] = metadata[field]
    stale = np.zeros(len(earlier.records) + 1, bool)
    stale[earlier.rows_of(touched)] = True
    links, keyless = earlier.clusters.links, earlier.keyless[~stale[earlier.keyless]]
    links = links.take(~(stale.take(links.left) | stale.take(links.right)))
    if new_row is not None:
        links, keyless = (
            links.between(new_row.take(links.left), new_row.take(links.right)),
            new_row[keyless],
        )
    clusters = Clusters(
        **columns,
        links=Links.concat([links, _links_touching(transaction, config, metadata, numbering)]),
    )
    return _snapshot(
        transaction,
        config,
        records,
        clusters,
        union(keyless, rows[metadata["keyless"]]),
        numbering,
        revision,
    )


def _snapshot(
    transaction: Transaction,
    config: StoreConfig,
    records: Records,
    clusters: Clusters,
    keyless: Ints,
    numbering: Numbering,
    revision: int,
) -> Snapshot:
    compiled = config.compiled
    statistics = key_statistics(transaction, compiled)[: len(compiled.judge.keys)]
    settings = compiled.rulesets[0].settings
    seniority = Seniority.read(transaction, numbering.ids)
    return Snapshot(
        records,
        settings,
        config.context,
        compiled.judge,
        clusters,
        statistics,
        keyless,
        numbering,
        revision,
        seniority,
    )


def _in_row_order(metadata: Rows) -> Rows:
    return metadata.take(np.argsort(metadata["source"], kind="stable"))


def _links(config: StoreConfig, metadata: Rows, matches: Rows, decisions: Rows) -> Links:
    forms = CopyGroups.of(np.ascontiguousarray(metadata["form"]).view(np.uint64))
    clusters = CopyGroups.of(
        mix(np.ascontiguousarray(metadata["cluster"]).view(np.uint64))
    ).first_copy
    decided = active_decisions(
        decisions if config.compiled.clustering else decisions[:0],
        Numbering(metadata["key"].copy()),
    )
    return Links.concat(
        [
            Links.manual(decided.same),
            record_links(clusters, forms.first_copy, stored_links(matches, forms)),
        ]
    )


def _links_touching(
    transaction: Transaction, config: StoreConfig, metadata: Rows, numbering: Numbering
) -> Links:
    """Those within these whole sets, and their near misses with records outside."""
    matches = transaction.find(schema.MATCHES, metadata["form"])
    outward = matches[~is_in(matches["item"], metadata["form"])]
    outside = transaction.find(schema.METADATA, transaction.records_with("form", outward["item"]))
    both = schema.METADATA_ROW.concat([metadata, outside])
    rows = numbering.rows_of(both["key"])
    decisions = transaction.find(schema.DECISIONS, metadata["key"])
    links = _links(
        config,
        both[np.argsort(rows)],
        schema.MATCH.concat([matches, reversed_matches(outward)]),
        decisions,
    )
    rows.sort()
    return links.between(rows[links.left], rows[links.right])


def _spliced(
    earlier: Snapshot, fresh: LoadedRecords, rewritten: Ints
) -> tuple[Records, Ints, Ints]:
    """The records with these versions in place; and for each row its internal ID, and its earlier row or -1."""
    sources: list[Source] = []
    ids, old_rows = [], []
    for place, (old, new) in enumerate(
        zip(earlier.records.sources, fresh.records.sources, strict=True)
    ):
        start, new_start = earlier.records.starts[place], fresh.records.starts[place]
        old_ids, new_ids = (
            earlier.internal_ids[start : start + len(old)],
            fresh.ids[new_start : new_start + len(new)],
        )
        pieces, done = [], 0
        for one in [*rewritten.tolist(), np.iinfo(np.int64).max]:
            end, own = (
                old_ids.searchsorted(one),
                slice(*new_ids.searchsorted([one - 1, one], "right")),
            )
            pieces += [old.table[done:end], new.table[own]]
            ids += [old_ids[done:end], new_ids[own]]
            old_rows += [np.arange(start + done, start + end), np.full(own.stop - own.start, -1)]
            done = int(old_ids.searchsorted(one, "right"))
        sources.append(
            replace(
                old, table=pa.concat_tables([piece for piece in pieces if len(piece)] or pieces[:1])
            )
        )
    return Records(tuple(sources)), np.concatenate(ids), np.concatenate(old_rows)
