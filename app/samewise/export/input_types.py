"""Giving the columns of an export the types that their cells had in the input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.column_types import ColumnType
from samewise.core.records import Records, Source
from samewise.export.lining_up import Layout
from samewise.export.tables import column_or_blanks


@dataclass(frozen=True)
class TypedTexts:
    """A column of text, with the type in which a format that has types should write it."""

    texts: pa.Array | pa.ChunkedArray
    column_type: ColumnType


def typed_table(columns: Mapping[str, object]) -> pa.Table:
    """Return the columns as a table, in which the field of each `TypedTexts` carries its type."""
    typed = {name: column for name, column in columns.items() if isinstance(column, TypedTexts)}
    texts = {name: column.texts for name, column in typed.items()}
    table = pa.table({**columns, **texts})
    for name, column in typed.items():
        typed_field = column.column_type.text_field(name)
        table = table.set_column(table.column_names.index(name), typed_field, table[name])
    return table


class InputTypes:
    """Finds the types of exported values. Its methods give columns for `typed_table`."""

    def __init__(self, records: Records) -> None:
        self._records = records

    def column(self, table: pa.Table, name: str, rows: Ints) -> object:
        """Return a column of a table whose rows stand for the given rows of the records."""
        sources = self._records.sources
        if not any(source.types for source in sources):
            return table[name]
        names = [self._name_in_source(source, name) for source in sources]
        return self._typed(table[name], names, rows)

    def ids(self, rows: Ints, shown: Bools | None = None) -> object:
        """Return the unique IDs of the given rows, with blanks for any that are not `shown`."""
        names = [source.id_column for source in self._records.sources]
        ids = self._ids.take(rows)
        if shown is not None:
            ids = pc.if_else(shown, ids, "")
        return self._typed(ids, names, rows)

    def _name_in_source(self, source: Source, name: str) -> str | None:
        """Return what a source calls a column of the export, or None if it has no such column."""
        if name in source.table.column_names:
            return name
        return self._lined_up.get(name, {}).get(source.name)

    def _typed(
        self, texts: pa.Array | pa.ChunkedArray, names: Sequence[str | None], rows: Ints
    ) -> object:
        """Return the texts with the types of their input columns, named source by source."""
        sources = self._records.sources
        input_types = [
            source.types.get(name or "", ColumnType())
            for source, name in zip(sources, names, strict=True)
        ]
        column_type = ColumnType(frozenset().union(*(part.types for part in input_types)))
        if not column_type.types:
            return texts

        # A cell that was text stays text, even if it reads as a number in a column of numbers.
        chunks = []
        text_masks = []
        for source, name, input_type in zip(sources, names, input_types, strict=True):
            cells = column_or_blanks(source, name)
            chunks += cells.chunks
            text_masks.append(input_type.text_among(column_type, cells))
        was_text = np.concatenate(text_masks)
        if not was_text.any():
            return TypedTexts(texts, column_type)

        stays_text = _stays_text(texts, pa.chunked_array(chunks, pa.string()), was_text, rows)
        return TypedTexts(texts, ColumnType(column_type.types, np.flatnonzero(stays_text)))

    @cached_property
    def _ids(self) -> pa.StringArray:
        return self._records.unique_ids().combine_chunks()

    @cached_property
    def _lined_up(self) -> dict[str, dict[str, str]]:
        """For each column of the lined-up sources, what each source calls it."""
        return {field.name: field.columns for field in Layout(self._records).fields}


def _stays_text(
    texts: pa.Array | pa.ChunkedArray, inputs: pa.ChunkedArray, was_text: Bools, rows: Ints
) -> Bools:
    """Return which exported values are text that only looks typed.

    A row's own value keeps its own type. One that a golden record took from another row, or worked
    out, is text only if the input holds it as nothing but text.
    """
    is_own = np.asarray(pc.equal(texts, inputs.take(rows)))
    if is_own.all():
        return was_text[rows]
    among_texts = np.asarray(pc.is_in(texts, inputs.filter(was_text)))
    among_typed = np.asarray(pc.is_in(texts, inputs.filter(~was_text)))
    return np.where(is_own, was_text[rows], among_texts & ~among_typed)
