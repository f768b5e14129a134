"""Completes a name with the columns that relate to it, as a surname does to the email."""

from __future__ import annotations

from collections.abc import Callable

from samewise.core.headers import Meaning, Part
from samewise.core.tags import Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.clues import (
    BY_POSITION,
    PERSON_TAGS,
    is_cryptic,
    open_columns_with,
    wordy_columns,
)
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.parties import party_words
from samewise.io.detect.tags.shapes import has_share, share

_UNKNOWN_NAMES = "It looks like names, but few of them are known."
# Half a name scores 0.7 or more for standing by the other half, and up to 1 for its variety.
_LEAST_SCORE = 0.85
_CLEAR_SCORE = 2
_LEAST_SHARE_AKIN = 0.4


def find_name_parts(draft: Draft) -> None:
    """Find the surname that goes with a forename, or the forename that goes with a surname."""
    _choose_among_forenames(draft)
    tags = {meaning.tag for meaning in draft.meanings.values()} & PERSON_TAGS
    halves = tags - {Tag.NAME}
    if halves == {Tag.FORENAMES}:
        _find_other_half(draft, draft.with_tags(halves)[-1], Part.LAST, shapes.is_surname)
    elif halves == {Tag.SURNAME}:
        _find_other_half(draft, draft.with_tags(halves)[0], Part.FIRST, shapes.is_forename)
    elif not tags:
        for column in open_columns_with(draft, shapes.is_forename, 0.25)[:1]:
            if is_cryptic(draft, column) and draft.sample.variety(column) > 0.2:
                draft.assign(column, Meaning(Part.FIRST), _UNKNOWN_NAMES)
                _find_other_half(draft, column, Part.LAST, shapes.is_surname)

    for column in open_columns_with(draft, shapes.is_initial_or_forename, 0.7):
        follows_forename = draft.tag_of(draft.sample.beside(column, -1)) is Tag.FORENAMES
        precedes_surname = draft.tag_of(draft.sample.beside(column, 1)) is Tag.SURNAME
        if follows_forename and (precedes_surname or is_cryptic(draft, column)):
            draft.assign(column, Meaning(Part.MIDDLE), BY_POSITION)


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
    return bool(draft.with_tags([Tag.SURNAME]) or wordy_columns(draft))


def _find_other_half(draft: Draft, known: str, part: Part, is_known: Callable[[str], bool]) -> None:
    """Give a part to the open column that has most signs of making one name with a known column."""
    sample = draft.sample
    emails = draft.with_tags([Tag.EMAIL])
    after = sample.beside(known, 1)
    if after and has_share(shapes.is_initial, sample.values[after], 0.6):
        after = sample.beside(after, 1)

    scores = {}
    for column in wordy_columns(draft):
        in_email = max((sample.containment(column, email) for email in emails), default=0)
        evidence = 3 * in_email + 4 * min(share(is_known, sample.values[column]), 0.4)
        nearness = {after: 0.8, sample.beside(known, -1): 0.7}.get(column, 0)
        scores[column] = evidence + nearness + sample.variety(column) * sample.fill(column)
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best] > _LEAST_SCORE:
        meaning = Meaning(part, draft.meanings[known].owner)
        draft.assign(best, meaning, "" if scores[best] > _CLEAR_SCORE else BY_POSITION)


def find_name_beside_relative(draft: Draft) -> None:
    """Where only a relative is named, find the row's own name by the surname that they share."""
    relatives = draft.with_tags([Tag.NAME, Tag.SURNAME])
    if not relatives or draft.own_names():
        return
    for column in wordy_columns(draft):
        if party_words(column) or not has_share(_has_space, draft.sample.values[column], 0.8):
            continue
        pairs = draft.sample.pairs(column, relatives[0])
        akin = sum(not set(name.split()).isdisjoint(other.split()) for name, other in pairs)
        if akin > _LEAST_SHARE_AKIN * len(pairs):
            draft.assign(column, Meaning(Part.NAME), _UNKNOWN_NAMES)
            return


def find_unknown_names(draft: Draft) -> None:
    """In a file that names nobody so far, take the first column of varied words for the name."""
    if draft.with_tags(PERSON_TAGS | {Tag.COMPANY}):
        return
    sample = draft.sample
    columns = open_columns_with(draft, shapes.may_be_name, 0.8)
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
        if following in columns and is_cryptic(draft, column):
            draft.assign(column, Meaning(Part.FIRST), _UNKNOWN_NAMES)
            draft.assign(following, Meaning(Part.LAST), _UNKNOWN_NAMES)
            return


def _has_space(value: str) -> bool:
    return " " in value
