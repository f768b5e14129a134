"""Scottish tenement flats, which are known by their floor and their door on the landing.

One flat is written as 1/L, 1L, First Left and 1st Floor Flat LHS, and another as 2/1 and 2F1.
"""

from __future__ import annotations

import re

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.texts import joined
from samewise.standardise.vocabulary import Element

# P is for the pavement, which is the ground floor.
_SPELLINGS_OF_FLOOR = {
    "0": "0 G P GF PF GROUND GRD GND GRND",
    "1": "1 1F FF FIRST 1ST",
    "2": "2 2F SF SECOND 2ND",
    "3": "3 3F THIRD 3RD",
    "4": "4 4F FOURTH 4TH",
    "T": "T TF TOP",
}
_FLOOR_OF_SPELLING = {
    spelling: floor
    for floor, spellings in _SPELLINGS_OF_FLOOR.items()
    for spelling in spellings.split()
}
_NAME_OF_FLOOR = {"0": "GROUND FLOOR", "T": "TOP FLOOR"}
_NAME_OF_SIDE = {"L": "LEFT", "R": "RIGHT"}

_FLOOR_AND_DOOR = re.compile(
    rf"""
    (?:FLOOR\ )? (?P<floor> {"|".join(_FLOOR_OF_SPELLING)} ) (?:\ (?:FLOOR|FLR|FL)\b)?
    (?:
        [ /-]* (?P<side> L|LEFT|LHS|R|RIGHT|RHS )
        # A numbered door needs a slash or an F before it, or flat 21 would be 2/1.
        | (?:/|(?<=F)) (?P<number> \d )
    )
    """,
    re.VERBOSE,
)


def standardise_tenement_flats(plain: PlainElements) -> None:
    """Give each tenement flat a number like 1/L or 2/1, and each on a side a name to match.

    The name, such as FLOOR 1 LEFT, keeps the flat apart from one that gives only another floor.
    """
    flats = plain.get(Element.SUBBUILDING_NUMBER)
    parts = plain.get(Element.SUBBUILDING_DESCRIPTION)
    if flats is None:
        written = parts
    elif parts is None:
        written = flats
    else:
        written = TextColumn.encode(joined(flats.decode(), parts.decode()))
    if written is None:
        return

    numbers = written.map_each(_flat_number)
    if numbers.is_blank:
        return
    blank = TextColumn.blank(len(numbers))
    other_parts = plain.get(Element.SUBBUILDING_DESCRIPTION, blank).keep(~numbers.populated)
    other_flats = plain.get(Element.SUBBUILDING_NUMBER, blank)
    plain[Element.SUBBUILDING_NUMBER] = numbers.or_else(other_flats)
    plain[Element.SUBBUILDING_DESCRIPTION] = numbers.map_each(_flat_name).or_else(other_parts)


def _flat_number(text: str) -> str:
    """Return a tenement flat as its floor, a slash and its door, or "" for any other flat."""
    side_last = re.sub(r"^(LEFT|RIGHT) (.+)", r"\2 \1", text)
    flat = _FLOOR_AND_DOOR.fullmatch(side_last)
    if flat is None:
        return ""
    door = flat["number"] or flat["side"][0]
    return f"{_FLOOR_OF_SPELLING[flat['floor']]}/{door}"


def _flat_name(number: str) -> str:
    """Return 1/L as FLOOR 1 LEFT, or "" if the door has a number."""
    floor, door = number.split("/")
    if door not in _NAME_OF_SIDE:
        return ""
    floor_name = _NAME_OF_FLOOR.get(floor, f"FLOOR {floor}")
    return f"{floor_name} {_NAME_OF_SIDE[door]}"
