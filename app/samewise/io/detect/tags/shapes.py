"""Tests of what a value looks like, for telling what a column holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from samewise.core.tags import Tag
from samewise.standardise.countries import elsewhere
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.names.forenames import forename_genders

_LONGEST_VALUE = 300
_FEWEST_PHONE_DIGITS = 9
_MOST_PHONE_DIGITS = 18
_MOST_WORDS_IN_A_NAME = 6

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?"
_YEAR = r"(\d\d){1,2}"
_DATE_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}",
    rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
    rf"{_MONTH} {_DAY},? \d{{4}}",
)
_DATE_AND_ANY_TIME = rf"({'|'.join(_DATE_FORMS)})([T ]\d\d?:.*)?"
_TITLE = (
    r"(mr|mrs|ms|miss|mx|dr|doctor|prof|professor|rev|revd|sir|dame|lady|lord|master"
    r"|mr (and|&) mrs)\.?"
)
_PHONE_AND_ANY_EXTENSION = r"[+(]{0,2}\d[\d ()./-]{7,}\d( *(x|ext\.?) *\d+)?"
_STREET_WORDS = frozenset(
    """
    street st road rd avenue ave av lane ln drive dr close court ct way place pl crescent cres
    terrace gardens grove boulevard blvd highway hwy parade circle cir circuit square row walk hill
    park parkway pkwy trail mews view rise flat apt apartment unit suite box
    """.split()
)
_ORGANISATION_WORDS = frozenset(
    """
    ltd limited plc llp llc inc incorporated corp corporation co company pty gmbh group holdings
    partners partnership associates association society trust foundation institute council club bank
    services solutions systems technologies industries enterprises international consulting
    engineering construction trading supplies motors insurance properties logistics hospital medical
    health healthcare clinic surgery practice pharmacy dental centre center school college academy
    university nursery hotel restaurant cafe shop store stores studio agency the of
    """.split()
)


def share(test: Callable[[str], bool], values: Sequence[str]) -> float:
    """Return the fraction of the values that pass a test, or 0 if there are no values."""
    return sum(map(test, values)) / len(values) if values else 0


def is_email(value: str) -> bool:
    """Return whether a value is one email address and nothing more."""
    return _matches(r"[^@\s]+@[^@\s]+\.[^@\s]+", value)


def is_number(value: str) -> bool:
    """Return whether a value is a number, with or without a sign and separators."""
    return _matches(r"[-+]?[\d.,]*\d", value)


def is_flag(value: str) -> bool:
    """Return whether a value is a way of writing yes or no."""
    return _matches("y|n|yes|no|true|false|t|f|0|1", value)


def is_code(value: str) -> bool:
    """Return whether a value could be an ID: it has a digit, and no space."""
    return _matches(r"[{#]?[\w.:/-]*\d[\w.:/-]*}?", value)


def is_date(value: str) -> bool:
    """Return whether a value is a date with separators or a month's name, and perhaps a time."""
    return _matches(_DATE_AND_ANY_TIME, value)


def is_phone(value: str) -> bool:
    """Return whether a value has the digits and the punctuation of a phone number."""
    if not _matches(_PHONE_AND_ANY_EXTENSION, value):
        return False
    digits = sum(map(str.isdigit, value))
    return _FEWEST_PHONE_DIGITS <= digits <= _MOST_PHONE_DIGITS and not is_date(value)


def is_wordy(value: str) -> bool:
    """Return whether a value is only letters and the punctuation that names have."""
    return _matches(r"[^\W\d_]([^\W\d_]|[ .,'’&/-])*", value)


def is_title(value: str) -> bool:
    """Return whether a value is one of the commonest titles, such as Mrs."""
    return _matches(_TITLE, value)


def is_forename(value: str) -> bool:
    """Return whether a value is a known forename, with at most one word after it."""
    if not is_wordy(value):
        return False
    words = _words(value)
    return len(words) <= 2 and words[0] in _forenames()


def is_full_name(value: str) -> bool:
    """Return whether a value is a few words that start as a person's name does."""
    if not is_wordy(value) or is_organisation(value):
        return False
    words = _words(value)
    if not 2 <= len(words) <= _MOST_WORDS_IN_A_NAME:
        return False
    forename = words[1] if "," in value else words[0]
    return is_title(words[0]) or forename in _forenames()


def is_organisation(value: str) -> bool:
    """Return whether a value has a word that is usual in the names of organisations."""
    return not _ORGANISATION_WORDS.isdisjoint(_words(value))


def is_street(value: str) -> bool:
    """Return whether a value has a digit, a space and a word such as Road or Flat."""
    has_street_word = not _STREET_WORDS.isdisjoint(_words(value))
    return has_street_word and " " in value and any(map(str.isdigit, value))


def is_postcode(value: str) -> bool:
    """Return whether a value is a postcode that could be nothing else."""
    patterns = [country.clues.unmistakable_postcode for country in COUNTRIES]
    return _matches_any([*patterns, elsewhere.UNMISTAKABLE_POSTCODE], value)


def is_numeric_postcode(value: str) -> bool:
    """Return whether a value is four or five digits, with or without an extension."""
    return _matches(r"\d{4,5}(-?\d{4})?", value)


def is_state(value: str) -> bool:
    """Return whether a value is a state of any country that has a module."""
    return _matches_any((country.clues.states for country in COUNTRIES), value)


def is_county(value: str) -> bool:
    """Return whether a value looks like a county of any country that has a module."""
    return _matches_any((country.clues.counties for country in COUNTRIES), value)


def is_country(value: str) -> bool:
    """Return whether a value names a country that has a module."""
    return _matches_any((country.clues.by_tag[Tag.COUNTRY] for country in COUNTRIES), value)


def _matches(pattern: str, value: str) -> bool:
    return len(value) < _LONGEST_VALUE and _compiled(pattern).fullmatch(value) is not None


def _matches_any(patterns: Iterable[str | None], value: str) -> bool:
    return any(_matches(pattern, value) for pattern in patterns if pattern)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _words(value: str) -> list[str]:
    return re.findall(r"\w+", value[:_LONGEST_VALUE].lower())


@cache
def _forenames() -> frozenset[str]:
    return frozenset(name.lower() for name in forename_genders())
