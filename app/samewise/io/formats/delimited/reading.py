"""CSV, TSV and other delimited text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.cells import table_text, without_blank_rows
from samewise.io.decoding import BLOCK_BYTES, count_lines, line_blocks
from samewise.io.detect.layout import TOP_ROWS, filled, find_header, known_headers, named
from samewise.io.detect.other_formats import refuse_fixed_width
from samewise.io.formats.delimited.quoting import RowReader, Sieve, line_end
from samewise.io.limits import check_columns
from samewise.io.reading import Preview, ReadOptions, UnreadableError, in_order

SEPARATORS = ",;\t|~^"
_MARKDOWN_FENCE = "```"
_PREVIEW_BYTES = 1 << 18
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class _Top:
    """The first rows, and where each ends, by line number."""

    separator: str
    rows: dict[int, list[str]]
    ends: dict[int, int]
    header_row: int

    @property
    def header(self) -> list[str]:
        return self.rows.get(self.header_row, [])

    @property
    def widths(self) -> Counter[int]:
        return Counter(
            len(row) for line, row in self.rows.items() if line > self.header_row and filled(row)
        )

    @property
    def width(self) -> int:
        """The header's, unless nearly all rows have further columns."""
        if not self.header:
            return max(self.widths, key=lambda width: (self.widths[width], width), default=1)
        usual, count = next(iter(self.widths.most_common(1)), (0, 0))
        return max(
            len(self.header), usual if count > 1 and count >= 0.9 * self.widths.total() else 0
        )

    @property
    def steady_width(self) -> int:
        """Return the number of cells that most rows have, at most the header's."""
        return min(self.width, max(self.widths, key=self.widths.__getitem__, default=self.width))

    def fit(self) -> tuple[int, bool, int, int]:
        """Greater for the likelier separator."""
        known = known_headers(self.header)
        splits = len(self.header) > 1 if self.header else self.width > 1
        one_column = known > 0 and set(self.widths) <= {1}
        return known, splits or one_column, self.widths[self.width] if splits else 0, self.width


def read_delimited(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read delimited text in the encoding that the options name."""
    size = BLOCK_BYTES if rows is None else _PREVIEW_BYTES
    # An error that is still on show must not hold the file open: Windows would not let the user mend it.
    with closing(line_blocks(path, str(options.encoding), progress, size)) as blocks:
        return _read_blocks(path.stem, blocks, options, progress, rows)


def _read_blocks(
    name: str, blocks: Iterator[bytes], options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    head = b""
    for block in blocks:
        head += block
        if (
            count_lines(head, 0, _PREVIEW_BYTES) > TOP_ROWS + (options.header_row or 0)
            or len(head) > BLOCK_BYTES
        ):
            break
    head_is_fenced = head.startswith(_MARKDOWN_FENCE.encode())
    declared = _SEPARATOR_LINE.match(head)
    separators = _checked(
        options.separator or (declared[1].decode("latin-1") if declared else None)
    )
    start = declared.end() if declared else 0
    top = max(
        (_read_top(head, start, separator, options.header_row) for separator in separators),
        key=_Top.fit,
    )
    check_columns(top.width)
    if not (options.separator or declared):
        lines = head[:_PREVIEW_BYTES].decode(errors="replace").splitlines()
        refuse_fixed_width(lines, top.separator, top.steady_width)
    if top.header_row and not top.header:
        raise UnreadableError(
            f"has no row that starts on line {top.header_row}. Choose another header row."
        )
    start = top.ends.get(top.header_row, start)
    sieve = Sieve(
        top.separator, top.width, str(options.encoding), count_lines(head, 0, start) + 1, progress
    )
    blocks, head = chain([head[start:]], blocks), b""
    table = _parse_all(_sifted(sieve, blocks), top, rows)
    if head_is_fenced and len(table) and table.column(0)[-1].as_py().strip() == _MARKDOWN_FENCE:
        table = table.slice(0, len(table) - 1)
    settled = ReadOptions(
        separator=top.separator, encoding=options.encoding, header_row=top.header_row
    )
    return Preview(named(Source(name, table, rejected=tuple(sieve.rejected)), top.header), settled)


def _checked(separator: str | None) -> Sequence[str]:
    if separator is None:
        return SEPARATORS
    separator = "\t" if separator.lower() in ("\\t", "tab") else separator
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UnreadableError(
            f"cannot be split at {separator!r}. Choose one character, such as a comma or a tab."
        )
    return separator


def _read_top(text: bytes, place: int, separator: str, header_row: int | None) -> _Top:
    reader = RowReader(separator)
    rows, ends = {}, {}
    line, wanted = count_lines(text, 0, place) + 1, TOP_ROWS + (header_row or 0)
    while place < len(text) and wanted and line < 100 * TOP_ROWS + (header_row or 0):
        row = reader.read(text, place)
        end = line_end(text, place) if row.is_open else row.end
        rows[line], ends[line] = [cell.decode(errors="replace") for cell in row.cells], end
        wanted -= bool(filled(rows[line]))
        line += count_lines(text, place, end)
        place = end
    return _Top(separator, rows, ends, find_header(rows) if header_row is None else header_row)


def _sifted(sieve: Sieve, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield sieve.sift(block, last=False)
    yield sieve.sift(b"", last=True)


def _parse_all(blocks: Iterator[bytes], top: _Top, rows: int | None) -> pa.Table:
    """Blocks are parsed while the next is read and sifted. A preview reads no further than it must."""
    schema = pa.schema([(str(place), pa.string()) for place in range(top.width)])
    parse = partial(_parse, separator=top.separator, schema=schema)
    blocks = (block for block in blocks if block and not block.isspace())
    parts: list[pa.Table] = []
    for part in in_order(parse, blocks) if rows is None else map(parse, blocks):
        parts.append(part)
        if rows is not None and sum(map(len, parts)) >= rows:
            break
    return pa.concat_tables(parts or [schema.empty_table()])


def _parse(block: bytes, separator: str, schema: pa.Schema) -> pa.Table:
    table = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=len(block) + 1),
        csv.ParseOptions(delimiter=separator, newlines_in_values=True, pad_short_rows=True),
        csv.ConvertOptions(column_types=schema),
    )
    return without_blank_rows(table_text(table))
