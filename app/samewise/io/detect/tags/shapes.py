"""Tests of what a value looks like, for telling what a column holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from samewise.core import word_lists
from samewise.core.caches import personal_cache
from samewise.core.headers import plain_letters
from samewise.standardise.countries import country_code
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.names.forenames import forename_genders
from samewise.standardise.names.surnames import common_surnames

_LONGEST_VALUE = 300
_FEWEST_PHONE_DIGITS = 9
_MOST_PHONE_DIGITS = 18
_MOST_WORDS_IN_A_NAME = 6
_FEWEST_WORDS_OF_PROSE = 12
_LONGEST_COUNTRY = 60
_SHORTEST_STEM = 3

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
_PHONE_AND_ANY_EXTENSION = r"[+(]{0,2}\d[\d ()./-]{7,}\d( *(x|ext\.?) *\d+)?"
_WEBSITE = r"(https?://)?([\w-]+\.)+[a-z]{2,}(:\d+)?([/?#]\S*)?"
# The postcodes of the Netherlands, Poland, Portugal and Brazil.
_OTHER_POSTCODES = r"[1-9]\d{3} ?[A-Z]{2}|\d\d-\d{3}|\d{4,5}-\d{3}"
_NAME_WITH_INITIALS = r"([^\W\d_][. ]+){1,3}\w\w+([ -]\w+)*|\w+,? \w\.?"
_HOUSEHOLD = r".+ (family|household)|(familie|famille|familia|famiglia) .+"
# A test is given up if none of this many values, spread through the sample, passes it.
_VALUES_PROBED = 20
_LEAST_SHARE_PROBED = 0.4


def share(test: Callable[[str], bool], values: Sequence[str]) -> float:
    """Return the fraction of the values that pass a test, or 0 if there are no values."""
    return sum(map(test, values)) / len(values) if values else 0


def has_share(test: Callable[[str], bool], values: Sequence[str], least: float) -> bool:
    """Return whether at least a given fraction of the values pass a test."""
    if least >= _LEAST_SHARE_PROBED:
        step = max(len(values) // _VALUES_PROBED, 1)
        if not any(map(test, values[::step])):
            return False
    return share(test, values) >= least


def is_email(value: str) -> bool:
    """Return whether a value is one email address and nothing more."""
    return _matches(r"[^@\s]+@[^@\s]+\.[^@\s]+", value)


def is_website(value: str) -> bool:
    """Return whether a value can be a web address."""
    return _matches(_WEBSITE, value)


def is_plainly_website(value: str) -> bool:
    """Return whether a value is a site's address, and not a link to a picture or a profile."""
    return _matches(r"https?://[\w.-]+/?|www\.\S+|[\w-]+\.(com|org|net|co\.uk)", value)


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


def is_date_or_compact_date(value: str) -> bool:
    """Return whether a value is a date, perhaps written as eight digits."""
    return is_date(value) or _matches(r"(19|20)\d\d[01]\d[0-3]\d", value)


def is_year(value: str) -> bool:
    """Return whether a value is a year in which someone in a list may have been born."""
    return _matches(r"(1[5-9]|20)\d\d(\.0)?", value)


def is_day_or_month(value: str) -> bool:
    """Return whether a value is a number of one or two digits."""
    return _matches(r"[0-3]?\d(\.0)?", value)


def is_phone(value: str) -> bool:
    """Return whether a value has the digits and the punctuation of a phone number."""
    if not _matches(_PHONE_AND_ANY_EXTENSION, value):
        return False
    digits = sum(map(str.isdigit, value))
    return _FEWEST_PHONE_DIGITS <= digits <= _MOST_PHONE_DIGITS and not is_date(value)


def is_wordy(value: str) -> bool:
    """Return whether a value is only letters and the punctuation that names have."""
    return _matches(r"[^\W\d_]([^\W\d_]|[ .,'’&/-])*", value)


def is_prose(value: str) -> bool:
    """Return whether a value is too long for anyone's name."""
    return value.count(" ") >= _FEWEST_WORDS_OF_PROSE


