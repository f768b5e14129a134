"""The classes of the tokens in a continental address, for each of the two passes of rules."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum

from samewise.standardise.addresses.classes import ColumnMark, Role
from samewise.standardise.notation import Vocabulary


class PlaceClass(StrEnum):
    """What a token may be, for the rules that find the country, postcode, province and town."""

    HOME_COUNTRY = "c"  # the profile's own country
    OTHER_COUNTRY = "f"
    PROVINCE_CODE = "p"  # SP, RM
    PROVINCE_NAME = "a"  # BAYERN
    PROVINCE_OR_TOWN = "b"  # SAO PAULO
    POSTCODE_SHAPE = "z"  # a postcode that is too long to be a house number
    SHORT_POSTCODE = "y"  # a postcode of up to four digits
    NEAR_POSTCODE = "k"  # a postcode that has lost its zero
    POSTCODE_LABEL = "q"  # CP, CEP
    CEDEX = "e"
    DISTRICT_LABEL = "i"  # OT, COLONIA
    NUMBER = "n"
    LABEL = "u"  # a word that a number follows: POSTFACH, NR
    DOOR_WORD = "d"  # BAJO, LINKS, SCALA
    MONTH = "m"  # which a year may follow
    STREET_WORD = "t"  # RUE, HAUPTSTRASSE
    SHORT_WORD = "s"  # any other word of one or two letters
    OTHER_WORD = "w"
    DASH = "-"  # or a slash
    COMMA = ","  # or the end of a line


class WordClass(StrEnum):
    """What a token may be, for the rules that find the street, the door and the district."""

    NUMBER = "n"  # 12, 12-14, 12.5
    ORDINAL = "o"  # 2°, SEGUNDO
    ROMAN = "r"  # III
    LETTER = "l"
    ADDITION = "b"  # BIS
    NUMBER_SIGN = "#"  # NR, #
    NO_NUMBER = "0"  # S/N
    KILOMETRE = "k"
    LOT = "v"  # LOTE
    LONG_TYPE = "t"  # a street type that comes before the name: RUE, AVDA
    LETTER_TYPE = "c"  # the same, as one letter: C, R
    TYPED_NAME = "j"  # a word that is or ends in a type that follows the name: HAUPTSTRASSE
    PARTICLE = "p"  # DE, DELLA
    MONTH = "m"
    UNIT = "u"  # APTO, TOP, BUS
    LETTER_UNIT = "y"  # the same, as one letter: the B of BUS
    BLOCK = "g"  # BLOCO, STIEGE
    FLOOR = "f"  # PISO, OG
    NAMED_FLOOR = "e"  # BAJO, EG
    SIDE = "d"  # IZQUIERDA, LINKS
    NAMED_PART = "a"  # HINTERHAUS, FUNDOS
    BUILDING_LABEL = "h"  # RESIDENCE, C/O
    DISTRICT_LABEL = "i"  # COLONIA, BAIRRO
    CROSSING = "x"  # ENTRE, ESQUINA
    BOX_LABEL = "q"  # POSTFACH
    OTHER_WORD = "w"
    DASH = "-"
    SLASH = "/"
    COMMA = ","  # or the end of a line


_SHARED_TERMS = {
    "claimed": f"[{' '.join(Role.__members__)}]",
    "column_mark": "[town_column postcode_column]",
    "free": "[any except comma claimed column_mark]",
    "no_free_token_left": "before([any except free]* end)",
}


def vocabulary(classes: type[PlaceClass | WordClass], terms: Mapping[str, str]) -> Vocabulary:
    """Return the vocabulary of a pass that has these classes and these terms of its own."""
    symbols = {member.name.lower(): member.value for member in (*classes, *ColumnMark)}
    symbols |= {role.name: role.value for role in Role}
    return Vocabulary(symbols, {**_SHARED_TERMS, **terms})
