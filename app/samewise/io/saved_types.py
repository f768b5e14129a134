"""Column types as a store keeps them: by column, with nothing about any one record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from samewise.core.column_types import ColumnType
from samewise.core.records import Source

SavedTypes: TypeAlias = Mapping[str, Sequence[str]]


def types_to_save(source: Source, earlier: SavedTypes | None = None) -> dict[str, list[str]]:
    """Return the names of each column's types, together with those that were saved earlier.

    A store cannot tell typed cells from text cells that look like them, so the more numerous set
    the column's type. If those are the text cells, it gets an empty list, and stays text for good.
    """
    saved = {name: list(names) for name, names in (earlier or {}).items()}
    for name, column_type in source.types.items():
        key = name.casefold()
        if _is_mostly_text(source, name):
            saved[key] = []
        elif saved.get(key) != []:
            saved[key] = sorted({*saved.get(key, ()), *column_type.type_names()})
    return saved


def _is_mostly_text(source: Source, name: str) -> bool:
    """Return whether half or more of the cells of a column that look typed are text."""
    column_type = source.types[name]
    text_cells = len(column_type.text_rows)
    return text_cells > 0 and 2 * text_cells >= column_type.looks_typed(source.table[name]).sum()


def restored_types(saved: SavedTypes, columns: Sequence[str]) -> dict[str, ColumnType]:
    """Return the types that `types_to_save` recorded for these columns."""
    return {
        name: ColumnType.of_names(saved[name.casefold()])
        for name in columns
        if saved.get(name.casefold())
    }
