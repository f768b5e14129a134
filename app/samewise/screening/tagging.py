"""Changes that let sources with different layouts be compared."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, DATE_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.io.detect.tags.split_phones import with_whole_phones
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.names.forenames import listed_forenames
from samewise.standardise.texts import blanked, joined, to_bools
from samewise.standardise.vocabulary import Element

# A theme is a set of tags whose columns belong together, as the parts of a name do.
_THEMES = (NAME_TAGS, ADDRESS_TAGS - {Tag.COUNTRY}, {Tag.COMPANY}, DATE_TAGS)
# No file's column can have this name.
_PARTNER_COLUMN = "\0partner"


def lined_up(records: Records) -> Records:
    """Return the records with whole phone numbers, and the tags that they need to be compared."""
    layouts = [source.tags for source in records.sources]
    sources = [with_text_columns(with_whole_phones(source), layouts) for source in records.sources]
    for theme in _THEMES:
        groups = [_main_group(source, theme) for source in sources]
        if len(set(groups) - {None}) > 1:
            sources = [_also_in_default_group(source, theme) for source in sources]

    # An identifier of no stated kind is taken to be of the kind that the other list has first.
    if any(_main_group(source, {Tag.IDENTIFIER}) == "" for source in sources):
        sources = [_also_in_default_group(source, {Tag.IDENTIFIER}) for source in sources]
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
    tags = list(source.tags)
    for tagged in source.tags:
        if tagged.tag in theme and tagged.group == group:
            tags.append(replace(tagged, group=""))
    return source.tagged(tags)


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
            column = _counterpart(source, text.column, layout)
            if column:
                added[text.group] = replace(text, column=column)
    if not added:
        return source
    return source.tagged([*source.tags, *added.values()])


def _counterpart(source: Source, column: str, layout: Sequence[TaggedColumn]) -> str | None:
    """Return the source's column that stands for a column of another layout, if it has one."""
    for name in source.table.column_names:
        if name.strip().casefold() == column.strip().casefold():
            return name

    source_columns = _sole_columns(source.tags)
    for role, name in _sole_columns(layout).items():
        if name == column and role in source_columns:
            return source_columns[role]
    return None


def _sole_columns(tags: Sequence[TaggedColumn]) -> dict[tuple[Tag, str], str]:
    """Return the column for each tag and group that only one column has."""
    roles = [(tagged.tag, tagged.group) for tagged in tags]
    return {
        role: tagged.column
        for role, tagged in zip(roles, tags, strict=True)
        if roles.count(role) == 1
    }


def with_partners(prepared: Prepared, among: Ints) -> tuple[Elements, Ints]:
    """Return the records and then the second person of each couple, and the record of each.

    Couples are looked for only `among` some ascending records.
    """
    elements = prepared.elements
    couples, second_people = _partners(prepared, among)
    record_of = np.concatenate([np.arange(len(elements)), couples])
    if len(couples):
        partners = Prepared.within(prepared.context, second_people)
        elements = Elements.concat([elements, partners.elements])
    return elements, record_of


def _partners(prepared: Prepared, among: Ints) -> tuple[Ints, Records]:
    """Return those of the ascending rows that name two people, and a record for each second one.

    The record for "John Smith & Jane Doe" is Jane Doe's, at the same address. A row comes twice if
    its first name can be read in another way.
    """
    groups = prepared.elements.supplied.get(Element.JOINT_NAME) or ("",)
    group = "" if "" in groups else groups[0]
    joint_names = prepared.elements.column(Element.JOINT_NAME, group=group)
    rows = among[joint_names.populated[among]]
    other_names = _other_readings(prepared.elements.take(rows), group)
    has_other = to_bools(pc.not_equal(other_names, ""))
    names = pa.concat_arrays([joint_names.take(rows).decode(), other_names.filter(has_other)])
    rows = np.concatenate([rows, rows[has_other]])
    order = np.argsort(rows, kind="stable")
    rows = rows[order]
    names = names.take(order)

    couples = prepared.records.take(rows)
    sources = []
    for start, source in zip(couples.starts, couples.sources, strict=False):
        column = pa.chunked_array([names.slice(start, len(source))])
        table = source.table.append_column(_PARTNER_COLUMN, column)
        tags = [tagged for tagged in source.tags if tagged.tag not in NAME_TAGS]
        tags.append(TaggedColumn(_PARTNER_COLUMN, Tag.NAME, group))
        sources.append(Source(source.name, table, tuple(tags)))
    return rows, Records(tuple(sources))


def _other_readings(couples: Elements, group: str) -> pa.StringArray:
    """Return another name that the first of each couple may have, or "".

    In "Tom Garrick & Ann Garrow" and "Mary Ann & John Smith", the word before the "and" may be a
    surname or a forename.
    """

    def texts(element: Element) -> pa.StringArray:
        return couples.column(element, group=group).decode()

    def last_words(element: Element) -> pa.StringArray:
        return pc.replace_substring_regex(texts(element), ".* ", "")

    def are_forenames(words: pa.StringArray) -> Bools:
        return to_bools(pc.is_in(words, listed_forenames()))

    unsurnamed = joined(texts(Element.TITLE), texts(Element.FORENAMES))
    surnames = last_words(Element.SURNAME)
    partners_surnames = last_words(Element.JOINT_NAME)
    is_shared = to_bools(pc.equal(surnames, partners_surnames))

    is_whole = to_bools(pc.match_substring_regex(unsurnamed, r" \S\S+$"))
    # "Mr John" is no whole name, but "Mr Okoro" may be.
    is_whole &= ~are_forenames(texts(Element.FORENAMES))
    with_partners = joined(unsurnamed, surnames, partners_surnames)
    return pc.if_else(
        is_shared, blanked(unsurnamed, ~is_whole), blanked(with_partners, ~are_forenames(surnames))
    )
