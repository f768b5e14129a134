"""Extra tags that let sources with different layouts be compared."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.matching.prepared import Prepared
from samewise.standardise.vocabulary import Element

_THEMES = (NAME_TAGS, ADDRESS_TAGS - {Tag.COUNTRY}, {Tag.COMPANY}, {Tag.DATE})
_PARTNER_COLUMN = "\0partner"


def lined_up(records: Records) -> Records:
    """Return the records with the tags that their sources need to meet each other."""
    layouts = [source.tags for source in records.sources]
    sources = [with_text_columns(source, layouts) for source in records.sources]
    for theme in _THEMES:
        groups = [_main_group(source, theme) for source in sources]
        if len(set(groups) - {None}) > 1:
            sources = [_also_in_default_group(source, theme) for source in sources]
    return Records(tuple(sources))


def _main_group(source: Source, theme: Set[Tag]) -> str | None:
    """Return the group that rules read unless they name one, or None if the theme is untagged."""
    groups = [tagged.group for tagged in source.tags if tagged.tag in theme]
    if "" in groups:
        return ""
    return next(iter(groups), None)


def _also_in_default_group(source: Source, theme: Set[Tag]) -> Source:
    """Tag a source's "Owner" name, say, as its plain name too, so that it meets plain names."""
    group = _main_group(source, theme)
    if not group:
        return source
    own = [tagged for tagged in source.tags if tagged.tag in theme and tagged.group == group]
    return source.tagged([*source.tags, *(replace(tagged, group="") for tagged in own)])


def with_text_columns(source: Source, layouts: Sequence[Sequence[TaggedColumn]]) -> Source:
    """Return the source with tags for the columns that other layouts compare as written.

    Nothing guesses those tags. Such a column is the one that has the other layout's name for it,
    or else, if it has a second tag there, the one with that tag.
    """
    given = {tagged.group for tagged in source.tags if tagged.tag is Tag.GENERIC_STRING}
    added = {}
    for layout in layouts:
        for text in layout:
            if text.tag is not Tag.GENERIC_STRING or text.group in given:
                continue
            if column := _counterpart(source, text.column, layout):
                added[text.group] = replace(text, column=column)
    return source.tagged([*source.tags, *added.values()]) if added else source


def _counterpart(source: Source, column: str, layout: Sequence[TaggedColumn]) -> str | None:
    """Return the source's column that stands for a column of another layout, if it has one."""
    for name in source.table.column_names:
        if name.strip().casefold() == column.strip().casefold():
            return name
    own_columns = _sole_columns(source.tags)
    for role, name in _sole_columns(layout).items():
        if name == column and role in own_columns:
            return own_columns[role]
    return None


def _sole_columns(tags: Sequence[TaggedColumn]) -> dict[tuple[Tag, str], str]:
    """Return the column for each tag and group that only one column has."""
    roles = [(tagged.tag, tagged.group) for tagged in tags]
    return {
        role: tagged.column
        for role, tagged in zip(roles, tags, strict=True)
        if roles.count(role) == 1
    }


def partners(prepared: Prepared, among: Ints) -> tuple[Ints, Records]:
    """Return those of the ascending rows that name two people, and a record for each second one.

    The record for "John Smith & Jane Doe" is Jane Doe's, at the same address.
    """
    groups = prepared.elements.supplied.get(Element.JOINT_NAME) or ("",)
    group = "" if "" in groups else groups[0]
    joint_names = prepared.elements.column(Element.JOINT_NAME, group=group)
    rows = among[joint_names.populated[among]]
    names = joint_names.take(rows).decode()

    couples = prepared.records.take(rows)
    sources = []
    for start, source in zip(couples.starts, couples.sources, strict=False):
        column = pa.chunked_array([names.slice(start, len(source))])
        table = source.table.append_column(_PARTNER_COLUMN, column)
        tags = [tagged for tagged in source.tags if tagged.tag not in NAME_TAGS]
        sources.append(
            Source(source.name, table, (*tags, TaggedColumn(_PARTNER_COLUMN, Tag.NAME, group)))
        )
    return rows, Records(tuple(sources))
