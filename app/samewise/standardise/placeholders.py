"""Values that stand in for a missing one: those that are listed, and those that too many people share."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise import word_lists
from samewise.arrays import Bools, Ints, run_lengths, starts_run
from samewise.columns import TextColumn
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Kind, Lexicon
from samewise.standardise.texts import blanked, bytes_of, to_bools

_FEWEST_SHARERS = 8
_WORTH_SIFTING = 200


@dataclass(frozen=True, order=True)
class Placeholder:
    kind: Kind
    value: str
    records: int
    shared: bool = False
    """Found because too many people share it, not because it is listed."""


class Screen:
    """Blanks listed placeholders, and counts those that it meets. Threads may share one."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._met: list[tuple[Kind, pa.StringArray]] = []

    def folded(self, texts: pa.StringArray, kind: Kind) -> pa.StringArray:
        return blanked(texts, self._find(texts, kind))

    def raw(self, texts: pa.StringArray, kind: Kind) -> pa.StringArray:
        """Folds only the texts that start as some placeholder does."""
        if len(texts) < _WORTH_SIFTING:
            return blanked(texts, self._find(fold(texts), kind))
        offsets, data = bytes_of(texts)
        rows = np.flatnonzero(offsets[1:] != offsets[:-1])
        starts, ends = offsets[rows], offsets[rows + 1]
        second = data[np.minimum(starts + 1, ends - 1)] * (ends - starts > 1)
        rows = rows[_possible_starts(self._lexicon, kind)[data[starts], second]]
        found = np.zeros(len(texts), bool)
        found[rows] = self._find(fold(texts.take(rows)), kind)
        return blanked(texts, found)

    def without(self, column: TextColumn, kind: Kind, listed: Bools) -> TextColumn:
        """The column less the values that are marked as listed."""
        if not listed.any():
            return column
        rows = listed.take(column.codes)
        self._met.append((kind, column.values.take(column.codes[rows])))
        return column.keep(~rows)

    def met(self) -> list[Placeholder]:
        counts: Counter[tuple[Kind, str]] = Counter()
        for kind, texts in self._met:
            values, numbers = texts.value_counts().flatten()
            counts.update({(kind, v): n for v, n in zip(values.to_pylist(), numbers.to_pylist(), strict=True)})
        return [Placeholder(kind, value, records) for (kind, value), records in counts.items()]

    def _find(self, texts: pa.StringArray, kind: Kind) -> Bools:
        found = _listed_among(texts, self._lexicon, kind)
        if found.any():
            self._met.append((kind, texts.filter(pa.array(found))))
        return found


def commonest_first(found: list[Placeholder]) -> list[Placeholder]:
    return sorted(found, key=lambda placeholder: (-placeholder.records, placeholder))


def among(texts: pa.StringArray, values: tuple[str, ...]) -> Bools:
    return to_bools(pc.is_in(texts, options=_lookup(values)))


def widely_shared(kind: Kind, column: TextColumn, owners: Ints) -> dict[str, int]:
    """The values that too many different owners give, with their counts. Owner 0 is unknown, and counts as one."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    counts[0] = 0
    if kind is Kind.DATE:
        limits = _most_born_on(column.values, counts)
    else:
        limits = np.full(len(counts), max(_FEWEST_SHARERS, round(2 * math.log10(len(column) + 1))))
    rows = np.flatnonzero((counts >= limits).take(column.codes))
    if not len(rows):
        return {}
    pairs = np.sort(column.codes[rows].astype(np.int64) << 32 | owners[rows])
    pair_starts = np.flatnonzero(starts_run(pairs))
    codes = pairs[pair_starts] >> 32
    starts = np.flatnonzero(starts_run(codes))
    sharers, codes = run_lengths(starts, len(codes)), codes[starts]
    # Many copies of one customer bring many misspellings, but most copies still agree.
    largest = np.maximum.reduceat(run_lengths(pair_starts, len(pairs)) * (pairs[pair_starts] << 32 != 0), starts)
    shared = codes[(sharers >= limits[codes]) & (2 * largest <= counts[codes])]
    return {column.values[code].as_py(): int(counts[code]) for code in shared}


def _most_born_on(dates: pa.StringArray, counts: Ints) -> Ints:
    """For each date, a count far beyond what the other dates of its year make likely."""
    years = TextColumn.encode(pc.utf8_slice_codeunits(dates, 0, 4)).codes
    others = np.bincount(years, counts)[years] - counts
    other_days = np.bincount(years, counts > 0)[years] - 1
    usual = others / np.maximum(other_days, 1)
    return np.maximum(_FEWEST_SHARERS + 4 * usual, counts.sum() / 1000).astype(np.int64)


def _listed_among(texts: pa.StringArray, lexicon: Lexicon, kind: Kind) -> Bools:
    found = among(texts, listed_values(lexicon, kind))
    if pattern := _pattern(kind):
        if len(texts) >= _WORTH_SIFTING:
            matched = _may_be_patterned(texts, kind)
            tried = texts if matched.all() else texts.filter(pa.array(matched))
            matched[matched.copy()] = to_bools(pc.match_substring_regex(tried, pattern))
        else:
            # Arrow compiles the expression on every call, which would be most of the cost of one record.
            matched = np.array([bool(re.match(pattern, text, re.ASCII)) for text in texts.to_pylist()], bool)
        found |= matched & ~among(texts, lexicon.not_placeholders) if lexicon.not_placeholders else matched
    return found


def _may_be_patterned(texts: pa.StringArray, kind: Kind) -> Bools:
    """Most phones are long and end in five digits that are not all one, so no pattern can match them."""
    offsets, data = bytes_of(texts)
    if kind is not Kind.PHONE or not len(data):
        return np.ones(len(texts), bool)
    ends = data.take(offsets[1:] - np.arange(1, 6)[:, None], mode="clip")
    ordinary = (ends - np.uint8(ord("0")) < 10).all(axis=0) & (ends != ends[0]).any(axis=0)
    return ~ordinary | (offsets[1:] - offsets[:-1] < len(ends))


@lru_cache(64)
def listed_values(lexicon: Lexicon, kind: Kind) -> tuple[str, ...]:
    return lexicon.placeholder_table(kind)


@lru_cache(64)
def _lookup(values: tuple[str, ...]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(values, pa.string()))


@lru_cache
def _pattern(kind: Kind) -> str:
    if kind is Kind.EMAIL:
        local_parts = "|".join(map(re.escape, word_lists.words("placeholders", "email_local")))
        return f"^(?:(?:{local_parts})[0-9]*@|[^@.]+$)"
    if kind is Kind.PHONE:
        one_digit = "|".join(f"{digit}{{7,}}" for digit in range(10))
        return rf"^(?:\+?\d{{0,3}}(?:{one_digit})|\+?\d{{1,3}}|0+|9+|\d(?:[.,]\d+)?E\+?\d+|\D+)$"
    return ""


@lru_cache(8)
def _possible_starts(lexicon: Lexicon, kind: Kind) -> Bools:
    """By first and second byte (0 if there is none): whether a text may fold to a placeholder."""
    possible = np.ones((256, 256), bool)
    possible[33:127, :127] = False
    possible[ord("`"), :] = True
    for value in listed_values(lexicon, kind):
        for first in {value[0], value[0].lower()} if value[0].isascii() else ():
            possible[ord(first), [*range(33), ord("`"), *(value[1:2] + value[1:2].lower()).encode()]] = True
    return possible
