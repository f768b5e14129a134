"""Splits continental address lines into tokens.

Letters and digits are always parted, so that 12A and 12 A read alike. A listed name of several
words, such as CAIXA POSTAL, becomes one token.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.addresses.splitting import split_at_spaces, without_spare_commas
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.folding import fold_text
from samewise.standardise.texts import SPACE, map_marked, to_bools
from samewise.standardise.tokens import Tokens, places_in

ORDINAL_SIGN = "°"

_WORDS_REMEMBERED = 1 << 16
_LONGEST_TIDIED = 80
# These are changed before folding, which would turn the ordinal signs into letters.
_SIGNS = str.maketrans({"º": ORDINAL_SIGN, "ª": ORDINAL_SIGN, "\\": "/", "№": "#", "+": "-"})
_MARKS_OF_SHORT_FORM = re.compile(f"[./():{ORDINAL_SIGN}]")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_LETTERS = rf"""[^\s\d./#&()\[\]{{}}":*?!_=<>~'{ORDINAL_SIGN}-]+"""
# The two numbers of a likely range are on one side of the street, and no further apart than this.
_WIDEST_RANGE = 20
_SHORTEST_STEM = 3


class Splitter:
    """Splits lines into tokens. `listed` has every word and phrase that has a class."""

    def __init__(
        self, profile: ContinentalProfile, lists: WordLists, listed: Iterable[str]
    ) -> None:
        self._profile = profile
        self._listed = frozenset(listed)
        self._phrases = _Phrases([entry for entry in self._listed if " " in entry])
        self._dotted_endings = lists.long_forms("dotted endings")
        self.tidy = personal_cache(_WORDS_REMEMBERED)(self._tidy)

        postcode = postal_data(profile.alpha2).postcode
        self._spaced_postcode = _spaced_form(postcode)
        prefixes = "|".join([profile.alpha2, *lists.words("postcode prefixes")])
        self._postcode_prefix = re.compile(rf"^(?:{prefixes})-(?=(?:{postcode})\b)")
        endings = "|".join(lists.words("ordinal endings"))
        self._token = re.compile(
            rf"""
              (?P<postcode> (?<!\d) (?:{postcode.replace(" ", "[ ]")}) (?!\w) )
            | (?P<ordinal> \d+ ) \.? (?: {ORDINAL_SIGN} | (?:{endings})\b )
            | (?P<first> \d{{1,6}} ) - (?P<second> \d{{1,6}} ) (?! \.?[\d{ORDINAL_SIGN}] )
            | \d+ (?: \.\d+ )?
            | {_LETTERS} (?: '{_LETTERS} )*
            | [/\#&]
            | (?<!\D) - | (?<![A-Z]{{3}}) - (?!\D)     # a dash, unless it joins the words of a name
            """,
            re.VERBOSE,
        )

    def split(self, lines: pa.StringArray) -> Tokens:
        """Return folded tokens, with one comma between segments and none at either end."""
        tokens = split_at_spaces(lines, self._rewrite)
        is_tidy = to_bools(pc.match_substring_regex(tokens.words, r"^(?:[A-Z]*|\d+|,)$"))
        tokens = tokens.rewrite(map_marked(tokens.words, ~is_tidy, self.tidy))
        return self._phrases.join(without_spare_commas(tokens))

    def _rewrite(self, lines: pa.StringArray) -> pa.StringArray:
        """Close up each postcode, and let a bracket start a segment, as in ROMA (RM)."""
        lines = pc.replace_substring(lines, "(", ",")
        if not self._spaced_postcode:
            return lines
        return pc.replace_substring_regex(lines, self._spaced_postcode, r"\1\2\3")

    def _tidy(self, written: str) -> str:
        """Return a word's tokens with spaces between them, so that Hauptstr.12a has three."""
        word = fold_text(written.translate(_SIGNS))
        if len(word) > _LONGEST_TIDIED:
            return word
        short_form = _MARKS_OF_SHORT_FORM.sub("", word)
        if short_form in self._listed:
            return short_form

        word = self._with_ending_spelt_out(word)
        word = self._postcode_prefix.sub("", _THOUSANDS_SEPARATOR.sub("", word))
        return " ".join(map(self._text_of_token, self._token.finditer(word)))

    def _with_ending_spelt_out(self, word: str) -> str:
        """Return KIRCHENG. as KIRCHENGASSE. Only the stop shows that the G is a street type."""
        stem, stop, rest = word.rpartition(".")
        if stop and len(stem) > _SHORTEST_STEM and stem[-1] in self._dotted_endings:
            return f"{stem[:-1]}{self._dotted_endings[stem[-1]]} {rest}"
        return word

    def _text_of_token(self, token: re.Match[str]) -> str:
        if token["ordinal"]:
            return token["ordinal"] + ORDINAL_SIGN
        if token["first"] and self._profile.dash_before_flat:
            gap = int(token["second"]) - int(token["first"])
            if gap % 2 or not 0 < gap <= _WIDEST_RANGE:
                return f"{token['first']} / {token['second']}"
        return token[0]


def _spaced_form(postcode: str) -> str:
    """Return a pattern for a postcode that has a space in it, or "" if the country's have none.

    Its groups are the two parts and the character that follows them.
    """
    first, space, second = postcode.partition(" ?")
    # A group of the pattern's own would upset the numbering of these.
    if not space or re.search(r"\((?!\?)", postcode) or "(" in first:
        return ""
    return rf"\b({first}) ({second})([\s,.)]|$)"


class _Phrases:
    """Joins the tokens of each listed phrase into one."""

    def __init__(self, phrases: list[str]) -> None:
        self._phrases = pa.array(phrases, pa.string())
        split_phrases = [phrase.split() for phrase in phrases]
        self._first_words = pa.array({words[0] for words in split_phrases}, pa.string())
        self._second_words = pa.array({words[1] for words in split_phrases}, pa.string())
        self._longest = max(map(len, split_phrases), default=0)

    def join(self, tokens: Tokens) -> Tokens:
        """Return the tokens with each phrase as one. Of two that overlap, the earlier wins."""
        is_first = (places_in(tokens.words, self._first_words) >= 0).take(tokens.codes)
        is_second = (places_in(tokens.words, self._second_words) >= 0).take(tokens.codes)
        starts = np.flatnonzero(is_first[:-1] & is_second[1:])
        if not len(starts):
            return tokens

        # Each round adds one word to the text at every start, so the longest phrase is kept.
        tokens_left = tokens.offsets.take(tokens.rows.take(starts) + 1) - starts
        texts = tokens.words.take(tokens.codes.take(starts))
        phrases = np.full(len(starts), -1)
        ends = starts.copy()
        for length in range(2, min(self._longest, tokens_left.max()) + 1):
            next_words = tokens.words.take(tokens.codes.take(starts + length - 1, mode="clip"))
            texts = pc.binary_join_element_wise(texts, next_words, SPACE)
            found = places_in(texts, self._phrases)
            is_phrase = (found >= 0) & (tokens_left >= length)
            phrases[is_phrase] = found[is_phrase]
            ends[is_phrase] = starts[is_phrase] + length

        is_chosen = phrases >= 0
        is_chosen[1:] &= starts[1:] >= np.maximum.accumulate(ends)[:-1]
        starts = starts[is_chosen]
        lengths = ends[is_chosen] - starts

        # The phrases are encoded after the words, so that the words keep their codes.
        merged = TextColumn.encode(pa.chunked_array([tokens.words, self._phrases]))
        codes = tokens.codes.copy()
        codes[starts] = merged.codes.take(len(tokens.words) + phrases[is_chosen])
        is_kept = np.ones(len(codes), bool)
        for step in range(1, lengths.max(initial=1)):
            is_kept[starts[lengths > step] + step] = False
        return Tokens(merged.values, codes, tokens.offsets).keep(is_kept)
