"""Giving the tables that the API returns the types that the caller's own tables had."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.column_types import family_of
from samewise.io.typed_values import with_types
from samewise.python_api.pandas_frames import PandasType, for_pandas, pandas_types
from samewise.python_api.tables import Input, take_or_null

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())


def with_original_types(
    exported: pa.Table, inputs: Sequence[Input], renamed: Mapping[str, str] | None = None
) -> pa.Table:
    """Return an exported table of text in its inputs' types.

    `renamed` gives the input's name for each column that has another heading.
    """
    table = with_types(exported)
    input_types = input_pandas_types(inputs)
    types_by_heading = {}
    for index, heading in enumerate(table.column_names):
        name = (renamed or {}).get(heading, heading)
        values = _original_values(exported.column(index), name, inputs)
        if values is not None:
            table = table.set_column(index, heading, values)
        if name in input_types:
            types_by_heading[heading] = input_types[name]
    return for_pandas(table, types_by_heading)


def input_pandas_types(inputs: Sequence[Input]) -> dict[str, PandasType]:
    """Return the pandas dtype of each column. Of several tables, the first that has one counts."""
    types: dict[str, PandasType] = {}
    for given in reversed(inputs):
        if given.original is not None:
            types |= pandas_types(given.original)
    return types


def _original_values(
    texts: pa.ChunkedArray, name: str, inputs: Sequence[Input]
) -> pa.ChunkedArray | None:
    """Return the caller's own value for each text, or None if the column is to stay as it is.

    This serves the types that are not parsed back from text, such as durations, lists and
    categories. If the export made a value that no input holds, the whole column stays text.
    """
    originals = [given.columns[name] for given in inputs if name in given.columns]
    types = {original.values.type for original in originals}
    if len(types) != 1 or texts.type != pa.string():
        return None
    (kind,) = types
    if kind in _TEXT_TYPES or family_of(kind):
        return None

    known_texts = _joined([original.texts for original in originals])
    rows = pc.index_in(texts, known_texts)
    is_new = pc.and_(pc.is_null(rows), pc.not_equal(texts, ""))
    if pc.any(is_new).as_py():
        return None
    try:
        return take_or_null(_joined([original.values for original in originals]), rows)
    except pa.ArrowNotImplementedError:
        return None


def _joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.chunked_array(chunks, columns[0].type)
