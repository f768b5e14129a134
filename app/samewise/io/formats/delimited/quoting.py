"""Separates the well-formed rows of delimited text from those that need a closer look.

Arrow parses well-formed rows in bulk. Left to itself, it would drop the quotes of `"Bob" Smith`,
let an unclosed quote swallow later rows, and lose line numbers.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

import re2

from samewise.core.progress import Progress
from samewise.core.records import RejectedRow
from samewise.io.decoding import count_lines, invalid_text, shown
from samewise.io.limits import MAX_COLUMNS, MAX_ROW_BYTES

_LINE = re.compile(rb"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_RE2_REPEATS = 1000
_RE2_MEMORY = 256 << 20
# A line of a note or an address may happen to split into this many cells.
_MOST_CELLS_BY_CHANCE = 5
_MOST_SEPARATORS_IN_SEVERAL_LINES = 3
_UNCLOSED = "A quote opens a cell and is never closed."


@dataclass(frozen=True)
class Row:
    """The cells of one row, and the position in the text at which the next row starts.

    `is_open` says that a quote is not closed, and `may_close` that later text could still close it.
    """

    cells: list[bytes]
    end: int
    is_open: bool = False
    may_close: bool = False


class RowReader:
    """Reads one row at a time. A quote is text unless it wraps a whole cell."""

    def __init__(self, separator: str) -> None:
        mark = re.escape(separator.encode())
        pad = b"" if separator == " " else b" *+"
        self._quoted = re.compile(pad + rb'"(?P<content>(?>(?:[^"]++|"")*))(?P<closing>")?' + pad)
        self._plain = re.compile(rb"[^%b\r\n]*+" % mark)
        self._separator = separator.encode()

    def read(self, text: bytes, start: int) -> Row:
        """Return the row that starts here. It stops at the first cell past the limit on columns."""
        cells: list[bytes] = []
        is_open = False
        may_close = False
        position = start
        while True:
            quoted = self._quoted.match(text, position)
            if quoted and quoted["closing"] and self._ends_cell(text, quoted.end()):
                cells.append(quoted["content"].replace(b'""', b'"'))
                position = quoted.end()
            else:
                if quoted and not quoted["closing"]:
                    is_open = True
                    may_close = True
                elif quoted and count_lines(text, position, quoted.end()):
                    is_open = True
                plain = _matched(self._plain, text, position)
                cells.append(plain[0])
                position = plain.end()

            if not text.startswith(self._separator, position) or len(cells) > MAX_COLUMNS:
                return Row(cells, line_end(text, position), is_open, may_close)
            position += 1

    def _ends_cell(self, text: bytes, position: int) -> bool:
        return text[position : position + 1] in (self._separator, b"\r", b"\n", b"")


def _matched(pattern: re.Pattern[bytes], text: bytes, place: int) -> re.Match[bytes]:
    found = pattern.match(text, place)
    assert found, "the pattern matches the empty text"
    return found


def line_end(text: bytes, place: int) -> int:
    """Return the position just after the end of the line."""
    return _matched(_LINE, text, place).end()


class Sieve:
    """Turns blocks of lines into well-formed rows of at most `width` cells.

    The rows that cannot be put right are kept in `rejected`.
    """

    def __init__(
        self, separator: str, width: int, encoding: str, first_line: int, progress: Progress
    ) -> None:
        self.rejected: list[RejectedRow] = []
        self._separator = separator.encode()
        self._width = width
        self._encoding = encoding
        self._line = first_line
        self._progress = progress
        self._waiting = b""
        self._reader = RowReader(separator)
        options = re2.Options()
        options.longest_match = True
        options.max_mem = _RE2_MEMORY
        options.log_errors = False
        self._sound_rows = re2.compile(_sound_rows(separator, width).encode(), options)

    def sift(self, block: bytes, *, last: bool) -> bytes:
        """Return the block's rows, well-formed. One with an open quote waits for the next block."""
        text = self._waiting + block
        self._waiting = b""
        kept: list[bytes] = []
        start = 0
        while start < len(text):
            self._progress.check()
            end = self._sound_rows.match(text, start).end()
            if end > start:
                kept.append(text[start:end])
            else:
                row = self._reader.read(text, start)
                if row.may_close and not last and len(text) - start <= MAX_ROW_BYTES:
                    self._waiting = text[start:]
                    break
                end, cause = self._examine(row, text, start)
                if cause:
                    self.rejected.append(RejectedRow(self._line, cause, shown(text[start:end])))
                else:
                    kept.append(self._quoted_in_full(row))
            self._line += count_lines(text, start, end)
            start = end
        return b"".join(kept)

    def _examine(self, row: Row, text: bytes, start: int) -> tuple[int, str | None]:
        """Return where a doubtful row really ends, and any reason for rejecting it."""
        if row.is_open or self._swallows_rows(text[start : row.end]):
            # Only the first line is rejected, so that the later ones are read as rows.
            return line_end(text, start), _UNCLOSED
        return row.end, self._fault(row, text[start : row.end])

    def _quoted_in_full(self, row: Row) -> bytes:
        cells = [b'"%b"' % cell.replace(b'"', b'""') for cell in row.cells[: self._width]]
        return self._separator.join(cells) + b"\n"

    def _fault(self, row: Row, text: bytes) -> str | None:
        """Return the reason for rejecting a row whose quotes are closed, or None if it is sound."""
        if len(row.cells) > MAX_COLUMNS:
            return f"It has more than {MAX_COLUMNS:,} cells."
        if any(cell.strip() for cell in row.cells[self._width :]):
            return f"It has {len(row.cells)} cells, but the table has {self._width} columns."

        is_short = len(row.cells) < self._width
        has_content = text.strip(b" \t" + self._separator)
        if is_short and has_content and not text.endswith((b"\r", b"\n")):
            return "The file ends part of the way through this row."
        try:
            text.decode()
        except UnicodeDecodeError:
            return invalid_text(self._encoding)
        return None

    def _swallows_rows(self, row: bytes) -> bool:
        """Return whether a row of several lines is really several rows, joined by stray quotes."""
        # In prose, a comma has a space after it.
        separator = re.escape(self._separator) + b"(?! )"
        lines = [re.split(separator, line) for line in row.splitlines() if line.strip()]
        if len(lines) < 2 or self._width < 2 or any(len(cells) < self._width for cells in lines):
            return False
        if self._width > _MOST_CELLS_BY_CHANCE:
            return True

        # The rows of a narrow table must also start alike, but for their numbers.
        first_cells = {re.sub(rb"\d+", b"0", cells[0].strip(b'"')) for cells in lines}
        return len(first_cells) == 1


