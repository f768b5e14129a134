"""Deaths that are noted in a name, as in "The Late John Smith" and "John Smith (Deceased)"."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.export.flags.parties import main_name_columns
from samewise.standardise.names.deaths import DEATH_NOTE, SURNAME_LIKE_A_NOTE
from samewise.standardise.texts import to_bools

NOTED_IN_NAME = "a death noted in the name"
"""As the value of a flag, it stands for every name that says that its person has died."""

# These patterns are for Arrow, and read the names as they were written.

# "Rip" is a name too, so "RIP" counts only after a name in mixed case, or after two words.
_RIP = r"([a-z]|\pL\W+\pL+)\W+RIP\W*$"
# In "Mrs Smith and the late Mr Smith", or "Widow of J Smith (dec'd)", someone is alive.
_SOMEONE_ELSE = (
    r"(?i)[&+]|\b(?:and|und|et|c/o|not|widow|widower|wife|husband|spouse|partner|son|daughter"
    r"|mother|father|witwe|veuve|ltd|limited|plc|inc|llc)\b"
    r"|\pL\W+\pL+\W+(?:as )?exec\w+ (?:of|to|for)\b"
)


def noted_deaths(source: Source, column: str) -> Bools:
    """Mark the rows in which one column of the name says that the row's person has died."""
    names = source.table[column].combine_chunks()
    noted = to_bools(pc.match_substring_regex(names, f"{DEATH_NOTE}|{_RIP}")).copy()
    rows = np.flatnonzero(noted)
    if not len(rows):
        return noted

    if not _is_title(source, column):
        is_name = pc.match_substring_regex(names.take(rows), SURNAME_LIKE_A_NOTE)
        noted[rows] &= ~to_bools(is_name)
    for part in main_name_columns(source):
        parts = source.table[part].take(rows).combine_chunks()
        noted[rows] &= ~to_bools(pc.match_substring_regex(parts, _SOMEONE_ELSE))
    return noted


def without_death_notes(records: Records) -> tuple[Records, Bools]:
    """Return the records with the notes of deaths taken out of their names, and the rows changed.

    "The Late John Smith" can then be seen to be the same person as "John Smith".
    """
    sources = []
    changed = np.zeros(len(records), bool)
    for start, source in zip(records.starts, records.sources, strict=False):
        table = source.table
        for column in main_name_columns(source):
            noted = noted_deaths(source, column)
            if noted.any():
                names = _cleaned(table[column].combine_chunks(), noted)
                table = table.set_column(table.column_names.index(column), column, names)
                changed[start : start + len(source)] |= noted
        sources.append(replace(source, table=table))

    if not changed.any():
        return records, changed
    return Records(tuple(sources)), changed


def _cleaned(names: pa.StringArray, noted: Bools) -> pa.StringArray:
    mask = pa.array(noted)
    cleaned = pc.replace_substring_regex(names.filter(mask), DEATH_NOTE, " ")
    cleaned = pc.replace_substring_regex(cleaned, _RIP, r"\1")
    return pc.replace_with_mask(names, mask, pc.utf8_trim(cleaned, " ,-–"))


def _is_title(source: Source, column: str) -> bool:
    return any(tagged.column == column and tagged.tag is Tag.TITLE for tagged in source.tags)
