"""Finds tags for the columns whose headers say nothing, from their values and their order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

import pyarrow as pa

from samewise.core.records import Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.headers import Meaning, header_words
from samewise.io.detect.tags.samples import Samples, sample_rows
from samewise.io.detect.tags.shapes import share
from samewise.io.detect.tags.split_phones import is_unnamed, joined_numbers, prefix_columns

_UNNAMED = re.compile(r"(column|col|field|var|unnamed|[a-z])?\W*\d*", re.IGNORECASE)
_VALUES_TESTED = 60
# Dates whose median is more recent than this many years ago are taken for events, not for births.
_LEAST_MEDIAN_AGE = 22
# The last part of a split phone number. Eight digits that look like a date are taken for one.
_LOCAL_NUMBER = re.compile(r"(?!(19|20)\d\d[01]\d[0-3]\d$)\d([ .-]?\d){5,7}(\.0)?")
_WORDS_FOR_A_NUMBER = frozenset(["number", "no", "num", "nr", "local", "line", "subscriber"])
_LINE_NUMBER = re.compile(r"\d{4}")
# A column that has no header and this many values, all different, holds IDs and no area codes.
_FEWEST_VALUES_OF_IDS = 50
_USUAL_NEXT_TAG = {
    Tag.TITLE: Tag.FORENAMES,
    Tag.FORENAMES: Tag.SURNAME,
    Tag.ADDRESS: Tag.LOCALITY,
    Tag.LOCALITY: Tag.LOCALITY,
}


def _is_written_as_phone(value: str) -> bool:
    """Return whether a value is a phone that could not be an ordinary number."""
    return shapes.is_phone(value) and (value.startswith("0") or not value.isdigit())


# Each tag, with a test and the share of a column's values that must pass it. The first to fit wins.
_SHAPE_TESTS = (
    (Tag.EMAIL, shapes.is_email, 0.6),
    (Tag.POSTCODE, shapes.is_postcode, 0.6),
    (Tag.PHONE, _is_written_as_phone, 0.6),
    (Tag.TITLE, shapes.is_title, 0.7),
    (Tag.PROVINCE, shapes.is_state, 0.8),
    (Tag.COUNTRY, shapes.is_country, 0.7),
    (Tag.ADDRESS, shapes.is_street, 0.4),
    (Tag.COMPANY, shapes.is_organisation, 0.5),
    (Tag.NAME, shapes.is_full_name, 0.4),
    (Tag.FORENAMES, shapes.is_forename, 0.45),
)


def with_meanings_from_values(
    confirmed: dict[str, Meaning], samples: Samples, headers: dict[str, Meaning]
) -> dict[str, Meaning]:
    """Return the confirmed meanings, and those that values alone show, in the columns' order."""
    supplied = {meaning.tag for meaning in confirmed.values()}
    if supplied & NAME_TAGS:
        # Beside a person's name, another name is likely to be someone else's.
        supplied |= {Tag.NAME, Tag.FORENAMES, Tag.COMPANY}
    if any(meaning.tag in (Tag.FORENAMES, Tag.SURNAME) for meaning in confirmed.values()):
        supplied |= NAME_TAGS

    meanings = {}
    previous_tag = None
    for position, (column, values) in enumerate(samples.items()):
        if column in confirmed:
            meanings[column] = confirmed[column]
        elif values and column not in headers:
            if _UNNAMED.fullmatch(column):
                tag = _tag_by_shape(values) or _tag_by_order(values, previous_tag, position)
            else:
                tag = _tag_under_unknown_header(column, values, supplied)
            if tag:
                meanings[column] = Meaning(tag, part=f"column {position}", owner=(), number="")
        if values:
            previous_tag = meanings[column].tag if column in meanings else None
    return meanings


def bare_contact_meanings(samples: Samples) -> dict[str, Meaning]:
    """Return the email and phone columns of a file that holds nothing else, as a TPS list does.

    In any other file, a column of bare numbers is more likely to hold IDs.
    """
    meanings = {}
    for position, (column, values) in enumerate(samples.items()):
        emails = share(shapes.is_email, values)
        phones = share(shapes.is_phone, values)
        if emails + phones > 0.6 and "id" not in header_words(column):
            tag = Tag.EMAIL if emails > phones else Tag.PHONE
            meanings[column] = Meaning(tag, part=f"column {position}", owner=(), number="")
    return meanings


