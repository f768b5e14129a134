"""The words by which the names of organisations are counted, keyed and compared."""

from __future__ import annotations

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.standardise.texts import rewrite, to_bools
from samewise.standardise.tokens import Tokens, places_in

# A longer name keeps the rest in its last word, which bounds the cost of comparing two names.
_MOST_WORDS = 20
# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces between words.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_UNSPACED_RUN = re.compile(f"{_UNSPACED}{{2,}}")


def company_words(standard: pa.StringArray) -> Tokens:
    """Return the words of each name, without those that only join others, such as OF and DER.

    In a script without spaces, every two neighbouring characters stand for a word.
    """
    is_unspaced = to_bools(pc.match_substring_regex(standard, _UNSPACED))
    tokens = Tokens.split(rewrite(standard, is_unspaced, _as_bigrams), _MOST_WORDS)
    is_joining = (places_in(tokens.words, _joining_words()) >= 0).take(tokens.codes)
    # A name of one word keeps it, whatever it is.
    is_alone = (tokens.counts == 1).take(tokens.rows)
    return tokens.keep(is_alone | ~is_joining)


def _as_bigrams(names: pa.StringArray) -> pa.StringArray:
    def bigrams(run: re.Match[str]) -> str:
        text = run[0]
        return " " + " ".join(text[start : start + 2] for start in range(len(text) - 1)) + " "

    return pa.array([_UNSPACED_RUN.sub(bigrams, name) for name in names.to_pylist()], pa.string())


@cache
def _joining_words() -> pa.StringArray:
    return pa.array(word_lists.words("names/companies", "joining"))
