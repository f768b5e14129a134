"""A column of sexes as M and F. Any other value, such as U or X, counts as blank.

A word means the same in any column, but a letter or a digit need not: M is a man beside F, and a
woman (mujer) beside H. So the pair of codes that a column uses is found from its values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from samewise.core import word_lists
from samewise.core.columns import TextColumn
from samewise.standardise.folding import fold, fold_text

MALE = "M"
FEMALE = "F"

# The pairs of codes that mean something other than their letters usually do, or that hide such a
# pair, with the male code first. A column takes the first pair of which it has both codes.
_CODE_PAIRS = (
    ("M", "F"),
    ("M", "W"),
    ("H", "F"),
    ("H", "M"),  # hombre and mujer, homem and mulher
    ("M", "V"),  # man and vrouw
    ("V", "H"),  # varón and hembra
    ("F", "N"),  # férfi and nő
    ("M", "N"),  # mies and nainen
    ("U", "D"),  # uomo and donna
    ("H", "D"),  # Herr and Dame
    ("E", "K"),  # erkek and kadin
    ("L", "P"),  # laki-laki and perempuan
    ("1", "2"),  # ISO 5218
    ("1", "0"),
)
# These are also met the other way round, as in varón and mujer, so the names are asked.
_REVERSIBLE_PAIRS = frozenset({("M", "V"), ("1", "2"), ("1", "0")})


@dataclass(frozen=True, order=True)
class SexCodes:
    """The codes for male and female in one column."""

    source: str
    column: str
    male: str = MALE
    female: str = FEMALE

    def read(self, text: str) -> str:
        """Return M, F or "" for one of the texts that `sex_texts` gives."""
        if text == self.male:
            return MALE
        if text == self.female:
            return FEMALE
        return _sex_of_word().get(text, "")


def sex_texts(cells: pa.ChunkedArray) -> TextColumn:
    """Return the cells folded, and without a full stop or a spreadsheet's decimal."""
    folded = TextColumn.encode(cells).map(fold)
    return folded.map_each(lambda text: text.removesuffix(".0").rstrip("."))


def find_codes(texts: TextColumn, implied: Callable[[], TextColumn]) -> tuple[str, str]:
    """Return a column's codes for male and for female.

    `implied` gives the sex that each row's name suggests. It is called only if there is doubt.
    """
    present = set(texts.values.to_pylist())
    for male, female in _CODE_PAIRS:
        if male not in present or female not in present:
            continue
        if (male, female) in _REVERSIBLE_PAIRS and _names_say_reversed(
            texts, implied(), male, female
        ):
            return female, male
        return male, female
    return MALE, FEMALE


def _names_say_reversed(texts: TextColumn, implied: TextColumn, male: str, female: str) -> bool:
    """Return whether more names contradict the pair of codes than bear it out."""
    coded = texts.map_each(lambda text: {male: MALE, female: FEMALE}.get(text, ""))
    are_known = coded.populated & implied.populated
    agree = coded.hashes.take(coded.codes) == implied.hashes.take(implied.codes)
    return bool(np.count_nonzero(are_known & ~agree) > np.count_nonzero(are_known & agree))


@cache
def _sex_of_word() -> dict[str, str]:
    table: dict[str, str] = {}
    for sex, list_name in ((MALE, "male"), (FEMALE, "female")):
        table |= dict.fromkeys(map(fold_text, word_lists.entries("sexes", list_name)), sex)
    return table