def split_phone_columns(source: Source, meanings: dict[str, Meaning]) -> dict[str, list[str]]:
    """Return each column that holds the last part of phone numbers, with its prefix columns."""
    sample = sample_rows(source)
    columns = sample.column_names
    phones = [column for column, meaning in meanings.items() if meaning.tag is Tag.PHONE]
    untagged = [column for column in columns if column not in meanings]

    found = {}
    for column in phones or filter(_may_head_a_phone, untagged):
        prefixes = prefix_columns(columns, column, tagged=meanings)
        if prefixes and _are_split_phones(sample, prefixes, column):
            found[column] = prefixes
    return found


def _may_head_a_phone(header: str) -> bool:
    words = header_words(header)
    if "fax" in words:
        return False
    return is_unnamed(header) or not _WORDS_FOR_A_NUMBER.isdisjoint(words)


def _are_split_phones(sample: pa.Table, prefixes: list[str], column: str) -> bool:
    """Return whether a column's values are parts of phones, which the prefixes make whole."""
    codes = sample[prefixes[-1]].to_pylist()
    are_ids = len(set(codes)) == len(codes) >= _FEWEST_VALUES_OF_IDS
    if are_ids and is_unnamed(prefixes[-1]):
        return False

    numbers = [cell.strip() for cell in sample[column].to_pylist() if cell.strip()]
    parts = sum(_LOCAL_NUMBER.fullmatch(number) is not None for number in numbers)
    if all(len(code) == len("555") for code in codes):
        # North American numbers also come in three columns: 202,555,0123.
        parts += sum(_LINE_NUMBER.fullmatch(number) is not None for number in numbers)

    whole_numbers = joined_numbers(sample, prefixes, column).to_pylist()
    phones = sum(map(shapes.is_phone, whole_numbers))
    return min(parts, phones) > 0.6 * len(numbers)


def _tag_under_unknown_header(header: str, values: Sequence[str], supplied: set[Tag]) -> Tag | None:
    """Return the tag that the values show, but only if no other column supplies it."""
    if "fax" in header_words(header):
        return None
    tag = _tag_by_shape(values)
    return None if tag in supplied else tag


def _tag_by_shape(values: Sequence[str]) -> Tag | None:
    for tag, test, least_share in _SHAPE_TESTS:
        if share(test, values[:_VALUES_TESTED]) >= least_share:
            return tag
    return None


def _tag_by_order(values: Sequence[str], previous_tag: Tag | None, position: int) -> Tag | None:
    """Return a tag by the customary order of a contact list, which tells a surname from a town."""
    if share(shapes.is_date, values) > 0.7:
        return Tag.DATE if _are_birth_dates(values) else None

    follows_address = previous_tag in ADDRESS_TAGS and previous_tag is not Tag.POSTCODE
    if follows_address and share(shapes.is_numeric_postcode, values) > 0.7:
        return Tag.POSTCODE
    # Long numbers in the first column are more likely to be IDs.
    if position > 0 and share(shapes.is_phone, values) > 0.7:
        return Tag.PHONE
    if share(shapes.is_flag, values) > 0.5 or share(shapes.is_wordy, values) < 0.8:
        return Tag.ADDRESS if share(shapes.is_street, values) > 0.15 else None

    if previous_tag is None:
        return None
    if previous_tag is Tag.LOCALITY and share(shapes.is_county, values) > 0.2:
        return Tag.PROVINCE
    return _USUAL_NEXT_TAG.get(previous_tag)


def _are_birth_dates(dates: Sequence[str]) -> bool:
    years = sorted(map(int, re.findall(r"\b(?:19|20)\d\d\b", " ".join(dates))))
    return bool(years) and years[len(years) // 2] < date.today().year - _LEAST_MEDIAN_AGE
