"""Finds, from raw text, the few entries that screening's own rules could pair with a few rows.

A store has indexed the keys of its settings, but not the details and address keys of screening.
Standardising a million entries to find those takes many times as long as searching their text. So
each value that the rows have becomes a regular expression for every way in which an entry could
have written it. Choosing too many entries costs only time, but missing one changes the answer.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress, chunks
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, Tag
from samewise.matching.blocking.keying import Keyer
from samewise.matching.prepared import Context, Prepared
from samewise.rules.keys.model import Key, KeyPart
from samewise.screening import addresses
from samewise.screening.details import DETAILS, EMAIL, IDENTIFIER, PHONE
from samewise.standardise.addresses.number_words import SPELT_NUMBERS
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.spelling import name_respellings
from samewise.standardise.addresses.word_lists import WORD_FOLDER, WordLists
from samewise.standardise.countries.registry import address_profile
from samewise.standardise.folding import fold
from samewise.standardise.texts import LAST_ASCII, bytes_of, rewrite, rows_holding, to_bools
from samewise.standardise.vocabulary import Element, Modifier

_ROWS_AT_ONCE = 1 << 17
# With a much longer pattern, RE2's automaton outgrows its memory and is a hundred times as slow.
_LONGEST_PATTERN = 4000
_LONGEST_NAME_PATTERN = 600
# Standardising this many entries is quicker than another search among them.
_FEW_ENOUGH_TO_KEEP = 200
# Standardising may drop or add punctuation anywhere, so any may stand between two characters.
_GAP = "[^A-Z0-9]*"
# The repairs of postcodes take each of these characters for the others in its group.
_LOOKALIKES = ("0O", "1IL", "5S", "8B")
# A prefix may be added to a phone number or dropped from it, but its last digits never change.
_LAST_PHONE_DIGITS = 6
_NUMBERED_STREET = r"^\d+[A-Za-z]?,? +[A-Za-z0-9]"
_STREET_TAGS = (Tag.ADDRESS, Tag.PREMISE_AND_STREET)


def shortlist(rows: Prepared, entries: Records, progress: Progress) -> Ints:
    """Return the entries that may share a detail or an address key with a row, or may be thin."""
    search = _TextSearch(rows)
    pieces = []
    for source in entries.sources:
        for chunk in chunks(len(source), _ROWS_AT_ONCE):
            pieces.append(Source(source.name, source.table[chunk], source.tags))

    def choose(piece: Source) -> Bools:
        return search.may_match(piece) | _may_be_thin(piece, rows.context)

    return np.flatnonzero(np.concatenate(progress.map(choose, pieces)))


class _Door(NamedTuple):
    """The patterns for one row's street and house number."""

    street: str
    number: str


class _TextSearch:
    """The patterns for the values of some rows."""

    def __init__(self, rows: Prepared) -> None:
        self._emails = [_email_pattern(email) for email in EMAIL.standard_texts(rows)]
        self._phones = [_phone_pattern(phone) for phone in PHONE.standard_texts(rows)]
        identifiers = map(_letters_and_digits, IDENTIFIER.standard_texts(rows))
        self._identifiers = [_with_gaps(identifier) for identifier in identifiers]

        # Every address key has a postcode, a building, a box, or both a street and a number.
        postcodes = _patterns_by_row(rows, addresses.POSTCODE, _postcode_pattern)
        buildings = _name_patterns_by_row(rows, addresses.BUILDING)
        boxes = _patterns_by_row(rows, addresses.BOX, _number_pattern)
        self._places = [*postcodes.values(), *buildings.values(), *boxes.values()]

        streets = _name_patterns_by_row(rows, addresses.STREET)
        numbers = _patterns_by_row(rows, addresses.NUMBER, _number_pattern)
        self._doors = [_Door(streets[row], numbers[row]) for row in streets if row in numbers]

    def may_match(self, entries: Source) -> Bools:
        """Mark every entry that shares a value with a row, and some that do not."""
        chosen = np.zeros(len(entries), bool)
        searches = ((EMAIL, self._emails), (PHONE, self._phones), (IDENTIFIER, self._identifiers))
        for detail, patterns in searches:
            for cells in detail.cells(entries):
                chosen |= _matches_any(_folded_if_needed(cells), patterns)

        address = _joined_cells(entries, ADDRESS_TAGS)
        if address is not None:
            address = _folded_if_needed(address)
            chosen |= _matches_any(address, self._places)
            chosen[_at_any_door(address, self._doors)] = True
        return chosen


