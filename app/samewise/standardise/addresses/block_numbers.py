"""American house numbers whose dash follows the number of a block, and so makes no range.

In Queens, 35-16 is house 16 of the block that starts at 35th Avenue, and is also written 3516.
Fair Lawn and much of Hawaii number their houses in the same way.
"""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.profile import CountryModifier
from samewise.standardise.texts import to_bools
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import Element, Modifier

_BLOCK_AND_HOUSE = r"^(\d{1,3})[ -](\d{1,4})([A-Z]?)$"
# Queens, then Fair Lawn with or without its zero, then Hawaii.
_ZIP_CODES = r"^(?:11[1346]\d\d|1100[45]|0?7410|96[78]\d\d)(?:-?\d{4})?$"
_POST_TOWNS = """
    QUEENS, ARVERNE, ASTORIA, BAYSIDE, BELLEROSE, CAMBRIA HEIGHTS, COLLEGE POINT, CORONA,
    DOUGLASTON, EAST ELMHURST, ELMHURST, FAR ROCKAWAY, FLUSHING, FOREST HILLS, FRESH MEADOWS,
    GLEN OAKS, HOLLIS, HOWARD BEACH, JACKSON HEIGHTS, JAMAICA, KEW GARDENS, LITTLE NECK,
    LONG ISLAND CITY, MASPETH, MIDDLE VILLAGE, OAKLAND GARDENS, OZONE PARK, QUEENS VILLAGE,
    REGO PARK, RICHMOND HILL, RIDGEWOOD, ROCKAWAY PARK, ROSEDALE, SAINT ALBANS, ST ALBANS,
    SOUTH OZONE PARK, SOUTH RICHMOND HILL, SPRINGFIELD GARDENS, SUNNYSIDE, WHITESTONE, WOODHAVEN,
    WOODSIDE, FAIR LAWN
"""
_TOWNS = pa.array(re.split(r",\s+", _POST_TOWNS.strip()))


def _without_block_dashes(plain: PlainElements) -> TextColumn:
    """Return each number like 35-16 as 3516, and a blank for a range or any other number."""
    numbers = plain[Element.MINORSTREET_NUMBER]
    has_dash = to_bools(pc.match_substring_regex(numbers.values, _BLOCK_AND_HOUSE))
    if not has_dash.any():
        return TextColumn.blank(len(numbers))

    dashed = numbers.keep(has_dash.take(numbers.codes)).take(np.arange(len(numbers)))
    is_block = _is_numbered_by_block(plain, len(numbers)) | dashed.map_each(_if_no_range).populated
    return dashed.keep(is_block).map_each(_close_up)


def _is_numbered_by_block(plain: PlainElements, size: int) -> Bools:
    """Mark the rows whose ZIP code is in such a place, or whose town is if they have no code."""
    postcodes = plain.get(Element.POSTCODE, TextColumn.blank(size))
    towns = plain.get(Element.LOCALITY, TextColumn.blank(size))
    by_postcode = to_bools(pc.match_substring_regex(postcodes.values, _ZIP_CODES))
    by_town = places_in(towns.values, _TOWNS) >= 0
    return by_postcode.take(postcodes.codes) | (by_town.take(towns.codes) & ~postcodes.populated)


def _parts(number: str) -> tuple[str, str, str]:
    """Return the block, the house and the letter of a number like 35-16A."""
    block, house, letter = re.findall(_BLOCK_AND_HOUSE, number)[0]
    return block, house, letter


def _if_no_range(number: str) -> str:
    """Return the number if it cannot be a range, as 35-16 and 12-06 cannot, or else ""."""
    block, house, _ = _parts(number)
    if len(house) == 1:
        return ""
    # A range may leave off its first digits, as in 112-14.
    last = int(block[: -len(house)] + house)
    has_leading_zero = house.startswith("0") and len(block) <= len(house)
    return number if last <= int(block) or has_leading_zero else ""


def _close_up(number: str) -> str:
    block, house, letter = _parts(number)
    return block + house.zfill(2) + letter


BLOCK_NUMBERS = CountryModifier(
    Element.MINORSTREET_NUMBER,
    Modifier.STANDARD_SPELLING,
    source=Element.MINORSTREET_NUMBER,
    derive=_without_block_dashes,
)
