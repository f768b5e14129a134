"""What is known about surnames: their standard form, their parts, and their forms for each sex."""

from __future__ import annotations

from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools
from samewise.standardise.names.classifying import WORD_FILE, listed_words
from samewise.standardise.names.romanising import romanised
from samewise.standardise.texts import (
    blanked,
    byte_set,
    bytes_of,
    map_marked,
    marks,
    rewrite,
    rows_holding,
    to_bools,
    without_bytes,
)
from samewise.standardise.tokens import places_in, replace_listed
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

_JOINERS = byte_set(" -'.")
_SPACE_OR_HYPHEN = byte_set(" -")

# The endings of a woman's surname, each with those that her father's or husband's may have instead.
_FEMALE_ENDINGS = {
    "SKAYA": ("SKY", "SKIY", "SKI", "SKII"),
    "SKAIA": ("SKY", "SKIY", "SKI", "SKII"),
    "AYA": ("Y", "OY", "YY"),
    "SKA": ("SKI", "SKY", "SKYI", "SKIY"),
    "CKA": ("CKI", "CKY"),
    "DZKA": ("DZKI",),
    # Czech and Slovak drop a last vowel, or the E before a last consonant.
    "OVA": ("OV", "", "A", "O", "E"),
    "KOVA": ("EK",),
    "COVA": ("EC",),
    "LOVA": ("EL",),
    "EVA": ("EV",),
    "INA": ("IN",),
    "YNA": ("YN",),
    "NA": ("NY",),
    "LA": ("LY",),
    # Greek.
    "OU": ("OS",),
    "AKI": ("AKIS",),
    "IDI": ("IDIS",),
    "IDOU": ("IDIS",),
    "ADOU": ("ADIS",),
    "OTI": ("OTIS",),
    "ELI": ("ELIS",),
    "PA": ("PAS",),
    "RA": ("RAS",),
    # Lithuanian has one form for a wife and another for a daughter.
    "IENE": ("AS", "IS", "YS", "US", "IUS", "A"),
    "AITE": ("AS", "A"),
    "YTE": ("IS", "YS"),
    "UTE": ("US",),
    # Icelandic, and Sikh.
    "DOTTIR": ("SON",),
    "KAUR": ("SINGH",),
}
_SHORTEST_MALE_FORM = 4


@cache
def common_surnames() -> frozenset[str]:
    """Return the surnames that are among the commonest in some country."""
    names = listed_words("surnames", "lookalike_surnames", "spanish_surnames", "asian_surnames")
    return names.union(
        word_lists.words("names/common", "surnames"),
        word_lists.words("names/common", "spanish_surnames"),
    )


def standard_surnames(surnames: pa.StringArray) -> pa.StringArray:
    """Return the surnames in Latin letters, without spaces, hyphens, stops and apostrophes.

    BIN ISMAIL becomes ISMAIL, and the Irish O BRIAIN becomes OBRIEN.
    """
    surnames = _rewrite_compounds(romanised(surnames), _child_of_pattern(), "")
    offsets, data = bytes_of(surnames)
    return replace_listed(without_bytes(offsets, data, marks(data, _JOINERS)), *_english_forms())


def surname_parts(surnames: pa.StringArray) -> pa.StringArray:
    """Return the surnames in Latin letters, with a space between their parts and no particles."""
    parts = _rewrite_compounds(romanised(surnames), "[- ]+", " ")
    parts = _rewrite_compounds(parts, _particles_pattern(), r"\1")
    return pc.replace_substring(parts, "'", "")


def are_common(surnames: pa.StringArray) -> Bools:
    """Mark the standard surnames that are among `common_surnames`."""
    return places_in(surnames, _common_table()) >= 0


def male_forms(surnames: pa.StringArray) -> pa.StringArray:
    """Return the men's surnames of which each could be the woman's form, or "" if there is none.

    `ALTERNATIVE_SEPARATOR` stands between them.
    """
    candidates = may_be_female(surnames)
    return map_marked(blanked(surnames, ~candidates), candidates, _male_forms_of)


def may_be_female(surnames: pa.StringArray) -> Bools:
    """Mark the surnames in Latin letters that end as a woman's form does."""
    return to_bools(pc.match_substring_regex(surnames, f"(?:{'|'.join(_FEMALE_ENDINGS)})$"))


def _male_forms_of(surname: str) -> str:
    forms = []
    for ending, male_endings in _FEMALE_ENDINGS.items():
        if surname.endswith(ending):
            stem = surname.removesuffix(ending)
            forms += [stem + male_ending for male_ending in male_endings]
    return ALTERNATIVE_SEPARATOR.join(form for form in forms if len(form) >= _SHORTEST_MALE_FORM)


@cache
def _english_forms() -> tuple[pa.StringArray, pa.StringArray]:
    """Return the Irish forms of surnames, and the English form of each."""
    english_forms = word_lists.standard_forms(WORD_FILE, "irish_surnames")
    irish_forms = [form.replace("_", "") for form in english_forms]
    return pa.array(irish_forms), pa.array(list(english_forms.values()))


@cache
def _common_table() -> pa.StringArray:
    return pa.array(sorted(common_surnames()))


def _rewrite_compounds(surnames: pa.StringArray, pattern: str, replacement: str) -> pa.StringArray:
    """Replace a pattern in just the surnames of several words, which are few."""
    offsets, data = bytes_of(surnames)
    is_compound = rows_holding(offsets, marks(data, _SPACE_OR_HYPHEN))
    return rewrite(
        surnames, is_compound, lambda texts: pc.replace_substring_regex(texts, pattern, replacement)
    )


@cache
def _child_of_pattern() -> str:
    return f"^(?:{'|'.join(sorted(listed_words('son_of', 'daughter_of')))}) "


@cache
def _particles_pattern() -> str:
    particles = listed_words("particles", "particles_or_forenames", "son_of", "daughter_of")
    return f"(^| )(?:(?:{'|'.join(sorted(particles))}|O|Y|E|T) )+"
