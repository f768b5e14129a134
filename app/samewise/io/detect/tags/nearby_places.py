"""Completes an address with the columns that stand by it, as a town does by the postcode."""

from __future__ import annotations

from collections.abc import Sequence

from samewise.core.headers import Meaning, Part
from samewise.core.tags import ADDRESS_TAGS, Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.by_values import is_nameless, open_columns
from samewise.io.detect.tags.clues import (
    BY_POSITION,
    PERSON_TAGS,
    are_words,
    ascend,
    is_cryptic,
    open_columns_with,
    wordy_columns,
)
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.shapes import has_share, share

_PLACE_TAGS = (Tag.PROVINCE, Tag.POSTCODE)


def find_address_parts(draft: Draft) -> None:
    """Give a part of the address to each open column that its neighbours explain."""
    _find_house_number(draft)
    for column in open_columns(draft):
        _place_in_address(draft, column)
    _find_town(draft)
    _find_region(draft)


def find_street(draft: Draft) -> None:
    """Find a street that has its house numbers in another column, or that has no known words."""
    if draft.with_tags([Tag.ADDRESS]):
        return
    for column in open_columns_with(draft, shapes.is_street_name, 0.4):
        if not name_lists.are_organisations(draft.sample.values[column]):
            draft.assign(column, Meaning(Part.STREET))
            return
    for column in open_columns_with(draft, shapes.is_words_and_number, 0.6):
        if draft.sample.variety(column) > 0.5 and is_cryptic(draft, column):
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
        numbers = draft.with_parts(Part.HOUSE_NUMBER)
        has_number = any(draft.meanings[number].owner == owner for number in numbers)
        if has_number or not has_share(shapes.is_wordy, sample.values[street], 0.7):
            continue
        for step in (1, -1):
            near = sample.beside(street, step) or ""
            if near in candidates and _are_house_numbers(sample.values[near]):
                draft.assign(near, Meaning(Part.HOUSE_NUMBER, owner))
                break


def _are_house_numbers(values: Sequence[str]) -> bool:
    """Return whether values are short numbers, and not postcodes, flags or the numbers of rows."""
    if has_share(shapes.is_numeric_postcode, values, 0.9) or has_share(shapes.is_flag, values, 0.9):
        return False
    return has_share(shapes.is_house_number, values, 0.8) and not ascend(values)


def _place_in_address(draft: Draft, column: str) -> None:
    """Give a column a part of the address, if its neighbours and its values agree on one."""
    sample = draft.sample
    values = sample.values[column]
    before = draft.tag_of(sample.beside(column, -1))
    after = draft.tag_of(sample.beside(column, 1))
    is_inside = before in ADDRESS_TAGS and after in ADDRESS_TAGS
    if not (is_inside or is_cryptic(draft, column)):
        return

    part = None
    if has_share(shapes.is_numeric_postcode, values, 0.7):
        is_near = before in ADDRESS_TAGS or after in ADDRESS_TAGS
        if is_near and not draft.with_tags([Tag.POSTCODE]) and not ascend(values):
            part = Part.POSTCODE
    elif has_share(shapes.is_street, values, 0.15) and Tag.ADDRESS in (before, after):
        part = Part.ADDRESS
    elif are_words(values):
        part = _place_of_words(draft, column, before, after)

    if part:
        draft.assign(column, Meaning(part), "" if is_inside or is_nameless(column) else BY_POSITION)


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


def _find_town(draft: Draft) -> None:
    """Find a postcode and a town that stand apart from the street, in a file of cryptic headers."""
    if not draft.with_tags([Tag.ADDRESS]):
        return
    if not draft.with_tags([Tag.POSTCODE]):
        for column in open_columns_with(draft, shapes.is_numeric_postcode, 0.9)[:1]:
            values = draft.sample.values[column]
            is_other = ascend(values) or has_share(shapes.is_year, values, 0.9)
            if is_cryptic(draft, column) and not is_other:
                draft.assign(column, Meaning(Part.POSTCODE), "Its numbers may be postcodes.")
    if not draft.with_tags([Tag.LOCALITY]) and draft.with_tags(PERSON_TAGS | {Tag.COMPANY}):
        columns = [column for column in wordy_columns(draft) if is_cryptic(draft, column)]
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
