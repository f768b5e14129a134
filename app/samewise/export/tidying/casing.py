"""Proper case for names, firms and addresses. A value that is in mixed case is never changed."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from enum import IntEnum, auto
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.countries import alpha2
from samewise.standardise.folding import fold_text
from samewise.standardise.names.classifying import are_initials, listed_words
from samewise.standardise.names.forenames import forename_genders
from samewise.standardise.texts import SPACE, rewrite, to_bools
from samewise.standardise.tokens import Tokens

_WORD_FILE = "casing"
_LONGEST_ABBREVIATION = 3
_RUN_OF_LETTERS = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_DIGIT = re.compile(r"\d")
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]+")
_PLAIN_WORD = re.compile(r"(?!mc)(?=.*[aeiouy])[a-z]{4,}")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|er|ème)")
_ELIDED = re.compile(r"([odl]|dell|dall)(['’])(\w{2,}.*)")
_STARTS_A_POSTCODE = r"^(?:\d{4}|[A-Za-z]\d[A-Za-z])"
# Text that was read in the wrong encoding can be mended only while its letters are as they were.
_MOJIBAKE = r"[ÃÂ][^\x00-\x7f]"
_PUNCTUATION = ",;:()"


class Style(IntEnum):
    """The kinds of value, which differ in their small words and their abbreviations."""

    NAME = auto()
    FORENAMES = auto()
    FIRM = auto()
    PLACE = auto()
    REGION = auto()


STYLE_OF_TAG = {
    Tag.NAME: Style.NAME,
    Tag.TITLE: Style.NAME,
    Tag.FORENAMES: Style.FORENAMES,
    Tag.SURNAME: Style.NAME,
    Tag.COMPANY: Style.FIRM,
    Tag.ADDRESS: Style.PLACE,
    Tag.PREMISE_AND_STREET: Style.PLACE,
    Tag.LOCALITY: Style.PLACE,
    Tag.PROVINCE: Style.REGION,
    Tag.COUNTRY: Style.REGION,
}
_SMALL_WORDS = {
    Style.NAME: "in_names",
    Style.FORENAMES: "in_names",
    Style.FIRM: "in_firms",
    Style.PLACE: "in_places",
    Style.REGION: "in_places",
}


def proper_case(texts: pa.StringArray, style: Style, country: str) -> pa.StringArray:
    """Return the texts, with those that are all capitals or all small letters in proper case."""
    is_one_case = to_bools(pc.or_(pc.utf8_is_upper(texts), pc.utf8_is_lower(texts)))
    return rewrite(texts, is_one_case, partial(_recased, style=style, country=country))


def _recased(texts: pa.StringArray, style: Style, country: str) -> pa.StringArray:
    """Recase each distinct word once, and then allow for its place in each text."""
    # The line breaks of an address must outlast the split at white space.
    column = TextColumn.encode(texts)
    tokens = Tokens.split(pc.replace_substring_regex(column.values, r"\r?\n", " \x00 "))
    words = [word.replace("İ", "i").lower() for word in tokens.words.to_pylist()]
    place = _Places(tokens, words)

    usual = pa.array([_cased_word(word, style) for word in words], pa.string())
    cased = usual.take(tokens.codes)
    for marked, kernel in (
        (_small_words(place, style), pc.utf8_lower),
        (_capital_words(place, style, country), pc.utf8_upper),
    ):
        cased = rewrite(cased, marked, kernel)

    whole = pc.binary_join(pa.ListArray.from_arrays(tokens.offsets, cased), SPACE)
    whole = pc.replace_substring_regex(whole, " ?\x00 ?", "\n")
    is_damaged = pc.match_substring_regex(column.values, _MOJIBAKE)
    return pc.if_else(is_damaged, column.values, whole).take(column.codes)


class _Places:
    """Marks tokens by their words and by their neighbours in the same text."""

    def __init__(self, tokens: Tokens, words: list[str]) -> None:
        self._tokens = tokens
        self._words = words
        positions = np.arange(len(tokens.codes))
        self.is_first = positions == tokens.offsets[tokens.rows]
        self.is_last = positions + 1 == tokens.offsets[tokens.rows + 1]

    def where(self, test: Callable[[str], object]) -> Bools:
        """Mark the tokens whose word, in small letters, passes a test."""
        return np.array([bool(test(word)) for word in self._words])[self._tokens.codes]

    def among(self, words: Collection[str]) -> Bools:
        """Mark the tokens that are among some words in small letters."""
        return self.where(words.__contains__)

    def after(self, marked: Bools) -> Bools:
        """Mark the tokens that follow a marked one."""
        return np.roll(marked, 1) & ~self.is_first

    def before(self, marked: Bools) -> Bools:
        """Mark the tokens that a marked one follows."""
        return np.roll(marked, -1) & ~self.is_last


def _small_words(place: _Places, style: Style) -> Bools:
    """Mark the particles and the like, which have no capital where they stand."""
    is_small = place.among(word_lists.expanded(_WORD_FILE, _SMALL_WORDS[style])) & ~place.is_last
    if style is Style.FORENAMES:
        return is_small & ~place.is_first
    if style is Style.NAME:
        # Van is a middle name in Nguyen Van Minh.
        vietnamese = {word.lower() for word in listed_words("vietnamese_surnames")}
        is_small &= ~place.after(place.among(vietnamese))
        is_article = place.among(word_lists.expanded(_WORD_FILE, "after_particles"))
        return is_small | (is_article & place.after(is_small) & ~place.is_last)

    # A line starts with a capital, as in "4 The Green" and "Rose Cottage, The Green".
    ends_a_part = place.where(lambda word: re.search(r"\d|[,\x00]$", word))
    return is_small & ~place.is_first & ~place.after(ends_a_part)


def _capital_words(place: _Places, style: Style, country: str) -> Bools:
    """Mark the words that are abbreviations only where they stand."""
    if style is Style.NAME:
        # JR Smith has initials, and John Smith JR is a son.
        return place.among({"jr"}) & place.is_first & ~place.is_last
    if style is Style.REGION:
        is_short = place.where(lambda word: len(word.replace(".", "")) <= _LONGEST_ABBREVIATION)
        return is_short & place.is_first & place.is_last
    if style is not Style.PLACE:
        return np.zeros(len(place.is_first), bool)

    # CT is Connecticut before a ZIP code or after a comma, and otherwise Court.
    starts_postcode = place.where(lambda word: re.match(_STARTS_A_POSTCODE, word))
    follows_comma = place.after(place.where(lambda word: word.endswith(",")))
    is_placed = place.before(starts_postcode) | (follows_comma & place.is_last)
    return place.among(_region_codes(country)) & is_placed


def _cased_word(word: str, style: Style) -> str:
    """Return a word, given in small letters, as it is written wherever it stands."""
    if word.isalnum():
        return _cased_run(word, style)

    bare = word.strip(_PUNCTUATION)
    listed = _listed_forms(style).get(bare)
    if listed:
        return word.replace(bare, listed)

    def cased_run(found: re.Match[str]) -> str:
        is_between_hyphens = word[: found.start()].endswith("-") and word[found.end() :][:1] == "-"
        if is_between_hyphens and found[0] in word_lists.expanded(_WORD_FILE, "in_places"):
            return found[0]
        return _cased_run(found[0], style)

    return _RUN_OF_LETTERS.sub(cased_run, word)


def _cased_run(run: str, style: Style) -> str:
    """Return a run of letters, digits and apostrophes in proper case."""
    listed = _listed_forms(style).get(run)
    if listed:
        return listed
    if _PLAIN_WORD.fullmatch(run):
        return run.capitalize()
    if _ORDINAL.fullmatch(run):
        return run
    if _is_abbreviation(run, style):
        return run.upper()

    elided = _ELIDED.fullmatch(run)
    if elided:
        return elided[1].capitalize() + elided[2] + elided[3].capitalize()
    if run.startswith("mc"):
        return "Mc" + run[2:].capitalize()
    return run.capitalize()


def _is_abbreviation(run: str, style: Style) -> bool:
    if _DIGIT.search(run):
        return True
    if run == "mc":
        return False
    if _NO_VOWEL.fullmatch(run):
        return True
    if len(run) > _LONGEST_ABBREVIATION:
        return False
    if style is Style.FIRM:
        is_word = run in _short_words() or fold_text(run) in forename_genders()
        return run.isascii() and not is_word
    return style is Style.FORENAMES and are_initials(run.upper())


@cache
def _short_words() -> frozenset[str]:
    lists = [word_lists.expanded(_WORD_FILE, key) for key in ("short_words", "in_firms")]
    return frozenset().union(*lists)


@cache
def _listed_forms(style: Style) -> dict[str, str]:
    """Return how each listed word is written, by that word in small letters."""
    forms = list(word_lists.expanded(_WORD_FILE, "anywhere"))
    if style is Style.NAME:
        forms += listed_words("honours")
        forms += word_lists.expanded(_WORD_FILE, "after_names")
    if style is Style.PLACE:
        forms += word_lists.expanded(_WORD_FILE, "address_words")
    if style is Style.FORENAMES:
        # Mackenzie is a forename, and MacKenzie is not.
        forms = [form for form in forms if not form.startswith("Mac")]
    return {form.lower(): form for form in forms}


@cache
def _region_codes(country: str) -> frozenset[str]:
    """Return the postal codes of a country's states, in small letters."""
    names = [name for region in postal_data(alpha2(country)).regions for name in region.names]
    return frozenset(name.lower() for name in names if len(name) <= _LONGEST_ABBREVIATION)
