"""The classes that the words of a personal name have, and the roles that they are given.

Patterns call a class by its name in small letters. The values are only the codes that stand for
classes and roles in a string that has one character for each word.
"""

from __future__ import annotations

from enum import StrEnum

from samewise.standardise.notation import Vocabulary


class WordClass(StrEnum):
    """What a word of a name may be."""

    UNLISTED = "w"
    FORENAME = "f"
    SURNAME = "s"
    FORENAME_OR_SURNAME = "b"  # MARTIN
    SPANISH_SURNAME = "h"  # GARCIA
    O_SURNAME = "r"  # BRIEN, which may follow an O
    INITIAL = "i"
    LETTER_O = "o"  # an initial, or the O of O BRIEN
    LETTER_V = "v"  # V or I: an initial, or "the fifth" or "the first"
    LETTER_Y = "y"  # an initial, or the Y of ORTEGA Y GASSET
    TITLE = "t"
    TITLE_OR_NAME = "u"  # LORD
    TITLE_OR_HONOUR = "m"  # MS
    TITLE_BEFORE_FULL_NAME = "x"  # SRI
    TITLE_OR_GENERATION = "z"  # SR
    TITLE_OR_FORENAME = "l"  # DON
    PARTICLE = "p"  # VAN, DE
    PARTICLE_OR_FORENAME = "q"  # AL
    CHILD_OF = "/"  # BIN, S/O
    GENERATION = "g"  # JR, III
    GENERATION_OR_NAME = "j"  # JUNIOR
    HONOUR = "d"  # PHD
    HONOUR_OR_NAME = "e"  # MA
    HONOUR_OR_INITIALS = "k"  # M.D
    OCCUPATION = "a"  # DIRECTOR
    ORGANISATION = "c"  # LTD
    ORGANISATION_OR_SURNAME = "+"  # COUNCIL
    CARE_OF = "@"  # C/O
    BORN = "<"  # NEE
    MARRIED = ">"  # EPOUSE
    NUMBER = "9"
    PLACEHOLDER = "?"  # UNKNOWN, which holds the place of a missing name
    NOISE = "n"  # NMN, for "no middle name"
    AND = "&"
    COMMA = ","
    HYPHEN = "-"
    OPEN_BRACKET = "("
    CLOSE_BRACKET = ")"
    COLUMN_BREAK = "|"


class Role(StrEnum):
    """The part of a name that a word belongs to."""

    TITLE = "T"
    FORENAME = "F"
    PREFIX = "P"  # the VAN of VAN DYKE
    LATE_PREFIX = "L"  # the VAN of DYKE, DICK VAN
    SURNAME = "S"
    SUFFIX = "X"
    HONOUR = "H"
    NOTE = "N"  # the FATHER of OWEN PLATT (FATHER)
    OTHER_PERSON = "J"
    SHARED_PREFIX = "Q"  # the prefix of a shared surname
    SHARED_SURNAME = "B"  # the surname of both the first person and the other
    COMPANY = "C"
    EMPLOYER = "E"
    NONE = "-"


NAME_TERMS = Vocabulary(
    {word_class.name.lower(): word_class.value for word_class in WordClass},
    {
        "any_title": "[title title_or_name]",
        "any_initial": "[initial letter_o letter_v letter_y honour_or_initials]",
        "any_particle": "[particle particle_or_forename child_of]",
        "listed_forename": "[forename forename_or_surname]",
        "any_forename": "[listed_forename particle_or_forename]",
        "forename_or_initial": "[listed_forename initial]",
        "sure_forename": "[forename any_initial]",
        "sure_surname": "[surname spanish_surname o_surname]",
        "likely_surname": "[sure_surname unlisted]",
        "possible_surname": "[likely_surname forename_or_surname]",
        "plain_name": "[possible_surname forename any_initial]",
        "name_word": """[
            possible_surname forename any_initial any_particle placeholder
            title_or_name generation_or_name honour_or_name
        ]""",
        "sure_suffix": "[generation honour]",
        "suffix_or_name": "[generation_or_name honour_or_name]",
        "possible_suffix": "[sure_suffix suffix_or_name honour_or_initials occupation letter_v]",
    },
)


def class_set(names: str) -> str:
    """Return the codes of the named classes and sets of classes, for `in` and `strip`."""
    return "".join(sorted(NAME_TERMS.characters(names)))
