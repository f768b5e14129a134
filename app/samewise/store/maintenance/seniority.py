"""The order of succession within a store's clusters, which keeps each one's survivor stable.

The survivor is the record that has been in its cluster longest. Of those that came together, it
is the one that was then the most complete. None of that can change while a record stays in its
cluster.

Only the exceptions are written down, in the table of values. So a store that has not changed since
it was built has no such entries, and has the survivors that its records would have in a file.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, find
from samewise.matching.completeness import RealValues
from samewise.rules.language.plan import NO_MATCH
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect
from samewise.store.maintenance.changes import Pending
from samewise.store.maintenance.rebuilding import NO_IDS
from samewise.store.reading import LoadedRecords
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# There are three maps from an internal ID to a number. Each is cut into pages, whose keys in the
# table of values count up from one of these.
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
    """The pages of the three maps, and the internal ID of each row of a snapshot."""

    ids: Ints
    batches: Rows
    joined: Rows
    completeness: Rows

    @staticmethod
    def read(transaction: Transaction, ids: Ints) -> Seniority:
        """Fetch the pages, which are parsed only if a survivor is asked for."""
        pages = np.arange(transaction.counter(schema.INTERNAL_IDS) // _IDS_IN_A_PAGE + 1)
        return Seniority(
            ids,
            batches=transaction.find(schema.VALUES, _BATCHES + pages),
            joined=transaction.find(schema.VALUES, _JOINED + pages),
            completeness=transaction.find(schema.VALUES, _COMPLETENESS + pages),
        )

    def ranks(self, rows: Ints, completeness: Ints, gone_away: Bools) -> Ints:
        """Rank the rows, the most senior lowest, given how complete each is at present.

        Of rows that came together, those at an address that their person has left come last.
        """
        ids = self.ids[rows]
        batch_starts = self._batch_starts[rows]
        arrival_times = batch_starts << _CHANGE_BITS | _LAST_CHANGE
        joining_times = _look_up(self.joined, ids, defaults=arrival_times)
        first_completeness = _look_up(self.completeness, ids, defaults=completeness)

        # The last key of a lexsort counts most. Sorting an order gives each row's rank in it.
        order = np.lexsort((-first_completeness, gone_away, batch_starts, joining_times))
        return np.argsort(order)

    @cached_property
    def _batch_starts(self) -> Ints:
        """For each row, the first internal ID of the records that arrived with it."""
        first_ids, last_ids = _as_arrays(self.batches)
        if not len(first_ids):
            return np.ones(len(self.ids), np.int64)

        # A record that lies beyond the end of the nearest batch arrived alone.
        batch = np.searchsorted(first_ids, self.ids, "right") - 1
        return np.where(self.ids <= last_ids[batch], first_ids[batch], self.ids)


def with_seniority(pending: Pending, config: StoreConfig) -> Pending:
    """Return the change with the entries that keep the survivors as they were before it.

    `config` is that of the store before the change.
    """
    transaction = pending.transaction.copy()
    original = Transaction(transaction.base_tables)
    next_id = original.counter(schema.INTERNAL_IDS) + 1
    last_id = transaction.counter(schema.INTERNAL_IDS)
    _write(transaction, _BATCHES, _new_batches(original, next_id, last_id))

    time = next_id << _CHANGE_BITS | original.counter(schema.CHANGES)
    _write(transaction, _JOINED, dict.fromkeys(_moving_ids(pending.effect).tolist(), time))

    changing = _changing_ids(pending)
    scores = _unsaved_completeness(original, config, changing[changing < next_id])
    _write(transaction, _COMPLETENESS, scores)
    return replace(pending, transaction=transaction)


def _new_batches(original: Transaction, first_id: int, last_id: int) -> dict[int, int]:
    """Return the batches to write down for a change that issues this range of internal IDs."""
    batches = {}
    # The batch that the store was built with is written down when any other record first arrives.
    if last_id >= first_id and not len(original.find(schema.VALUES, [_BATCHES])):
        batches[1] = first_id - 1
    if last_id > first_id:
        batches[first_id] = last_id
    return batches


def _moving_ids(effect: Effect) -> Ints:
    """Return the internal IDs of the records that leave one cluster for another that exists."""
    ids, old_rows, new_rows = np.intersect1d(
        effect.before["key"], effect.after["key"], assume_unique=True, return_indices=True
    )
    old_clusters = effect.before["cluster"][old_rows]
    new_clusters = effect.after["cluster"][new_rows]
    return ids[(old_clusters != new_clusters) & is_in(new_clusters, effect.before["cluster"])]


def _changing_ids(pending: Pending) -> Ints:
    """Return the internal IDs of the records whose completeness the change may alter."""
    edits = pending.transaction.edits
    parts = [NO_IDS]
    for edit in edits:
        if edit.table.startswith(schema.RECORDS):
            parts.append(edit.added["key"].to_numpy())

    # Other settings may read any record differently, which matters if it has duplicates.
    if any(edit.table in (schema.SETTINGS, schema.LEARNED) for edit in edits):
        metadata = pending.effect.before
        parts.append(metadata["key"][metadata["status"] < NO_MATCH])
    return union(*parts)


def _unsaved_completeness(original: Transaction, config: StoreConfig, ids: Ints) -> dict[int, int]:
    """Return how complete each record is before the change, unless an earlier score is saved."""
    saved_ids, _ = _as_arrays(original.find(schema.VALUES, _page_keys(_COMPLETENESS, ids)))
    ids = ids[~is_in(ids, saved_ids)]
    if not len(ids):
        return {}

    loaded = LoadedRecords(original, config, ids)
    scores = RealValues(loaded.records, config.context).completeness()
    return dict(zip(loaded.ids.tolist(), scores.tolist(), strict=True))


def _page_keys(first_key: int, ids: Ints) -> Ints:
    """Return the keys of the pages of one map that these internal IDs belong on."""
    return first_key + distinct(ids // _IDS_IN_A_PAGE)


def _write(transaction: Transaction, first_key: int, numbers: dict[int, int]) -> None:
    """Add entries to the map whose pages start at `first_key`, by rewriting their pages."""
    if not numbers:
        return
    keys = _page_keys(first_key, np.array(list(numbers)))
    old_rows = transaction.find(schema.VALUES, keys)
    entries = dict(_entries(old_rows)) | numbers

    pages: dict[int, list[tuple[int, int]]] = {key: [] for key in keys.tolist()}
    for internal_id, number in sorted(entries.items()):
        pages[first_key + internal_id // _IDS_IN_A_PAGE].append((internal_id, number))
    new_rows = [
        {"key": key, "item": 0, "entry": "seniority", "json": json.dumps(page), "records": []}
        for key, page in pages.items()
    ]
    transaction.change(schema.VALUES, old_rows, schema.VALUE.rows(new_rows))


def _entries(pages: Rows) -> Iterator[tuple[int, int]]:
    for page in pages["json"].to_pylist():
        yield from json.loads(page)


def _as_arrays(pages: Rows) -> tuple[Ints, Ints]:
    """Return a map's internal IDs, ascending, and the number for each."""
    entries = np.array(list(_entries(pages)), np.int64).reshape(-1, 2)
    return entries[:, 0], entries[:, 1]


def _look_up(pages: Rows, ids: Ints, defaults: Ints) -> Ints:
    """Return a map's number for each internal ID, or its default if the map has none."""
    saved_ids, numbers = _as_arrays(pages)
    indices, found = find(saved_ids, ids)
    values = defaults.astype(np.int64)
    values[found] = numbers[indices[found]]
    return values
