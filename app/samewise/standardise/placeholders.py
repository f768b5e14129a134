"""Placeholders are values, such as N/A, that stand in for a missing one. This finds listed ones.

`sharing` finds those that no list has, by how many people share them.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.standardise.folding import fold
from samewise.standardise.identifiers import DAMAGED_PATTERN
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.texts import LAST_ASCII, are_digits, blanked, bytes_of, to_bools

# With this many texts or more, it pays to rule most of them out by a few of their bytes.
_FEWEST_WORTH_FILTERING = 200
_PHONE_DIGITS_CHECKED = 5
_FIRST_VISIBLE = ord("!")


@dataclass(frozen=True, order=True)
class Placeholder:
    """A placeholder that was met, with the number of records that had it."""

    kind: PlaceholderKind
    value: str
    records: int
    shared: bool = False
    """Whether it was found because too many people share it, and not because it is listed."""


class Screen:
    """Blanks listed placeholders, and counts those that it meets. Threads may share one."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._met: list[tuple[PlaceholderKind, pa.StringArray]] = []

    def folded(self, texts: pa.StringArray, kind: PlaceholderKind) -> pa.StringArray:
        """Return folded texts with their placeholders made blank."""
        return blanked(texts, self._find(texts, kind))

    def raw(self, texts: pa.StringArray, kind: PlaceholderKind) -> pa.StringArray:
        """Return texts that are not folded, with their placeholders made blank."""
        if len(texts) < _FEWEST_WORTH_FILTERING:
            return blanked(texts, self._find(fold(texts), kind))

        # Only the texts that start as some placeholder does are folded.
        offsets, data = bytes_of(texts)
        rows = np.flatnonzero(offsets[1:] != offsets[:-1])
        starts = offsets[rows]
        second_bytes = data.take(starts + 1, mode="clip")
        second_bytes[offsets[rows + 1] - starts == 1] = 0
        rows = rows[_possible_starts(self._lexicon, kind)[data[starts], second_bytes]]

        is_placeholder = np.zeros(len(texts), bool)
        is_placeholder[rows] = self._find(fold(texts.take(rows)), kind)
        return blanked(texts, is_placeholder)

    def without(self, column: TextColumn, kind: PlaceholderKind, listed: Bools) -> TextColumn:
        """Return the column less the values that `listed` marks, and count those as met."""
        if not listed.any():
            return column
        rows = listed.take(column.codes)
        self._met.append((kind, column.values.take(column.codes[rows])))
        return column.keep(~rows)

    def met(self) -> list[Placeholder]:
        """Return the placeholders that have been made blank so far."""
        totals: Counter[tuple[PlaceholderKind, str]] = Counter()
        for kind, texts in self._met:
            values, counts = texts.value_counts().flatten()
            for value, count in zip(values.to_pylist(), counts.to_pylist(), strict=True):
                totals[kind, value] += count
        return [Placeholder(kind, value, records) for (kind, value), records in totals.items()]

    def _find(self, folded: pa.StringArray, kind: PlaceholderKind) -> Bools:
        """Mark the placeholders among the texts, and count them as met."""
        found = among(folded, listed_values(self._lexicon, kind))
        if _placeholder_pattern(kind):
            patterned = _match_placeholder_pattern(folded, kind)
            if self._lexicon.not_placeholders:
                patterned &= ~among(folded, self._lexicon.not_placeholders)
            found |= patterned
        if found.any():
            self._met.append((kind, folded.filter(pa.array(found))))
        return found


def commonest_first(placeholders: list[Placeholder]) -> list[Placeholder]:
    """Return the placeholders in falling order of their numbers of records."""
    return sorted(placeholders, key=lambda placeholder: (-placeholder.records, placeholder))


def among(texts: pa.StringArray, values: tuple[str, ...]) -> Bools:
    """Mark the texts that equal one of the values."""
    return to_bools(pc.is_in(texts, options=_lookup_options(values)))


@personal_cache(64)
def listed_values(lexicon: Lexicon, kind: PlaceholderKind) -> tuple[str, ...]:
    """Return the lexicon's table of placeholders for a kind, which is worked out only once."""
    return lexicon.placeholder_table(kind)


