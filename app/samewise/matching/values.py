"""The distinct values of a compared column, and the facts about each that comparators read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.arrays import Bools, Hashes, Ints
from samewise.columns import TextColumn
from samewise.matching.alternatives import Alternatives
from samewise.matching.memo import Memo
from samewise.standardise.addresses.postcodes import split_postcodes
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.forenames import known_forenames, root_names
from samewise.standardise.tokens import places_in

Fact = TypeVar("Fact")
# Letters and digits get a bit each. Bytes of other characters get none, so that one edit changes at most two bits.
_CHARACTER_BITS = np.array([1 << (byte - 32) if 32 <= byte < 96 else 0 for byte in range(256)], np.uint64)
_TEXTS_AT_ONCE = 1 << 15


class Values:
    """Texts by code, 0 being the blank. A fact is worked out for all of them when it is first read."""

    def __init__(self, texts: pa.StringArray, lexicon: Lexicon) -> None:
        self.texts = texts
        self.lexicon = lexicon
        self._facts: Memo[tuple[Any, ...], Any] = Memo(self._work_out)

    def fact(self, function: Callable[..., Fact], *arguments: object) -> Fact:
        return self._facts[function, *arguments]

    def strings(self, codes: Ints) -> NDArray[np.object_]:
        return self.texts.take(codes).to_numpy(zero_copy_only=False)

    def _work_out(self, call: tuple[Any, ...]) -> Any:
        return call[0](self, *call[1:])


class Words(NamedTuple):
    """Codes in `all.texts`."""

    all: Alternatives
    first: Ints
    second: Ints
    lengths: Ints
    initials: Ints


class Premises(NamedTuple):
    """7 is 7 to 7. What is no number has a `low` of -1."""

    low: Ints
    high: Ints
    letters: Ints


class Dates(NamedTuple):
    """A part that is missing is 0. `days` counts from 1970, and means something only where `whole`."""

    year: Ints
    month: Ints
    day: Ints
    days: Ints
    whole: Bools


class Forenames(NamedTuple):
    """For each code of a word: whether it is a known forename, and its roots."""

    known: Bools
    root_codes: Ints
    roots: Alternatives


def lengths(values: Values) -> Ints:
    return pc.utf8_length(values.texts).to_numpy()


def character_sets(values: Values) -> Hashes:
    """A bit for each character that occurs in a value."""
    sets = np.empty(len(values.texts), np.uint64)
    for start in range(0, len(sets), _TEXTS_AT_ONCE):
        # The added byte has no bit, and keeps reduceat from meeting an empty value.
        ended = pc.binary_join_element_wise(values.texts[start : start + _TEXTS_AT_ONCE], "\n", "")
        offsets = np.frombuffer(ended.buffers()[1], np.int32, len(ended) + 1)
        bits = _CHARACTER_BITS.take(np.frombuffer(ended.buffers()[2], np.uint8, offsets[-1]))
        sets[start : start + len(ended)] = np.bitwise_or.reduceat(bits, offsets[:-1])
    return sets


def encoded(values: Values, encoding: Callable[[pa.StringArray], pa.StringArray]) -> Ints:
    return TextColumn.encode(encoding(values.texts)).codes


def words(values: Values) -> Words:
    split = Alternatives.split(values.texts, " ")
    initials = TextColumn.encode(pc.utf8_slice_codeunits(split.texts.values, 0, 1)).codes
    return Words(split, split.nth(0), split.nth(1), split.texts.lengths(), initials)


def forenames(values: Values) -> Forenames:
    texts = values.fact(words).all.texts.values
    known = places_in(texts, known_forenames(values.lexicon)) >= 0
    roots = TextColumn.encode(root_names(pc.if_else(known, texts, ""), values.lexicon))
    return Forenames(known, roots.codes, Alternatives.split(roots.values))


def postcode_parts(values: Values) -> tuple[Ints, Ints]:
    first, second = split_postcodes(values.texts)
    return TextColumn.encode(first).codes, TextColumn.encode(second).codes


def premises(values: Values) -> Premises:
    shape = r"^(?P<low>\d{1,9}) ?(?P<letters>[A-Z]{0,2})(?: ?- ?(?P<high>\d{1,9})[A-Z]?)?$"
    low, letters, high = pc.extract_regex(values.texts, shape).flatten()
    lows, highs = _numbers(low, -1), _numbers(high, -1)
    # "112-14" is short for 112 to 114.
    scale = 10 ** pc.utf8_length(high).fill_null(0).to_numpy().astype(np.int64)
    highs = np.where((highs >= 0) & (highs < lows), lows - lows % scale + highs, highs)
    return Premises(lows, np.maximum(lows, highs), TextColumn.encode(letters).codes)


def dates(values: Values) -> Dates:
    shape = r"^(?P<year>\d{4})(?:-(?P<month>\d\d)(?:-(?P<day>\d\d))?)?$"
    year, month, day = (_numbers(part, 0) for part in pc.extract_regex(values.texts, shape).flatten())
    first_of_month = ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]")
    whole = (year > 0) & (month > 0) & (month <= 12) & (day > 0)
    return Dates(year, month, day, first_of_month.astype(np.int64) + day - 1, whole)


def _numbers(digits: pa.StringArray, missing: int) -> Ints:
    return pc.if_else(pc.equal(digits, ""), None, digits).cast(pa.int64()).fill_null(missing).to_numpy()
