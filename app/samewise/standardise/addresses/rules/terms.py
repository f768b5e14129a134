"""The terms that address rules are written in: named sets of classes, and shared phrases."""

from __future__ import annotations

from samewise.standardise.addresses.classes import ColumnMark, EndingClass, Role, StreetClass
from samewise.standardise.notation import Vocabulary

_SHARED_TERMS = {
    "claimed": f"[{' '.join(Role.__members__)}]",
    "column_mark": "[town_column postcode_column]",
    # A segment is a run of free tokens. Commas and claimed tokens lie between segments.
    "free": "[any except comma claimed column_mark]",
    "no_free_token_left": "before([any except free]* end)",
}


def _vocabulary(classes: type[EndingClass | StreetClass], terms: dict[str, str]) -> Vocabulary:
    symbols = {member.name.lower(): member.value for member in (*classes, *ColumnMark)}
    symbols |= {role.name: role.value for role in Role}
    return Vocabulary(symbols, _SHARED_TERMS | terms)


ENDING_TERMS = _vocabulary(
    EndingClass,
    {
        "with_digits": "[number code postcode near_postcode outward inward]",
        "word": "[free except with_digits label street_type]",
        "any_direction": "[direction short_direction]",
        "any_province": "[province province_or_street_word province_or_town]",
        "known_town": "[listed_town repeated_town]",
        "town_name_end": "[known_town rest_of_name]",
        "likely_town_end": "[other_word short_word other_country province rest_of_name]",
        # A house number may happen to have the shape of a postcode.
        "house_number": "[number postcode near_postcode]",
        # A street, a highway or a flat ends here, so the words that follow may be a town.
        "street_end": """
            comma
            | not_after(start house_number) [street_type province_or_street_word]
            | label house_number?
        """,
        # After a house number or a prefix, a word is part of a name whatever else it may be, as in
        # 12 N WASHINGTON, 5 OLD KENT and 9 RUE ONTARIO.
        "outside_a_name": """
            not_after(start house_number) not_after(comma house_number)
            not_after(start house_number any_direction) not_after(comma house_number any_direction)
            not_after(start house_number street_type)
            not_after(start house_number comma street_type)
            not_after(name_prefix)
        """,
    },
)

_STREET_TERMS = _vocabulary(
    StreetClass,
    {
        # Sets of classes.
        "numeral": "[number compound_number]",
        "with_digits": "[numeral code]",
        "name_token": "[free except numeral]",
        "word": "[name_token except code number_sign slash dash]",
        "any_direction": "[direction short_direction]",
        "sure_type": "[street_type st]",
        "road_type": "[sure_type highway]",
        "loose_type": "[weak_type court]",
        "any_type": "[sure_type loose_type]",
        "building_word": "[building_type block]",
        "plain_name_word": "[other_word name_prefix direction ordinal]",
        "unit_role": "[UNIT_TYPE UNIT_NUMBER PART IGNORED]",
        "ending_role": "[PROVINCE POSTCODE COUNTRY]",
        # Conditions, which take no tokens.
        "segment_start": "not_after(free)",
        "segment_end": "not_before(free)",
        "segment_end_or_numeral": "not_before(name_token)",
        "no_building_in_segment": "not_before(free* building_word)",
        "no_street_follows": "not_before(word+ sure_type)",
        "town_is_known": "before(any* [TOWN town_column])",
        # The province, postcode or country comes next, so the town is expected here.
        "town_is_due": "before([comma IGNORED]* ending_role [comma claimed postcode_column]* end)",
        # A street's name and type come next, so a letter before them is no part of the name.
        "whole_street_follows": """
            before(comma? not_before(and) (name_token+ any_type | highway_type numeral))
            not_before([any_type letter])
        """,
        # Numbers.
        "house_numbers": "numeral ([dash slash and] numeral)*",
        "route": "rural_route [rural_route highway]* number_sign? numeral",
        "fraction": "number slash number",
        "not_a_highway_number": "not_after([highway highway_owner]) not_after(highway number_sign)",
        "unit_label": """
            with_digits
            | [letter short_direction spelt_number] not_before(road_type)
            | ordinal not_before([floor position and slash any_type])    # 2RN
        """,
        "floor_and_door": "[with_digits letter] slash [numeral letter]",
        "rest_of_unit_label": """
            (
                [slash and] [with_digits letter]                         # 2/1
                | dash [with_digits letter] no_street_follows            # 2 - 4
                | after(number) letter segment_end_or_numeral            # 2 A
                | after(number) short_direction segment_end              # 2 E
                | after(letter) number before(comma? numeral | [any except free]* end)  # A 2
            )*
        """,
        # Streets.
        "place_name": "word name_token*",
        # A direction in full may start the town's name, as in NORTH LAS VEGAS.
        "direction_after_street": """
            (short_direction short_direction | direction direction | any_direction)
                not_before([free except with_digits])
            | short_direction short_direction?
            | nothing
        """,
        # In OLD ST JOHNS ROAD the ST is a saint.
        "piece_of_name": """
            [name_prefix direction] st before(other_word+ sure_type)
            | not_before([name_prefix direction] st other_word+ sure_type) name_token
        """,
        # Of several types in a row, as in AVENUE ROAD, only the last is the street's type.
        "types_within_name": """
            atomic(
                road_type+ before(
                    [street_type highway]
                    | [st loose_type] any_direction? segment_end not_before(PROVINCE)
                )
                | nothing
            )
        """,
        "name_before_type": """
            not_before(the sure_type not_before(sure_type))   # THE AVENUE is a name with no type
            (number | piece_of_name+?) before(road_type) types_within_name
        """,
        "typed_street": """
            STREET:(name_before_type) TYPE:([road_type loose_type])
            POSTDIRECTION:(direction_after_street)
        """,
        "major_street": """
            MAJOR_NUMBER:(numeral?) MAJOR_STREET:(name_before_type)
            MAJOR_TYPE:([street_type highway loose_type] | st segment_end)
            MAJOR_POSTDIRECTION:(direction_after_street)
        """,
        "highway_type": """
            [name_prefix highway_owner other_word]* highway_owner+ street_type    # COUNTY ROAD
            | [name_prefix highway_owner other_word]{0,2}? highway_owner* highway+  # OLD US HWY
            | letter short_direction highway                                      # U S HWY
            | name_prefix? highway_owner                                          # OLD US
        """,
        # Its number is its name, so that US HIGHWAY 50 and ROUTE 50 compare.
        "numbered_highway": """
            TYPE:(highway_type) IGNORED:(number_sign?)
            STREET:(with_digits (letter segment_end | slash numeral)? | letter segment_end)
            POSTDIRECTION:(direction_after_street)
        """,
        "building_name": "BUILDING:(free+) not_after(start the) not_after(comma the)",
    },
)

