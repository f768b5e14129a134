"""The order of succession within a store's clusters, which keeps each one's survivor stable.

The survivor is the record that has been in its cluster longest, and of those that came together
the one that was then the most complete. None of that can change while a record stays in its
cluster. Only departures from the plain case are written down, among the store's values, so a store
that has no such entries has the survivors that its records would have in a file.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, find
from samewise.matching.completeness import RealValues
from samewise.rules.language.plan import NO_MATCH
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect
from samewise.store.maintenance.changes import Pending
from samewise.store.reading import LoadedRecords
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# Three maps from an internal ID to a number, each cut into pages whose keys in the table of values
# count up from these.
_BATCHES = 1 << 40  # From the first ID of records that arrived together, to the last.
_JOINED = 2 << 40  # When a record moved into a cluster that was there already.
_COMPLETENESS = 3 << 40  # How complete a record was before it, or the way it is read, changed.
_IDS_IN_A_PAGE = 1024
# A time is the next internal ID to be given out, with the number of the change in its low bits. So
# a record's ID tells when it arrived: after every other change made while that ID was the next.
_CHANGE_BITS = 32
_LAST_CHANGE = (1 << _CHANGE_BITS) - 1


@dataclass(frozen=True, eq=False)
class Seniority:
    """What a store remembers of the records with these internal IDs, one for each row."""

    ids: Ints
    batches: Rows
    joined: Rows
    completeness: Rows

    @staticmethod
    def read(transaction: Transaction, ids: Ints) -> Seniority:
        """Fetch the pages, which are parsed only if a survivor is asked for."""
        pages = np.arange(transaction.counter(schema.INTERNAL_IDS) // _IDS_IN_A_PAGE + 1)
        maps = [
            transaction.find(schema.VALUES, start + pages)
            for start in (_BATCHES, _JOINED, _COMPLETENESS)
        ]
        return Seniority(ids, *maps)

    def ranks(self, rows: Ints, completeness: Ints, gone_away: Bools) -> Ints:
        """Rank the rows, the most senior lowest, given how complete each is at present.

        Of rows that came together, those at an address that their person has left come last.
        """
        ids = self.ids[rows]
        arrived = self._arrived[rows]
        joined = _looked_up(self.joined, ids, arrived << _CHANGE_BITS | _LAST_CHANGE)
        first_completeness = _looked_up(self.completeness, ids, completeness)
        return np.argsort(np.lexsort((-first_completeness, gone_away, arrived, joined)))

    @cached_property
    def _arrived(self) -> Ints:
        """For each row, the first internal ID of those that arrived with it."""
        firsts, lasts = _as_arrays(self.batches)
        if not len(firsts):
            return np.ones(len(self.ids), np.int64)
        batch = np.searchsorted(firsts, self.ids, "right") - 1
        return np.where(self.ids <= lasts[batch], firsts[batch], self.ids)


def with_seniority(pending: Pending, config: StoreConfig) -> Pending:
    """Return the change with the entries that keep the survivors as they were before it.

    `setup` is that of the store before the change.
    """
    transaction = pending.transaction.copy()
    before = Transaction(transaction.base_tables)
    next_id = before.counter(schema.INTERNAL_IDS) + 1
    last_id = transaction.counter(schema.INTERNAL_IDS)

    batches = {}
    if last_id >= next_id and not len(before.find(schema.VALUES, [_BATCHES])):
        batches[1] = next_id - 1
    if last_id > next_id:
        batches[next_id] = last_id
    _write(transaction, _BATCHES, batches)
    time = next_id << _CHANGE_BITS | before.counter(schema.CHANGES)
    _write(transaction, _JOINED, dict.fromkeys(_movers(pending.effect).tolist(), time))

    changing = _changing(pending)
    changing = changing[changing < next_id]
    known, _ = _as_arrays(
        before.find(schema.VALUES, _COMPLETENESS + distinct(changing // _IDS_IN_A_PAGE))
    )
    changing = changing[~is_in(changing, known)]
    if len(changing):
        loaded = LoadedRecords(before, config, changing)
        scores = RealValues(loaded.records, config.context).completeness()
        _write(
            transaction, _COMPLETENESS, dict(zip(loaded.ids.tolist(), scores.tolist(), strict=True))
        )
    return replace(pending, transaction=transaction)


def _movers(effect: Effect) -> Ints:
    """Return the internal IDs of the records that leave one cluster for another that exists."""
    _, old, new = np.intersect1d(
        effect.before["key"], effect.after["key"], True, return_indices=True
    )
    clusters = effect.after["cluster"][new]
    moved = (effect.before["cluster"][old] != clusters) & is_in(clusters, effect.before["cluster"])
    return effect.after["key"][new[moved]]


def _changing(pending: Pending) -> Ints:
    """Return the internal IDs of the records whose completeness the change may alter."""
    edits = pending.transaction.edits
    parts = [
        edit.added["key"].to_numpy() for edit in edits if edit.table.startswith(schema.RECORDS)
    ]
    if any(edit.table in (schema.SETTINGS, schema.LEARNED) for edit in edits):
        metadata = pending.effect.before
        parts.append(metadata["key"][metadata["status"] < NO_MATCH])
    return union(np.empty(0, np.int64), *parts)


def _write(transaction: Transaction, start: int, numbers: dict[int, int]) -> None:
    """Add to one of the maps, rewriting the pages that are concerned."""
    if not numbers:
        return
    keys = start + distinct(np.array(list(numbers)) // _IDS_IN_A_PAGE)
    old = transaction.find(schema.VALUES, keys)
    pages: dict[int, list[tuple[int, int]]] = {key: [] for key in keys.tolist()}
    for internal_id, number in sorted((dict(_entries(old)) | numbers).items()):
        pages[start + internal_id // _IDS_IN_A_PAGE].append((internal_id, number))
    rows = [
        {"key": key, "item": 0, "entry": "seniority", "json": json.dumps(page), "records": []}
        for key, page in pages.items()
    ]
    transaction.change(schema.VALUES, old, schema.VALUE.rows(rows))


def _entries(pages: Rows) -> Iterable[tuple[int, int]]:
    for page in pages["json"].to_pylist():
        yield from json.loads(page)


def _as_arrays(pages: Rows) -> tuple[Ints, Ints]:
    """Return a map's internal IDs, ascending, and the number for each."""
    entries = np.array(list(_entries(pages)), np.int64).reshape(-1, 2)
    return entries[:, 0], entries[:, 1]


def _looked_up(pages: Rows, ids: Ints, defaults: Ints) -> Ints:
    known, numbers = _as_arrays(pages)
    places, found = find(known, ids)
    values = defaults.astype(np.int64)
    values[found] = numbers[places[found]]
    return values
