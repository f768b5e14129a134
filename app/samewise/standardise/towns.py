"""The town that most records give for each postcode."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Bools, Hashes, find, run_lengths, starts_run
from samewise.columns import TextColumn
from samewise.hashing import combine, hash_texts
from samewise.standardise.texts import rewrite, to_bools


@dataclass(frozen=True, eq=False)
class Places:
    """For each row, a hash of its country and postcode (0 if it has no postcode) and the town that it gives."""

    postcodes: Hashes
    towns: TextColumn

    @staticmethod
    def of(countries: TextColumn, postcodes: TextColumn, towns: TextColumn) -> Places:
        # A ZIP+4 lies in the town of its ZIP, which far more records give.
        extended = to_bools(pc.ascii_is_decimal(postcodes.values)) & (postcodes.lengths() == 9)
        areas = rewrite(postcodes.values, extended, lambda zips: pc.utf8_slice_codeunits(zips, 0, 5))
        hashes = combine(countries.hashes.take(countries.codes), hash_texts(areas).take(postcodes.codes))
        return Places(hashes * postcodes.populated, towns)

    @staticmethod
    def concat(parts: Iterable[Places]) -> Places:
        parts = [Places(np.zeros(0, np.uint64), TextColumn.blank(0)), *parts]
        return Places(np.concatenate([p.postcodes for p in parts]), TextColumn.concat([p.towns for p in parts]))

    def pairs(self) -> Hashes:
        return combine(self.postcodes, self.towns.hashes.take(self.towns.codes))

    def select(self, wanted: Bools) -> Places:
        rows = np.flatnonzero(wanted)
        return Places(self.postcodes[rows], self.towns.take(rows))

    def commonest(self) -> Places:
        """One row for each postcode, ascending. Of towns given equally often, the first in the alphabet wins."""
        given = self.select((self.postcodes != 0) & self.towns.populated)
        ranks = pc.rank(given.towns.values).to_numpy().take(given.towns.codes)
        order = np.lexsort((ranks, given.postcodes))
        postcodes = given.postcodes[order]
        starts = np.flatnonzero(starts_run(postcodes) | starts_run(ranks[order]))
        by_count = starts[np.lexsort((-run_lengths(starts, len(order)), postcodes[starts]))]
        winners = order[by_count[starts_run(postcodes[by_count])]]
        return Places(given.postcodes[winners], given.towns.take(winners))

    def towns_at(self, postcodes: Hashes) -> TextColumn:
        """The town for each postcode, in a table that `commonest` made."""
        places, found = find(self.postcodes, postcodes)
        return self.towns.take(places).keep(found) if found.any() else TextColumn.blank(len(postcodes))
