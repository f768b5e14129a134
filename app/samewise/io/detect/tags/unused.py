"""Finds the columns that look like names or addresses, and that no step of guessing has used."""

from __future__ import annotations

from samewise.core.headers import Part, header_words, read_header
from samewise.core.tags import Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.by_values import meaning_by_shape, open_columns
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.parties import party_words
from samewise.io.detect.tags.shapes import has_share

_LOOKS_LIKE = {
    Part.NAME: "people's names",
    Part.COMPANY: "the names of organisations",
    Part.ADDRESS: "addresses",
}
# A row's own name or address is there in most rows, and differs between most.
_LEAST_FILL = 0.5
_LEAST_VARIETY = 0.5


def doubt_unused_columns(draft: Draft) -> dict[str, Tag]:
    """Mark each unused column of names or addresses as doubtful.

    Return those that the rows cannot do without, since nothing else gives a name or an address,
    with the tag that each seems to need.
    """
    still_open = open_columns(draft)
    needed = {}
    for column in draft.sample.columns:
        if draft.tag_of(column) or column in draft.left_out or _is_plainly_anothers(column):
            continue
        if draft.sample.fill(column) < _LEAST_FILL or draft.sample.variety(column) < _LEAST_VARIETY:
            continue
        values = draft.sample.values[column]
        if not has_share(_has_words, values, 0.8):
            continue
        meaning = meaning_by_shape(values)
        if meaning is None or meaning.part not in _LOOKS_LIKE:
            continue

        if not _is_supplied(draft, meaning.tag) and _are_plain(meaning.part, values):
            needed[column] = meaning.tag
        if column in needed or column in still_open:
            looks_like = _LOOKS_LIKE[meaning.part]
            draft.doubts[column] = f"It seems to hold {looks_like}, but it is not matched."
    return needed


def _is_supplied(draft: Draft, tag: Tag) -> bool:
    """Return whether the rows already have an address, or else a name, of their own."""
    if tag is Tag.ADDRESS:
        return bool(draft.with_tags([Tag.ADDRESS]))
    return bool(draft.own_names() or draft.with_tags([Tag.COMPANY]))


def _has_words(value: str) -> bool:
    return " " in value


def _is_plainly_anothers(column: str) -> bool:
    """Return whether a header says what it holds and whose, as "Bank Address" and "Made By" do."""
    words = header_words(column)
    if party_words(column) or "by" in words:
        return True
    last_word = read_header(words[-1]) if len(words) > 1 else None
    return last_word is not None and read_header(column) is None


def _are_plain(part: Part, values: list[str]) -> bool:
    """Return whether values leave no real doubt that they are names, companies or addresses."""
    tests = {
        Part.NAME: shapes.is_person,
        Part.COMPANY: shapes.is_plainly_organisation,
        Part.ADDRESS: shapes.is_street,
    }
    return has_share(tests[part], values, 0.6)
