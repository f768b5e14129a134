"""The user's own company and address words, which are replaced before the built-in ones apply."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.caches import personal_cache
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.companies import plain_companies
from samewise.standardise.texts import each_distinct, rewrite, to_bools


class _Replacer:
    """Replaces whole words and phrases in one pass, so that no replacement is itself replaced."""

    def __init__(self, readings: Iterable[tuple[str, str]]) -> None:
        self._readings = {word: reading for word, reading in readings if word}
        longest_first = sorted(self._readings, key=len, reverse=True)
        self._any_word = "|".join(map(re.escape, longest_first))
        # The S of MARY'S is not a word.
        self._whole_word = re.compile(rf"(?<!\w)(?<!\w')(?:{self._any_word})(?!\w)")

    def replace(self, texts: pa.StringArray, folded: pa.StringArray) -> pa.StringArray:
        """Return the texts, but with a folded and rewritten text for each that holds a word."""
        if not self._readings:
            return texts
        # This quick search spares Python most of the rows.
        may_hold = to_bools(pc.match_substring_regex(folded, self._any_word))
        replaced = rewrite(folded, may_hold, each_distinct(self._replace_in))
        return pc.if_else(pc.equal(replaced, folded), texts, replaced)

    def _replace_in(self, text: str) -> str:
        replaced = self._whole_word.sub(lambda match: self._readings[match[0]], text)
        return " ".join(replaced.split())


def with_company_words(plain: pa.StringArray, lexicon: Lexicon) -> pa.StringArray:
    """Return plain company names with the user's words replaced, unless nothing would be left."""
    if not lexicon.company_words:
        return plain
    replaced = _company_replacer(lexicon.company_words).replace(plain, plain)
    return pc.if_else(pc.equal(replaced, ""), plain, replaced)


def with_address_words(cells: pa.StringArray, lexicon: Lexicon) -> pa.StringArray:
    """Return the cells of an address column with the user's words replaced."""
    if not lexicon.address_words:
        return cells
    # Folding would lose the line breaks, which part an address as commas do.
    folded = fold(pc.replace_substring_regex(cells, r"[\r\n]+", ", "))
    return _address_replacer(lexicon.address_words).replace(cells, folded)


@personal_cache(4)
def _company_replacer(readings: tuple[tuple[str, str], ...]) -> _Replacer:
    """Return a replacer whose words have lost their punctuation, as the names have."""
    words = plain_companies(pa.array([word for word, _ in readings]))
    replacements = plain_companies(pa.array([reading for _, reading in readings]))
    return _Replacer(zip(words.to_pylist(), replacements.to_pylist(), strict=True))


@personal_cache(4)
def _address_replacer(readings: tuple[tuple[str, str], ...]) -> _Replacer:
    return _Replacer(readings)
