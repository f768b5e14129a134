"""These functions give each text of an array a code, for keys and phonetic comparators."""

from __future__ import annotations

from collections.abc import Callable

import jellyfish
import pyarrow as pa
import pyarrow.compute as pc
from doublemetaphone import doublemetaphone

from samewise.rules.daitch_mokotoff import daitch_mokotoff
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

METAPHONE_LENGTH = 4
# A phonetic code reads only this much of a value, so that a huge cell costs no more than a name.
_MAX_PHONETIC_INPUT = 200


def simplified(values: pa.StringArray) -> pa.StringArray:
    """Return the letters and digits of each value.

    Combining marks are kept too, because many scripts write their vowels with them.
    """
    # Arrow compiles the pattern on every call, and the Unicode classes take over a millisecond.
    is_all_ascii = pc.string_is_ascii(values).false_count == 0
    unwanted = "[^A-Za-z0-9]+" if is_all_ascii else r"[^\pL\pN\pM]+"
    return _remove(unwanted, values, where=pc.invert(pc.utf8_is_alnum(values)))


def metaphones(values: pa.StringArray) -> pa.StringArray:
    """Return the primary Double Metaphone code of each value."""
    return _phonetic_codes(values, values, _primary_metaphone)


def soundexes(values: pa.StringArray) -> pa.StringArray:
    """Return the Soundex code of each value's Latin letters."""
    return _phonetic_codes(values, _latin_letters(values), jellyfish.soundex)


def nysiis_codes(values: pa.StringArray) -> pa.StringArray:
    """Return the NYSIIS code of each value's Latin letters."""
    return _phonetic_codes(values, _latin_letters(values), jellyfish.nysiis)


def cologne_codes(values: pa.StringArray) -> pa.StringArray:
    """Return the Cologne phonetic code of each value's Latin letters."""
    return _phonetic_codes(values, _latin_letters(values), _cologne_code)


def daitch_mokotoff_codes(values: pa.StringArray) -> pa.StringArray:
    """Return the Daitch-Mokotoff codes of each value's Latin letters, as its alternatives."""
    return _phonetic_codes(values, _latin_letters(values), _joined_daitch_mokotoff)


def _cologne_code(letters: str) -> str:
    import cologne_phonetics

    ((_, code),) = cologne_phonetics.encode(letters)
    return str(code)


def _joined_daitch_mokotoff(letters: str) -> str:
    return ALTERNATIVE_SEPARATOR.join(daitch_mokotoff(letters))


def _primary_metaphone(text: str) -> str:
    return doublemetaphone(text)[0][:METAPHONE_LENGTH]


def _latin_letters(values: pa.StringArray) -> pa.StringArray:
    return _remove("[^A-Z]+", values, where=pc.invert(pc.ascii_is_alpha(values)))


def _remove(pattern: str, values: pa.StringArray, *, where: pa.BooleanArray) -> pa.StringArray:
    """Remove a pattern from the values that `where` marks. The slow regex sees only those."""
    if not where.true_count:
        return values
    cleaned = pc.replace_substring_regex(values.filter(where), pattern, "")
    return pc.replace_with_mask(values, where, cleaned)


def _phonetic_codes(
    values: pa.StringArray, letters: pa.StringArray, algorithm: Callable[[str], str]
) -> pa.StringArray:
    """Return the code that the algorithm gives to the `letters` of each value.

    A value that has no sound in English, such as a number or another script, is its own code.
    """
    shortened = pc.utf8_slice_codeunits(letters, 0, _MAX_PHONETIC_INPUT)
    inputs = pc.if_else(pc.string_is_ascii(values), shortened, "").to_pylist()
    codes = pa.array([algorithm(text) if text else "" for text in inputs], pa.string())

    has_no_code = pc.equal(codes, "")
    return pc.replace_with_mask(codes, has_no_code, simplified(values.filter(has_no_code)))