def may_be_name(value: str) -> bool:
    """Return whether a value starts with a letter, and is neither prose nor a code."""
    return value[0].isalpha() and len(value) > 1 and not is_prose(value) and not is_code(value)


def is_title(value: str) -> bool:
    """Return whether a value is one of the commonest titles, such as Mrs, or two of them."""
    words = [word for word in words_of(value) if word != "and"]
    return bool(words) and _listed("titles").issuperset(words)


def is_sex(value: str) -> bool:
    """Return whether a value is a word or a letter for a sex."""
    return plain_letters(value) in _listed("sexes")


def is_initial(value: str) -> bool:
    """Return whether a value is one letter, with or without a full stop."""
    return _matches(r"[^\W\d_]\.?", value)


def is_initial_or_forename(value: str) -> bool:
    """Return whether a value is what a column of middle names holds."""
    return is_initial(value) or is_forename(value)


def are_all_forenames(value: str) -> bool:
    """Return whether every word of a value is a forename or an initial."""
    return all(word in _forenames() or len(word) == 1 for word in words_of(value))


def is_surname(value: str) -> bool:
    """Return whether a value ends in a surname that is common in some country."""
    return any(word.upper() in common_surnames() for word in words_of(value)[-1:])


def is_household(value: str) -> bool:
    """Return whether a value names a family, as "Whitlow Family" does."""
    return _matches(_HOUSEHOLD, value)


def is_forename(value: str) -> bool:
    """Return whether a value is a known forename, with at most one word after it."""
    if not is_wordy(value):
        return False
    words = words_of(value)
    return len(words) <= 2 and words[0] in _forenames()


def is_full_name(value: str) -> bool:
    """Return whether a value is a few words that start as a person's name does."""
    if not is_wordy(value) or is_organisation(value):
        return False
    words = words_of(value)
    if not 2 <= len(words) <= _MOST_WORDS_IN_A_NAME:
        return False
    forename = words[1] if "," in value else words[0]
    return is_title(words[0]) or forename in _forenames()


def is_person(value: str) -> bool:
    """Return whether a value has any sign of being a person's whole name, in any order."""
    return has_forename(value) or (_is_laid_out_as_name(value) and is_surname(value))


def has_forename(value: str) -> bool:
    """Return whether a value is a whole name with a title, initials or a forename at either end."""
    if not _is_laid_out_as_name(value):
        return False
    is_surname_first = words_of(value)[-1] in _forenames()
    return is_full_name(value) or is_surname_first or _matches(_NAME_WITH_INITIALS, value)


def is_plainly_person(value: str) -> bool:
    """Return whether a value has both a forename and a common surname, or else a title."""
    if not has_forename(value):
        return False
    words = words_of(value)
    return is_title(words[0]) or is_surname(value) or ("," in value and is_surname(words[0]))


def may_be_in_a_persons_name(word: str) -> bool:
    """Return whether a word is a known name, a title, or as short as "van" and "Jr" are."""
    return len(word) <= len("van") or word in _forenames() or is_surname(word) or is_title(word)


def _is_laid_out_as_name(value: str) -> bool:
    has_few_words = 2 <= len(words_of(value)) <= _MOST_WORDS_IN_A_NAME
    return has_few_words and is_wordy(value) and not is_impersonal(value)


def is_organisation(value: str) -> bool:
    """Return whether a value has a word that is usual in the names of organisations."""
    words = words_of(value)
    if is_plainly_organisation(value) or not _listed("organisations").isdisjoint(words):
        return True
    return _has_ending(words, "organisation_endings")


def has_legal_form(value: str) -> bool:
    """Return whether a value has a word such as Ltd or B.V. after its first."""
    return not _listed("legal_forms").isdisjoint(words_of(value.replace(".", ""))[1:])


