"""Splits personal names into words."""

from __future__ import annotations

import re
import string
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.caches import personal_cache
from samewise.standardise.names.classifying import COLUMN_BREAK, SIGNS, WORD_FILE, honours
from samewise.standardise.texts import byte_set, bytes_of, map_marked, marks, rows_holding
from samewise.standardise.tokens import Tokens

# The number of characters of a column that are read as a name.
LONGEST_NAME = 300

# Four columns of nothing but commas would still have fewer words than this.
_MOST_WORDS = 16 * LONGEST_NAME
_WORDS_REMEMBERED = 1 << 16
_PUNCTUATION = byte_set(string.punctuation.replace("-", "").replace(",", ""))
_DOTTED_INITIALS = re.compile(r"[^\W\d](?:\.-?[^\W\d])+")
_OPENING_MARK = re.compile(r'^"|[(\[{<]')
_CLOSING_MARK = re.compile(r'["\]})>]')
_SIGN_FOR_AND = re.compile(r"[&+]|(?<=\w\w)/(?=\w\w)")
# A last apostrophe goes too, so that O' Brien keeps its O as a word of its own.
_NEEDLESS_PUNCTUATION = re.compile(r"[!#$%*./:=?@\\^_|~]+|'$")
# Any of these words may be part of a note, at the start of a name, that the person has died.
_DEATH_WORDS = pa.array(["LATE", "ESTATE", "EXECUTOR", "EXECUTORS", "EXECUTRIX", "EXORS"])
# The group keeps the breaks of any empty columns before the note. "Late" by itself may be a name.
_DEATH_NOTE = (
    rf"^([ {COLUMN_BREAK}]*)"
    r"(?:(?:THE )?(?:ESTATE|EXECUTORS?|EXECUTRIX|EXORS) OF (?:THE LATE )?|THE LATE )"
)


def split_names(folded: pa.StringArray) -> Tokens:
    """Return the words of each name. Commas, brackets and ampersands are words of their own.

    A leading "The Late" or "Estate of" is left out, so that the row meets its person's others.
    """
    spaced = pc.replace_substring(folded, ",", " , ")
    tokens = Tokens.split(spaced, limit=_MOST_WORDS)
    # Looking among the distinct words first spares most files a search of every row.
    if pc.any(pc.is_in(tokens.words, _DEATH_WORDS)).as_py():
        without_notes = pc.replace_substring_regex(spaced, _DEATH_NOTE, r"\1")
        tokens = Tokens.split(without_notes, limit=_MOST_WORDS)

    offsets, data = bytes_of(tokens.words)
    is_punctuated = rows_holding(offsets, marks(data, _PUNCTUATION))
    if not is_punctuated.any():
        return tokens
    return tokens.rewrite(map_marked(tokens.words, is_punctuated, _set_signs_apart), LONGEST_NAME)


@personal_cache(_WORDS_REMEMBERED)
def _set_signs_apart(word: str) -> str:
    """Put spaces around a word's brackets, quotes and ampersands, and drop other punctuation."""
    if word in _listed_with_punctuation():
        return word
    if len(word) > 2 and word.startswith("'") and word.endswith("'"):
        word = f"({word[1:-1]})"
    word = _OPENING_MARK.sub(" ( ", word)
    word = _CLOSING_MARK.sub(" ) ", word)
    word = _SIGN_FOR_AND.sub(" & ", word).replace(";", " , ")
    return " ".join(map(_without_punctuation, word.split()))


def _without_punctuation(word: str) -> str:
    """Drop a word's punctuation, but for the stops between initials."""
    if word in SIGNS or word in _listed_with_punctuation():
        return word
    word = word.strip(".").lstrip("'")
    if _DOTTED_INITIALS.fullmatch(word):
        return word.replace("-", "")
    word = word.replace(".-", ".")
    undotted = word.replace(".", "")
    if undotted in honours():
        return undotted
    return _NEEDLESS_PUNCTUATION.sub(" ", word)


@cache
def _listed_with_punctuation() -> frozenset[str]:
    """Return the listed words, such as C/O, whose punctuation must stay."""
    words = []
    for list_name in ("and", "care_of", "unknown"):
        words += word_lists.words(WORD_FILE, list_name)
    return frozenset(word for word in words if not word.isalpha())
