"""Tables, each a small log-structured merge tree (LSM tree).

A table is saved rows, which are in the file, with layers of later changes on top, which are in
memory. Changing a table gives a new one, so a transaction is undone by dropping it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct
from samewise.core.hash_sorting import hash_order
from samewise.store.storage.arrays import indices_of, is_in
from samewise.store.storage.rows import Rows, RowType

# A layer is merged with the one above it if it has at most this many rows...
_SMALL_LAYER = 256
# ...or at most this many times the rows of that one.
_LAYER_SIZE_RATIO = 4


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

    def replaced_among(self, rows: Rows) -> Ints:
        """Return the indices of those of some earlier rows that this layer replaces or removes."""
        hashes = self.row_type.primary_key_hashes
        return np.flatnonzero(is_in(hashes(rows), hashes(self.rows)))


class SavedRows(Protocol):
    """The rows that one table has in the file. Both methods give them in key order."""

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows in one or more parts. No key is in two of them."""


@dataclass(frozen=True, eq=False)
class Table:
    """Saved rows, if any, with layers of changes, the oldest layer first. Each is in key order."""

    row_type: RowType
    saved: SavedRows | None = None
    layers: tuple[Layer, ...] = ()

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these keys, in key order."""
        if not len(keys):
            return self.row_type.empty
        wanted = distinct(keys)
        rows = self.saved.find(wanted) if self.saved else self.row_type.empty

        changes = []
        for layer in self.layers:
            indices = indices_of(layer.keys, wanted)
            if len(indices):
                changes.append(layer.take(indices))
        return self._apply(rows, changes)

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows in key order, in one or more parts."""
        saved_parts = self.saved.parts() if self.saved else iter([self.row_type.empty])
        rows = next(saved_parts)
        starts = [0] * len(self.layers)

        # Each layer is cut at the keys at which the parts begin.
        for next_rows in saved_parts:
            cut_key = self.row_type.numbers(next_rows[:1], "key")[0]
            ends = [int(layer.keys.searchsorted(cut_key)) for layer in self.layers]
            yield self._apply(rows, self._layers_between(starts, ends))
            rows = next_rows
            starts = ends
        yield self._apply(rows, self._layers_between(starts, [len(layer) for layer in self.layers]))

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

    def _layers_between(self, starts: list[int], ends: list[int]) -> list[Layer]:
        """Return a range of the rows of each layer, leaving out the ranges that are empty."""
        ranges = zip(self.layers, starts, ends, strict=True)
        return [layer.take(np.arange(start, end)) for layer, start, end in ranges if start < end]

    def _apply(self, rows: Rows, changes: list[Layer]) -> Rows:
        """Return the rows as they are after these changes."""
        if not changes:
            return rows
        layers = [Layer.of(self.row_type, rows), *changes]
        return Layer.merge(layers, keep_tombstones=False).rows
