"""Guesses the tags of a source's columns."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from samewise.core.headers import Meaning, Part
from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.detect.tags.by_header import confirm_headers
from samewise.io.detect.tags.by_values import (
    recognise_bare_contacts,
    recognise_identifiers,
    recognise_values,
)
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.groups import grouped_tags
from samewise.io.detect.tags.ids import guess_id_column
from samewise.io.detect.tags.nearby_details import doubt_unused_dates, find_details
from samewise.io.detect.tags.nearby_names import (
    find_name_beside_relative,
    find_name_parts,
    find_unknown_names,
)
from samewise.io.detect.tags.nearby_places import find_address_parts, find_street
from samewise.io.detect.tags.phone_columns import split_phone_columns
from samewise.io.detect.tags.repeats import drop_repeated_columns, fit_names_together
from samewise.io.detect.tags.subject import choose_subject
from samewise.io.detect.tags.unused import doubt_unused_columns


class Confidence(StrEnum):
    """How far a guess can be trusted."""

    SURE = "sure"
    """The header and the values agree."""
    LIKELY = "likely"
    """Only one of them says so, and the other says nothing."""
    DOUBTFUL = "doubtful"
    """The user should look at it."""


@dataclass(frozen=True)
class ColumnGuess:
    """The guess for one column. `tagged` is None if the column is not to be matched.

    `reason` is a sentence on why the guess is doubtful, or why the column is left out. It may be
    blank, and it never quotes a value.
    """

    column: str
    tagged: TaggedColumn | None
    confidence: Confidence
    reason: str = ""
    needed_as: Tag | None = None
    """The tag that an unused column seems to need, if it has the only names or addresses."""

    @property
    def is_doubtful(self) -> bool:
        """Whether the user should look at the guess."""
        return self.confidence is Confidence.DOUBTFUL


def guess_tags(source: Source) -> tuple[TaggedColumn, ...]:
    """Return a tag and a group for each column that seems to hold something worth matching on."""
    return tuple(guess.tagged for guess in guess_columns(source) if guess.tagged)


def guess_columns(source: Source) -> tuple[ColumnGuess, ...]:
    """Return a guess for every column of a source, in order."""
    draft = Draft(source)
    confirm_headers(draft)
    recognise_values(draft)
    recognise_identifiers(draft)
    fit_names_together(draft)

    # A surname, a street and a town look alike, so the surest claims on such columns come first.
    find_name_beside_relative(draft)
    find_street(draft)
    find_name_parts(draft)
    find_address_parts(draft)
    find_unknown_names(draft)
    find_details(draft)

    drop_repeated_columns(draft)
    if not draft.meanings:
        recognise_bare_contacts(draft)
    _join_split_phones(draft)

    subject = choose_subject(draft)
    tags = grouped_tags(draft, subject)
    id_column = guess_id_column(source, draft)
    if id_column:
        tags.append(TaggedColumn(id_column, Tag.UNIQUE_ID))

    doubt_unused_dates(draft)
    needed = doubt_unused_columns(draft)
    tag_of_column = {tagged.column: tagged for tagged in source.tagged(tags).tags}
    return tuple(
        _guess(draft, column, tag_of_column.get(column), needed.get(column))
        for column in draft.headers
    )


def _join_split_phones(draft: Draft) -> None:
    for column, prefixes in split_phone_columns(draft).items():
        if draft.tag_of(column) is None:
            draft.assign(column, Meaning(Part.PHONE))
        for prefix in prefixes:
            if draft.tag_of(prefix) is None:
                draft.leave_out(prefix, f"It is read as the start of the numbers in {column}.")


def _guess(
    draft: Draft, column: str, tagged: TaggedColumn | None, needed_as: Tag | None
) -> ColumnGuess:
    if column in draft.doubts:
        return ColumnGuess(column, tagged, Confidence.DOUBTFUL, draft.doubts[column], needed_as)
    header = draft.headers[column]
    if tagged and header and header.tag is tagged.tag and draft.sample.values[column]:
        return ColumnGuess(column, tagged, Confidence.SURE)
    return ColumnGuess(column, tagged, Confidence.LIKELY, draft.left_out.get(column, ""))
