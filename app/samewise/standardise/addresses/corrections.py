"""Corrections that rules cannot make, because they turn on a word's letters and not its class.

Most of these functions change the dictionary of elements that they are given.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn, share_values
from samewise.standardise.addresses.number_words import SPELT_NUMBERS
from samewise.standardise.addresses.spelling import Respell
from samewise.standardise.texts import BLANK, bytes_of, joined, map_marked, rows_holding, to_bools
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import Element

PlainElements: TypeAlias = dict[Element, TextColumn]

# How the units that have a front door of their own begin: FLAT, APARTMENT, UNIT, MAISONETTE.
_UNITS_WITH_OWN_DOOR = ("FL", "AP", "UN", "MAISONETTE")
# Other types end too many names: HARCOURT, MCFARLANE, BROADWAY.
_NAME_RUN_INTO_TYPE = re.compile(
    r"(.*\w{3})(STREET|AVENUE|CRESCENT|BOULEVARD|TERRACE|CIRCUIT|DRIVE|(?<!RAIL)(?<!CROSS)ROAD)"
)
_LAST_WORDS_OF_DIRECTED_NAMES = pa.array(["SIDE", "END", "WEST", "SOUTH"])
_DIRECTED_NAME = re.compile(r"\w+ (?:SIDE|END)|E(?:AST)? WEST|N(?:ORTH)? SOUTH")
_MAJOR_STREET_ELEMENTS = [element for element in Element if element.startswith("MajorStreet")]
_SPACED_SIGN = re.compile(r" ?([-/&]) ?")
_NEEDLESS_IN_NUMBER = re.compile(
    r"""
      ^0+(?=\d)                 # leading zeros
    | (?<=\d)[ -](?=[A-Z]$)     # the gap in 7 A
    | (?<=^[A-Z])[ -](?=\d)     # the gap in A 7
    """,
    re.VERBOSE,
)


def close_up_numbers(numbers: TextColumn) -> TextColumn:
    """Return the numbers in one form: 7 - 11 as 7-11, 7 A as 7A, 007 as 7 and ONE as 1."""
    offsets, data = bytes_of(numbers.values)
    first_bytes = data.take(offsets[:-1], mode="clip")
    has_gap = rows_holding(offsets, (data == ord(" ")) | (data == ord("-")))
    may_change = has_gap | (first_bytes == ord("0")) | (first_bytes > ord("9"))
    # The first value is the blank, whose first byte is really the next value's.
    may_change[0] = False
    if not may_change.any():
        return numbers
    return numbers.with_values(map_marked(numbers.values, may_change, _close_up))


def _close_up(number: str) -> str:
    number = SPELT_NUMBERS.get(number, number)
    number = number.replace(" AND ", "&").replace(" TO ", "-")
    number = _SPACED_SIGN.sub(r"\1", number)
    return _NEEDLESS_IN_NUMBER.sub("", number)


def join_flat_letters_to_numbers(plain: PlainElements) -> None:
    """Turn FLAT A, 63 into 63A. SUITE A and ROOM A stay, as they share their door with others."""
    flats = plain.get(Element.SUBBUILDING_NUMBER)
    houses = plain.get(Element.MINORSTREET_NUMBER)
    if flats is None or houses is None:
        return
    is_letter = to_bools(pc.ascii_is_alpha(flats.values)) & (flats.lengths() == 1)
    if not is_letter.any():
        return

    is_number = to_bools(pc.ascii_is_decimal(houses.values))
    moved = is_letter.take(flats.codes) & is_number.take(houses.codes)
    if Element.SUBBUILDING_TYPE in plain:
        moved &= ~plain[Element.SUBBUILDING_TYPE].map_each(_blank_if_own_door).populated

    doors = pc.binary_join_element_wise(houses.decode(), flats.keep(moved).decode(), BLANK)
    plain[Element.MINORSTREET_NUMBER] = TextColumn.encode(doors)
    _blank_rows(plain, (Element.SUBBUILDING_NUMBER, Element.SUBBUILDING_TYPE), moved)


def _blank_if_own_door(unit_type: str) -> str:
    return "" if unit_type.startswith(_UNITS_WITH_OWN_DOOR) else unit_type


def find_misspelt_types(plain: PlainElements, types: Sequence[str]) -> None:
    """Give a type to each street that lacks one and is like HIGH STRET or HIGHSTREET."""
    streets = plain.get(Element.MINORSTREET_DESCRIPTION)
    if streets is None:
        return
    known_types = plain.get(Element.MINORSTREET_TYPE, TextColumn.blank(len(streets)))
    untyped = streets.keep(~known_types.populated)
    if not untyped.codes.any():
        return

    # Many files have no street without a type, and need not wait for this import.
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extractOne

    def name_and_type(street: str) -> str:
        name, _, last_word = street.rpartition(" ")
        if name not in ("", "THE"):
            nearest = extractOne(last_word, types, scorer=OSA.distance, score_cutoff=1)
            if nearest:
                return f"{name} {nearest[0]}"
        run_together = _NAME_RUN_INTO_TYPE.fullmatch(street)
        return " ".join(run_together.groups()) if run_together else ""

    # Taking every row drops the values that no row uses, so that they are not searched for.
    typed = untyped.take(np.arange(len(untyped))).map_each(name_and_type)
    if typed.is_blank:
        return
    names = typed.map_each(lambda street: street.rpartition(" ")[0])
    found_types = typed.map_each(lambda street: street.rpartition(" ")[2])
    plain[Element.MINORSTREET_DESCRIPTION] = names.or_else(streets)
    plain[Element.MINORSTREET_TYPE] = found_types.or_else(known_types)


def keep_directions_in_names(plain: PlainElements) -> None:
    """Put the direction back in the name of a street such as WEST SIDE or EAST WEST."""
    directions = plain.get(Element.MINORSTREET_PREDIRECTIONAL)
    streets = plain.get(Element.MINORSTREET_DESCRIPTION)
    if directions is None or streets is None:
        return
    may_be_directed = places_in(streets.values, _LAST_WORDS_OF_DIRECTED_NAMES) >= 0
    rows = may_be_directed.take(streets.codes) & directions.populated
    if not rows.any():
        return

    whole = TextColumn.encode(joined(directions.keep(rows).decode(), streets.keep(rows).decode()))
    names = whole.map_each(lambda name: name if _DIRECTED_NAME.fullmatch(name) else "")
    plain[Element.MINORSTREET_DESCRIPTION] = names.or_else(streets)
    _blank_rows(plain, [Element.MINORSTREET_PREDIRECTIONAL], names.populated)


def put_directions_last(plain: PlainElements) -> None:
    """Turn UPPER BAGGOT STREET into BAGGOT STREET UPPER, unless a direction already follows."""
    before = plain.get(Element.MINORSTREET_PREDIRECTIONAL)
    if before is None:
        return
    after = plain.get(Element.MINORSTREET_POSTDIRECTIONAL, TextColumn.blank(len(before)))
    plain[Element.MINORSTREET_PREDIRECTIONAL] = before.keep(after.populated)
    plain[Element.MINORSTREET_POSTDIRECTIONAL] = after.or_else(before)


def drop_repeats(plain: PlainElements, spell_out: Respell) -> None:
    """Drop a district that is the town again, and a second street that is the first again."""
    if Element.DEPENDENTLOCALITY in plain:
        districts = plain[Element.DEPENDENTLOCALITY]
        other_places = plain.get(Element.DOUBLEDEPENDENTLOCALITY, TextColumn.blank(len(districts)))
        repeated = _repeats(districts, plain[Element.LOCALITY], spell_out)
        moved_up = other_places.keep(repeated)
        plain[Element.DEPENDENTLOCALITY] = districts.keep(~repeated).or_else(moved_up)
        plain[Element.DOUBLEDEPENDENTLOCALITY] = other_places.keep(~repeated)

    if Element.MAJORSTREET_DESCRIPTION in plain:
        major_streets = plain[Element.MAJORSTREET_DESCRIPTION]
        repeated = _repeats(major_streets, plain[Element.MINORSTREET_DESCRIPTION], spell_out)
        if Element.MAJORSTREET_NUMBER in plain:
            numbers = plain.get(Element.MINORSTREET_NUMBER, TextColumn.blank(len(repeated)))
            major_numbers, numbers = share_values([plain[Element.MAJORSTREET_NUMBER], numbers])
            repeated &= ~major_numbers.populated | (major_numbers.codes == numbers.codes)
        _blank_rows(plain, _MAJOR_STREET_ELEMENTS, repeated)


def _repeats(second: TextColumn, first: TextColumn, spell_out: Respell) -> Bools:
    """Mark the rows in which the second column has a value that is spelt out as the first's is."""
    rows = np.flatnonzero(second.codes)
    again, original = share_values([spell_out(second.take(rows)), spell_out(first.take(rows))])
    repeated = np.zeros(len(second), bool)
    repeated[rows] = again.codes == original.codes
    return repeated


def _blank_rows(plain: PlainElements, elements: Sequence[Element], rows: Bools) -> None:
    for element in plain.keys() & elements:
        plain[element] = plain[element].keep(~rows)
