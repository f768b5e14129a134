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
from samewise.matching.copies import Forms
from samewise.matching.engine import Matched
from samewise.store.facts import in_force, links_of, turned_round
from samewise.store.maintenance.rebuilding import key_statistics
from samewise.store.maintenance.seniority import Seniority
from samewise.store.reading import Loaded, Numbering
from samewise.store.setup import Setup
from samewise.store.storage import schema
from samewise.store.storage.draft import Draft, among, union
from samewise.store.storage.rows import Rows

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


def take_snapshot(draft: Draft, setup: Setup, revision: int) -> Snapshot:
    loaded = Loaded(draft, setup)
    facts = _in_row_order(draft.all(schema.FACTS))
    links = _links(setup, facts, draft.all(schema.MATCHES), draft.all(schema.DECISIONS))
    clusters = Clusters(
        **{name: facts[field].copy() for name, field in _OF_CLUSTERS.items()}, links=links
    )
    # Each page is a chunk of its own until now, and so many would slow whatever reads the columns.
    sources = tuple(
        replace(source, table=source.table.combine_chunks()) for source in loaded.records.sources
    )
    keyless = np.flatnonzero(facts["keyless"])
    return _snapshot(
        draft, setup, Records(sources), clusters, keyless, Numbering(loaded.ids), revision
    )


def preview_snapshot(draft: Draft) -> Snapshot:
    """Return the store as it would be once this draft is committed. No later snapshot builds on it."""
    readable = draft.readable([schema.FACTS, schema.MATCHES, schema.TALLIES])
    return take_snapshot(readable, Setup(readable.all), _NO_REVISION)


def update_snapshot(
    draft: Draft, setup: Setup, earlier: Snapshot, touched: Ints, rewritten: Ints, revision: int
) -> Snapshot:
    """Since `earlier`, only the whole connected sets `touched` changed, and only the values of `rewritten`."""
    if (
        len(rewritten)
        + max(source.table.column(0).num_chunks for source in earlier.records.sources)
        > _MOST_PIECES
    ):
        return take_snapshot(draft, setup, revision)
    records, numbering, new_row = earlier.records, earlier.numbering, None
    columns = {name: getattr(earlier.clusters, name) for name in _OF_CLUSTERS}
    if len(rewritten):
        records, ids, old_row = _spliced(earlier, Loaded(draft, setup, rewritten), rewritten)
        if not np.array_equal(ids, numbering.ids):
            numbering, new_row = Numbering(ids), np.zeros(len(earlier.records) + 1, np.int32)
            new_row[old_row] = np.arange(len(ids), dtype=np.int32)
            columns = {
                name: np.append(values, values.dtype.type(0)).take(old_row)
                for name, values in columns.items()
            }

    facts = draft.find(schema.FACTS, touched)
    rows = numbering.rows_of(facts["key"])
    for name, field in _OF_CLUSTERS.items():
        columns[name] = columns[name].copy()
        columns[name][rows] = facts[field]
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
        **columns, links=Links.concat([links, _links_touching(draft, setup, facts, numbering)])
    )
    return _snapshot(
        draft, setup, records, clusters, union(keyless, rows[facts["keyless"]]), numbering, revision
    )


def _snapshot(
    draft: Draft,
    setup: Setup,
    records: Records,
    clusters: Clusters,
    keyless: Ints,
    numbering: Numbering,
    revision: int,
) -> Snapshot:
    rulebook = setup.rulebook
    statistics = key_statistics(draft, rulebook)[: len(rulebook.judge.keys)]
    settings = rulebook.rulesets[0].settings
    seniority = Seniority.read(draft, numbering.ids)
    return Snapshot(
        records,
        settings,
        setup.context,
        rulebook.judge,
        clusters,
        statistics,
        keyless,
        numbering,
        revision,
        seniority,
    )


def _in_row_order(facts: Rows) -> Rows:
    return facts.take(np.argsort(facts["source"], kind="stable"))


def _links(setup: Setup, facts: Rows, matches: Rows, decisions: Rows) -> Links:
    forms = Forms.of(np.ascontiguousarray(facts["form"]).view(np.uint64))
    clusters = Forms.of(mix(np.ascontiguousarray(facts["cluster"]).view(np.uint64))).first_copy
    decided = in_force(
        decisions if setup.rulebook.clustering else decisions[:0], Numbering(facts["key"].copy())
    )
    return Links.concat(
        [
            Links.manual(decided.same),
            record_links(clusters, forms.first_copy, links_of(matches, forms)),
        ]
    )


def _links_touching(draft: Draft, setup: Setup, facts: Rows, numbering: Numbering) -> Links:
    """Those within these whole sets, and their near misses with records outside."""
    matches = draft.find(schema.MATCHES, facts["form"])
    outward = matches[~among(matches["item"], facts["form"])]
    outside = draft.find(schema.FACTS, draft.records_with("form", outward["item"]))
    both = schema.FACT.concat([facts, outside])
    rows = numbering.rows_of(both["key"])
    decisions = draft.find(schema.DECISIONS, facts["key"])
    links = _links(
        setup,
        both[np.argsort(rows)],
        schema.MATCH.concat([matches, turned_round(outward)]),
        decisions,
    )
    rows.sort()
    return links.between(rows[links.left], rows[links.right])


def _spliced(earlier: Snapshot, fresh: Loaded, rewritten: Ints) -> tuple[Records, Ints, Ints]:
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