def is_plainly_organisation(value: str) -> bool:
    """Return whether a value has a legal form, or a word for an organisation and no forename."""
    if has_legal_form(value):
        return True
    words = words_of(value.replace(".", ""))
    if len(words) < 2:
        return False
    if words[0] in _forenames() and len(words) == 2:
        return False
    # Åsa and Sá are names, but ASA and S.A. are legal forms.
    last_word = value.split()[-1]
    is_abbreviation = "." in last_word or not last_word.istitle() or last_word == "Co"
    if is_abbreviation and words[-1] in _listed("legal_forms_at_end"):
        return True
    return words[-1] in _listed("organisations")


def is_impersonal(value: str) -> bool:
    """Return whether a value has a word, a digit or a possessive that people's names lack."""
    return is_organisation(value) or _matches(r".*(\d|\w['’]s\b|[+!@]).*", value)


def is_street_name(value: str) -> bool:
    """Return whether a value has a word such as Road or Flat, or ends as "Kerkstraat" does."""
    words = words_of(value)
    if len(words) > 1 and not _listed("streets").isdisjoint(words):
        return True
    return _has_ending(words, "street_endings")


def is_street(value: str) -> bool:
    """Return whether a value has a digit, a space and a word such as Road or Flat."""
    return " " in value and any(map(str.isdigit, value)) and is_street_name(value)


def is_numbered_street(value: str) -> bool:
    """Return whether a value is a street that starts or ends with its house number."""
    return (value[0].isdigit() or value[-1].isdigit()) and is_street(value)


def is_words_and_number(value: str) -> bool:
    """Return whether a value is laid out as a street is, with a number before or after words."""
    return _matches(r"\d{1,5}\w?,? \D{4,}|\D{4,} \d{1,4}\w?(/\d+)?", value)


def is_house_number(value: str) -> bool:
    """Return whether a value is a short number, perhaps with a letter or a second number."""
    return _matches(r"\d{1,5} ?[a-z]?([-/]\d{1,4})?", value)


def is_postcode(value: str) -> bool:
    """Return whether a value is a postcode that could be nothing else."""
    patterns = [country.clues.unmistakable_postcode for country in COUNTRIES]
    return _matches_any([*patterns, _OTHER_POSTCODES], value)


def is_numeric_postcode(value: str) -> bool:
    """Return whether a value is four or five digits, with or without an extension."""
    return _matches(r"\d{4,5}(-?\d{4})?|\d{3} \d\d", value)


def is_state(value: str) -> bool:
    """Return whether a value is a state of any country that has a module."""
    return _matches_any((country.clues.states for country in COUNTRIES), value)


def is_county(value: str) -> bool:
    """Return whether a value looks like a county of any country that has a module."""
    return _matches_any((country.clues.counties for country in COUNTRIES), value)


def is_country(value: str) -> bool:
    """Return whether a value is the name or the code of a country."""
    is_word_like_a_code = len(value) <= len("GBR") and not value.isupper()
    if is_word_like_a_code or len(value) > _LONGEST_COUNTRY or not is_wordy(value):
        return False
    return country_code(value) is not None


def _matches(pattern: str, value: str) -> bool:
    return len(value) < _LONGEST_VALUE and _compiled(pattern).fullmatch(value) is not None


def _matches_any(patterns: Iterable[str | None], value: str) -> bool:
    return any(_matches(pattern, value) for pattern in patterns if pattern)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@personal_cache(2048)
def words_of(value: str) -> list[str]:
    """Return a value's words, in small letters and without accents."""
    return re.findall(r"\w+", plain_letters(value[:_LONGEST_VALUE]))


def _listed(key: str) -> frozenset[str]:
    return word_lists.expanded("guessing/values", key)


def _has_ending(words: list[str], key: str) -> bool:
    """Return whether any word ends in one of a list's words, after a stem of its own."""
    endings = tuple(_listed(key))
    return any(word[_SHORTEST_STEM:].endswith(endings) for word in words)


@cache
def _forenames() -> frozenset[str]:
    return frozenset(name.lower() for name in forename_genders())
