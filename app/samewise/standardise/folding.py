"""Folding puts text in one case and one form, so that what reads alike is equal."""

from __future__ import annotations

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.standardise.texts import LAST_ASCII, bytes_of, each_distinct, rewrite, rows_holding

_SPACE = ord(" ")
_DELETE = 0x7F
# Each plain character, with the signs that are folded to it.
_LOOKALIKE_SIGNS = {
    "'": "`´‘’‚‛′ʹʻʼʽʾʿˈ",
    '"': "“”„‟″«»",
    "-": "−⁃",
    "/": "⁄∕",
    "": "™®©℠",
    " ": "\ufffd",
}

# Unicode's general categories.
_CONTROL_OR_SURROGATE = ("Cc", "Cs")
_ANY_SEPARATOR = "Z"
_INVISIBLE_FORMATTING = "Cf"
_DASH = "Pd"
_DIGIT = "Nd"


class _FoldingTable(dict[int, str]):
    """A `str.translate` table that works out each character when it is first met."""

    def __init__(self) -> None:
        for plain, signs in _LOOKALIKE_SIGNS.items():
            self.update(dict.fromkeys(map(ord, signs), plain))

    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_FOLDING_TABLE = _FoldingTable()


def fold(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts in capitals, with Latin letters as ASCII, and with plain quotes and dashes.

    Words have one space between them, and there is none at either end.
    """
    folded = pc.ascii_upper(pc.ascii_trim_whitespace(texts))
    offsets, data = bytes_of(folded)

    is_bad_spacing: Bools = (data < _SPACE) | (data == _DELETE)
    is_space = data == _SPACE
    is_bad_spacing[1:] |= is_space[1:] & is_space[:-1]
    needs_table = rows_holding(offsets, (data > LAST_ASCII) | (data == ord("`")))

    folded = rewrite(folded, rows_holding(offsets, is_bad_spacing) & ~needs_table, _tidy_spaces)
    return rewrite(folded, needs_table, each_distinct(fold_text))


def fold_text(text: str) -> str:
    """Return one text folded, as `fold` would."""
    translated = unicodedata.normalize("NFC", text).translate(_FOLDING_TABLE)
    return " ".join(unicodedata.normalize("NFC", translated).split())


def _tidy_spaces(texts: pa.StringArray) -> pa.StringArray:
    return pc.ascii_trim_whitespace(pc.replace_substring_regex(texts, r"[\x00-\x20\x7f]+", " "))


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if category in _CONTROL_OR_SURROGATE or category.startswith(_ANY_SEPARATOR):
        return " "
    # The marks that combine with Japanese kana change their sound, and so must stay.
    is_accent = name.startswith(("COMBINING", "VARIATION SELECTOR")) and "KANA" not in name
    if category == _INVISIBLE_FORMATTING or is_accent:
        return ""
    if category == _DASH:
        return "-"
    if category == _DIGIT:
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
    folded = plain.translate(_FOLDING_TABLE)
    # 12½ is 12 1/2, and not 121/2.
    return f" {folded}" if name.startswith("VULGAR FRACTION") else folded
