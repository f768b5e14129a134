"""Writes Cyrillic and Greek names in Latin letters, and finds one key for a name's spellings."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.standardise.texts import (
    LAST_ASCII,
    are_capitals,
    bytes_of,
    map_marked,
    rows_holding,
)

_GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f]+")
# In UTF-8, every Greek and Cyrillic letter starts with a byte in this range.
_FIRST_LEAD_BYTE = 0xCD
_LAST_LEAD_BYTE = 0xD4
# Greek spells some sounds with two letters, which cannot be romanised one at a time.
_GREEK_PAIRS = (
    (re.compile("ΟΥ"), "OU"),
    (re.compile("(?<=[ΑΕ])Υ(?=[ΘΚΞΠΣΤΦΧΨ])"), "F"),
    (re.compile("(?<=[ΑΕ])Υ"), "V"),
    (re.compile("^ΜΠ"), "B"),
    (re.compile("^ΝΤ"), "D"),
    (re.compile("^ΓΚ"), "G"),
    (re.compile("ΓΓ"), "NG"),
)

# The ways in which languages spell one sound, replaced in this order. ^ and $ are the start and
# the end of a name. A small c is the sound of CH, kept apart from a C that sounds as K.
# A small s is SH, and a small e is no part of an umlaut, as in JOEL.
_SAME_SOUNDS = """
    SCHTSCH=SHc SHCH=SHc TSCH=c TCH=c SCH=SH CHR=KR CHL=KL CH=c CZ=c TZ=c TS=c DZH=J DJ=J
    EL$=eL$ E$=e$ ES$=eS$ QUE=Ke OEY=OeY AYE=AE AIE=AE AE=A OE=O UE=U e=E
    CK=K CA=KA CO=KO CU=KU CR=KR CL=KL CT=KT SH=s C=c Q=K X=KS PH=F TH=T KH=H GH=G W=V Z=S
    ^YE=^E ^JU=^IU ^JA=^IA Y=I IJ=I EJ=EI AJ=AI OJ=OI EIE=E EEV=EV EE=I OO=U OU=U AH$=A$
"""
_STEADY_LETTERS = ("B", "G", "L", "M", "N", "R", "FP", "VW")
_BIT_OF_LETTER = {
    letter: 1 << place for place, letters in enumerate(_STEADY_LETTERS) for letter in letters
}
_BIT_OF_BYTE = bytes(_BIT_OF_LETTER.get(chr(code), 0) for code in range(256))
_SILENT_SIGNS = b" -'."
_LINE_END = b"\n"


def romanised(names: pa.StringArray) -> pa.StringArray:
    """Return folded names with their Cyrillic and Greek letters as Latin ones."""
    offsets, data = bytes_of(names)
    is_lead_byte = (data >= _FIRST_LEAD_BYTE) & (data <= _LAST_LEAD_BYTE)
    return map_marked(names, rows_holding(offsets, is_lead_byte), romanised_text)


def romanised_text(name: str) -> str:
    """Return one name as `romanised` would."""
    return _GREEK_OR_CYRILLIC.sub(_in_latin_letters, name)


def in_other_script(names: pa.StringArray) -> Bools:
    """Mark the folded names that have a letter which is not Latin."""
    offsets, data = bytes_of(names)
    return rows_holding(offsets, data > LAST_ASCII)


def spelling_keys(names: pa.StringArray) -> pa.StringArray:
    """Return a key that the spellings of one name share, as YEVGENY and EVGENII do.

    Unlike a phonetic code it keeps the vowels, so MARIO and MARIA have different keys.
    """
    if not len(names):
        return names

    # One replacement in a single long text is many times as quick as one in each name.
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(names)], names), "\n")
    text = _LINE_END + whole[0].as_buffer().to_pybytes() + _LINE_END
    text = text.translate(None, _SILENT_SIGNS)
    for entry in _SAME_SOUNDS.encode().split():
        spelling, sound = entry.replace(b"^", _LINE_END).replace(b"$", _LINE_END).split(b"=")
        text = text.replace(spelling, sound)

    data = np.frombuffer(text, np.uint8)[1:-1]
    is_doubled = np.zeros(len(data), bool)
    is_doubled[1:] = (data[1:] == data[:-1]) & are_capitals(data[1:])
    lines = pa.array([data[~is_doubled].tobytes()], pa.string())
    return pc.split_pattern(lines, "\n").values


def rough_keys(names: pa.StringArray) -> Ints:
    """Return a number for each name that is equal if the spelling keys are, and seldom otherwise.

    It is made of the letters that no replacement adds, removes or reorders. One byte has a bit for
    each of those in the name, and two more say which come first and last.
    """
    offsets, data = bytes_of(names)
    # The added zero is for a blank that comes last. A blank's own number has no meaning.
    bits = np.frombuffer(data.tobytes().translate(_BIT_OF_BYTE) + b"\0", np.uint8)
    letters = np.bitwise_or.reduceat(bits, offsets[:-1]).astype(np.int32)

    # With the other bytes dropped, each name runs from its own start to that of the next.
    positions = bits.nonzero()[0]
    starts = positions.searchsorted(offsets)
    kept = np.append(bits.take(positions), 0).astype(np.int32)
    first = kept.take(starts[:-1])
    last = kept.take(starts[1:] - 1)
    return np.where(starts[1:] > starts[:-1], letters | (first << 8) | (last << 16), 0)


def _in_latin_letters(letters: re.Match[str]) -> str:
    from anyascii import anyascii

    text = letters[0]
    for pair, latin in _GREEK_PAIRS:
        text = pair.sub(latin, text)
    # The soft and hard signs come out as apostrophes, which passports leave out.
    return anyascii(text).upper().replace("'", "")
