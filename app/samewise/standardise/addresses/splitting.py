"""Splits address lines into tokens."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.caches import personal_cache
from samewise.standardise.folding import fold
from samewise.standardise.texts import Kernel, bytes_of, map_marked, texts_from, to_bools
from samewise.standardise.tokens import MOST_TOKENS, Tokens, by_shape

_WORDS_REMEMBERED = 1 << 14
_LONGEST_TIDIED = 60
_BREAKS_TO_COMMAS = bytes.maketrans(b"\r\n;|", b",,,,")
# Labels of one or two letters that may touch their number. Others would split postcodes, as in RM1.
_SHORT_LABELS = ("U", "L", "I", "NO", "RR", "HC", "US", "SR", "CR", "FM")

_TIDY_SHAPE = re.compile(
    r"""
      A+ (?: ['-] A+ )*     # a word
    | 9+ A{0,3} | 9+-9+     # a number, or a range
    | AA?9[9A]?9AA          # a postcode with no space
    | [,/&#-] |             # a sign, or the blank
    """,
    re.VERBOSE,
)
_DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\.){1,3}[A-Z]\b")
_NEEDLESS_PUNCTUATION = re.compile(
    r"""
      (?<!\d)\. | \.(?!\d)  # a stop that is not a decimal point
    | [()\[\]{}":*?!_=<>~]
    | (?<!\w)' | '(?!\w)    # a quotation mark
    """,
    re.VERBOSE,
)
_SIGN_TO_SET_APART = re.compile(
    r"""
      [/#]
    | (?<=\d)& | &(?=\d)    # an ampersand beside a number
    | (?<!\w)-+             # a leading dash
    | (?<=[A-Z]{3})-(?=\d) | (?<=\d)-(?=[A-Z]{3})   # a dash between a word and a number
    """,
    re.VERBOSE,
)
_LETTERS_BEFORE_NUMBER = re.compile(r"\b([A-Z]+)(?: - |-)?(?=\d+[A-Z]?\b)")
_NUMBER_BEFORE_WORD = re.compile(r"\b(\d+)(?=[A-Z]{4})")


class Rewrite(NamedTuple):
    """A change to the text of a country's addresses, made before it is split into tokens."""

    pattern: str
    """A regular expression in RE2's syntax. The text is in capitals, but for accented letters."""
    replacement: str
    example: tuple[str, str]
    """A text before the change and after it."""


class WordSplitter:
    """Splits lines into tokens. `labels` are the words that a number follows, such as APT."""

    def __init__(self, labels: frozenset[str], rewrites: Sequence[Rewrite] = ()) -> None:
        self._labels = labels
        self._rewrites = rewrites
        self.tidy = personal_cache(_WORDS_REMEMBERED)(self._tidy)

    def split(self, lines: pa.StringArray) -> Tokens:
        """Return folded tokens, with one comma between segments and none at either end."""
        tokens = split_at_spaces(lines, self.rewrite)

        words = fold(tokens.words)
        words = map_marked(words, by_shape(words, _is_untidy).astype(bool), self.tidy)
        if not words.equals(tokens.words) or tokens.counts.max() == MOST_TOKENS:
            tokens = tokens.rewrite(words)
        return without_spare_commas(tokens)

    def rewrite(self, texts: pa.StringArray) -> pa.StringArray:
        """Apply the country's rewrites, in order, to texts in capitals."""
        for rewrite in self._rewrites:
            texts = pc.replace_substring_regex(texts, rewrite.pattern, rewrite.replacement)
            texts = pc.ascii_trim(texts, ", ")
        return texts

    def _tidy(self, word: str) -> str:
        """Drop a word's stops and brackets, and put spaces in one such as P.O.BOX, APT2 or 3/45."""
        if len(word) > _LONGEST_TIDIED or word == "C/O":
            return word
        word = _DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", ""), word)
        word = word.replace("\\", "/").replace("--", "-")
        word = _NEEDLESS_PUNCTUATION.sub(" ", word)
        word = _SIGN_TO_SET_APART.sub(r" \g<0> ", word)
        word = _LETTERS_BEFORE_NUMBER.sub(self._set_apart_if_label, word)
        word = _NUMBER_BEFORE_WORD.sub(r"\1 ", word)
        return " ".join(word.split())

    def _set_apart_if_label(self, match: re.Match[str]) -> str:
        letters = match[1]
        if letters in self._labels and (len(letters) > 2 or letters in _SHORT_LABELS):
            return f"{letters} "
        return match[0]


@personal_cache(_WORDS_REMEMBERED)
def _is_untidy(shape: str) -> bool:
    return not _TIDY_SHAPE.fullmatch(shape)


def split_at_spaces(lines: pa.StringArray, rewrite: Kernel) -> Tokens:
    """Return the words as written but in capitals, with a comma for each break between parts.

    `rewrite` is applied to the whole lines, once they are in capitals.
    """
    offsets, data = bytes_of(lines)
    lines = texts_from(offsets, data.tobytes().translate(_BREAKS_TO_COMMAS))
    lines = rewrite(pc.ascii_upper(pc.ascii_trim(lines, ", ")))
    return Tokens.split(pc.replace_substring(lines, ",", " , "))


def without_spare_commas(tokens: Tokens) -> Tokens:
    """Drop each comma that starts a row or follows another comma."""
    is_comma = to_bools(pc.equal(tokens.words, ",")).take(tokens.codes)
    starts_segment = np.roll(is_comma, 1)
    row_starts = tokens.offsets[:-1][tokens.counts > 0]
    starts_segment[row_starts] = True
    return tokens.keep(~(is_comma & starts_segment))
