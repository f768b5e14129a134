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
    """Arrow's own writer quotes every text cell, and Excel needs the byte order mark to read UTF-8."""
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        file.write(
            _lines([pa.array([name], pa.string()) for name in table.column_names], separator, exact)
        )
        rows = max(
            _BYTES_AT_ONCE * len(table) // max(table.get_total_buffer_size(), 1),
            _FEWEST_ROWS_AT_ONCE,
        )
        file.writelines(
            in_order(
                lambda batch: _lines(batch.columns, separator, exact),
                batches(table, progress, rows),
            )
        )


def _lines(columns: list[pa.Array], separator: str, exact: bool) -> memoryview:
    cells = [
        _quoted(texts if exact else _defused(texts), separator)
        for texts in map(array_text, columns)
    ]
    if len(cells) == 1:
        cells[0] = pc.if_else(pc.equal(cells[0], ""), '""', cells[0])
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\r\n", "")
    return text_bytes(pc.binary_join_element_wise(*cells, separator))[0]


def text_bytes(texts: pa.StringArray) -> tuple[memoryview, np.typing.NDArray[np.int32]]:
    """All the texts end to end, and where each starts and ends."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
    return memoryview(data or b"")[offsets[0] : offsets[-1]], offsets - offsets[0]


def _defused(texts: pa.StringArray) -> pa.StringArray:
    """With an apostrophe before each cell that a spreadsheet would run."""
    data, offsets = text_bytes(texts)
    if not len(data):
        return texts
    first_bytes = np.frombuffer(data, np.uint8).take(offsets[:-1], mode="clip")
    risky = _MAY_START_FORMULA.take(first_bytes)
    if risky.any():
        suspects = texts.filter(risky)
        harmless = pc.match_substring_regex(suspects, _PHONE_OR_NUMBER)
        risky[risky] = np.asarray(
            pc.and_not(pc.match_substring_regex(suspects, _FORMULA), harmless)
        )
    if not risky.any():
        return texts
    return pc.replace_with_mask(
        texts, risky, pc.binary_join_element_wise("'", texts.filter(risky), "")
    )


def _quoted(texts: pa.StringArray, separator: str) -> pa.StringArray:
    view, offsets = text_bytes(texts)
    data = bytes(view)
    needy = np.zeros(len(texts), bool)
    for mark in f'{separator}"\r\n'.encode():
        if mark in data:
            needy[
                np.searchsorted(
                    offsets, np.flatnonzero(np.frombuffer(data, np.uint8) == mark), "right"
                )
                - 1
            ] = True
    if b'"' in data:
        texts = pc.replace_substring(texts, '"', '""')
    if not needy.any():
        return texts
    return pc.replace_with_mask(
        texts, needy, pc.binary_join_element_wise('"', texts.filter(needy), '"', "")
    )
