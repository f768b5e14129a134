"""Column types as a store keeps them: by column, with nothing about any one record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from samewise.core.column_types import ColumnType
from samewise.core.records import Source

SavedTypes: TypeAlias = Mapping[str, Sequence[str]]


def types_to_save(source: Source, earlier: SavedTypes | None = None) -> dict[str, list[str]]:
    """Return the names of each column's types, together with those that were saved earlier.

    A column that has text cells which look typed gets an empty list, and stays text from then on,
    because its cells could not be told apart again.
    """
    saved = {name: list(names) for name, names in (earlier or {}).items()}
    for name, column_type in source.types.items():
        key = name.casefold()
        if len(column_type.text_rows):
            saved[key] = []
        elif saved.get(key) != []:
            saved[key] = sorted({*saved.get(key, ()), *column_type.type_names()})
    return saved


def restored_types(saved: SavedTypes, columns: Sequence[str]) -> dict[str, ColumnType]:
    """Return the types that `types_to_save` recorded for these columns."""
    return {
        name: ColumnType.of_names(saved[name.casefold()])
        for name in columns
        if saved.get(name.casefold())
    }
