"""Filling in both forms of a name, where one source has it in one field and another in parts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints, starts_run
from samewise.core.hashing import combine, hash_texts, mix
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.tables import replaced
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.folding import fold
from samewise.standardise.texts import joined, to_bools
from samewise.standardise.vocabulary import Element

_PARTS = {Tag.TITLE: Element.TITLE, Tag.FORENAMES: Element.FORENAMES, Tag.SURNAME: Element.SURNAME}
_NO_PART = -1
_PARTNER = len(_PARTS)
_AND = r"(?i)^(?:&|\+|and|und|et|en)$"


def with_both_name_forms(table: pa.Table, layout: Layout, context: Context) -> pa.Table:
    """Return the lined-up rows with each name written both whole and in parts."""
    for unit in layout.units:
        if unit.is_name:
            table = _with_both_forms(table, unit, context)
    return table


def split_names(names: pa.StringArray, context: Context) -> dict[Tag, pa.StringArray]:
    """Return each name's title, forenames and surname, with the words as they were written.

    Where a second person follows the first one's surname, `Tag.NAME` has that person's name.
    """
    source = Source("", pa.table({"name": names}), (TaggedColumn("name", Tag.NAME),))
    elements = Prepared.within(context, Records((source,))).elements
    rows, words = _words(pc.replace_substring(names, ",", " "))
    part_of_word = _part_of_each_word(rows, words, elements)
    _mark_partners(part_of_word, rows, words, elements)

    split = {}
    for part, tag in enumerate([*_PARTS, Tag.NAME]):
        in_part = part_of_word == part
        # The words are in order of row, so a binary search finds where each row's words start.
        offsets = np.searchsorted(rows[in_part], np.arange(len(names) + 1)).astype(np.int32)
        split[tag] = pc.binary_join(pa.ListArray.from_arrays(offsets, words.filter(in_part)), " ")
    return split


def _with_both_forms(table: pa.Table, name: Unit, context: Context) -> pa.Table:
    wholes = [field for field in name.fields if field.tag is Tag.NAME]
    parts = [field for tag in _PARTS for field in name.fields if field.tag is tag]
    titles = [field for field in parts if field.tag is Tag.TITLE]
    untitled_parts = [field for field in parts if field.tag is not Tag.TITLE]
    if not wholes:
        return table
    sources_with_whole = wholes[0].columns.keys()
    if all(field.columns.keys() == sources_with_whole for field in untitled_parts):
        return table

    has_whole = _any_filled(table, wholes)
    has_parts = _any_filled(table, untitled_parts)

    # If the whole name has a column for the title beside it, the title is not repeated in it.
    title_is_apart = any(field.columns.keys() & sources_with_whole for field in titles)
    rows = np.flatnonzero(has_parts & ~has_whole)
    whole_names = _joined(table, untitled_parts if title_is_apart else parts, rows)
    table = replaced(table, wholes[0].name, rows, whole_names)

    rows = np.flatnonzero(has_whole & ~has_parts)
    if not len(rows):
        return table
    for tag, texts in split_names(_joined(table, wholes, rows), context).items():
        target = next((field for field in parts if field.tag is tag), None)
        if target is not None:
            blank = np.flatnonzero(~_any_filled(table, [target])[rows])
            table = replaced(table, target.name, rows[blank], texts.take(blank))
    return table


def _part_of_each_word(rows: Ints, words: pa.StringArray, elements: Elements) -> Ints:
    """Return the part that the parser put each written word in, as a place in `_PARTS`."""
    hashes = _word_hashes(rows, fold(words))
    is_last_repeat = np.ones(len(rows), bool)
    is_last_repeat[:-1] = hashes[:-1] != hashes[1:]

    part_of_word = np.full(len(rows), _NO_PART)
    for part, element in enumerate(_PARTS.values()):
        parsed = pc.replace_substring(elements.column(element).decode(), "-", " ")
        in_part = np.isin(hashes, _word_hashes(*_words(parsed)))
        # A word that is in two parts, as in Thomas Thomas, is the surname only where it comes last.
        part_of_word[in_part & ((part_of_word == _NO_PART) | is_last_repeat)] = part

    # A word that the parser respelt or set aside, such as Jr, goes with the word before it. If it
    # has none before it, it is a forename.
    part_of_word[starts_run(rows) & (part_of_word == _NO_PART)] = list(_PARTS).index(Tag.FORENAMES)
    placed = np.where(part_of_word == _NO_PART, 0, np.arange(len(rows)))
    latest_placed = np.maximum.accumulate(placed)
    return part_of_word[latest_placed]


def _mark_partners(
    part_of_word: Ints, rows: Ints, words: pa.StringArray, elements: Elements
) -> None:
    """Give the partner all the words that follow a surname and an "and"."""
    places = np.flatnonzero(elements.column(Element.JOINT_NAME).populated[rows])
    is_and = to_bools(pc.match_substring_regex(words.take(places), _AND))
    ands = places[is_and & ~starts_run(rows)[places]]
    ands = ands[part_of_word[ands - 1] == list(_PARTS).index(Tag.SURNAME)]

    first_and = np.full(len(elements), len(rows))
    np.minimum.at(first_and, rows[ands], ands)
    part_of_word[places[places > first_and[rows[places]]]] = _PARTNER
    part_of_word[first_and[rows[ands]]] = _NO_PART


def _words(texts: pa.StringArray) -> tuple[Ints, pa.StringArray]:
    """Return the row of each word in the texts, and the words."""
    lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
    return pc.list_parent_indices(lists).to_numpy(), lists.flatten()


def _word_hashes(rows: Ints, words: pa.StringArray) -> Hashes:
    """Hash each word with its row, ignoring punctuation and whatever follows a hyphen."""
    encoded = words.dictionary_encode()
    stems = hash_texts(pc.replace_substring_regex(encoded.dictionary, r"-.*|[.']", ""))
    return combine(mix(rows.astype(np.uint64)), stems[encoded.indices.to_numpy()])


def _joined(table: pa.Table, fields: Sequence[Field], rows: Ints) -> pa.StringArray:
    return joined(*(table[field.name].take(rows).combine_chunks() for field in fields))


def _any_filled(table: pa.Table, fields: Sequence[Field]) -> Bools:
    filled = np.zeros(len(table), bool)
    for field in fields:
        filled |= to_bools(pc.not_equal(pc.utf8_trim_whitespace(table[field.name]), ""))
    return filled
