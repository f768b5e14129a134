"""Finds the town that most records give for each postcode."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, find, run_lengths, starts_run
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts
from samewise.standardise.texts import rewrite, to_bools

_ZIP_LENGTH = 5
_EXTENDED_ZIP_LENGTH = 9


@dataclass(frozen=True, eq=False)
class PostcodeTowns:
    """A table of postcodes, each with a town."""

    postcodes: Hashes
    """A hash of each row's country and postcode, or 0 if the row has no postcode."""
    towns: TextColumn

    @staticmethod
    def of(countries: TextColumn, postcodes: TextColumn, towns: TextColumn) -> PostcodeTowns:
        """Return the table for rows with these countries, standard postcodes and towns."""
        # A ZIP+4 lies in the town of its ZIP, which far more records give.
        is_extended = to_bools(pc.ascii_is_decimal(postcodes.values))
        is_extended &= postcodes.lengths() == _EXTENDED_ZIP_LENGTH
        areas = rewrite(
            postcodes.values,
            is_extended,
            lambda zips: pc.utf8_slice_codeunits(zips, 0, _ZIP_LENGTH),
        )
        area_hashes = hash_texts(areas).take(postcodes.codes)
        hashes = combine(countries.hashes.take(countries.codes), area_hashes)
        return PostcodeTowns(np.where(postcodes.populated, hashes, np.uint64(0)), towns)

    @staticmethod
    def concat(parts: Iterable[PostcodeTowns]) -> PostcodeTowns:
        """Return the rows of all the parts, of which there may be none."""
        empty = PostcodeTowns(np.zeros(0, np.uint64), TextColumn.blank(0))
        tables = [empty, *parts]
        postcodes = np.concatenate([table.postcodes for table in tables])
        return PostcodeTowns(postcodes, TextColumn.concat([table.towns for table in tables]))

    def pairs(self) -> Hashes:
        """Return a hash of each row's postcode and town together."""
        return combine(self.postcodes, self.towns.hashes.take(self.towns.codes))

    def select(self, wanted: Bools) -> PostcodeTowns:
        """Return only the marked rows."""
        rows = np.flatnonzero(wanted)
        return PostcodeTowns(self.postcodes[rows], self.towns.take(rows))

    def commonest(self) -> PostcodeTowns:
        """Return one row for each postcode, in order of hash, with the town given most often.

        Of towns that are given equally often, the first in the alphabet wins.
        """
        given = self.select((self.postcodes != 0) & self.towns.populated)
        town_ranks = pc.rank(given.towns.values).to_numpy().take(given.towns.codes)

        # Sorting by postcode and then by town makes a run of each pair.
        order = np.lexsort((town_ranks, given.postcodes))
        postcodes = given.postcodes[order]
        starts = np.flatnonzero(starts_run(postcodes) | starts_run(town_ranks[order]))

        # The sort is stable, so runs of equal length stay in the order of their towns.
        longest_first = starts[np.lexsort((-run_lengths(starts, len(order)), postcodes[starts]))]
        winners = order[longest_first[starts_run(postcodes[longest_first])]]
        return PostcodeTowns(given.postcodes[winners], given.towns.take(winners))

    def towns_at(self, postcodes: Hashes) -> TextColumn:
        """Return the town for each postcode, or a blank. The table must come from `commonest`."""
        rows, found = find(self.postcodes, postcodes)
        if not found.any():
            return TextColumn.blank(len(postcodes))
        return self.towns.take(rows).keep(found)
