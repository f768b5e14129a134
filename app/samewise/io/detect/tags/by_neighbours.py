"""Finds meanings for the columns that only their relation to other columns explains.

A surname and a town look alike, but one is found in the email and the other stands by the postcode.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date

from samewise.core.headers import Meaning, Part
from samewise.core.tags import ADDRESS_TAGS, DATE_TAGS, NAME_TAGS, Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.by_values import is_nameless, open_columns
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.identifiers import are_card_numbers
from samewise.io.detect.tags.parties import party_words
from samewise.io.detect.tags.shapes import has_share, share

_BY_POSITION = "Only its place among the columns suggests this."
_UNKNOWN_NAMES = "It looks like names, but few of them are known."
_BY_AGE = "Its dates are old enough for births."
# Dates whose median is more recent than this many years ago are taken for events, not for births.
_LEAST_MEDIAN_AGE = 22
# If fewer of the headers than this are understood, the others are taken to say nothing.
_LEAST_KNOWN_HEADERS = 0.5
# Half a name scores 0.7 or more for standing by the other half, and up to 1 for its variety.
_LEAST_SCORE = 0.85
_CLEAR_SCORE = 2
_PLACE_TAGS = (Tag.PROVINCE, Tag.POSTCODE)
_PERSON_TAGS = NAME_TAGS - {Tag.TITLE}


def recognise_by_neighbours(draft: Draft) -> None:
    """Complete the name and the address with the open columns that relate to them."""
    _find_street(draft)
    _find_name_parts(draft)
    _find_house_number(draft)
    for column in open_columns(draft):
        _place_in_address(draft, column)
    _find_town(draft)
    _find_unknown_names(draft)
    for column in open_columns(draft):
        _place_as_detail(draft, column)
    _find_birth_parts(draft)
    _find_region(draft)


def _is_cryptic(draft: Draft, column: str) -> bool:
    """Return whether a column's header can be ignored, as it can where most are not understood."""
    if is_nameless(column):
        return True
    borne_out = [name for name, meaning in draft.meanings.items() if draft.headers[name] == meaning]
    return len(borne_out) < _LEAST_KNOWN_HEADERS * len(draft.meanings)


def _open_columns_with(draft: Draft, test: Callable[[str], bool], least_share: float) -> list[str]:
    values = draft.sample.values
    return [name for name in open_columns(draft) if has_share(test, values[name], least_share)]


def _wordy_columns(draft: Draft) -> list[str]:
    return [column for column in open_columns(draft) if _are_words(draft.sample.values[column])]


def _are_words(values: Sequence[str]) -> bool:
    """Return whether values are words, and not flags or other short codes."""
    return has_share(shapes.is_wordy, values, 0.8) and not has_share(_is_flag_or_code, values, 0.6)


def _is_flag_or_code(value: str) -> bool:
    return len(value) < 2 or shapes.is_flag(value)


# Names


def _find_name_parts(draft: Draft) -> None:
    """Find the surname that goes with a forename, or the forename that goes with a surname."""
    _choose_among_forenames(draft)
    tags = {meaning.tag for meaning in draft.meanings.values()} & _PERSON_TAGS
    halves = tags - {Tag.NAME}
    if halves == {Tag.FORENAMES}:
        _find_other_half(draft, draft.with_tags(halves)[-1], Part.LAST, shapes.is_surname)
    elif halves == {Tag.SURNAME}:
        _find_other_half(draft, draft.with_tags(halves)[0], Part.FIRST, shapes.is_forename)
    elif not tags:
        for column in _open_columns_with(draft, shapes.is_forename, 0.25)[:1]:
            if _is_cryptic(draft, column) and draft.sample.variety(column) > 0.2:
                draft.assign(column, Meaning(Part.FIRST), _UNKNOWN_NAMES)
                _find_other_half(draft, column, Part.LAST, shapes.is_surname)

    for column in _open_columns_with(draft, shapes.is_initial_or_forename, 0.7):
        follows_forename = draft.tag_of(draft.sample.beside(column, -1)) is Tag.FORENAMES
        precedes_surname = draft.tag_of(draft.sample.beside(column, 1)) is Tag.SURNAME
        if follows_forename and (precedes_surname or _is_cryptic(draft, column)):
            draft.assign(column, Meaning(Part.MIDDLE), _BY_POSITION)


def _choose_among_forenames(draft: Draft) -> None:
    """Of the columns whose values alone look like forenames, keep the fullest as the first name.

    One that follows it holds middle names. Any other is opened again, as it may hold surnames.
    """
    sample = draft.sample
    columns = [name for name in draft.with_parts(Part.FIRST) if draft.headers[name] is None]
    if len(columns) < 2:
        return
    counts = {name: sum(map(shapes.is_forename, sample.values[name])) for name in columns}
    first = next(name for name in columns if counts[name] >= 0.85 * max(counts.values()))
    for column in columns:
        if column == sample.beside(first, 1) and _may_be_middle(draft, column):
            draft.change_part(column, Part.MIDDLE)
        elif column != first and sample.fill(column) < 0.9 * sample.fill(first):
            draft.leave_out(column, "It seems to hold middle names.")
        elif column != first:
            draft.forget(column)


