"""Splits personal names into words."""

from __future__ import annotations

import re
import string
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn, share_values
from samewise.standardise.names.classifying import SIGNS, honours, listed_words
from samewise.standardise.names.rewriting import usual_forms
from samewise.standardise.texts import (
    byte_set,
    bytes_of,
    map_marked,
    marks,
    rows_holding,
)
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
_PRONOUNS = re.compile(r"\b(?:HE|SHE|THEY)(?:/(?:HIM|HIS|HER|HERS|THEM|THEY|THEIRS))+\b")
_SIGN_FOR_AND = re.compile(r"[&+]|(?<=\w\w)/(?=\w\w)")
# A last apostrophe goes too, so that O' Brien keeps its O as a word of its own.
_NEEDLESS_PUNCTUATION = re.compile(r"[!#$%*./:=?@\\^_|~]+|'$")


def split_names(folded: pa.StringArray) -> Tokens:
    """Return the words of each name. Commas, brackets and ampersands are words of their own."""
    tokens = _split_at_commas_too(folded)
    rare_rows, rewritten = usual_forms(folded, tokens)
    if len(rare_rows):
        tokens = _with_rows_replaced(tokens, rare_rows, _split_at_commas_too(rewritten))

    offsets, data = bytes_of(tokens.words)
    is_punctuated = rows_holding(offsets, marks(data, _PUNCTUATION))
    if not is_punctuated.any():
        return tokens
    return tokens.rewrite(map_marked(tokens.words, is_punctuated, _set_signs_apart), LONGEST_NAME)


def _split_at_commas_too(names: pa.StringArray) -> Tokens:
    return Tokens.split(pc.replace_substring(names, ",", " , "), limit=_MOST_WORDS)


def _with_rows_replaced(tokens: Tokens, rows: Ints, replacements: Tokens) -> Tokens:
    """Return the tokens with some rows replaced, which is quicker than splitting all again."""
    old, new = share_values(
        [TextColumn(tokens.codes, tokens.words), TextColumn(replacements.codes, replacements.words)]
    )
    # The new rows are put after the old ones, and each is then taken in place of its old row.
    offsets = np.append(tokens.offsets, tokens.offsets[-1] + replacements.offsets[1:])
    lists = pa.ListArray.from_arrays(offsets, np.append(old.codes, new.codes))
    order = np.arange(len(tokens))
    order[rows] = len(tokens) + np.arange(len(rows))
    chosen = lists.take(order)
    return Tokens(old.values, chosen.values.to_numpy(), chosen.offsets.to_numpy())


@personal_cache(_WORDS_REMEMBERED)
def _set_signs_apart(word: str) -> str:
    """Put spaces around a word's brackets, quotes and ampersands, and drop other punctuation."""
    if word in _listed_with_punctuation():
        return word
    if len(word) > 2 and word.startswith("'") and word.endswith("'"):
        word = f"({word[1:-1]})"
    # HE/HIM names nobody, so it must not be read as two people.
    word = _PRONOUNS.sub("", word)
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
    words = listed_words("and", "care_of", "unknown", "son_of", "daughter_of", "married")
    words |= {"W/O"}
    return frozenset(word for word in words if not word.isalpha())
