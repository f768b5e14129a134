"""This comparator finds a forename and a surname that were typed in each other's columns."""

from __future__ import annotations

import operator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.rules.comparators.forenames import ANY_NAME_MATCH
from samewise.rules.comparators.records import (
    ComparedColumns,
    RecordComparator,
    RecordPairs,
    Side,
    take_codes,
)
from samewise.rules.comparators.results import COMMON_OUTCOMES, Outcome, Result
from samewise.rules.comparators.values import Values, words
from samewise.standardise.names.romanising import romanised
from samewise.standardise.texts import BLANK, byte_set, bytes_of, marks, to_bools, without_bytes
from samewise.standardise.vocabulary import Element, Modifier

TRANSPOSED = Outcome(
    "Transposed",
    "are swapped with the other part of the name",
    "Forename and surname have changed places, or the whole name is divided at another place: "
    "Wei Ming Tan and Tan Weiming.",
    is_rare=True,
)

_GAPS = byte_set(" -'")
# Cubes are far enough apart that few sets of letters have the same sum.
_BYTE_WEIGHTS = np.arange(256, dtype=np.int64) ** 3


class TransposedNames(RecordComparator):
    """Its own outcomes read the forenames and the surname, whichever element the test names.

    Swapped names count as the same, as names that sound alike do for a phonetic comparator.
    """

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Return the two outcomes that are tested on whole records, then the common ones."""
        return (TRANSPOSED, ANY_NAME_MATCH, *COMMON_OUTCOMES)

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether both names are swapped, or for AnyNameMatch whether either is."""
        if result is Outcome.EXACT_MATCH:
            return pairs.compare_values(result) | self.holds_for_records(TRANSPOSED, pairs)
        if result is Outcome.NO_MATCH:
            return pairs.compare_values(result) & ~self.holds_for_records(TRANSPOSED, pairs)
        if result in COMMON_OUTCOMES:
            return pairs.compare_values(result)
        names = pairs.columns.fact(_names, pairs.modifier, pairs.left.group, pairs.right.group)
        left_rows = pairs.left.rows
        right_rows = pairs.right.rows

        forwards = _are_equal(names.left_forename, left_rows, names.right_surname, right_rows)
        if result is ANY_NAME_MATCH:
            backwards = _are_equal(names.left_surname, left_rows, names.right_forename, right_rows)
            return forwards | backwards

        # Few pairs agree one way, so only those are tried the other way.
        tried = forwards.nonzero()[0]
        forwards[tried] = _are_equal(
            names.left_surname, left_rows[tried], names.right_forename, right_rows[tried]
        )
        return forwards | _are_divided_otherwise(pairs)

    def other_columns(
        self, results: tuple[Result, ...], modifier: Modifier
    ) -> list[tuple[Element, Modifier]]:
        """Return the plain forenames and surname, and the surname under the test's modifier."""
        return [
            (Element.FORENAMES, Modifier.DEFAULT),
            (Element.SURNAME, Modifier.DEFAULT),
            (Element.SURNAME, modifier),
        ]

    def phrase(self, result: Result, element: Element) -> str:
        """Return what the result asks of two values, allowing for a swap."""
        if result is Outcome.EXACT_MATCH:
            return "are the same, as given or swapped"
        if result is Outcome.NO_MATCH:
            return "differ, as given and swapped"
        return super().phrase(result, element)

    def whole_finding(self, results: tuple[Result, ...], holds: bool) -> str | None:
        """Return a sentence that names both the forename and the surname."""
        if results == (TRANSPOSED,):
            verb = "are" if holds else "are not"
            return f"Forename and surname {verb} swapped"
        if results == (ANY_NAME_MATCH,):
            which = "One" if holds else "Neither"
            return f"{which} record's forename is the other's surname"
        return None


class _Names(NamedTuple):
    """These are each record's first forename and surname, as codes of one list of values."""

    left_forename: Ints
    left_surname: Ints
    right_forename: Ints
    right_surname: Ints


