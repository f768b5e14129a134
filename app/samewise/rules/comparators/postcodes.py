"""This comparator reads the two parts of a postcode or a ZIP code."""

from __future__ import annotations

from typing import NamedTuple

import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values, share_part
from samewise.standardise.addresses.postcodes import split_postcodes
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element

PART1_MATCH = Outcome(
    "Part1Match",
    "share their first part",
    "The outward codes, or the five-digit ZIP codes, are equal.",
)
PART2_MATCH = Outcome(
    "Part2Match", "share their second part", "The inward codes, or the +4 codes, are equal."
)
POSTCODE_COMPATIBLE = Outcome(
    "PostcodeCompatible",
    "agree but one lacks its second part",
    "LS9 8AA and LS9.",
    denial="differ",
)
DIGITS_FIRST = Outcome(
    "DigitsFirst",
    "start with digits",
    "Both start with a digit, as ZIP codes do and British postcodes do not.",
)


class _Parts(NamedTuple):
    """This has a code for each part of each postcode, or 0 where it lacks that part."""

    first: Ints
    second: Ints


def _parts(values: Values) -> _Parts:
    first, second = split_postcodes(values.texts)
    return _Parts(TextColumn.encode(first).codes, TextColumn.encode(second).codes)


def _share_first_part(values: Values, left: Ints, right: Ints) -> Bools:
    return share_part(values.fact(_parts).first, left, right)


def _share_second_part(values: Values, left: Ints, right: Ints) -> Bools:
    return share_part(values.fact(_parts).second, left, right)


def _are_compatible(values: Values, left: Ints, right: Ints) -> Bools:
    parts = values.fact(_parts)
    either_lacks_second = (parts.second.take(left) == 0) | (parts.second.take(right) == 0)
    return share_part(parts.first, left, right) & either_lacks_second


def _starts_with_digit(values: Values) -> Bools:
    return to_bools(pc.ascii_is_decimal(pc.utf8_slice_codeunits(values.texts, 0, 1)))


def _both_start_with_digits(values: Values, left: Ints, right: Ints) -> Bools:
    starts_with_digit = values.fact(_starts_with_digit)
    return starts_with_digit.take(left) & starts_with_digit.take(right)


POSTCODE_COMPARE = Comparator(
    "PostcodeCompare",
    "parts of a postcode",
    "Compares the two parts of a postcode or ZIP code.",
    own_outcomes={
        PART1_MATCH: _share_first_part,
        PART2_MATCH: _share_second_part,
        POSTCODE_COMPATIBLE: _are_compatible,
        DIGITS_FIRST: _both_start_with_digits,
    },
    elements=(Element.POSTCODE, Element.GENERIC_STRING),
)
