"""Text in one case and one form, so that what reads alike is alike."""

from __future__ import annotations

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools
from samewise.standardise.texts import bytes_of, each_distinct, rewrite, rows_holding

_SPACE = ord(" ")
_MARKS = {"'": "`´‘’‚‛′ʹʻʼʽʾʿˈ", '"': "“”„‟″«»", "-": "−⁃", "/": "⁄∕", "": "™®©℠", " ": "\ufffd"}


class _Characters(dict[int, str]):
    """A `str.translate` table that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold_character(chr(code))
        return folded


_CHARACTERS = _Characters({ord(mark): plain for plain, marks in _MARKS.items() for mark in marks})


def fold(texts: pa.StringArray) -> pa.StringArray:
    """Capitals, Latin letters as ASCII, plain quotes and dashes, and single spaces only between words."""
    folded = pc.ascii_upper(pc.ascii_trim_whitespace(texts))
    offsets, data = bytes_of(folded)
    untidy: Bools = (data < _SPACE) | (data == 0x7F)
    spaces = data == _SPACE
    untidy[1:] |= spaces[1:] & spaces[:-1]
    foreign = rows_holding(offsets, (data > 0x7F) | (data == ord("`")))
    folded = rewrite(folded, rows_holding(offsets, untidy) & ~foreign, _tidy_spaces)
    return rewrite(folded, foreign, each_distinct(fold_text))


def fold_text(text: str) -> str:
    """`fold` for one text."""
    translated = unicodedata.normalize("NFC", text).translate(_CHARACTERS)
    return " ".join(unicodedata.normalize("NFC", translated).split())


def _tidy_spaces(texts: pa.StringArray) -> pa.StringArray:
    return pc.ascii_trim_whitespace(pc.replace_substring_regex(texts, r"[\x00-\x20\x7f]+", " "))


def _fold_character(character: str) -> str:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in ("Cc", "Cs") or category[0] == "Z":
        return " "
    if category == "Cf" or (name.startswith(("COMBINING", "VARIATION SELECTOR")) and "KANA" not in name):
        return ""
    if category == "Pd":
        return "-"
    if category == "Nd":
        return str(unicodedata.digit(character))
    if character.isascii():
        return character.upper()
    if name.startswith("LATIN"):
        from anyascii import anyascii

        return anyascii(character).upper().replace("`", "'")
    # Greek drops its accents in capitals, so they cannot tell two values apart.
    plain = unicodedata.normalize("NFKD" if name.startswith("GREEK") else "NFKC", character).upper()
    if plain == character:
        return character
    return (" " if name.startswith("VULGAR FRACTION") else "") + plain.translate(_CHARACTERS)
