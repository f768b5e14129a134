"""This comparator finds a forename and a surname that were typed in each other's columns."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.rules.comparators.forenames import ANY_NAME_MATCH
from samewise.rules.comparators.records import (
    ComparedColumns,
    RecordComparator,
    RecordPairs,
    take_codes,
)
from samewise.rules.comparators.results import COMMON_OUTCOMES, Outcome, Result
from samewise.rules.comparators.values import words
from samewise.standardise.vocabulary import Element, Modifier

TRANSPOSED = Outcome(
    "Transposed",
    "are swapped with the other part of the name",
    "Forename and surname have changed places.",
    is_rare=True,
)


class TransposedNames(RecordComparator):
    """Its own outcomes read the forenames and the surname, whichever element the test names."""

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Return the two outcomes that are tested on whole records, then the common ones."""
        return (TRANSPOSED, ANY_NAME_MATCH, *COMMON_OUTCOMES)

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether both names are swapped, or for AnyNameMatch whether either is."""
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
        return forwards

    def other_columns(self, modifier: Modifier) -> list[tuple[Element, Modifier]]:
        """Return the plain forenames, and the surname under the test's modifier."""
        return [(Element.FORENAMES, Modifier.DEFAULT), (Element.SURNAME, modifier)]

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
        name_columns.append(TextColumn(first_forenames, split.all.texts.values))
        name_columns.append(columns.elements.column(Element.SURNAME, modifier, group))

    # If the two groups are the same, the first two columns are also the last two.
    codes = [column.codes for column in share_values(name_columns)]
    return _Names(codes[0], codes[1], codes[-2], codes[-1])


def _are_equal(left_column: Ints, left_rows: Ints, right_column: Ints, right_rows: Ints) -> Bools:
    """Return whether the two names of each pair are equal and not blank."""
    left = take_codes(left_column, left_rows)
    return (left == take_codes(right_column, right_rows)) & (left != 0)


TRANSPOSED_NAME_COMPARE = TransposedNames(
    "TransposedNameCompare",
    "swapped names",
    "Compares each record's forenames with the other's surname. "
    "AnyNameMatch holds if either record's first forename is the other's surname.",
    elements=(Element.FORENAMES, Element.SURNAME, Element.FULL_NAME),
)
