"""What screening found, and the words for it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.records import Records
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.core.wording import counted, listed
from samewise.screening.details import DETAILS, IDENTIFIER

# Why an entry removes a row. Where it has several reasons, the first of these is given.
REASONS = (
    *(f"Same {detail.noun} as" for detail in DETAILS),
    "Same name and address as",
    "Same address as",
    "Same name and postcode as",
    "Matched by the settings to",
    "Marked by a reviewer as the same as",
)
# The levels of resources/screening.rules are the three reasons from here on.
FIRST_ADDRESS_REASON = len(DETAILS)
BY_SETTINGS = len(REASONS) - 2
BY_REVIEWER = len(REASONS) - 1

_ROWS_NAMED = 5
WHAT_IS_ENOUGH = (
    "an email, a phone number, an identifier, an address, or a full name with a postcode"
)
_COMPARED_COLUMNS = {
    **{detail.noun: {detail.tag} for detail in DETAILS},
    "address": ADDRESS_TAGS - {Tag.COUNTRY},
    "name": NAME_TAGS | {Tag.COMPANY},
}


@dataclass(frozen=True, eq=False)
class Screened:
    """For each of the `rows`: how many of the `entries` match it, and the best of them.

    `entry` is that one's position in `entries`, and `reason` a position in `REASONS`. A row that
    none matches has -1 for both, and the level NO_MATCH. `incomplete` marks the rows that are in a
    block too large to look through. The thin rows and entries hold too little to match anything.
    """

    rows: Records
    entries: Records
    matches: Ints
    entry: Ints
    level: Ints
    score: Floats
    reason: Ints
    incomplete: Bools
    thin_rows: Ints
    thin_entries: Ints

    @property
    def removed(self) -> Bools:
        """Return, for each row, whether any entry matches it."""
        return self.entry >= 0

    @property
    def unique_ids(self) -> pa.StringArray:
        """Return the unique ID of each row's best entry, or "" if it has none."""
        return self._of_best_entry(self.entries.unique_ids().combine_chunks(), self.entry)

    @property
    def sources(self) -> pa.StringArray:
        """Return the source of each row's best entry, or "" if it has none."""
        names = pa.array([source.name for source in self.entries.sources], pa.string())
        return self._of_best_entry(names, self.entries.source_of(self.entry))

    @property
    def explanations(self) -> pa.StringArray:
        """Return, for each row, which entry removes it and why, or "" if none does."""
        reasons = self._of_best_entry(pa.array(REASONS), self.reason)
        sentences = pc.binary_join_element_wise(
            reasons, "entry", self.unique_ids, "of", self.sources, " "
        )
        return pc.if_else(self.removed, sentences, "")

    def warnings(self) -> list[str]:
        """Return a sentence for each way in which someone who is listed may have stayed in."""
        against = listed([source.name for source in self.entries.sources], "and")
        warnings = []
        if len(self.thin_entries):
            thin = _counted_by_source(self.entries, self.thin_entries, "entry", "entries")
            warnings.append(f"Too thin to remove anyone: {thin}. An entry needs {WHAT_IS_ENOUGH}.")
        if len(self.thin_rows):
            thin = _counted_by_source(self.rows, self.thin_rows, "row", "rows")
            warnings.append(f"Too thin to be checked: {thin}.")

        lacking = _columns_lacking(self.rows, self.entries)
        if lacking:
            warnings.append(f"The list has no {listed(lacking)} column to compare with {against}.")

        unchecked = int(np.count_nonzero(self.incomplete & ~self.removed))
        if unchecked:
            warnings.append(
                f"For {counted(unchecked, 'row')}, too many entries share the same details "
                f"to look through, so someone on {against} may have stayed in."
            )
        return warnings

    def _of_best_entry(self, texts: pa.StringArray, positions: Ints) -> pa.StringArray:
        """Return the text at each removed row's position, and "" for the other rows."""
        return texts.take(pa.array(positions, mask=~self.removed)).fill_null("")


def _counted_by_source(records: Records, rows: Ints, noun: str, plural: str) -> str:
    """Return words such as "2 entries of tps (rows 4, 17)", which hold no record values."""
    sources = records.source_of(rows)
    phrases = []
    for index in np.unique(sources):
        numbers = rows[sources == index] - records.starts[index] + 1
        named = [str(number) for number in numbers[:_ROWS_NAMED]]
        if len(numbers) > _ROWS_NAMED:
            named.append("…")
        label = "row" if len(numbers) == 1 else "rows"
        count = counted(len(numbers), noun, plural)
        phrases.append(f"{count} of {records.sources[index].name} ({label} {', '.join(named)})")
    return listed(phrases, "and")


def _columns_lacking(rows: Records, entries: Records) -> list[str]:
    """Return the kinds of column that the entries have and the rows lack."""
    row_tags = _tags_of(rows)
    entry_tags = _tags_of(entries)
    lacking = [
        noun
        for noun, tags in _COMPARED_COLUMNS.items()
        if tags & entry_tags and not tags & row_tags
    ]

    row_kinds = IDENTIFIER.kinds(rows)
    if row_kinds and "" not in row_kinds:
        other_kinds = IDENTIFIER.kinds(entries) - row_kinds - {""}
        lacking += [f'"{kind}" identifier' for kind in sorted(other_kinds)]
    return lacking


def _tags_of(records: Records) -> set[Tag]:
    return {tagged.tag for source in records.sources for tagged in source.tags}