def _patterns_by_row(
    rows: Prepared, part: KeyPart, pattern_of: Callable[[str], str]
) -> dict[int, str]:
    """Return, for each row that has this part of a key, a pattern for any of its values."""
    every_row = np.arange(len(rows.records))
    owners, texts = Keyer(rows.elements).texts(Key("", (part,)), every_row)
    patterns = defaultdict(list)
    for row, text in zip(owners.tolist(), texts.to_pylist(), strict=True):
        patterns[row].append(pattern_of(_letters_and_digits(text)))
    return {row: "|".join(alternatives) for row, alternatives in patterns.items()}


def _name_patterns_by_row(rows: Prepared, part: KeyPart) -> dict[int, str]:
    """Return the patterns for a street's or a building's name, as `_patterns_by_row` does.

    Only English spellings are known here, so any text may hold the name of a row from elsewhere.
    """
    patterns = _patterns_by_row(rows, part, _name_pattern)
    for group in rows.elements.supplied.get(Element.COUNTRY, ()):
        countries = rows.elements.column(Element.COUNTRY, Modifier.DERIVED, group)
        for row in patterns:
            if not isinstance(address_profile(countries[row]), Profile):
                patterns[row] = ""
    return patterns


def _at_any_door(texts: pa.StringArray, doors: Sequence[_Door]) -> Ints:
    """Return the positions of the texts that have the street and the number of the same door.

    The search divides and conquers: each half of the doors looks only at the texts that have
    some street and some number of the whole.
    """
    found = np.flatnonzero(_matches_any(texts, [door.street for door in doors]))
    found = found[_matches_any(texts.take(found), [door.number for door in doors])]
    if len(doors) == 1 or len(found) <= _FEW_ENOUGH_TO_KEEP:
        return found

    middle = len(doors) // 2
    remaining = texts.take(found)
    in_first_half = _at_any_door(remaining, doors[:middle])
    in_second_half = _at_any_door(remaining, doors[middle:])
    return found[np.union1d(in_first_half, in_second_half)]


def _may_be_thin(entries: Source, context: Context) -> Bools:
    """Mark the entries that have neither a numbered street with a postcode nor any detail."""
    has_street = np.zeros(len(entries), bool)
    has_postcode = np.zeros(len(entries), bool)
    for tagged in entries.tags:
        cells = entries.table[tagged.column]
        if tagged.tag in _STREET_TAGS:
            has_street |= np.asarray(pc.match_substring_regex(cells, _NUMBERED_STREET))
        elif tagged.tag is Tag.POSTCODE:
            has_postcode |= np.asarray(pc.match_substring_regex(cells, "[1-9]"))
    may_be_thin = ~(has_street & has_postcode)

    for detail in DETAILS:
        doubtful = np.flatnonzero(may_be_thin)
        with_detail = detail.rows_with_any(Records((entries.take(doubtful),)), context)
        may_be_thin[doubtful[with_detail]] = False
    return may_be_thin


def _email_pattern(email: str) -> str:
    """Return a pattern for a standard address, which may have lost a +tag, dots or GOOGLEMAIL."""
    local_part, _, domain = email.rpartition("@")
    pattern = _with_gaps(_letters_and_digits(local_part))
    if domain == "GMAIL.COM":
        return pattern
    return rf"{pattern}{_GAP}(?:\+[^@]*)?@{_GAP}{_with_gaps(_letters_and_digits(domain))}"


def _phone_pattern(phone: str) -> str:
    return _with_gaps(_letters_and_digits(phone)[-_LAST_PHONE_DIGITS:])


