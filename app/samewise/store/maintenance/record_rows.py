"""Converting one record between its stored row and its values by column."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from samewise.store.config import StoreConfig
from samewise.store.results import Layout
from samewise.store.storage.rows import Rows

Cells: TypeAlias = Mapping[str, str]


def cells_of(layout: Layout, row: Rows) -> dict[str, str]:
    """Return the values of one stored row, by column."""
    _internal_id, *values = (column[0].as_py() for column in row.columns)
    return dict(zip(layout.columns, values, strict=True))


def record_row(config: StoreConfig, source: int, internal_id: int, cells: Cells) -> Rows:
    """Return the stored row of a record, given a value for each of its source's columns."""
    row_type = config.row_type(source)
    values = [internal_id, *(cells[column] for column in config.layouts[source].columns)]
    return row_type.rows([dict(zip(row_type.names, values, strict=True))])
