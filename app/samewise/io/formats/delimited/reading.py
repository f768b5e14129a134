"""Reading CSV, TSV and other delimited text."""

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
from samewise.io.detect.layout import (
    MOST_TOP_LINES,
    TOP_ROWS,
    filled,
    find_header,
    known_headers,
    named,
)
from samewise.io.detect.other_formats import refuse_fixed_width
from samewise.io.formats.delimited.quoting import RowReader, Sieve, line_end
from samewise.io.limits import check_columns
from samewise.io.reading import Preview, ReadOptions, UnreadableError, in_order

SEPARATORS = ",;\t|~^"
_MARKDOWN_FENCE = "```"
_PREVIEW_BYTES = 1 << 18
_NEARLY_ALL = 0.9
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class _Top:
    """The first rows as one separator splits them, and where each ends, by line number."""

    separator: str
    rows: dict[int, list[str]]
    ends: dict[int, int]
    header_row: int

    @property
    def header(self) -> list[str]:
        return self.rows.get(self.header_row, [])

    @property
    def widths(self) -> Counter[int]:
        """How many of the rows below the header have each number of cells."""
        rows = [row for line, row in self.rows.items() if line > self.header_row and filled(row)]
        return Counter(map(len, rows))

    @property
    def width(self) -> int:
        """The number of columns. It is the header's, unless nearly all rows have more."""
        widths = self.widths
        if not self.header:
            return max(widths, key=lambda width: (widths[width], width), default=1)
        for usual, count in widths.most_common(1):
            if count > 1 and count >= _NEARLY_ALL * widths.total():
                return max(len(self.header), usual)
        return len(self.header)

    @property
    def steady_width(self) -> int:
        """The number of cells that most rows have, but no more than the table's width."""
        widths = self.widths
        usual = max(widths, key=lambda width: widths[width], default=self.width)
        return min(self.width, usual)

    def fit(self) -> tuple[int, bool, int, int]:
        """Return a sort key that is greater for a likelier separator."""
        known = known_headers(self.header)
        splits_rows = (len(self.header) or self.width) > 1
        is_one_known_column = known > 0 and set(self.widths) <= {1}
        full_rows = self.widths[self.width] if splits_rows else 0
        return known, splits_rows or is_one_known_column, full_rows, self.width


def read_delimited(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read delimited text in the encoding that the options name."""
    size = BLOCK_BYTES if rows is None else _PREVIEW_BYTES
    # If an error on show held the file open, Windows would not let the user mend it.
    with closing(line_blocks(path, str(options.encoding), progress, size)) as blocks:
        return _read_blocks(path.stem, blocks, options, progress, rows)


def _read_blocks(
    name: str, blocks: Iterator[bytes], options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    head = _read_head(blocks, options)
    top, start = _find_layout(head, options)
    # Text that was copied from a chat or a web page may stand between Markdown fences.
    is_fenced = head.startswith(_MARKDOWN_FENCE.encode())

    first_line = count_lines(head, 0, start) + 1
    sieve = Sieve(top.separator, top.width, str(options.encoding), first_line, progress)
    blocks = chain([head[start:]], blocks)
    del head
    table = _parse_all(_sifted(sieve, blocks), top, rows)
    if is_fenced and len(table) and table.column(0)[-1].as_py().strip() == _MARKDOWN_FENCE:
        table = table.slice(0, len(table) - 1)

    source = named(Source(name, table, rejected=tuple(sieve.rejected)), top.header)
    used = ReadOptions(
        separator=top.separator, encoding=options.encoding, header_row=top.header_row
    )
    return Preview(source, used)


def _read_head(blocks: Iterator[bytes], options: ReadOptions) -> bytes:
    """Take enough blocks to find the separator and the header in."""
    lines_wanted = TOP_ROWS + (options.header_row or 0)
    head = b""
    for block in blocks:
        head += block
        if count_lines(head, 0, _PREVIEW_BYTES) > lines_wanted or len(head) > BLOCK_BYTES:
            break
    return head


def _find_layout(head: bytes, options: ReadOptions) -> tuple[_Top, int]:
    """Return the first rows under the likeliest separator, and where the data starts."""
    separator = options.separator or None
    start = 0
    # Excel lets a first line such as "sep=;" declare the separator.
    declared = _SEPARATOR_LINE.match(head)
    if declared:
        separator = separator or declared[1].decode("latin-1")
        start = declared.end()

    choices = [_read_top(head, start, mark, options.header_row) for mark in _to_try(separator)]
    top = max(choices, key=_Top.fit)
    check_columns(top.width)
    if separator is None:
        lines = head[:_PREVIEW_BYTES].decode(errors="replace").splitlines()
        refuse_fixed_width(lines, top.separator, top.steady_width)
    if top.header_row and not top.header:
        raise UnreadableError(
            f"has no row that starts on line {top.header_row}. Choose another header row."
        )
    return top, top.ends.get(top.header_row, start)


def _to_try(separator: str | None) -> Sequence[str]:
    """Return the chosen separator if it can be used, or all the usual ones if none is chosen."""
    if separator is None:
        return SEPARATORS
    if separator.lower() in ("\\t", "tab"):
        separator = "\t"
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UnreadableError(
            f"cannot be split at {separator!r}. Choose one character, such as a comma or a tab."
        )
    return separator


def _read_top(text: bytes, start: int, separator: str, header_row: int | None) -> _Top:
    reader = RowReader(separator)
    rows = {}
    ends = {}
    line = count_lines(text, 0, start) + 1
    rows_wanted = TOP_ROWS + (header_row or 0)
    last_line = MOST_TOP_LINES + (header_row or 0)
    while start < len(text) and rows_wanted and line < last_line:
        row = reader.read(text, start)
        end = line_end(text, start) if row.is_open else row.end
        rows[line] = [cell.decode(errors="replace") for cell in row.cells]
        ends[line] = end
        if filled(rows[line]):
            rows_wanted -= 1
        line += count_lines(text, start, end)
        start = end

    if header_row is None:
        header_row = find_header(rows)
    return _Top(separator, rows, ends, header_row)


def _sifted(sieve: Sieve, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield sieve.sift(block, last=False)
    yield sieve.sift(b"", last=True)


def _parse_all(blocks: Iterator[bytes], top: _Top, rows: int | None) -> pa.Table:
    """Return the blocks as one table, or only as many of them as hold a preview's `rows`.

    For a whole file, blocks are parsed while the next is read and sifted.
    """
    schema = pa.schema([(str(place), pa.string()) for place in range(top.width)])
    parse = partial(_parse, separator=top.separator, schema=schema)
    blocks = (block for block in blocks if block and not block.isspace())
    parts: list[pa.Table] = []
    parsed = in_order(parse, blocks) if rows is None else map(parse, blocks)
    for part in parsed:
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
