"""The legal forms of organisations, such as LTD, GmbH & Co. KG and 株式会社.

Most are one word at the end of a name, and `companies` drops those from a whole column at once.
This module first rewrites the rest into that shape: one last word, which ends in `MARK`.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools, Ints
from samewise.standardise.folding import fold_text
from samewise.standardise.texts import (
    LAST_ASCII,
    bytes_of,
    each_distinct,
    rewrite,
    rows_holding,
    to_bools,
)
from samewise.standardise.tokens import Tokens, places_in

# A plain name has no punctuation, so no word of its own ends in this.
MARK = "."

_WORD_FILE = "names/companies"
_FEWEST_TRUSTED_LETTERS = 3
_MOST_WORDS = 6


class _Forms(NamedTuple):
    """The forms that need rewriting. Each table maps a form as written to its short form."""

    trailing: dict[str, str]
    leading: dict[str, str]
    unspaced: dict[str, str]
    unspaced_pattern: re.Pattern[str]
    # These rule out most names without a look at each.
    first_words: pa.StringArray
    last_words: pa.StringArray
    last_but_one_words: pa.StringArray


def with_forms_marked(names: pa.StringArray) -> pa.StringArray:
    """Return plain names with each form of several words, or in an unusual place, rewritten."""
    forms = _forms()
    offsets, data = bytes_of(names)
    is_suspect = rows_holding(offsets, data > LAST_ASCII)

    tokens = Tokens.split(names)
    rows = np.flatnonzero(tokens.counts > 1)

    def are_among(positions: Ints, listed: pa.StringArray) -> Bools:
        return (places_in(tokens.words, listed) >= 0)[tokens.codes[positions]]

    ends = tokens.offsets[rows + 1]
    ends_in_form = are_among(ends - 1, forms.last_words)
    ends_in_form &= are_among(ends - 2, forms.last_but_one_words)
    is_suspect[rows] |= ends_in_form | are_among(tokens.offsets[rows], forms.first_words)
    return rewrite(names, is_suspect, each_distinct(_mark_forms))


def have_foreign_form(folded: pa.StringArray) -> Bools:
    """Mark the names that hold a legal form in one of the scripts that have no spaces."""
    pattern = "|".join(_short_forms("unspaced_forms"))
    return to_bools(pc.match_substring_regex(folded, rf"{pattern}|\([株有주]\)"))


def one_word_forms() -> list[str]:
    """Return the words that are legal forms when they end a name."""
    doubtful = word_lists.words(_WORD_FILE, "doubtful_forms")
    closed_up = ["".join(words) for words in _published_forms()]
    trusted = [
        form for form in closed_up if len(form) >= _FEWEST_TRUSTED_LETTERS and form not in doubtful
    ]
    return trusted + word_lists.words(_WORD_FILE, "legal_forms_at_end")


def standard_form(words: str) -> str:
    """Return the words of a legal form in their standard spelling, so that LIMITED is LTD."""
    spellings = _spellings()
    unmarked = words.replace(MARK, "").split()
    spelt = dict.fromkeys(spellings.get(word, word) for word in unmarked)
    return " ".join(spelt).replace("_", " ")


def _mark_forms(name: str) -> str:
    forms = _forms()
    found = []
    rest = name
    if not name.isascii():
        found += [forms.unspaced[form] for form in forms.unspaced_pattern.findall(name)]
        rest = forms.unspaced_pattern.sub(" ", name)

    # The longest form wins, but some of the name must be left.
    words = rest.split()
    for length in range(min(_MOST_WORDS, len(words) - 1), 0, -1):
        ending = " ".join(words[-length:])
        if ending in forms.trailing and not _splits_initials(words, length):
            found.append(forms.trailing[ending])
            del words[-length:]
            break
    for length in range(min(_MOST_WORDS, len(words) - 1), 0, -1):
        start = " ".join(words[:length])
        if start in forms.leading:
            found.append(forms.leading[start])
            del words[:length]
            break

    if not words:
        return name
    return " ".join(words + [form + MARK for form in found])


def _splits_initials(words: list[str], length: int) -> bool:
    """Return whether the last words are the end of a run of initials, as S A is in ACME U S A."""
    before = words[-length - 1]
    if length != 2 or len(before) > 1 or not before.isalpha() or len(words[-length]) > 1:
        return False
    # FUND V L P has a numeral and then a form.
    return words[-length:] not in (["L", "P"], ["B", "V"], ["N", "V"], ["P", "C"])


@cache
def _forms() -> _Forms:
    trailing = {}
    for words in _published_forms():
        if len(words) > 1:
            trailing[" ".join(words)] = "".join(words)
    for form in one_word_forms() + word_lists.words(_WORD_FILE, "legal_forms"):
        trailing[" ".join(form)] = form

    at_either_end = _short_forms("other_scripts") | _short_forms("bracketed_forms")
    long_forms = {
        written: short for written, short in _short_forms("long_forms").items() if " " in written
    }
    trailing |= long_forms | at_either_end
    leading = {form: form for form in word_lists.words(_WORD_FILE, "leading_forms")} | at_either_end

    unspaced = _short_forms("unspaced_forms")
    longest_first = sorted(unspaced, key=len, reverse=True)
    endings = [form.split() for form in trailing if " " in form]
    return _Forms(
        trailing=trailing,
        leading=leading,
        unspaced=unspaced,
        unspaced_pattern=re.compile("|".join(longest_first)),
        first_words=pa.array(sorted({form.split()[0] for form in leading})),
        last_words=pa.array(sorted({words[-1] for words in endings})),
        last_but_one_words=pa.array(sorted({words[-2] for words in endings})),
    )


@cache
def _published_forms() -> list[list[str]]:
    """Return the words of each of cleanco's forms, less those such as & CO that need no list."""
    from cleanco.termdata import terms_by_country, terms_by_type

    terms: set[str] = set()
    for listed in (*terms_by_type.values(), *terms_by_country.values()):
        terms.update(listed)

    unwanted = word_lists.words(_WORD_FILE, "not_forms")
    forms = []
    for term in sorted(terms):
        words = re.findall(r"\w+", fold_text(term))
        # Each word of PTY LTD is a form by itself.
        is_needless = "&" in term or words[0] == "AND" or words[-1] in ("LTD", "BHD")
        if not is_needless and "".join(words) not in unwanted:
            forms.append(words)
    return forms


@cache
def _short_forms(list_name: str) -> dict[str, str]:
    table = word_lists.standard_forms(_WORD_FILE, list_name)
    return {fold_text(form.replace("_", " ")): fold_text(short) for form, short in table.items()}


@cache
def _spellings() -> dict[str, str]:
    return word_lists.standard_forms(_WORD_FILE, "form_spellings")
