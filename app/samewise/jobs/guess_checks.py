"""Stops a run whose guessed tags would miss most duplicates, and says what to tag."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.records import Records, Source
from samewise.core.tags import NAME_TAGS, Tag, TaggedColumn
from samewise.core.wording import counted
from samewise.io.cells import is_blank
from samewise.jobs.notices import TagsGuessed

_COLUMNS_NAMED = 8
_GO_ON = (
    "To go on without that, give the tags yourself, "
    'or in the window choose "All columns" and then "These tags are right".'
)
# What a record is keyed on, and the tags that give it.
_NEEDS = {
    "a name or a company": (NAME_TAGS - {Tag.TITLE}) | {Tag.COMPANY},
    "an address": frozenset([Tag.ADDRESS, Tag.PREMISE_AND_STREET]),
    "a town or a postcode": frozenset([Tag.LOCALITY, Tag.POSTCODE]),
    "an email or a phone": frozenset([Tag.EMAIL, Tag.PHONE]),
}


class PoorGuessError(SamewiseError):
    """The guessed tags are not good enough to run with."""


def check_unused_columns(guessed: Sequence[TagsGuessed]) -> None:
    """Refuse guessed tags that leave out a source's only names, or its only addresses."""
    for notice in guessed:
        for guess in notice.guesses:
            if guess.needed_as is None:
                continue
            tag = TaggedColumn(guess.column, guess.needed_as)
            raise PoorGuessError(
                f'Samewise could not tell what the column "{guess.column}" of {notice.source} is. '
                f"{guess.reason} If they are the rows' own, tag it ({tag}). {_GO_ON}"
            )


def check_keys(guessed: Sequence[TagsGuessed], records: Records, keyless: Ints) -> None:
    """Refuse guessed tags under which most records have no key, and so are compared with none."""
    if not guessed or 2 * len(keyless) <= len(records):
        return
    keyless_counts = np.bincount(records.source_of(keyless), minlength=len(records.sources))
    source = records.sources[int(keyless_counts.argmax())]
    # If every column has a tag, the user can add nothing.
    if source.name not in {notice.source for notice in guessed} or not _untagged_columns(source):
        return

    empty_rows = sum(map(_count_empty_rows, records.sources))
    keyless_count = len(keyless) - empty_rows
    record_count = len(records) - empty_rows
    if 2 * keyless_count > record_count:
        raise PoorGuessError(
            f"With the guessed tags, {keyless_count:,} of {counted(record_count, 'record')} have "
            f"too little to be compared with any other. {_what_to_tag(source)} {_GO_ON}"
        )


def _count_empty_rows(source: Source) -> int:
    """Count the rows that have no value but their ID, which no tag can help."""
    is_empty = np.ones(len(source), bool)
    for column in source.table.column_names:
        if column != source.id_column:
            is_empty &= np.asarray(is_blank(source.table[column]))
    return int(is_empty.sum())


def _untagged_columns(source: Source) -> list[str]:
    tagged_columns = {tagged.column for tagged in source.tags}
    return [column for column in source.table.column_names if column not in tagged_columns]


def _what_to_tag(source: Source) -> str:
    """Return sentences on what a source lacks, and on the columns that might give it."""
    tags = {tagged.tag for tagged in source.tags}
    lacking = [need for need, giving in _NEEDS.items() if tags.isdisjoint(giving)]
    if lacking:
        advice = f"In {source.name}, tag any column that holds {'; '.join(lacking)}."
    else:
        advice = f"Check the tags of {source.name}."

    untagged = _untagged_columns(source)
    ending = "…" if len(untagged) > _COLUMNS_NAMED else "."
    return f"{advice} These have no tag: {', '.join(untagged[:_COLUMNS_NAMED])}{ending}"
