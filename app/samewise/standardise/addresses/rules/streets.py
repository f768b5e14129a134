"""Street rules for the street itself and its house number.

The first rule to find a street wins, so the surest come first. `BRITISH_STREETS` and
`AMERICAN_STREETS`, at the end, give the two usual orders.
"""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

# Towns that would otherwise be taken for streets.

TOWN_BEFORE_STATE = [
    Rule(
        "town between a street and the state",
        "road_type any* comma TOWN:(place_name) comma? PROVINCE",
        example="60 Davis St, [TOWN: Kings Terrace], NSW",
        needs="PROVINCE",
        unless="TOWN town_column",
    ),
    Rule(
        "town between a comma and the state",
        """
        [any except comma] not_after(start numeral) comma
        TOWN:(place_name) not_after(road_type) comma? PROVINCE
        """,
        example="Fairlawn, [TOWN: Maple Hall], NSW",
        needs="PROVINCE",
        unless="TOWN town_column",
    ),
]

_TOWN_BEFORE_POSTCODE = Rule(
    "town between a numbered street and the postcode",
    """
    numeral any* word [any except comma]* comma+
    TOWN:(place_name) not_after(sure_type) town_is_due
    """,
    example="12 High St, [TOWN: Four Lane Ends], LA2 9AA",
    needs="ending_role",
    unless="TOWN town_column",
)

# Streets after a house number.

BLOCK_AND_HOUSE_APART = Rule(
    "house number with a space for its dash, on a numbered street",
    "start NUMBER:(number number) STREET:(ordinal) TYPE:(sure_type)",
    example="[NUMBER: 35 16] [STREET: 82nd] [TYPE: St]",
    needs="ordinal",
)

_HOUSE_ON_HIGHWAY = Rule(
    "house on a numbered highway",
    "house maybe_predirection numbered_highway",
    example="[NUMBER: 1234] [PREDIRECTION: W] [TYPE: US Hwy] [STREET: 50]",
    needs="highway highway_owner",
    unless="STREET",
)

_AMERICAN_NUMBERED_STREETS = [
    Rule(
        "road that is named after a highway",
        """
        house maybe_predirection
        STREET:(
            (highway_type | letter short_direction?) number_sign? numeral any_direction? other_word?
            | name_prefix? other_word numeral other_word? before(highway)    # OLD NC 16 BUSINESS
        )
        TYPE:([street_type highway]) POSTDIRECTION:(direction_after_street)
        """,
        example="[NUMBER: 400] [STREET: Highway 17] [TYPE: Bypass]",
        needs="highway highway_owner letter",
        unless="STREET",
    ),
    _HOUSE_ON_HIGHWAY,
    Rule(
        "street with a number in its name",
        """
        house maybe_predirection
        STREET:(
            [name_prefix other_word ordinal]? number_sign? number (slash number)? any_direction?
            | after(short_direction) number word
            | other_word{2,3} number_sign number
        )
        TYPE:(road_type) POSTDIRECTION:(direction_after_street)
        """,
        example="[NUMBER: 250] [STREET: Old 41] [TYPE: Road]",
        needs="number",
        unless="STREET",
    ),
    Rule(
        "direction between the name and the type",
        """
        house maybe_predirection
        STREET:(
            not_before(any_direction) [free except sure_type with_digits]+?
            not_after([name_prefix the joining_word and any_direction letter])
        )
        POSTDIRECTION:(short_direction) TYPE:([street_type weak_type])
        (after(street_type) not_before(any_type) | segment_end)
        """,
        example="[NUMBER: 12] [STREET: Maple] [POSTDIRECTION: NE] [TYPE: Place]",
        needs="short_direction",
        unless="STREET",
    ),
    Rule(
        "name that holds a type and a direction",
        """
        house maybe_predirection
        STREET:([free except sure_type with_digits]+ street_type direction) TYPE:(street_type)
        """,
        example="[NUMBER: 9225] [STREET: Priority Way West] [TYPE: Drive]",
        needs="direction",
        unless="STREET",
    ),
    # After one word, as in KEY WEST DRIVE, a direction in full is part of the name.
    Rule(
        "direction between a longer name and the type",
        """
        house maybe_predirection
        not_before(any_direction)
        STREET:([free except sure_type with_digits]+ [other_word weak_type])
        POSTDIRECTION:(direction) TYPE:(street_type) not_before(any_type)
        """,
        example="[NUMBER: 12] [STREET: Heron Lake] [POSTDIRECTION: West] [TYPE: Drive]",
        needs="direction",
        unless="STREET",
    ),
    Rule(
        "saint within a name",
        """
        house maybe_predirection STREET:(other_word st other_word) TYPE:(street_type)
        POSTDIRECTION:(short_direction?) not_before(comma? PROVINCE)
        """,
        example="[NUMBER: 8125] [STREET: Royal St Georges] [TYPE: Lane]",
        needs="st",
        unless="STREET",
    ),
    Rule(
        "name that starts with a type",
        """
        house maybe_predirection
        STREET:(street_type [letter number] | after(short_direction) sure_type other_word+)
        segment_end not_before([comma IGNORED]* ending_role)
        """,
        example="[NUMBER: 4250] [PREDIRECTION: N] [STREET: St Clair]",
        needs="sure_type",
        unless="STREET",
    ),
]

