"""This module applies the algorithms of blocking keys to arrays of distinct values."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from samewise.rules.keys.model import KeyPart
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.text_codes import (
    cologne_codes,
    daitch_mokotoff_codes,
    metaphones,
    nysiis_codes,
    simplified,
    soundexes,
)
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


def encode(values: pa.StringArray, part: KeyPart) -> pa.StringArray:
    """Return what each value adds to a key, or "" where it is too short to give a key.

    If the part `has_several_codes`, each text holds the value's codes as its alternatives.
    """
    encoded = apply_algorithm(values, part)
    if not has_several_codes(part):
        return _within_limits(encoded, part)

    codes = pc.split_pattern(encoded, ALTERNATIVE_SEPARATOR)
    limited = pa.ListArray.from_arrays(codes.offsets, _within_limits(codes.values, part))
    return pc.binary_join(limited, ALTERNATIVE_SEPARATOR)


def has_several_codes(part: KeyPart) -> bool:
    """Return whether the part's algorithm can give one value more than one code."""
    return part.algorithm is Algorithm.DAITCH_MOKOTOFF


def _within_limits(encoded: pa.StringArray, part: KeyPart) -> pa.StringArray:
    if part.include_from > 1:
        is_too_short = pc.less(pc.utf8_length(encoded), part.include_from)
        encoded = pc.if_else(is_too_short, "", encoded)
    if part.truncate_to:
        encoded = pc.utf8_slice_codeunits(encoded, 0, part.truncate_to)
    return encoded


def apply_algorithm(values: pa.StringArray, part: KeyPart) -> pa.StringArray:
    """Return each value encoded by the part's algorithm, before any limit on its length."""
    match part.algorithm:
        case Algorithm.NO_CHANGE:
            return values
        case Algorithm.SIMPLIFIED_STRING:
            return simplified(values)
        case Algorithm.DOUBLE_METAPHONE:
            return metaphones(values)
        case Algorithm.DOUBLE_METAPHONE_FIRST_WORD:
            # Many values share a first word, so each distinct word is encoded once.
            words = first_words(values).dictionary_encode()
            return metaphones(words.dictionary).take(words.indices)
        case Algorithm.SOUNDEX:
            return soundexes(values)
        case Algorithm.NYSIIS:
            return nysiis_codes(values)
        case Algorithm.COLOGNE:
            return cologne_codes(values)
        case Algorithm.DAITCH_MOKOTOFF:
            return daitch_mokotoff_codes(values)
        case Algorithm.CONSONANT:
            return pc.replace_substring_regex(simplified(values), r"[AEIOU\d]+", "")
        case Algorithm.INITIAL:
            return pc.utf8_slice_codeunits(simplified(values), 0, 1)
        case Algorithm.START_SUBSTRING:
            return pc.utf8_slice_codeunits(simplified(values), 0, part.length)
        case Algorithm.MIDDLE_SUBSTRING:
            offset = (part.start or 1) - 1  # Key files count characters from 1.
            return pc.utf8_slice_codeunits(simplified(values), offset, part.end)
        case Algorithm.END_SUBSTRING:
            return pc.utf8_slice_codeunits(simplified(values), -(part.length or 0))


def first_words(values: pa.StringArray) -> pa.StringArray:
    """Return each value up to its first space."""
    return pc.list_element(pc.split_pattern(values, " ", max_splits=1), 0)
