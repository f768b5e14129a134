"""Writing delimited text."""

from __future__ import annotations

import codecs
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.progress import Progress
from samewise.io.cells import array_text
from samewise.io.reading import batches, in_order

_BYTES_AT_ONCE = 12 << 20
_FEWEST_ROWS_AT_ONCE = 1024
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@])"
_PHONE_OR_NUMBER = r"(?i)^ *[+-](?:[\d ().,/-]*(?:(?:x|ext\.?) *\d+)?|[\d.]+e[+-]?\d+) *$"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f"))


def write_delimited(
    path: Path, table: pa.Table, separator: str, exact: bool, progress: Progress
) -> None:
    """Write a table, quoting only the cells that need it. Arrow's writer would quote all text."""
    header = [pa.array([name], pa.string()) for name in table.column_names]
    table_bytes = max(table.get_total_buffer_size(), 1)
    rows_at_once = max(_BYTES_AT_ONCE * len(table) // table_bytes, _FEWEST_ROWS_AT_ONCE)

    def lines_of(batch: pa.RecordBatch) -> memoryview:
        return _lines(batch.columns, separator, exact)

    with path.open("wb") as file:
        # Excel needs the byte order mark to read UTF-8.
        file.write(codecs.BOM_UTF8)
        file.write(_lines(header, separator, exact))
        file.writelines(in_order(lines_of, batches(table, progress, rows_at_once)))


def _lines(columns: list[pa.Array], separator: str, exact: bool) -> memoryview:
    """Return the bytes of some rows."""
    cells = []
    for column in columns:
        texts = array_text(column)
        if not exact:
            texts = _without_formulas(texts)
        cells.append(_quoted(texts, separator))

    if len(cells) == 1:
        # An empty line would not be read as a row.
        cells[0] = pc.if_else(pc.equal(cells[0], ""), '""', cells[0])
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\r\n", "")
    data, _ = text_bytes(pc.binary_join_element_wise(*cells, separator))
    return data


def text_bytes(texts: pa.StringArray) -> tuple[memoryview, np.typing.NDArray[np.int32]]:
    """Return all the texts end to end, and the offsets at which they start and end."""
    _, offset_buffer, data = texts.buffers()
    # A slice of an array shares the buffers of the whole.
    all_offsets = np.frombuffer(offset_buffer, np.int32, texts.offset + len(texts) + 1)
    offsets = all_offsets[texts.offset :]
    return memoryview(data or b"")[offsets[0] : offsets[-1]], offsets - offsets[0]


def _without_formulas(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts with an apostrophe before each one that a spreadsheet would run."""
    data, offsets = text_bytes(texts)
    if not len(data):
        return texts

    # The first byte clears most cells, so that few meet the regular expressions.
    first_bytes = np.frombuffer(data, np.uint8).take(offsets[:-1], mode="clip")
    is_risky = _MAY_START_FORMULA.take(first_bytes)
    if is_risky.any():
        suspects = texts.filter(is_risky)
        is_formula = pc.match_substring_regex(suspects, _FORMULA)
        is_harmless = pc.match_substring_regex(suspects, _PHONE_OR_NUMBER)
        is_risky[is_risky] = np.asarray(pc.and_not(is_formula, is_harmless))
    if not is_risky.any():
        return texts

    escaped = pc.binary_join_element_wise("'", texts.filter(is_risky), "")
    return pc.replace_with_mask(texts, is_risky, escaped)


def _quoted(texts: pa.StringArray, separator: str) -> pa.StringArray:
    """Return the texts with quotes around each that holds a separator, a quote or a line end."""
    view, offsets = text_bytes(texts)
    data = bytes(view)
    needs_quotes = np.zeros(len(texts), bool)
    for mark in f'{separator}"\r\n'.encode():
        if mark in data:
            # All the texts are searched as one, and the offsets tell which each byte is in.
            positions = np.flatnonzero(np.frombuffer(data, np.uint8) == mark)
            needs_quotes[np.searchsorted(offsets, positions, "right") - 1] = True
    if not needs_quotes.any():
        return texts

    if b'"' in data:
        texts = pc.replace_substring(texts, '"', '""')
    quoted = pc.binary_join_element_wise('"', texts.filter(needs_quotes), '"', "")
    return pc.replace_with_mask(texts, needs_quotes, quoted)