_NUMBERED_STREETS = [
    Rule(
        "house, name and type",
        "house maybe_predirection typed_street",
        example="[NUMBER: 12] [STREET: High] [TYPE: Street] Keysoe",
        needs="road_type",
        unless="STREET",
    ),
    Rule(
        "house in THE and a type",
        "house STREET:(the any_type) not_before(loose_type)",
        example="[NUMBER: 12] [STREET: The Green] Keysoe",
        needs="the",
        unless="STREET",
    ),
    Rule(
        "house, name and a weak type that ends the segment",
        """
        house predirection STREET:(name_token+?) TYPE:(loose_type) POSTDIRECTION:(any_direction?)
        segment_end town_is_known
        """,
        example="[NUMBER: 12] [STREET: Rose Hill Farm] [TYPE: View] | Leeds",
        needs="loose_type",
        unless="STREET",
    ),
    Rule(
        "house, name and the first weak type",
        """
        house predirection STREET:(name_token+? loose_type*) TYPE:(loose_type)
        POSTDIRECTION:(direction segment_end | short_direction?)
        """,
        example="[NUMBER: 12] [STREET: Rose] [TYPE: Hill] Keysoe",
        needs="loose_type",
        unless="STREET",
    ),
]

_GRID_STREET = Rule(
    "house on a grid of numbered streets",
    """
    NUMBER:(number) PREDIRECTION:(any_direction) STREET:(number) POSTDIRECTION:(any_direction?)
    """,
    example="[NUMBER: 9660] [PREDIRECTION: South] [STREET: 130] [POSTDIRECTION: East]",
    needs="any_direction",
    unless="STREET",
)

_HIGHWAY_WITH_NO_HOUSE = Rule(
    "numbered highway with no house",
    "segment_start maybe_predirection numbered_highway",
    example="[TYPE: Highway] [STREET: 50] [POSTDIRECTION: West]",
    needs="highway highway_owner",
    unless="STREET",
)

NUMBER_AFTER_STREET = Rule(
    "street before its house number",
    """
    segment_start STREET:(word name_token*?) TYPE:(any_type?) comma?
    NUMBER:(house_numbers letter?) segment_end
    """,
    example="[STREET: Keizersgracht] [NUMBER: 123], Amsterdam",
    needs="numeral",
    unless="STREET",
)

# Corners, and numbered streets in an odd order or with no type.

_CORNERS_AND_UNTYPED_STREETS = [
    Rule(
        "corner of two streets",
        """
        segment_start IGNORED:(weak_type joining_word?)    # CORNER OF
        STREET:(plain_name_word+) TYPE:(sure_type?) IGNORED:([and slash])
        MAJOR_STREET:([plain_name_word weak_type]+) MAJOR_TYPE:(road_type | segment_end)
        """,
        example="[IGNORED: Cnr] [STREET: Elm] [IGNORED: &] [MAJOR_STREET: Oak] [MAJOR_TYPE: Sts]",
        needs="and slash",
        unless="STREET",
    ),
    Rule(
        "two streets that cross",
        """
        segment_start maybe_predirection
        STREET:([plain_name_word weak_type]+) TYPE:(road_type) IGNORED:([and slash])
        MAJOR_STREET:([plain_name_word short_direction weak_type]+) MAJOR_TYPE:(road_type?)
        segment_end
        """,
        example="[STREET: Main] [TYPE: St] [IGNORED: &] [MAJOR_STREET: Oak] [MAJOR_TYPE: Ave]",
        needs="and slash",
        unless="STREET",
    ),
    Rule(
        "house number between the street and the town",
        """
        start maybe_predirection typed_street NUMBER:(numeral)
        before([other_word name_prefix direction])
        """,
        example="[STREET: High] [TYPE: Street] [NUMBER: 12] Keysoe",
        needs="numeral",
        unless="STREET",
    ),
    Rule(
        "house, name and town with nothing between them",
        """
        house predirection STREET:(name_token+? not_after([joining_word the and]))
        POSTDIRECTION:(short_direction?) TOWN:([name_prefix direction st]* word weak_type?)
        town_is_due
        """,
        example="[NUMBER: 12] [STREET: Kingsway] [TOWN: Keysoe] MK44 2HR",
        needs="ending_role",
        unless="STREET TOWN town_column",
    ),
    Rule(
        "house and name, with no typed street after them",
        """
        house predirection STREET:(name_token+?) POSTDIRECTION:(short_direction?)
        PART:(not_after(the) named_part+ | nothing)
        segment_end_or_numeral not_before(any* word sure_type segment_end)
        """,
        example="[NUMBER: 12] [STREET: Kingsway] 4",
        needs="with_digits spelt_number",
        unless="STREET",
    ),
    Rule(
        "house and name that fill a segment",
        "house predirection STREET:(name_token+?) POSTDIRECTION:(short_direction?) segment_end",
        example="[NUMBER: 12] [STREET: Kingsway], Mill Road",
        needs="numeral",
        unless="STREET",
    ),
]

