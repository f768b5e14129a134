"""The classes that the tokens of an address have, and the roles that rules give them.

Patterns call a class by its name in small letters, and a role by its name in capitals. The values
are only the codes that stand for them in a row: capitals for roles, other characters for classes.
"""

from __future__ import annotations

from enum import StrEnum

from samewise.standardise.vocabulary import Element


class EndingClass(StrEnum):
    """What a token may be, for the rules that find the country, postcode, province and town."""

    HOME_COUNTRY = "c"  # the profile's own country
    OTHER_COUNTRY = "f"
    PROVINCE = "p"
    PROVINCE_OR_STREET_WORD = "a"  # CT, NE
    PROVINCE_OR_TOWN = "b"  # NEW YORK
    LISTED_TOWN = "l"
    REPEATED_TOWN = "e"  # the town that the row's town column gives too
    REST_OF_NAME = "+"  # a later word of one of the names above
    POSTCODE = "z"
    OUTWARD = "o"  # the first part of a postcode: LS1
    INWARD = "i"  # the second part of a postcode: 1AA
    NEAR_POSTCODE = "k"  # nearly the shape of a postcode
    NUMBER = "n"  # any other number
    CODE = "x"  # any other letters with digits
    LABEL = "u"  # a word that a number follows: APT, BOX, #
    STREET_TYPE = "t"
    DIRECTION = "d"  # NORTH
    SHORT_DIRECTION = "j"  # N, NW
    NAME_PREFIX = "y"  # a word that never ends a name: SAINT, UPON
    SHORT_WORD = "s"  # any other word of up to three letters
    OTHER_WORD = "w"
    COMMA = ","  # or the end of a line


class StreetClass(StrEnum):
    """What a token may be, for the rules that find boxes, flats, streets, buildings and places."""

    NUMBER = "n"  # 12
    COMPOUND_NUMBER = "m"  # 7A, 7-11
    CODE = "x"  # B12, 1F2
    ORDINAL = "o"  # 1ST, FIRST
    SPELT_NUMBER = "z"  # ONE, TWO
    LETTER = "l"  # A, A-C
    DIRECTION = "d"  # NORTH
    SHORT_DIRECTION = "e"  # N, NW
    STREET_TYPE = "t"  # ROAD, AVENUE
    ST = "s"  # a street or a saint
    WEAK_TYPE = "v"  # a street type that is common in names too: HILL, PARK
    COURT = "c"  # a type of street or of building: COURT, PLAZA
    BUILDING_TYPE = "b"  # HOUSE, CENTRE
    BLOCK = "k"  # BLOCK, BUILDING
    UNIT = "u"  # FLAT, SUITE
    NUMBER_SIGN = "#"  # NO, #
    FLOOR = "f"  # FLOOR, LEVEL
    POSITION = "g"  # GROUND, TOP
    NAMED_PART = "a"  # BASEMENT, REAR
    BOX_PREFIX = "p"  # PO, LOCKED
    BOX = "q"  # BOX, BAG
    RURAL_ROUTE = "r"  # RR, RURAL
    HIGHWAY = "h"  # HIGHWAY, ROUTE
    HIGHWAY_OWNER = "j"  # STATE, COUNTY
    NAME_PREFIX = "y"  # SAINT, GREAT
    JOINING_WORD = "i"  # UPON, OF
    THE = "!"
    AND = "&"
    DASH = "-"  # or TO
    SLASH = "/"
    COMMA = ","  # or the end of a line
    OTHER_WORD = "w"


class Role(StrEnum):
    """The part of an address that a token belongs to."""

    NUMBER = "N"
    PREDIRECTION = "A"
    STREET = "S"
    TYPE = "T"
    POSTDIRECTION = "O"
    MAJOR_NUMBER = "M"
    MAJOR_PREDIRECTION = "E"
    MAJOR_STREET = "J"
    MAJOR_TYPE = "K"
    MAJOR_POSTDIRECTION = "Q"
    UNIT_NUMBER = "U"
    UNIT_TYPE = "V"
    PART = "F"  # a floor, or a part of a building that has a name: BASEMENT
    BUILDING_NUMBER = "H"
    BUILDING = "B"
    BUILDING_TYPE = "G"
    BOX_NUMBER = "X"
    BOX = "Y"
    OTHER_PLACE = "W"
    DISTRICT = "D"
    TOWN = "L"
    PROVINCE = "P"
    POSTCODE = "Z"
    COUNTRY = "C"
    IGNORED = "R"  # what adds nothing, such as a repeat or a sign


class ColumnMark(StrEnum):
    """A mark after a row's last token, which tells the rules what the row's other columns hold."""

    TOWN_COLUMN = "@"
    POSTCODE_COLUMN = "%"


ELEMENT_OF_ROLE = {
    Role.NUMBER: Element.MINORSTREET_NUMBER,
    Role.PREDIRECTION: Element.MINORSTREET_PREDIRECTIONAL,
    Role.STREET: Element.MINORSTREET_DESCRIPTION,
    Role.TYPE: Element.MINORSTREET_TYPE,
    Role.POSTDIRECTION: Element.MINORSTREET_POSTDIRECTIONAL,
    Role.MAJOR_NUMBER: Element.MAJORSTREET_NUMBER,
    Role.MAJOR_PREDIRECTION: Element.MAJORSTREET_PREDIRECTIONAL,
    Role.MAJOR_STREET: Element.MAJORSTREET_DESCRIPTION,
    Role.MAJOR_TYPE: Element.MAJORSTREET_TYPE,
    Role.MAJOR_POSTDIRECTION: Element.MAJORSTREET_POSTDIRECTIONAL,
    Role.UNIT_NUMBER: Element.SUBBUILDING_NUMBER,
    Role.UNIT_TYPE: Element.SUBBUILDING_TYPE,
    Role.PART: Element.SUBBUILDING_DESCRIPTION,
    Role.BUILDING_NUMBER: Element.BUILDING_NUMBER,
    Role.BUILDING: Element.BUILDING_DESCRIPTION,
    Role.BUILDING_TYPE: Element.BUILDING_TYPE,
    Role.BOX_NUMBER: Element.POBOX_NUMBER,
    Role.BOX: Element.POBOX_DESCRIPTION,
    Role.OTHER_PLACE: Element.DOUBLEDEPENDENTLOCALITY,
    Role.DISTRICT: Element.DEPENDENTLOCALITY,
    Role.TOWN: Element.LOCALITY,
    Role.PROVINCE: Element.PROVINCE,
    Role.POSTCODE: Element.POSTCODE,
    Role.COUNTRY: Element.COUNTRY,
}
