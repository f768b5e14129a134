"""The last street rules, which give what is left to the building, the town and the district."""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

BUILDINGS = [
    Rule(
        "part of the house, after the street",
        """
        [STREET TYPE POSTDIRECTION NUMBER UNIT_NUMBER] comma? IGNORED:([dash number_sign]?)
        PART:([position named_part]+ segment_end | named_part+ before([other_word unit]))
        UNIT_TYPE:(unit?)
        """,
        example="63 Hoyt St [PART: Left], Buffalo",
        needs="position named_part",
    ),
    Rule(
        "signs at either end of a segment",
        """
        segment_start IGNORED:([dash slash and]+) | IGNORED:([dash slash and]+) segment_end
        """,
        example="PO Box 160 [IGNORED: -] 602 Chase Avenue",
        needs="dash slash and",
        repeat=True,
    ),
    Rule(
        "name with no type, before a house number in the next line",
        "start STREET:(word+) not_after(building_word) comma NUMBER:(numeral) segment_end",
        example="[STREET: Kingsway], [NUMBER: 4] | Leeds",
        needs="numeral",
        unless="STREET NUMBER BOX",
    ),
    Rule(
        "house number alone",
        "start NUMBER:(numeral) segment_end",
        example="[NUMBER: 12] | Leeds",
        needs="numeral",
        unless="NUMBER",
    ),
    Rule(
        "building and its type, before the street or box",
        """
        segment_start building_name BUILDING_TYPE:([building_word court])
        [comma unit_role]* [NUMBER PREDIRECTION STREET BOX]
        """,
        example="[BUILDING: Hancock] [BUILDING_TYPE: House], Grace Avenue",
        needs="building_word court",
        unless="BUILDING_TYPE BUILDING",
    ),
    Rule(
        "building and its type, with no street",
        """
        segment_start building_name BUILDING_TYPE:(building_word) not_before(any* building_word)
        """,
        example="[BUILDING: Rose] [BUILDING_TYPE: Cottage] Keysoe Bedford",
        needs="building_word",
        unless="STREET BUILDING BOX BUILDING_TYPE",
    ),
    Rule(
        "anything else before the street, box or building",
        "BUILDING:(free+) before(any* [NUMBER PREDIRECTION STREET BOX BUILDING])",
        example="[BUILDING: Fairlawn], 12 High Street",
        needs="NUMBER PREDIRECTION STREET BOX BUILDING",
        repeat=True,
    ),
    Rule(
        "town with nothing before it",
        "start TOWN:(word+) not_after(building_word) town_is_due",
        example="[TOWN: Keysoe] MK44 2HR",
        needs="ending_role",
        unless="TOWN town_column",
    ),
    Rule(
        "first segment of an address with no street",
        "segment_start BUILDING:(free+)",
        example="[BUILDING: Fairlawn], Bedford",
        unless="STREET BUILDING BOX",
    ),
    Rule(
        "building after the street",
        "segment_start building_name BUILDING_TYPE:(building_word) segment_end town_is_known",
        example="12 High Street, [BUILDING: Hancock] [BUILDING_TYPE: House], Leeds",
        needs="building_word",
        unless="BUILDING BUILDING_TYPE",
    ),
]

# For a country where no village comes before a town, so that DALLAS is not the town here.
WHOLE_TOWN = Rule(
    "words that belong to the listed town after them",
    "segment_start TOWN:(word{1,3}) TOWN",
    example="12 Elm St, [TOWN: Lake] Dallas",
    needs="TOWN",
)

# For a country where a village may come before a town, so that only commas show one name.
TOWN_BETWEEN_COMMAS = Rule(
    "words between a comma and the listed town",
    "comma TOWN:(word+) TOWN",
    example="12 Court St, [TOWN: Earls] Colne",
    needs="TOWN",
)

PLACES = [
    Rule(
        "last segment as the town",
        "segment_start TOWN:(free+) no_free_token_left",
        example="12 High Street, [TOWN: Keysoe]",
        unless="TOWN town_column",
    ),
    Rule(
        "last segment before the town",
        "segment_start DISTRICT:(free+) no_free_token_left",
        example="12 High Street, [DISTRICT: Keysoe], Bedford",
        unless="DISTRICT",
    ),
    Rule(
        "whatever is left",
        "OTHER_PLACE:(free+)",
        example="12 High Street, [OTHER_PLACE: Hatch], Keysoe, Bedford",
        repeat=True,
    ),
]