# The two styles of street differ in three terms. `house` is the house number, with whatever lies
# between it and the street's name. A direction before the name is given up by `maybe_predirection`
# if the street would otherwise have no name, and never by `predirection`.

# 214 B SOUTH ROAD is number 214B, and the direction is part of the street's name.
BRITISH_STREET_TERMS = _STREET_TERMS.with_terms(
    {
        "house": """
            not_a_highway_number
            NUMBER:(house_numbers (fraction | dash? [letter short_direction] whole_street_follows)?)
            IGNORED:(dash?) [comma unit_role]*
        """,
        "maybe_predirection": "nothing",
        "predirection": "nothing",
    }
)

# 214 B SOUTH MAIN STREET is apartment B of number 214, in the south part of MAIN STREET.
AMERICAN_STREET_TERMS = _STREET_TERMS.with_terms(
    {
        # ONE MAIN STREET, but not 12 N ONE MILE ROAD.
        "spelt_house_number": """
            spelt_number before(word+ [any_type building_type])
            not_after(start [any_direction name_prefix] any)
            not_after(numeral any) not_after(numeral any_direction any)
        """,
        # N79W5406 BYWATER LANE
        "grid_house_number": "segment_start code code? before(word)",
        "house": """
            not_a_highway_number
            NUMBER:((house_numbers | spelt_house_number | grid_house_number) fraction?)
            IGNORED:(dash?) UNIT_NUMBER:(letter whole_street_follows | nothing) [comma unit_role]*
        """,
        "maybe_predirection": """
            PREDIRECTION:(
                short_direction short_direction not_before([sure_type weak_type])
                | direction direction not_before([road_type weak_type])
                | any_direction not_before(and)
                | nothing
            )
        """,
        "predirection": """
            PREDIRECTION:(
                (short_direction short_direction | any_direction) before(name_token)
                | not_before(any_direction name_token)
            )
        """,
    }
)

# 214 B SOUTH MAIN STREET is number 214B, in the south part of MAIN STREET.
CANADIAN_STREET_TERMS = AMERICAN_STREET_TERMS.with_terms(
    {
        "house": """
            not_a_highway_number
            NUMBER:((house_numbers | spelt_house_number) (fraction | dash? house_letter)?)
            IGNORED:(dash?) [comma unit_role]*
        """,
        "house_letter": "letter whole_street_follows",
    }
)
