"""Finds the birth dates and phones that neither a header nor their layout makes certain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from samewise.core.headers import Meaning, Part, header_list, header_words
from samewise.core.tags import DATE_TAGS, Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.by_values import open_columns
from samewise.io.detect.tags.clues import (
    BY_POSITION,
    PERSON_TAGS,
    ascend,
    is_cryptic,
)
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.identifiers import are_card_numbers
from samewise.io.detect.tags.parties import party_words
from samewise.io.detect.tags.shapes import has_share, share

_BY_AGE = "Its dates are old enough for births."
_MAY_BE_BIRTHS = "Its dates are not matched. If they are dates of birth, tag it DATE."
# Dates whose median is more recent than this many years ago are taken for events, not for births.
_LEAST_MEDIAN_AGE = 22
_LEAST_MEDIAN_AGE_OF_CHILDREN = 2
# Each list of pieces of headers, with its part and the test that the values must pass.
_PIECES = (
    ("birth_pieces", Part.BIRTH, shapes.is_date_or_compact_date),
    ("phone_pieces", Part.PHONE, shapes.is_phone),
    ("postcode_pieces", Part.POSTCODE, shapes.is_numeric_postcode),
)
# An extension may follow the ten digits.
_AMERICAN_PHONE = re.compile(r"[2-9]\d\d[2-9]\d{6,10}(\.0)?$")
_FEWEST_BARE_PHONES = 20


def find_details(draft: Draft) -> None:
    """Give a meaning to the open columns of old dates and of long numbers."""
    for column in open_columns(draft):
        part = _part_by_piece(column, draft.sample.values[column])
        if part:
            draft.assign(column, Meaning(part, party_words(column)))
        elif is_cryptic(draft, column):
            _place_as_phone(draft, column)
        elif not draft.with_tags([Tag.PHONE]) and _are_american_phones(draft.sample.values[column]):
            draft.assign(
                column, Meaning(Part.PHONE), "Its numbers are laid out as phone numbers are."
            )
    _find_birth_dates(draft)
    _find_birth_parts(draft)


def doubt_unused_dates(draft: Draft) -> None:
    """Where people have no date of birth, mark each column that could be one as doubtful."""
    for column in _possible_birth_dates(draft):
        age = median_age(draft.sample.values[column])
        if age is None or age >= _LEAST_MEDIAN_AGE_OF_CHILDREN:
            draft.doubts[column] = _MAY_BE_BIRTHS


def _find_birth_dates(draft: Draft) -> None:
    """Take the oldest column of dates for births, if it is old enough, whatever its header."""
    values = draft.sample.values
    columns = [name for name in _possible_birth_dates(draft) if are_birth_dates(values[name])]
    if columns:
        oldest = max(columns, key=lambda name: median_age(values[name]) or 0)
        draft.assign(oldest, Meaning(Part.BIRTH), _BY_AGE)


def _possible_birth_dates(draft: Draft) -> list[str]:
    """Return the unused columns of dates that may be the births that the rows' people lack."""
    if draft.with_tags(DATE_TAGS) or not draft.with_tags(PERSON_TAGS):
        return []
    events = (header_list("other_things") - header_list("vague_dates")) | header_list("events")
    found = []
    for column, values in draft.sample.values.items():
        if draft.tag_of(column) or column in draft.left_out or party_words(column):
            continue
        is_event = not events.isdisjoint(header_words(column))
        if not is_event and has_share(shapes.is_date_or_compact_date, values, 0.7):
            found.append(column)
    return found


def _part_by_piece(header: str, values: Sequence[str]) -> Part | None:
    """Return the part that a piece of a run-together header suggests, if the values agree."""
    letters = "".join(header_words(header))
    for key, part, test in _PIECES:
        has_piece = any(piece in letters for piece in header_list(key))
        if not has_piece or not has_share(test, values, 0.7) or are_card_numbers(values):
            continue
        # "Angebot" has the piece "geb" too, but its dates are recent.
        if part is not Part.BIRTH or are_birth_dates(values):
            return part
    return None


def _are_american_phones(values: Sequence[str]) -> bool:
    """Return whether bare numbers follow the North American plan too often for chance.

    Neither an area code nor an exchange starts with 0 or 1, as one of them does in 3 of 10 random
    numbers. IDs that happen to fit have few different exchanges.
    """
    phones = [value for value in values if _AMERICAN_PHONE.match(value)]
    first_digits_of_exchanges = {phone[3] for phone in phones}
    if len(phones) < _FEWEST_BARE_PHONES or len(first_digits_of_exchanges) < 5 or ascend(values):
        return False
    numbers = [value for value in values if value.isdigit()]
    return len(phones) >= max(0.93 * len(numbers), 0.7 * len(values))


def _place_as_phone(draft: Draft, column: str) -> None:
    """Take long numbers for phones, under a header that says nothing."""
    values = draft.sample.values[column]
    if has_share(shapes.is_phone, values, 0.7) and not are_card_numbers(values):
        # Long numbers in the first column are more likely to be IDs.
        are_ids = draft.sample.beside(column, -1) is None or ascend(values)
        if draft.meanings and not are_ids and _are_alike_in_length(values):
            draft.assign(column, Meaning(Part.PHONE), "Its numbers are as long as phone numbers.")


def _are_alike_in_length(values: Sequence[str]) -> bool:
    """Return whether most values are whole numbers of one length, as amounts are not."""
    lengths = Counter(len(value) for value in values if "." not in value.removesuffix(".0"))
    return max(lengths.values(), default=0) >= 0.75 * len(values)


def _find_birth_parts(draft: Draft) -> None:
    """Find a year of birth that stands at one end of three columns, beside a month and a day."""
    if draft.with_tags(DATE_TAGS) or not draft.with_tags(PERSON_TAGS):
        return
    values = draft.sample.values
    unused = [column for column in values if draft.tag_of(column) is None]
    years = [column for column in unused if has_share(shapes.is_year, values[column], 0.9)]
    for year in years:
        for step in (1, -1):
            near = draft.sample.beside(year, step)
            far = draft.sample.beside(near, step) if near else None
            pair = [column for column in unused if column in (near, far)]
            are_small = [has_share(shapes.is_day_or_month, values[name], 0.9) for name in pair]
            if are_small == [True, True] and are_birth_dates(values[year]):
                # Days go higher than months do.
                month, day = sorted(pair, key=lambda name: share(_is_over_twelve, values[name]))
                draft.assign(year, Meaning(Part.BIRTH_YEAR), _BY_AGE)
                draft.assign(month, Meaning(Part.BIRTH_MONTH), BY_POSITION)
                draft.assign(day, Meaning(Part.BIRTH_DAY), BY_POSITION)
                return


def _is_over_twelve(value: str) -> bool:
    return shapes.is_day_or_month(value) and float(value) > 12


def are_birth_dates(dates: Sequence[str]) -> bool:
    """Return whether the middle one of some dates is long enough ago for an adult's birth."""
    age = median_age(dates)
    return age is not None and age > _LEAST_MEDIAN_AGE


def median_age(dates: Sequence[str]) -> int | None:
    """Return how many years ago the middle date is, or None if none has a whole year."""
    years = sorted(map(int, re.findall(r"\b((?:1[6-9]|20)\d\d)(?:\d{4})?\b", " ".join(dates))))
    return date.today().year - years[len(years) // 2] if years else None
