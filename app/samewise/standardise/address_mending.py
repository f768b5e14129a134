"""What the rules cannot do, because it turns on a word's letters and not on its class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools
from samewise.columns import TextColumn, share_values
from samewise.standardise.address_spelling import SPELT_NUMBERS, Respell
from samewise.standardise.texts import bytes_of, joined, rows_holding
from samewise.standardise.tokens import map_marked, places_in
from samewise.standardise.vocabulary import Element

Plain: TypeAlias = dict[Element, TextColumn]

_NOTHING = pa.scalar("")
_OWN_DOORS = ("FL", "AP", "UN", "MAISONETTE")
# Other types end too many names: HARCOURT, MCFARLANE, BROADWAY.
_RUN_TOGETHER = re.compile(r"(.*\w{3})(STREET|AVENUE|CRESCENT|BOULEVARD|TERRACE|CIRCUIT|DRIVE|(?<!RAIL)(?<!CROSS)ROAD)")
_AFTER_DIRECTION = pa.array(["SIDE", "END", "WEST", "SOUTH"])
_DIRECTED_NAME = re.compile(r"\w+ (?:SIDE|END)|E(?:AST)? WEST|N(?:ORTH)? SOUTH")
_MAJOR_STREET = [element for element in Element if element.startswith("MajorStreet")]


def close_up_numbers(numbers: TextColumn) -> TextColumn:
    """7 - 11 is 7-11, 7 A is 7A, 007 is 7 and ONE is 1."""
    offsets, data = bytes_of(numbers.values)
    first = data.take(offsets[:-1], mode="clip")
    odd = rows_holding(offsets, (data == ord(" ")) | (data == ord("-"))) | (first == ord("0")) | (first > ord("9"))
    odd[0] = False
    return numbers.with_values(map_marked(numbers.values, odd, _close_up)) if odd.any() else numbers


def _close_up(number: str) -> str:
    number = SPELT_NUMBERS.get(number, number).replace(" AND ", "&").replace(" TO ", "-")
    number = re.sub(r" ?([-/&]) ?", r"\1", number)
    return re.sub(r"^0+(?=\d)|(?<=\d)[ -](?=[A-Z]$)|(?<=^[A-Z])[ -](?=\d)", "", number)


def move_letters_to_doors(plain: Plain) -> None:
    """FLAT A, 63 is 63A; SUITE A and ROOM A share their door with others."""
    flat, house = plain.get(Element.SUBBUILDING_NUMBER), plain.get(Element.MINORSTREET_NUMBER)
    if flat is None or house is None:
        return
    is_letter = pc.ascii_is_alpha(flat.values).to_numpy(zero_copy_only=False) & (flat.lengths() == 1)
    if not is_letter.any():
        return
    is_number = pc.ascii_is_decimal(house.values).to_numpy(zero_copy_only=False)
    moved = is_letter.take(flat.codes) & is_number.take(house.codes)
    if kinds := plain.get(Element.SUBBUILDING_TYPE):
        moved &= ~kinds.map_each(lambda kind: "" if kind.startswith(_OWN_DOORS) else kind).populated
    doors = pc.binary_join_element_wise(house.decode(), flat.keep(moved).decode(), _NOTHING)
    plain[Element.MINORSTREET_NUMBER] = TextColumn.encode(doors)
    _blank(plain, (Element.SUBBUILDING_NUMBER, Element.SUBBUILDING_TYPE), moved)


def find_misspelt_types(plain: Plain, types: Sequence[str]) -> None:
    """A street with no type whose last word is one slip from a type, or runs into one, has it: HIGH STRET."""
    street = plain.get(Element.MINORSTREET_DESCRIPTION)
    if street is None:
        return
    known = plain.get(Element.MINORSTREET_TYPE, TextColumn.blank(len(street)))
    untyped = street.keep(~known.populated)
    if not untyped.codes.any():
        return
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extractOne

    def with_type(name: str) -> str:
        start, _, last = name.rpartition(" ")
        if start not in ("", "THE") and (near := extractOne(last, types, scorer=OSA.distance, score_cutoff=1)):
            return f"{start} {near[0]}"
        return " ".join(parts.groups()) if (parts := _RUN_TOGETHER.fullmatch(name)) else ""

    typed = untyped.take(np.arange(len(untyped))).map_each(with_type)
    if not typed.is_blank:
        plain[Element.MINORSTREET_DESCRIPTION] = typed.map_each(lambda name: name.rpartition(" ")[0]).or_else(street)
        plain[Element.MINORSTREET_TYPE] = typed.map_each(lambda name: name.rpartition(" ")[2]).or_else(known)


def keep_directions_in_names(plain: Plain) -> None:
    """WEST SIDE AVENUE is not the west part of a SIDE AVENUE, nor EAST WEST HIGHWAY the east part of a WEST one."""
    direction, street = plain.get(Element.MINORSTREET_PREDIRECTIONAL), plain.get(Element.MINORSTREET_DESCRIPTION)
    if direction is None or street is None:
        return
    rows = (places_in(street.values, _AFTER_DIRECTION) >= 0).take(street.codes) & direction.populated
    if not rows.any():
        return
    both = TextColumn.encode(joined(direction.keep(rows).decode(), street.keep(rows).decode()))
    names = both.map_each(lambda name: name if _DIRECTED_NAME.fullmatch(name) else "")
    plain[Element.MINORSTREET_DESCRIPTION] = names.or_else(street)
    _blank(plain, [Element.MINORSTREET_PREDIRECTIONAL], names.populated)


def drop_repeats(plain: Plain, spell: Respell) -> None:
    """A place that is the town again adds nothing, nor does a second street that is the first again."""

    def repeats(second: Element, first: Element) -> Bools:
        rows = np.flatnonzero(plain[second].codes)
        again, original = share_values([spell(plain[second].take(rows)), spell(plain[first].take(rows))])
        same = np.zeros(len(plain[second]), bool)
        same[rows] = again.codes == original.codes
        return same

    if Element.DEPENDENTLOCALITY in plain:
        same = repeats(Element.DEPENDENTLOCALITY, Element.LOCALITY)
        double = plain.get(Element.DOUBLEDEPENDENTLOCALITY, TextColumn.blank(len(same)))
        plain[Element.DEPENDENTLOCALITY] = plain[Element.DEPENDENTLOCALITY].keep(~same).or_else(double.keep(same))
        plain[Element.DOUBLEDEPENDENTLOCALITY] = double.keep(~same)
    if Element.MAJORSTREET_DESCRIPTION in plain:
        same = repeats(Element.MAJORSTREET_DESCRIPTION, Element.MINORSTREET_DESCRIPTION)
        _blank(plain, _MAJOR_STREET, same & _alike(plain, Element.MAJORSTREET_NUMBER, Element.MINORSTREET_NUMBER))


def _alike(plain: Plain, second: Element, first: Element) -> Bools | bool:
    """True where the second is blank or equals the first."""
    if second not in plain:
        return True
    again, original = share_values([plain[second], plain.get(first, TextColumn.blank(len(plain[second])))])
    return ~again.populated | (again.codes == original.codes)


def _blank(plain: Plain, elements: Sequence[Element], rows: Bools) -> None:
    for element in plain.keys() & elements:
        plain[element] = plain[element].keep(~rows)
