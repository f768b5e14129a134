"""Columns that matching does not read, but that tell a father from a son of the same name."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.export.flags.parties import Parties
from samewise.export.flags.words import header_words, plain_words
from samewise.export.merging.subgroups import Agreement

# One person's two records may be this far apart. A year of birth may have been worked out from an
# age, ages are taken at different times, and people come back for a second degree.
_MOST_YEARS_BETWEEN_BIRTHS = 1
_MOST_YEARS_BETWEEN_AGES = 9
_MOST_YEARS_BETWEEN_CLASSES = 9
_MOST_TYPOS_IN_A_NUMBER = 2
_SHORTEST_PERSONAL_NUMBER = 8
_OLDEST_AGE = 120
_CENTURY = 100

_FULL_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d")
_SHORT_YEAR = re.compile(r"(?<!\d)\d\d$")
_NULL_YEAR = re.compile(r"1899|1900|9999|^[0\W]*$")
_LEADING_NUMBER = re.compile(r"\s*(\d{1,3})(?!\d)")
_GENERATIONS = {
    "JUNIOR": "jr jnr junior",
    "SENIOR": "sr snr senior",
    "II": "ii 2nd",
    "III": "iii 3rd",
    "IV": "iv 4th",
}
_SEXES = {"M": "m male man mannlich homme", "F": "f female woman w weiblich femme"}


@dataclass(frozen=True)
class Trait:
    """This is something about a person, with the pattern for the headers that hold it.

    `read` turns a cell into a comparable text, or "" if it says nothing. `compare` is given two
    different texts.
    """

    header: str
    read: Callable[[str], str]
    compare: Callable[[str, str], Agreement]


def _year_in_century(text: str) -> str:
    """Return the last two digits of the year in a text, so that 1971 equals '71."""
    if _NULL_YEAR.search(text):
        return ""
    year = _FULL_YEAR.search(text) or _SHORT_YEAR.search(text.strip())
    return year[0][-2:] if year else ""


def _age(text: str) -> str:
    number = _LEADING_NUMBER.match(text)
    if number and 0 < int(number[1]) <= _OLDEST_AGE:
        return number[1]
    return ""


def _one_of(spellings: dict[str, str]) -> Callable[[str], str]:
    """Return a reader that gives the key under which a text's first word is listed."""
    keys = {word: key for key, words in spellings.items() for word in words.split()}
    return lambda text: keys.get(plain_words(text).partition(" ")[0], "")


def _initial(text: str) -> str:
    words = plain_words(text)
    if words in ("none", "null", "n a", "na", "nmn", "unknown"):
        return ""
    return words[:1]


def _personal_number(text: str) -> str:
    number = "".join(filter(str.isalnum, text)).upper()
    is_placeholder = len(set(number)) <= 2
    if len(number) < _SHORTEST_PERSONAL_NUMBER or is_placeholder or number.isalpha():
        return ""
    return number


def _within_years(most: int) -> Callable[[str, str], Agreement]:
    """Return a comparison of two numbers of years, which may be on either side of a century."""

    def compare(first: str, second: str) -> Agreement:
        gap = abs(int(first) - int(second)) % _CENTURY
        if min(gap, _CENTURY - gap) <= most:
            return Agreement.WEAK
        return Agreement.CONFLICT

    return compare


def _compare_numbers(first: str, second: str) -> Agreement:
    if OSA.distance(first, second) <= _MOST_TYPOS_IN_A_NUMBER:
        return Agreement.WEAK
    return Agreement.CONFLICT


def _always_conflict(_first: str, _second: str) -> Agreement:
    return Agreement.CONFLICT


BIRTH_YEAR = Trait(
    r"birth ?(?:year|yr|date|day)|(?:year|yr|date) ?(?:of ?)?birth|\b(?:yob|dob)\b|\bborn$"
    r"|geburts(?:jahr|datum|tag)|(?:annee|date) de naissance|geboorte(?:jaar|datum)",
    _year_in_century,
    _within_years(_MOST_YEARS_BETWEEN_BIRTHS),
)
GENERATION = Trait(
    r"^(?:\w+ )?(?:suffix|generation)(?: 1)?$", _one_of(_GENERATIONS), _always_conflict
)
TRAITS = (
    BIRTH_YEAR,
    GENERATION,
    Trait(
        r"^(?:(?:current|patient|client|customer|member|donor|owner) )?(?:age|alter)"
        r"(?: (?:in )?(?:years|yrs)| at death)?$",
        _age,
        _within_years(_MOST_YEARS_BETWEEN_AGES),
    ),
    Trait(
        r"class (?:year|yr|of)|^(?:alumni|pref\w*) class$|jahrgang|^(?:leaving|reunion) year$"
        r"|(?:grad|matric)\w* (?:year|yr|date)|(?:year|date) (?:of )?(?:grad|matric|leaving)",
        _year_in_century,
        _within_years(_MOST_YEARS_BETWEEN_CLASSES),
    ),
    Trait(r"^(?:\w+ )?(?:sex|gender|geschlecht|sexe)$", _one_of(_SEXES), _always_conflict),
    Trait(r"^middle ?(?:names?|initials?)$", _initial, _always_conflict),
    Trait(
        r"^(?:nhs|chi|ni|national insurance|social security) (?:number|no|num)$|^(?:ssn|nino)$",
        _personal_number,
        _compare_numbers,
    ),
)


@dataclass(frozen=True)
class Traits:
    """This holds a column for each trait that any source has.

    `has_own_date` marks the rows whose tagged date is their person's, and not a pet's.
    """

    columns: dict[Trait, TextColumn]
    has_own_date: Bools


def read_traits(records: Records) -> Traits:
    """Return the traits of each row's own person."""
    parts: dict[Trait, list[TextColumn]] = {trait: [] for trait in TRAITS}
    has_own_date = []
    for source in records.sources:
        parties = Parties(source)
        for trait in TRAITS:
            parts[trait].append(_read_trait(source, parties, trait))

        dates = [tagged.column for tagged in source.tags if tagged.tag is Tag.DATE]
        is_anothers = bool(dates) and all(map(parties.may_describe_another, dates))
        has_own_date.append(np.full(len(source), not is_anothers))

    columns = {trait: TextColumn.concat(parts[trait]) for trait in TRAITS}
    present = {trait: column for trait, column in columns.items() if not column.is_blank}
    return Traits(present, np.concatenate(has_own_date))


def _read_trait(source: Source, parties: Parties, trait: Trait) -> TextColumn:
    """Return each row's value for a trait, from the first of its columns that gives one."""
    tags = {tagged.column: tagged.tag for tagged in source.tags}
    values = TextColumn.blank(len(source))
    for column in source.table.column_names:
        words = header_words(column)
        if not re.search(trait.header, words) or parties.may_describe_another(column):
            continue
        # A whole date of birth that is tagged is compared as a date, which allows for typos.
        if tags.get(column) is Tag.DATE and not re.search(r"year|yr|yob|jahr|annee", words):
            continue
        values = values.or_else(TextColumn.encode(source.table[column]).map_each(trait.read))
    return values