@personal_cache(64)
def _lookup_options(values: tuple[str, ...]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(values, pa.string()))


@cache
def _placeholder_pattern(kind: PlaceholderKind) -> str:
    """Return a regular expression for the placeholders that no list could hold, or ""."""
    if kind is PlaceholderKind.EMAIL:
        local_parts = "|".join(map(re.escape, word_lists.words("placeholders", "email_local")))
        # NOEMAIL123@ at any domain, or a text with neither an @ nor a dot.
        return f"^(?:(?:{local_parts})[0-9]*@|[^@.]+$)"
    if kind is PlaceholderKind.PHONE:
        one_digit_repeated = "|".join(f"{digit}{{7,}}" for digit in range(10))
        forms = (
            rf"\+?\d{{0,3}}(?:{one_digit_repeated})",
            r"\+?\d{1,3}",  # a calling code alone
            r"0+|9+",
            r"\d(?:[.,]\d+)?E\+?\d+",  # a number that a spreadsheet has rounded
            r"\D+",
        )
        return f"^(?:{'|'.join(forms)})$"
    if kind is PlaceholderKind.IDENTIFIER:
        one_digit_repeated = "|".join(f"{digit}{{6,}}" for digit in range(10))
        return rf"^(?:[A-Z]*(?:0+|9{{6,}})[A-Z]?|{one_digit_repeated}|\D+|{DAMAGED_PATTERN})$"
    return ""


def _match_placeholder_pattern(texts: pa.StringArray, kind: PlaceholderKind) -> Bools:
    pattern = _placeholder_pattern(kind)
    if len(texts) < _FEWEST_WORTH_FILTERING:
        # Arrow compiles the expression on every call, which would be most of one record's cost.
        matches = [bool(re.match(pattern, text, re.ASCII)) for text in texts.to_pylist()]
        return np.array(matches, bool)
    if kind is not PlaceholderKind.PHONE:
        return to_bools(pc.match_substring_regex(texts, pattern))

    is_suspect = ~_are_ordinary_phones(texts)
    suspects = texts.filter(pa.array(is_suspect))
    matched = np.zeros(len(texts), bool)
    matched[is_suspect] = to_bools(pc.match_substring_regex(suspects, pattern))
    return matched


def _are_ordinary_phones(texts: pa.StringArray) -> Bools:
    """Mark the texts that end in several digits, not all the same, which no pattern matches."""
    offsets, data = bytes_of(texts)
    if not len(data):
        return np.zeros(len(texts), bool)
    # The result has a column for each text, which holds its last bytes from the end backwards.
    steps_back = np.arange(1, _PHONE_DIGITS_CHECKED + 1)[:, None]
    last_bytes = data.take(offsets[1:] - steps_back, mode="clip")
    is_long_enough = offsets[1:] - offsets[:-1] >= _PHONE_DIGITS_CHECKED
    is_varied = (last_bytes != last_bytes[0]).any(axis=0)
    return is_long_enough & are_digits(last_bytes).all(axis=0) & is_varied


@personal_cache(8)
def _possible_starts(lexicon: Lexicon, kind: PlaceholderKind) -> Bools:
    """Return a table of whether a text may fold to a placeholder, by its first and second bytes.

    The second byte is 0 for a text that has only one.
    """
    # Folding may change white space, a backtick and anything outside ASCII, so those stay possible.
    possible = np.ones((256, 256), bool)
    possible[_FIRST_VISIBLE:LAST_ASCII, :LAST_ASCII] = False
    possible[ord("`"), :] = True
    changed_by_folding = [*range(_FIRST_VISIBLE), ord("`")]

    for value in listed_values(lexicon, kind):
        if not value[0].isascii():
            continue
        second = value[1:2]
        second_bytes = [*changed_by_folding, *second.encode(), *second.lower().encode()]
        possible[ord(value[0]), second_bytes] = True
        possible[ord(value[0].lower()), second_bytes] = True
    return possible
