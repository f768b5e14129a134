"""A table is pages of rows in key order, under layers of later changes. Changing one gives a new table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, spread
from samewise.core.progress import chunks
from samewise.matching.blocking.blocks import hash_order
from samewise.store.storage.arrays import runs_of
from samewise.store.storage.rows import Rows, RowType

_PAGES_AT_ONCE = 1024
_SMALL_LAYER = 256


@dataclass(frozen=True, eq=False)
class Layer:
    """Each row takes the place of any earlier one that is known by the same; one that is not `alive` removes it."""

    row_type: RowType
    rows: Rows
    alive: Bools

    def __len__(self) -> int:
        return len(self.alive)

    @staticmethod
    def of(row_type: RowType, rows: Rows, alive: bool = True) -> Layer:
        return Layer(row_type, rows, np.full(len(rows), alive))

    @staticmethod
    def merge(layers: Sequence[Layer], *, keep_removed: bool = True) -> Layer:
        """The layers, oldest first, as one in key order."""
        row_type = layers[0].row_type
        rows = row_type.concat([layer.rows for layer in layers])
        alive = np.concatenate([layer.alive for layer in layers])
        identities = row_type.identities(rows)
        order = hash_order(identities)
        identities = identities.take(order)
        kept = np.ones(len(alive), bool) if keep_removed else alive.copy()
        kept[order[:-1][identities[1:] == identities[:-1]]] = False
        places = np.flatnonzero(kept)
        places = places.take(np.argsort(row_type.numbers(rows, "key").take(places), kind="stable"))
        return Layer(row_type, rows.take(places), alive.take(places))

    @cached_property
    def keys(self) -> Ints:
        return self.row_type.numbers(self.rows, "key")

    def take(self, places: Ints) -> Layer:
        return Layer(self.row_type, self.rows.take(places), self.alive.take(places))


@dataclass(frozen=True, eq=False)
class Pages:
    """The first and the last key of each page, and a way to read pages by their places."""

    firsts: Ints
    lasts: Ints
    read: Callable[[Ints], list[Rows]]


NO_PAGES = Pages(np.empty(0, np.int64), np.empty(0, np.int64), lambda places: [])


@dataclass(frozen=True, eq=False)
class Table:
    row_type: RowType
    pages: Pages = NO_PAGES
    layers: tuple[Layer, ...] = ()

    def find(self, keys: Ints) -> Rows:
        """The rows with any of these keys, in key order."""
        if not len(keys):
            return self.row_type.empty
        wanted = distinct(keys)
        starts = np.searchsorted(self.pages.lasts, wanted)
        places = distinct(
            spread(starts, np.searchsorted(self.pages.firsts, wanted, "right") - starts)
        )
        found = []
        for group in chunks(len(places), _PAGES_AT_ONCE):
            rows = self.row_type.concat(self.pages.read(places[group]))
            found.append(rows.take(places_of(self.row_type.numbers(rows, "key"), wanted)))
        changes = [
            layer.take(hits) for layer in self.layers if len(hits := places_of(layer.keys, wanted))
        ]
        return self._changed(self.row_type.concat(found), changes)

    def parts(self) -> Iterator[Rows]:
        """All the rows in key order, some at a time."""
        firsts, lasts = self.pages.firsts, self.pages.lasts
        between_keys = np.flatnonzero(firsts[1:] != lasts[:-1]) + 1
        cuts = between_keys[np.diff(between_keys // _PAGES_AT_ONCE, prepend=0) > 0]
        bounds = [
            [0, *np.searchsorted(layer.keys, firsts[cuts]), len(layer)] for layer in self.layers
        ]
        for part, (start, end) in enumerate(pairwise([0, *cuts, len(firsts)])):
            changes = [
                layer.take(np.arange(bound[part], bound[part + 1]))
                for layer, bound in zip(self.layers, bounds, strict=True)
                if bound[part] < bound[part + 1]
            ]
            yield self._changed(
                self.row_type.concat(self.pages.read(np.arange(start, end))), changes
            )

    def with_layer(self, layer: Layer) -> Table:
        """Layers of like size are merged, so that there are few to look through and each row is seldom moved."""
        layers = [*self.layers, layer]
        while len(layers) > 1 and len(layers[-2]) <= max(4 * len(layers[-1]), _SMALL_LAYER):
            layers[-2:] = [Layer.merge(layers[-2:])]
        return replace(self, layers=tuple(layers))

    def _changed(self, rows: Rows, changes: list[Layer]) -> Rows:
        return (
            Layer.merge([Layer.of(self.row_type, rows), *changes], keep_removed=False).rows
            if changes
            else rows
        )


def places_of(ordered: Ints, wanted: Ints) -> Ints:
    """The places in a sorted array of any of these ascending, distinct values."""
    if len(wanted) > _SMALL_LAYER and len(ordered):
        wanted = wanted[wanted.searchsorted(ordered[0]) : wanted.searchsorted(ordered[-1], "right")]
    return spread(*runs_of(ordered, wanted))
