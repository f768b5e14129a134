"""The key algorithms, each applied to an array of distinct values."""

from __future__ import annotations

from collections.abc import Callable

import jellyfish
import pyarrow as pa
import pyarrow.compute as pc
from doublemetaphone import doublemetaphone

from samewise.rules.keys import Algorithm, KeyPart

METAPHONE_LENGTH = 4
# No code looks further into a value than this, and a huge cell must not cost more.
_SPOKEN_LENGTH = 200


def encode(values: pa.StringArray, part: KeyPart) -> pa.StringArray:
    """The part's algorithm, then its two lengths. Blank where a value gives no key."""
    encoded = apply_algorithm(values, part)
    if part.include_from > 1:
        encoded = pc.if_else(pc.less(pc.utf8_length(encoded), part.include_from), "", encoded)
    return pc.utf8_slice_codeunits(encoded, 0, part.truncate_to) if part.truncate_to else encoded


def apply_algorithm(values: pa.StringArray, part: KeyPart) -> pa.StringArray:
    match part.algorithm:
        case Algorithm.NO_CHANGE:
            return values
        case Algorithm.SIMPLIFIED_STRING:
            return simplified(values)
        case Algorithm.DOUBLE_METAPHONE:
            return metaphones(values)
        case Algorithm.DOUBLE_METAPHONE_FIRST_WORD:
            words = first_words(values).dictionary_encode()
            return metaphones(words.dictionary).take(words.indices)
        case Algorithm.SOUNDEX:
            return soundexes(values)
        case Algorithm.NYSIIS:
            return nysiis_codes(values)
        case Algorithm.CONSONANT:
            return pc.replace_substring_regex(simplified(values), r"[AEIOU\d]+", "")
        case Algorithm.INITIAL:
            return pc.utf8_slice_codeunits(simplified(values), 0, 1)
        case Algorithm.START_SUBSTRING:
            return pc.utf8_slice_codeunits(simplified(values), 0, part.length)
        case Algorithm.MIDDLE_SUBSTRING:
            return pc.utf8_slice_codeunits(simplified(values), (part.start or 1) - 1, part.end)
        case Algorithm.END_SUBSTRING:
            return pc.utf8_slice_codeunits(simplified(values), -(part.length or 0))


def simplified(values: pa.StringArray) -> pa.StringArray:
    """Letters and digits. Marks stay, because many scripts write their vowels with them."""
    # Arrow compiles the expression on every call, and the Unicode classes take over a millisecond.
    unwanted = r"[^\pL\pN\pM]+" if pc.string_is_ascii(values).false_count else "[^A-Za-z0-9]+"
    return _replaced(values, pc.invert(pc.utf8_is_alnum(values)), unwanted)


def first_words(values: pa.StringArray) -> pa.StringArray:
    return pc.list_element(pc.split_pattern(values, " ", max_splits=1), 0)


def metaphones(values: pa.StringArray) -> pa.StringArray:
    return _spoken(values, values, lambda text: doublemetaphone(text)[0][:METAPHONE_LENGTH])


def soundexes(values: pa.StringArray) -> pa.StringArray:
    return _spoken(values, _latin_letters(values), jellyfish.soundex)


def nysiis_codes(values: pa.StringArray) -> pa.StringArray:
    return _spoken(values, _latin_letters(values), jellyfish.nysiis)


def _latin_letters(values: pa.StringArray) -> pa.StringArray:
    return _replaced(values, pc.invert(pc.ascii_is_alpha(values)), "[^A-Z]+")


def _replaced(values: pa.StringArray, suspect: pa.BooleanArray, unwanted: str) -> pa.StringArray:
    if not suspect.true_count:
        return values
    return pc.replace_with_mask(values, suspect, pc.replace_substring_regex(values.filter(suspect), unwanted, ""))


def _spoken(values: pa.StringArray, texts: pa.StringArray, code: Callable[[str], str]) -> pa.StringArray:
    """A value that has no sound in English, such as a number or another script, is its own code."""
    said = pc.if_else(pc.string_is_ascii(values), pc.utf8_slice_codeunits(texts, 0, _SPOKEN_LENGTH), "")
    codes = pa.array([code(text) if text else "" for text in said.to_pylist()], pa.string())
    silent = pc.equal(codes, "")
    return pc.replace_with_mask(codes, silent, simplified(values.filter(silent)))