def _names(
    columns: ComparedColumns, modifier: Modifier, left_group: str, right_group: str
) -> _Names:
    forenames = columns.of(Element.FORENAMES, Modifier.DEFAULT)
    split = forenames.values.fact(words)

    name_columns = []
    for group in dict.fromkeys([left_group, right_group]):
        first_forenames = split.first.take(forenames.codes(group)).astype(np.int32)
        name_columns.append(TextColumn(first_forenames, split.all.texts.values).map(romanised))
        name_columns.append(
            columns.elements.column(Element.SURNAME, modifier, group).map(romanised)
        )

    # If the two groups are the same, the first two columns are also the last two.
    codes = [column.codes for column in share_values(name_columns)]
    return _Names(codes[0], codes[1], codes[-2], codes[-1])


def _letters(values: Values) -> pa.StringArray:
    """Return each value's letters, in the Latin script where it has a Latin form."""
    offsets, data = bytes_of(romanised(values.texts))
    return without_bytes(offsets, data, marks(data, _GAPS))


def _letter_sums(values: Values) -> Ints:
    """Return for each value a sum that is the same for its letters in any order."""
    offsets, data = bytes_of(values.fact(_letters))
    running_total = np.append(0, _BYTE_WEIGHTS.take(data).cumsum())
    return np.diff(running_total.take(offsets))


def _name_sums(columns: ComparedColumns, group: str) -> Ints:
    """Return the sum of the letters of each record's forenames and surname."""
    total = np.zeros(len(columns.elements), np.int64)
    for element in (Element.FORENAMES, Element.SURNAME):
        column = columns.of(element, Modifier.DEFAULT)
        total += column.values.fact(_letter_sums).take(column.codes(group))
    return total


def _are_divided_otherwise(pairs: RecordPairs) -> Bools:
    """Return whether the surnames differ, but the names are the same ring of letters."""
    left_sums = pairs.columns.fact(_name_sums, pairs.left.group).take(pairs.left.rows)
    right_sums = pairs.columns.fact(_name_sums, pairs.right.group).take(pairs.right.rows)
    found = left_sums == right_sums
    tried = np.flatnonzero(found)

    def letters_of(element: Element, side: Side, chosen: Ints) -> pa.StringArray:
        column = pairs.columns.of(element, Modifier.DEFAULT)
        codes = take_codes(column.codes(side.group), side.rows[chosen])
        return column.values.fact(_letters).take(codes)

    left_surnames = letters_of(Element.SURNAME, pairs.left, tried)
    right_surnames = letters_of(Element.SURNAME, pairs.right, tried)
    found[tried] = to_bools(pc.not_equal(left_surnames, right_surnames))

    # Very few pairs are left. One ring is the same as another if it is in that one written twice.
    tried = np.flatnonzero(found)
    rings = []
    for side in (pairs.left, pairs.right):
        forenames = letters_of(Element.FORENAMES, side, tried)
        surnames = letters_of(Element.SURNAME, side, tried)
        rings.append(pc.binary_join_element_wise(forenames, surnames, BLANK))
    twice = pc.binary_repeat(rings[0], 2)
    found[tried] = list(map(operator.contains, twice.to_pylist(), rings[1].to_pylist()))
    return found


def _are_equal(left_column: Ints, left_rows: Ints, right_column: Ints, right_rows: Ints) -> Bools:
    """Return whether the two names of each pair are equal and not blank."""
    left = take_codes(left_column, left_rows)
    return (left == take_codes(right_column, right_rows)) & (left != 0)


TRANSPOSED_NAME_COMPARE = TransposedNames(
    "TransposedNameCompare",
    "swapped names",
    "Compares each record's forenames with the other's surname. "
    "ExactMatch holds for equal names and for swapped ones. "
    "AnyNameMatch holds if either record's first forename is the other's surname.",
    elements=(Element.FORENAMES, Element.SURNAME, Element.FULL_NAME),
    compares_text=False,
)