def _may_be_middle(draft: Draft, column: str) -> bool:
    """Return whether a second column of forenames leaves another column to be the surname."""
    return bool(draft.with_tags([Tag.SURNAME]) or _wordy_columns(draft))


def _find_other_half(draft: Draft, known: str, part: Part, is_known: Callable[[str], bool]) -> None:
    """Give a part to the open column that has most signs of making one name with a known column."""
    sample = draft.sample
    emails = draft.with_tags([Tag.EMAIL])
    after = sample.beside(known, 1)
    if after and has_share(shapes.is_initial, sample.values[after], 0.6):
        after = sample.beside(after, 1)

    scores = {}
    for column in _wordy_columns(draft):
        in_email = max((sample.containment(column, email) for email in emails), default=0)
        evidence = 3 * in_email + 4 * min(share(is_known, sample.values[column]), 0.4)
        nearness = {after: 0.8, sample.beside(known, -1): 0.7}.get(column, 0)
        scores[column] = evidence + nearness + sample.variety(column) * sample.fill(column)
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best] > _LEAST_SCORE:
        meaning = Meaning(part, draft.meanings[known].owner)
        draft.assign(best, meaning, "" if scores[best] > _CLEAR_SCORE else _BY_POSITION)


def _find_unknown_names(draft: Draft) -> None:
    """In a file that names nobody so far, take the first column of varied words for the name."""
    if draft.with_tags(_PERSON_TAGS | {Tag.COMPANY}):
        return
    sample = draft.sample
    columns = _open_columns_with(draft, shapes.may_be_name, 0.8)
    if draft.with_tags([Tag.ADDRESS]):
        # A list of places may call each one's name its title.
        for column, header in draft.headers.items():
            if header == Meaning(Part.TITLE) and draft.tag_of(column) is None:
                columns.append(column)
    columns = [name for name in columns if sample.variety(name) > 0.4 and sample.fill(name) > 0.5]
    # A header that says "name" is the best sign, even if what it names is not understood.
    columns.sort(key=lambda name: draft.headers[name] is None)
    for column in columns:
        values = sample.values[column]
        following = sample.beside(column, 1)
        if has_share(_has_space, values, 0.5):
            part = Part.COMPANY if name_lists.are_unlike_people(values) else Part.NAME
            draft.assign(column, Meaning(part, party_words(column)), _UNKNOWN_NAMES)
            return
        if following in columns and _is_cryptic(draft, column):
            draft.assign(column, Meaning(Part.FIRST), _UNKNOWN_NAMES)
            draft.assign(following, Meaning(Part.LAST), _UNKNOWN_NAMES)
            return


def _has_space(value: str) -> bool:
    return " " in value


# Addresses


def _find_street(draft: Draft) -> None:
    """Find a street that has its house numbers in another column, or that has no known words."""
    if draft.with_tags([Tag.ADDRESS]):
        return
    for column in _open_columns_with(draft, shapes.is_street_name, 0.4):
        if not name_lists.are_organisations(draft.sample.values[column]):
            draft.assign(column, Meaning(Part.STREET))
            return
    for column in _open_columns_with(draft, shapes.is_words_and_number, 0.6):
        if draft.sample.variety(column) > 0.5 and _is_cryptic(draft, column):
            draft.assign(column, Meaning(Part.ADDRESS), "It has words and a number, like a street.")
            return


def _find_house_number(draft: Draft) -> None:
    """Find the short numbers, perhaps under "No.", that stand beside a street that has none."""
    sample = draft.sample
    candidates = open_columns(draft)
    for column, header in draft.headers.items():
        if header == Meaning(Part.NUMBER):
            candidates.append(column)

    for street in draft.with_parts(Part.STREET, Part.ADDRESS):
        owner = draft.meanings[street].owner
        owners_with_numbers = {draft.meanings[n].owner for n in draft.with_parts(Part.HOUSE_NUMBER)}
        if owner in owners_with_numbers or not has_share(
            shapes.is_wordy, sample.values[street], 0.7
        ):
            continue
        for column in (sample.beside(street, 1), sample.beside(street, -1)):
            if (
                column is not None
                and column in candidates
                and _are_house_numbers(sample.values[column])
            ):
                draft.assign(column, Meaning(Part.HOUSE_NUMBER, owner))
                break


def _are_house_numbers(values: Sequence[str]) -> bool:
    """Return whether values are short numbers, and not postcodes, flags or the numbers of rows."""
    if has_share(shapes.is_numeric_postcode, values, 0.9) or has_share(shapes.is_flag, values, 0.9):
        return False
    return has_share(shapes.is_house_number, values, 0.8) and not _ascend(values)


