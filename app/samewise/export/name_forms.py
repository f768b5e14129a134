"""Where one source holds a name in one field and another in parts, every lined-up row gets both forms."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hashing import combine, hash_texts, mix
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.lining_up import Layout
from samewise.export.tables import replaced
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.folding import fold
from samewise.standardise.texts import joined, to_bools
from samewise.standardise.vocabulary import Element

_PARTS = {Tag.TITLE: Element.TITLE, Tag.FORENAMES: Element.FORENAMES, Tag.SURNAME: Element.SURNAME}


def with_both_name_forms(table: pa.Table, layout: Layout, context: Context) -> pa.Table:
    for unit in (unit for unit in layout.units if unit.is_name):
        wholes = [one for one in unit.fields if one.tag is Tag.NAME]
        parts = [one for tag in _PARTS for one in unit.fields if one.tag is tag]
        proper = [one for one in parts if one.tag is not Tag.TITLE]
        if (
            not wholes
            or not proper
            or all(one.columns.keys() == wholes[0].columns.keys() for one in proper)
        ):
            continue
        has_whole, has_parts = (
            _any_filled(table, [one.name for one in fields]) for fields in (wholes, proper)
        )

        rows = np.flatnonzero(has_parts & ~has_whole)
        titled_apart = any(
            one.tag is Tag.TITLE and one.columns.keys() & wholes[0].columns.keys() for one in parts
        )
        words = [
            table[one.name].take(rows).combine_chunks()
            for one in (proper if titled_apart else parts)
        ]
        table = replaced(table, wholes[0].name, rows, joined(*words))

        if len(rows := np.flatnonzero(has_whole & ~has_parts)):
            split = split_names(
                joined(*(table[one.name].take(rows).combine_chunks() for one in wholes)), context
            )
            for tag, name in {one.tag: one.name for one in reversed(parts) if one.tag}.items():
                empty = np.flatnonzero(~_any_filled(table, [name])[rows])
                table = replaced(table, name, rows[empty], split[tag].take(empty))
    return table


def split_names(names: pa.StringArray, context: Context) -> dict[Tag, pa.StringArray]:
    """The words of each name as they were written, each in the part where the name parser put it."""
    source = Source("", pa.table({"name": names}), (TaggedColumn("name", Tag.NAME),))
    elements = Prepared.within(context, Records((source,))).elements
    rows, words = _words(pc.replace_substring(names, ",", " "))
    marks = _marks(rows, fold(words))
    part = np.full(len(rows), -1)
    for place, element in enumerate(_PARTS.values()):
        parsed = _marks(*_words(pc.replace_substring(elements.column(element).decode(), "-", " ")))
        # A word that is both, as in Thomas Thomas, is the surname only where it comes last.
        last = np.ones(len(rows), bool)
        last[:-1] = marks[:-1] != marks[1:]
        part[np.isin(marks, parsed) & ((part < 0) | last)] = place

    # A word that the parser respelt or set aside, such as Jr, goes with the word before it.
    first = np.diff(rows, prepend=-1) != 0
    part[first & (part < 0)] = list(_PARTS).index(Tag.FORENAMES)
    part = part[np.maximum.accumulate(np.where(part >= 0, np.arange(len(part)), 0))]
    split = {}
    for place, tag in enumerate(_PARTS):
        offsets = np.searchsorted(rows[part == place], np.arange(len(names) + 1)).astype(np.int32)
        split[tag] = pc.binary_join(
            pa.ListArray.from_arrays(offsets, words.filter(part == place)), " "
        )
    return split


def _words(texts: pa.StringArray) -> tuple[Ints, pa.StringArray]:
    lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
    return pc.list_parent_indices(lists).to_numpy(), lists.flatten()


def _marks(rows: Ints, words: pa.StringArray) -> Hashes:
    """Equal for the same word of the same row, judged up to its first hyphen and without punctuation."""
    encoded = words.dictionary_encode()
    stems = hash_texts(pc.replace_substring_regex(encoded.dictionary, r"-.*|[.']", ""))
    return combine(mix(rows.astype(np.uint64)), stems[encoded.indices.to_numpy()])


def _any_filled(table: pa.Table, names: list[str]) -> Bools:
    return np.any(
        [to_bools(pc.not_equal(pc.utf8_trim_whitespace(table[name]), "")) for name in names], axis=0
    )