def _postcode_pattern(postcode: str) -> str:
    """Return a pattern for a postcode that may have lost leading zeros, or have an O for a 0."""
    characters = []
    for character in postcode.lstrip("0"):
        lookalikes = [group for group in _LOOKALIKES if character in group]
        characters.append(f"[{lookalikes[0]}]" if lookalikes else character)
    return _with_gaps(characters)


def _number_pattern(number: str) -> str:
    """Return a pattern for a house or box number, which may be spelt out or have leading zeros."""
    digits = re.sub(r"\D", "", number).lstrip("0")
    if not digits:
        return ""
    spellings = [word for word, spelt in SPELT_NUMBERS.items() if spelt == digits]
    spellings.append(r"(?:^|\D)0*" + r"\D*".join(digits) + r"(?:\D|$)")
    return "|".join(spellings)


def _name_pattern(start: str) -> str:
    """Return a pattern for the start of a standard street or building name.

    The pattern ends before any number, since that can be written in too many ways.
    """
    letters = re.split(r"\d", start)[0]
    pattern = _in_any_spelling(letters)
    # A name that ends in the first letter of many listed words is better sought without it.
    while len(pattern) > _LONGEST_NAME_PATTERN:
        letters = letters[:-1]
        pattern = _in_any_spelling(letters)
    return f"(?:^|[^A-Z]){pattern}"


def _in_any_spelling(letters: str) -> str:
    """Return a pattern for the letters with any word in another form, so SAINTJ is also ST J."""
    if not letters:
        return ""

    spellings = {letters[0] + _GAP + _in_any_spelling(letters[1:])}
    for form, standard in _respellings():
        is_covered = form.startswith(letters)
        if not is_covered and (standard.startswith(letters) or letters.startswith(standard)):
            rest = _in_any_spelling(letters[len(standard) :])
            spellings.add(_with_gaps(form) + _GAP + rest)
    return f"(?:{'|'.join(sorted(spellings))})"


@cache
def _respellings() -> frozenset[tuple[str, str]]:
    """Return each form of a word in any country's names, with its standard form."""
    pairs = set()
    for word_file in WORD_FOLDER.glob("*.txt"):
        for form, standard in name_respellings(WordLists(word_file)):
            pairs.add((_letters_and_digits(form) or form, _letters_and_digits(standard)))
    return frozenset(pair for pair in pairs if pair[1] and pair[0] != pair[1])


def _letters_and_digits(text: str) -> str:
    return re.sub("[^A-Z0-9]", "", text.upper())


def _with_gaps(characters: Iterable[str]) -> str:
    return _GAP.join(characters)


def _matches_any(texts: pa.StringArray, patterns: Sequence[str]) -> Bools:
    """Mark the texts in which any of the patterns is found."""
    # Searching bytes and not characters keeps the automaton small.
    as_bytes = texts.cast(pa.binary())
    found = np.zeros(len(texts), bool)
    for pattern in _combined(patterns):
        found |= to_bools(pc.match_substring_regex(as_bytes, pattern))
    return found


def _combined(patterns: Sequence[str]) -> list[str]:
    """Return the patterns as alternatives of a few that are not too long."""
    combined: list[str] = []
    for pattern in sorted(set(patterns)):
        if combined and len(combined[-1]) + len(pattern) < _LONGEST_PATTERN:
            combined[-1] += f"|{pattern}"
        else:
            combined.append(pattern)
    return combined


def _folded_if_needed(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts in capitals and without accents. Their spacing does not matter here."""
    texts = pc.ascii_upper(texts)
    offsets, data = bytes_of(texts)
    return rewrite(texts, rows_holding(offsets, data > LAST_ASCII), fold)


def _joined_cells(source: Source, tags: Set[Tag]) -> pa.StringArray | None:
    """Return each row's cells with these tags as one text, or None if no column has one."""
    names = dict.fromkeys(tagged.column for tagged in source.tags if tagged.tag in tags)
    if not names:
        return None
    columns = [source.table[name] for name in names]
    return pc.binary_join_element_wise(*columns, " ").combine_chunks()