def _place_in_address(draft: Draft, column: str) -> None:
    """Give a column a part of the address, if its neighbours and its values agree on one."""
    sample = draft.sample
    values = sample.values[column]
    before = draft.tag_of(sample.beside(column, -1))
    after = draft.tag_of(sample.beside(column, 1))
    is_inside = before in ADDRESS_TAGS and after in ADDRESS_TAGS
    if not (is_inside or _is_cryptic(draft, column)):
        return

    part = None
    if has_share(shapes.is_numeric_postcode, values, 0.7):
        is_near = before in ADDRESS_TAGS or after in ADDRESS_TAGS
        if is_near and not draft.with_tags([Tag.POSTCODE]) and not _ascend(values):
            part = Part.POSTCODE
    elif has_share(shapes.is_street, values, 0.15) and Tag.ADDRESS in (before, after):
        part = Part.ADDRESS
    elif _are_words(values):
        part = _place_of_words(draft, column, before, after)

    if part:
        draft.assign(
            column, Meaning(part), "" if is_inside or is_nameless(column) else _BY_POSITION
        )


def _place_of_words(
    draft: Draft, column: str, before: Tag | None, after: Tag | None
) -> Part | None:
    """Return the part of an address that words are, by the customary order."""
    has_town = bool(draft.with_tags([Tag.LOCALITY]))
    if before is Tag.LOCALITY and share(shapes.is_county, draft.sample.values[column]) > 0.2:
        return Part.COUNTY
    if before is Tag.ADDRESS and draft.sample.fill(column) < 0.5:
        return Part.ADDRESS
    if before is Tag.ADDRESS or (before is Tag.LOCALITY and after in _PLACE_TAGS):
        return Part.TOWN
    if not has_town and (before is Tag.POSTCODE or after in _PLACE_TAGS):
        return Part.TOWN
    return None


def _ascend(values: Sequence[str]) -> bool:
    """Return whether values are numbers that only rise, as those of rows do."""
    numbers = [int(value) for value in values if value.isascii() and value.isdigit()]
    return len(numbers) == len(values) > 2 and numbers == sorted(set(numbers))


def _find_town(draft: Draft) -> None:
    """Find a postcode and a town that stand apart from the street, in a file of cryptic headers."""
    if not draft.with_tags([Tag.ADDRESS]):
        return
    if not draft.with_tags([Tag.POSTCODE]):
        for column in _open_columns_with(draft, shapes.is_numeric_postcode, 0.9)[:1]:
            values = draft.sample.values[column]
            is_other = _ascend(values) or has_share(shapes.is_year, values, 0.9)
            if _is_cryptic(draft, column) and not is_other:
                draft.assign(column, Meaning(Part.POSTCODE), "Its numbers may be postcodes.")
    if not draft.with_tags([Tag.LOCALITY]) and draft.with_tags(_PERSON_TAGS | {Tag.COMPANY}):
        columns = [column for column in _wordy_columns(draft) if _is_cryptic(draft, column)]
        if len(columns) == 1:
            draft.assign(columns[0], Meaning(Part.TOWN), "It is the only column left for a town.")


def _find_region(draft: Draft) -> None:
    """Accept a header such as Region over unknown values, if it stands inside an address."""
    if draft.with_tags([Tag.PROVINCE]):
        return
    for column, header in draft.headers.items():
        if header is None or header.part is not Part.REGION or draft.tag_of(column):
            continue
        neighbours = {draft.tag_of(draft.sample.beside(column, step)) for step in (-1, 1)}
        if neighbours <= ADDRESS_TAGS and has_share(
            shapes.is_wordy, draft.sample.values[column], 0.8
        ):
            draft.assign(column, header)


# Details


def _place_as_detail(draft: Draft, column: str) -> None:
    """Take old dates for births, and long numbers for phones, if the header says nothing."""
    values = draft.sample.values[column]
    if not _is_cryptic(draft, column):
        return
    if has_share(shapes.is_date_or_compact_date, values, 0.7):
        has_people = bool(draft.with_tags(_PERSON_TAGS))
        if has_people and not draft.with_tags(DATE_TAGS) and are_birth_dates(values):
            draft.assign(column, Meaning(Part.BIRTH), _BY_AGE)
    elif has_share(shapes.is_phone, values, 0.7) and not are_card_numbers(values):
        # Long numbers in the first column are more likely to be IDs.
        are_ids = draft.sample.beside(column, -1) is None or _ascend(values)
        if draft.meanings and not are_ids and _are_alike_in_length(values):
            draft.assign(column, Meaning(Part.PHONE), "Its numbers are as long as phone numbers.")


def _are_alike_in_length(values: Sequence[str]) -> bool:
    """Return whether most values are whole numbers of one length, as amounts are not."""
    lengths = Counter(len(value) for value in values if "." not in value.removesuffix(".0"))
    return max(lengths.values(), default=0) >= 0.75 * len(values)


def _find_birth_parts(draft: Draft) -> None:
    """Find a year of birth that stands at one end of three columns, beside a month and a day."""
    if draft.with_tags(DATE_TAGS) or not draft.with_tags(_PERSON_TAGS):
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
                draft.assign(month, Meaning(Part.BIRTH_MONTH), _BY_POSITION)
                draft.assign(day, Meaning(Part.BIRTH_DAY), _BY_POSITION)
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
