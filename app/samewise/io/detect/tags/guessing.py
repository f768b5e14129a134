"""Guesses the tags of a source's columns."""

from __future__ import annotations

from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.detect.tags.by_header import confirmed_meaning
from samewise.io.detect.tags.by_values import (
    bare_contact_meanings,
    split_phone_columns,
    with_meanings_from_values,
)
from samewise.io.detect.tags.groups import grouped_tags
from samewise.io.detect.tags.headers import Meaning, Part, read_header
from samewise.io.detect.tags.ids import guess_id_column
from samewise.io.detect.tags.repeats import drop_repeated_columns
from samewise.io.detect.tags.samples import sample_values


def guess_tags(source: Source) -> tuple[TaggedColumn, ...]:
    """Return a tag and a group for each column that seems to hold something worth matching on."""
    samples = sample_values(source)
    headers = {}
    meanings = {}
    for column, values in samples.items():
        header = read_header(column)
        if header is None:
            continue
        headers[column] = header
        meaning = confirmed_meaning(header, values)
        if meaning:
            meanings[column] = meaning

    meanings = with_meanings_from_values(meanings, samples, headers)
    drop_repeated_columns(meanings, samples)
    if not meanings:
        meanings = bare_contact_meanings(samples)

    phone_prefixes = set()
    for column, prefixes in split_phone_columns(source, meanings).items():
        meanings.setdefault(column, Meaning(Tag.PHONE, Part.PHONE, owner=(), number=""))
        phone_prefixes.update(prefixes)
    tags = grouped_tags(meanings)

    used = phone_prefixes.union(meanings)
    untagged = {column: values for column, values in samples.items() if column not in used}
    id_column = guess_id_column(source, headers, untagged)
    if id_column:
        tags.append(TaggedColumn(id_column, Tag.UNIQUE_ID))
    return source.tagged(tags).tags