def _sound_rows(separator: str, width: int) -> str:
    """Return a pattern for a run of rows that Arrow reads just as `RowReader` does.

    A cell of several lines is doubtful if it holds many separators.
    """
    mark = rf"\x{ord(separator):02x}"
    one_line = r'"(?:[^"\r\n]|"")*"'
    between = rf'(?:[^"{mark}]|"")*'
    most_separators = max(min(width - 2, _MOST_SEPARATORS_IN_SEVERAL_LINES), 0)
    several_lines = f'"{between}(?:{mark}{between}){{0,{most_separators}}}"'
    pad = "" if separator == " " else " *"
    plain = rf'{pad}(?:[^ "{mark}\r\n][^{mark}\r\n]*)?'
    cell = f"(?:{one_line}|{several_lines}|{plain})"
    return rf"(?:{cell}{_at_most(f'(?:{mark}{cell})', width - 1)}(?:\r\n?|\n))*"


def _at_most(pattern: str, count: int) -> str:
    """Return a pattern for up to `count` repeats, in steps that stay within RE2's limit."""
    step = _RE2_REPEATS // 4  # The limit is on the product of nested counts.
    if count <= step:
        return f"{pattern}{{0,{count}}}"
    return f"(?:{pattern}{{0,{step - 1}}}|{pattern}{{{step}}}{_at_most(pattern, count - step)})"
