"""How each country writes its addresses. To add a country, give it a word file and a profile here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from samewise.standardise import address_endings as endings
from samewise.standardise import address_streets as streets
from samewise.standardise import postcodes
from samewise.standardise.address_rules import Rule
from samewise.standardise.texts import Kernel


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    """That of its file in resources/addresses."""
    postcode_classes: Mapping[str, str]
    """The ending class of the words of each shape."""
    ending_rules: Sequence[Rule]
    street_rules: Sequence[Rule]
    postcode_shapes: Kernel
    lost_zeros: postcodes.Repairs = postcodes.NO_LOST_ZEROS
    longest_postcode: int | None = None
    has_counties: bool = False
    letters_are_doors: bool = False
    """FLAT A, 63 is 63A."""


_OUTWARD, _INWARD = r"AA?9[9A]?", r"9AA"
_TOWN_LAST = [*streets.BUILDINGS, streets.WHOLE_TOWN, *streets.PLACES]

GENERIC = Profile(
    "generic",
    {rf"9{{4,7}}|9{{2,5}}-9{{3,4}}|A9A9A9|9999AA|{_OUTWARD}{_INWARD}": "z", _OUTWARD: "o", _INWARD: "i", "999": "k"},
    endings.ending_rules(endings.ANY_POSTCODE),
    [*streets.BOXES, *streets.FLATS_AND_FLOORS, *streets.street_rules(american=True, number_last=True), *_TOWN_LAST],
    postcodes.OTHER_SHAPES.apply,
)
PROFILES = {
    "GBR": Profile(
        "GBR",
        {rf"{_OUTWARD}-?{_INWARD}": "z", _OUTWARD: "o", _INWARD: "i", r"(?=.*9)(?=.*A.*A)[9A]{5,8}": "k"},
        [*endings.ending_rules(endings.BRITISH_POSTCODE), endings.TOWN_AFTER_DIRECTION],
        [
            *streets.BOXES,
            streets.FLAT_OF_COURT,
            *streets.FLATS_AND_FLOORS,
            streets.TENEMENT_FLAT,
            *streets.NUMBERED_FLATS,
            *streets.street_rules(american=False),
            *streets.BUILDINGS,
            streets.TOWN_BETWEEN_COMMAS,
            *streets.PLACES,
        ],
        postcodes.british_postcodes,
        has_counties=True,
        letters_are_doors=True,
    ),
    "USA": Profile(
        "USA",
        {r"9{5}(?:-?9{4,5}|-)?": "z", r"9{4,10}|(?=.{8,12}$)9+[-A]+9+": "k", r"9+AA": "i"},
        endings.ending_rules(endings.NUMERIC_POSTCODE, endings.STATE_AFTER_ANY_TOWN),
        [
            *streets.BOXES,
            *streets.FLATS_AND_FLOORS,
            *streets.TOWN_BEFORE_STATE,
            *streets.street_rules(american=True),
            *_TOWN_LAST,
        ],
        postcodes.AMERICAN_SHAPES.apply,
        postcodes.LOST_ZIP_ZEROS,
        longest_postcode=9,
    ),
    "AUS": Profile(
        "AUS",
        {r"9{4}": "z", r"9{3,5}": "k"},
        endings.ending_rules(endings.NUMERIC_POSTCODE),
        [
            *streets.BOXES,
            streets.UNIT_BEFORE_SLASH,
            *streets.FLATS_AND_FLOORS,
            *streets.TOWN_BEFORE_STATE,
            *streets.street_rules(american=False),
            *_TOWN_LAST,
        ],
        postcodes.AUSTRALIAN_SHAPES.apply,
        postcodes.LOST_AUSTRALIAN_ZEROS,
    ),
}
# These share another country's post.
PROFILES |= dict.fromkeys(("GGY", "IMN", "JEY"), PROFILES["GBR"])
PROFILES |= dict.fromkeys(("ASM", "GUM", "MNP", "PRI", "VIR"), PROFILES["USA"])
