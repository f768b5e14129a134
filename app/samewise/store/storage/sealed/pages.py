"""Finding rows in a table's pages, which hold them in key order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from samewise.core.arrays import Ints, distinct, spread
from samewise.core.progress import chunks
from samewise.store.storage.arrays import indices_of
from samewise.store.storage.rows import Rows, RowType

_PAGES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Pages:
    """The `SavedRows` of one table. `read` returns the rows of the pages at some indices."""

    row_type: RowType
    first_keys: Ints
    last_keys: Ints
    read: Callable[[Ints], list[Rows]]

    def find(self, keys: Ints) -> Rows:
        """Return the rows that have any of these distinct, ascending keys."""
        # The rows of one key can run over several pages, so each key gives a range of them.
        starts = np.searchsorted(self.last_keys, keys)
        ends = np.searchsorted(self.first_keys, keys, "right")
        page_indices = distinct(spread(starts, ends - starts))

        found = []
        for group in chunks(len(page_indices), _PAGES_AT_ONCE):
            rows = self.row_type.concat(self.read(page_indices[group]))
            page_keys = self.row_type.numbers(rows, "key")
            found.append(rows.take(indices_of(page_keys, keys)))
        return self.row_type.concat(found)

    def parts(self) -> Iterator[Rows]:
        """Yield all the rows, a group of pages at a time."""
        page_bounds = [0, *self._cuts(), len(self.first_keys)]
        for first_page, end_page in pairwise(page_bounds):
            yield self.row_type.concat(self.read(np.arange(first_page, end_page)))

    def _cuts(self) -> Ints:
        """Return where to cut the pages into groups, so that no key is in two groups."""
        possible = np.flatnonzero(self.first_keys[1:] != self.last_keys[:-1]) + 1
        # Keep the first possible cut at or after each multiple of the group size.
        group_numbers = possible // _PAGES_AT_ONCE
        return possible[np.diff(group_numbers, prepend=0) > 0]
