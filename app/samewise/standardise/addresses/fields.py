"""The raw address columns that a parser is given, and the joining of several into one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.core.tags import Tag

AddressFields: TypeAlias = Mapping[Tag, Sequence[pa.StringArray]]

COMMA = pa.scalar(",")


def line_columns(fields: AddressFields) -> list[pa.StringArray]:
    """Return the columns that hold address lines, in the order in which they are read."""
    return [*fields.get(Tag.PREMISE_AND_STREET, ()), *fields.get(Tag.ADDRESS, ())]


def join_cells(columns: Sequence[pa.StringArray], separator: pa.StringScalar) -> pa.StringArray:
    """Return each row's cells as one text."""
    filled = [column.fill_null("") if column.null_count else column for column in columns]
    if len(filled) == 1:
        return filled[0]
    return pc.binary_join_element_wise(*filled, separator)


def join_to_column(
    columns: Sequence[pa.StringArray], separator: pa.StringScalar, size: int
) -> TextColumn:
    """Return each row's cells as one value, or `size` blanks if there are no columns."""
    if not columns:
        return TextColumn.blank(size)
    return TextColumn.encode(join_cells(columns, separator))
