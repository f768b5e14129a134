"""Immutable tables, each a small log-structured merge tree (LSM tree).

A table is pages of rows in key order, which are in the file, with layers of later changes on top,
which are in memory. Changing a table gives a new one, so a transaction is undone by dropping it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, spread
from samewise.core.hash_sorting import hash_order
from samewise.core.progress import chunks
from samewise.store.storage.arrays import runs_of
from samewise.store.storage.rows import Rows, RowType

_PAGES_AT_ONCE = 1024
# A layer is merged with the one above it if it has at most this many rows...
_SMALL_LAYER = 256
# ...or at most this many times the rows of that one.
_LAYER_SIZE_RATIO = 4
_KEYS_WORTH_NARROWING = 256


@dataclass(frozen=True, eq=False)
class Layer:
    """Changes to a table. Each row replaces any earlier row that has the same primary key.

    A row that is not `alive` is a tombstone: it only removes the earlier row.
    """

    row_type: RowType
    rows: Rows
    alive: Bools

    def __len__(self) -> int:
        return len(self.alive)

    @staticmethod
    def of(row_type: RowType, rows: Rows, *, alive: bool = True) -> Layer:
        """Return a layer that adds all of these rows, or that removes them all."""
        return Layer(row_type, rows, np.full(len(rows), alive))

    @staticmethod
    def merge(layers: Sequence[Layer], *, keep_tombstones: bool = True) -> Layer:
        """Combine layers, given oldest first, into one that is in key order."""
        row_type = layers[0].row_type
        rows = row_type.concat([layer.rows for layer in layers])
        alive = np.concatenate([layer.alive for layer in layers])

        # The sort is stable, so the versions of a row come together with the newest last.
        hashes = row_type.primary_key_hashes(rows)
        order = hash_order(hashes)
        hashes = hashes.take(order)
        has_newer_version = hashes[1:] == hashes[:-1]
        superseded = order[:-1][has_newer_version]

        is_kept = np.ones(len(alive), bool) if keep_tombstones else alive.copy()
        is_kept[superseded] = False
        kept = np.flatnonzero(is_kept)

        keys = row_type.numbers(rows, "key").take(kept)
        kept = kept.take(np.argsort(keys, kind="stable"))
        return Layer(row_type, rows.take(kept), alive.take(kept))

    @cached_property
    def keys(self) -> Ints:
        """The key of each row."""
        return self.row_type.numbers(self.rows, "key")

    def take(self, indices: Ints) -> Layer:
        """Return a layer of the rows at these indices."""
        return Layer(self.row_type, self.rows.take(indices), self.alive.take(indices))


@dataclass(frozen=True, eq=False)
class Pages:
    """A table's pages in the file. `read` returns the rows of the pages at some indices."""

    first_keys: Ints
    last_keys: Ints
    read: Callable[[Ints], list[Rows]]

    def holding(self, keys: Ints) -> Ints:
        """Return the indices of the pages that may hold any of these keys, in order."""
        # The rows of one key can run over several pages, so each key gives a range of them.
        starts = np.searchsorted(self.last_keys, keys)
        ends = np.searchsorted(self.first_keys, keys, "right")
        return distinct(spread(starts, ends - starts))

    def cuts(self) -> Ints:
        """Return where to cut the pages into groups, so that no key is in two groups."""
        possible = np.flatnonzero(self.first_keys[1:] != self.last_keys[:-1]) + 1
        # Keep the first possible cut at or after each multiple of the group size.
        group_numbers = possible // _PAGES_AT_ONCE
        return possible[np.diff(group_numbers, prepend=0) > 0]


NO_PAGES = Pages(np.empty(0, np.int64), np.empty(0, np.int64), lambda indices: [])


@dataclass(frozen=True, eq=False)
class Table:
    """Pages of rows with layers of changes, the oldest layer first. Each is in key order."""

    row_type: RowType
    pages: Pages = NO_PAGES
    layers: tuple[Layer, ...] = ()

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these keys, in key order."""
        if not len(keys):
            return self.row_type.empty
        wanted = distinct(keys)

        found = []
        page_indices = self.pages.holding(wanted)
        for group in chunks(len(page_indices), _PAGES_AT_ONCE):
            rows = self._read_pages(page_indices[group])
            page_keys = self.row_type.numbers(rows, "key")
            found.append(rows.take(_indices_of(page_keys, wanted)))

        changes = []
        for layer in self.layers:
            indices = _indices_of(layer.keys, wanted)
            if len(indices):
                changes.append(layer.take(indices))
        return self._apply(self.row_type.concat(found), changes)

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows in key order, a group of pages at a time. There is always one part."""
        cuts = self.pages.cuts()
        page_bounds = [0, *cuts, len(self.pages.first_keys)]

        # Each layer is cut at the same keys as the pages.
        cut_keys = self.pages.first_keys[cuts]
        layer_bounds = [
            [0, *np.searchsorted(layer.keys, cut_keys), len(layer)] for layer in self.layers
        ]

        for part, (first_page, end_page) in enumerate(pairwise(page_bounds)):
            changes = []
            for layer, bounds in zip(self.layers, layer_bounds, strict=True):
                indices = np.arange(bounds[part], bounds[part + 1])
                if len(indices):
                    changes.append(layer.take(indices))
            rows = self._read_pages(np.arange(first_page, end_page))
            yield self._apply(rows, changes)

    def with_layer(self, layer: Layer) -> Table:
        """Return this table with one more layer, which must be in key order, on top."""
        # Size-tiered compaction: merging layers of similar size leaves few to look through, and
        # seldom moves any one row.
        layers = [*self.layers, layer]
        while len(layers) > 1:
            older, newer = layers[-2:]
            if len(older) > max(_LAYER_SIZE_RATIO * len(newer), _SMALL_LAYER):
                break
            layers[-2:] = [Layer.merge([older, newer])]
        return replace(self, layers=tuple(layers))

    def _read_pages(self, indices: Ints) -> Rows:
        return self.row_type.concat(self.pages.read(indices))

    def _apply(self, rows: Rows, changes: list[Layer]) -> Rows:
        """Return the rows as they are after these changes."""
        if not changes:
            return rows
        layers = [Layer.of(self.row_type, rows), *changes]
        return Layer.merge(layers, keep_tombstones=False).rows


def _indices_of(ordered: Ints, wanted: Ints) -> Ints:
    """Return where a sorted array has any of the wanted values, which are sorted and distinct."""
    if len(wanted) > _KEYS_WORTH_NARROWING and len(ordered):
        # Values outside the array's range need no binary search of their own.
        start = wanted.searchsorted(ordered[0])
        end = wanted.searchsorted(ordered[-1], "right")
        wanted = wanted[start:end]
    starts, lengths = runs_of(ordered, wanted)
    return spread(starts, lengths)