# Streets with no house number before them.

_TOWN_AFTER_UNNUMBERED_STREET = Rule(
    "town after a street with no number",
    """
    free not_after(court) comma+
    TOWN:(place_name) not_after([road_type building_word]) no_free_token_left
    """,
    example="Rose Cottage, [TOWN: Maple Hill]",
    needs="comma",
    unless="STREET TOWN town_column",
)

_STREET_AFTER_HOUSE_NAME = Rule(
    "street after a house's name, with no comma",
    """
    start [free except name_prefix building_word sure_type]{2,}?
    not_after([name_prefix joining_word and the direction])
    STREET:([name_prefix direction st]* [other_word ordinal]) TYPE:(sure_type)
    not_before([sure_type building_word])
    """,
    example="The Willows [STREET: Mill] [TYPE: Lane]",
    needs="sure_type",
    unless="STREET",
)

_UNNUMBERED_STREETS = [
    Rule(
        "street that fills a segment",
        """
        segment_start not_before(free* building_word [any except road_type])
        maybe_predirection typed_street segment_end
        """,
        example="Mill Road Depot, [STREET: High] [TYPE: Street]",
        needs="road_type",
        unless="STREET",
    ),
    Rule(
        "street after a building, with no comma",
        """
        free* building_word
        not_before([building_word street_type highway] | st [any except other_word])
        maybe_predirection typed_street no_building_in_segment
        """,
        example="Rose Cottage [STREET: Mill] [TYPE: Lane]",
        needs="building_word",
        unless="STREET",
    ),
    Rule(
        "street that starts a segment",
        """
        segment_start maybe_predirection typed_street
        not_before(after(st) word) no_building_in_segment
        """,
        example="[STREET: Mill] [TYPE: Lane] Keysoe",
        needs="road_type",
        unless="STREET",
    ),
    Rule(
        "first street, though its ST could be a saint",
        """
        start [claimed comma the and dash slash number_sign]*
        maybe_predirection typed_street no_building_in_segment
        """,
        example="[STREET: High] [TYPE: St] Keysoe",
        needs="st",
        unless="STREET",
    ),
    Rule(
        "THE and a type",
        "STREET:(the any_type)",
        example="[STREET: The Green], Keysoe",
        needs="the",
        unless="STREET",
    ),
    Rule(
        "last segment that ends in a weak type",
        """
        segment_start predirection STREET:(name_token [name_token except building_word]*?)
        TYPE:(loose_type) POSTDIRECTION:(any_direction?) segment_end
        not_before(any* word weak_type segment_end)
        """,
        example="Sea View, [STREET: Rose] [TYPE: Hill] | Leeds",
        needs="loose_type",
        unless="STREET",
    ),
    Rule(
        "name and a weak type, first or after a building",
        """
        (start [claimed comma]* | building_word)
        STREET:([name_token except building_word]+? loose_type*) TYPE:(loose_type)
        no_building_in_segment
        """,
        example="Rose Cottage [STREET: Maple] [TYPE: Hill]",
        needs="loose_type",
        unless="STREET",
    ),
    Rule(
        "type that is the whole name",
        "segment_start STREET:([street_type weak_type]) POSTDIRECTION:(any_direction?) segment_end",
        example="[STREET: Broadway], Leeds",
        needs="street_type weak_type",
        unless="STREET",
    ),
]

_DIRECTION_AND_NAME = Rule(
    "direction and name",
    "segment_start PREDIRECTION:(short_direction) STREET:(name_token+)",
    example="[PREDIRECTION: N] [STREET: Halsted], Chicago",
    needs="short_direction",
    unless="STREET",
)

