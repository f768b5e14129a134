"""Tests that the steps which place a column by its neighbours have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from samewise.core.tags import NAME_TAGS, Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.by_values import is_nameless, open_columns
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.shapes import has_share

BY_POSITION = "Only its place among the columns suggests this."
PERSON_TAGS = NAME_TAGS - {Tag.TITLE}
# If fewer of the headers than this are understood, the others are taken to say nothing.
_LEAST_KNOWN_HEADERS = 0.5


def is_cryptic(draft: Draft, column: str) -> bool:
    """Return whether a column's header can be ignored, as it can where most are not understood."""
    if is_nameless(column):
        return True
    borne_out = [name for name, meaning in draft.meanings.items() if draft.headers[name] == meaning]
    return len(borne_out) < _LEAST_KNOWN_HEADERS * len(draft.meanings)


def open_columns_with(draft: Draft, test: Callable[[str], bool], least_share: float) -> list[str]:
    """Return the open columns in which enough of the values pass a test."""
    values = draft.sample.values
    return [name for name in open_columns(draft) if has_share(test, values[name], least_share)]


def wordy_columns(draft: Draft) -> list[str]:
    """Return the open columns that hold words."""
    return [column for column in open_columns(draft) if are_words(draft.sample.values[column])]


def are_words(values: Sequence[str]) -> bool:
    """Return whether values are words, and not flags or other short codes."""
    return has_share(shapes.is_wordy, values, 0.8) and not has_share(_is_flag_or_code, values, 0.6)


def _is_flag_or_code(value: str) -> bool:
    return len(value) < 2 or shapes.is_flag(value)


def ascend(values: Sequence[str]) -> bool:
    """Return whether values are numbers that only rise, as those of rows do."""
    numbers = [int(value) for value in values if value.isascii() and value.isdigit()]
    return len(numbers) == len(values) > 2 and numbers == sorted(set(numbers))