# What stands beside the street, once it is found.

_HOUSE_NUMBER_LAST = Rule(
    "house number after the street",
    "[STREET TYPE POSTDIRECTION] comma? NUMBER:(house_numbers) segment_end",
    example="High Street, [NUMBER: 12]",
    needs="numeral",
    unless="NUMBER",
)

_MAJOR_STREET = Rule(
    "second street",
    "[STREET TYPE POSTDIRECTION] comma? major_street no_building_in_segment",
    example="5 Beacon Way, [MAJOR_STREET: Brighton] [MAJOR_TYPE: Street], Hull",
    needs="road_type",
)

_MAJOR_STREET_BEFORE_TOWN = Rule(
    "second street, between a comma and a known town",
    "[STREET TYPE POSTDIRECTION] comma major_street segment_end town_is_known",
    example="5 Beacon Way, [MAJOR_STREET: Brighton] [MAJOR_TYPE: Street] | Dayton",
    needs="road_type",
)

_LEFTOVERS_BESIDE_STREET = [
    Rule(
        "direction after the street and a comma",
        """
        [STREET TYPE] comma POSTDIRECTION:(short_direction) segment_end
        """,
        example="12 Main St, [POSTDIRECTION: NW] | Washington",
        needs="short_direction",
        unless="POSTDIRECTION",
    ),
    Rule(
        "unit with a word for its number, after the street",
        """
        [TYPE POSTDIRECTION] comma?
        (UNIT_TYPE:(unit) IGNORED:(number_sign?) | IGNORED:(number_sign))
        UNIT_NUMBER:([other_word highway]) (UNIT_NUMBER:(numeral) | segment_end)
        """,
        example="12 Main St [UNIT_TYPE: Apt] [UNIT_NUMBER: GG]",
        needs="unit number_sign",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "bare unit number after the street",
        """
        [STREET TYPE POSTDIRECTION] comma? IGNORED:(dash?)
        UNIT_NUMBER:(floor_and_door | with_digits letter? | letter segment_end) no_street_follows
        """,
        example="12 Main St [UNIT_NUMBER: 4B]",
        needs="with_digits letter",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "bare unit number before the street",
        "segment_start UNIT_NUMBER:([with_digits letter]) comma? (word+ comma+)? [NUMBER STREET]",
        example="[UNIT_NUMBER: 4], 12 Main St",
        needs="with_digits letter",
        unless="UNIT_NUMBER",
    ),
]

# For a country that has British streets, but numbers its highways.
NUMBERED_HIGHWAYS = [_HOUSE_ON_HIGHWAY, _HIGHWAY_WITH_NO_HOUSE]

# These go with `BRITISH_STREET_TERMS`.
BRITISH_STREETS = [
    _TOWN_BEFORE_POSTCODE,
    *_NUMBERED_STREETS,
    *_CORNERS_AND_UNTYPED_STREETS,
    _TOWN_AFTER_UNNUMBERED_STREET,
    _STREET_AFTER_HOUSE_NAME,
    *_UNNUMBERED_STREETS,
    _HOUSE_NUMBER_LAST,
    _MAJOR_STREET,
    *_LEFTOVERS_BESIDE_STREET,
]

# A direction may start the town, as in NORTH CHICAGO, but most numbered streets have one.
_DIRECTION_BEFORE_TOWN = Rule(
    "direction between a numbered street and the town",
    "start numeral any_direction? ordinal sure_type POSTDIRECTION:(direction) word",
    example="5552 45th Avenue [POSTDIRECTION: South] Edina MN",
    needs="ordinal",
)

# These go with `AMERICAN_STREET_TERMS`. A profile may put rules of its own between the halves.
AMERICAN_SURE_STREETS = [
    _DIRECTION_BEFORE_TOWN,
    _TOWN_BEFORE_POSTCODE,
    *_AMERICAN_NUMBERED_STREETS,
    *_NUMBERED_STREETS,
    _GRID_STREET,
    _HIGHWAY_WITH_NO_HOUSE,
]
AMERICAN_OTHER_STREETS = [
    *_CORNERS_AND_UNTYPED_STREETS,
    _TOWN_AFTER_UNNUMBERED_STREET,
    *_UNNUMBERED_STREETS,
    _DIRECTION_AND_NAME,
    _HOUSE_NUMBER_LAST,
    _MAJOR_STREET_BEFORE_TOWN,
    *_LEFTOVERS_BESIDE_STREET,
]
AMERICAN_STREETS = [*AMERICAN_SURE_STREETS, *AMERICAN_OTHER_STREETS]
