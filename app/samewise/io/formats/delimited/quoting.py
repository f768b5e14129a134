"""Separating the well-formed rows of delimited text, which Arrow parses in bulk, from those that need a closer look.

Arrow alone would drop the quotes of `"Bob" Smith`, let an unclosed quote swallow later rows, and lose line numbers.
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
_UNCLOSED = "A quote opens a cell and is never closed."


@dataclass(frozen=True)
class Row:
    """`is_open`: a quote is not closed. `may_close`: text beyond what was given could still close it."""

    cells: list[bytes]
    end: int
    is_open: bool = False
    may_close: bool = False


class RowReader:
    """Reads one row at a time. A quote is text unless it wraps a whole cell."""

    def __init__(self, separator: str) -> None:
        mark = re.escape(separator.encode())
        pad = b"" if separator == " " else b" *+"
        self._quoted = re.compile(rb'%b"((?>(?:[^"]++|"")*))(")?%b' % (pad, pad))
        self._plain = re.compile(rb"[^%b\r\n]*+" % mark)
        self._separator = separator.encode()

    def read(self, text: bytes, start: int) -> Row:
        """It stops at the first cell past the limit on columns."""
        cells: list[bytes] = []
        is_open = may_close = False
        place = start
        while True:
            cell = self._quoted.match(text, place)
            if (
                cell
                and cell[2]
                and text[cell.end() : cell.end() + 1] in (self._separator, b"\r", b"\n", b"")
            ):
                cells.append(cell[1].replace(b'""', b'"'))
            else:
                if cell and (not cell[2] or count_lines(text, place, cell.end())):
                    is_open, may_close = True, may_close or not cell[2]
                cell = _matched(self._plain, text, place)
                cells.append(cell[0])
            place = cell.end()
            if text[place : place + 1] != self._separator or len(cells) > MAX_COLUMNS:
                return Row(cells, line_end(text, place), is_open, may_close)
            place += 1


def _matched(pattern: re.Pattern[bytes], text: bytes, place: int) -> re.Match[bytes]:
    found = pattern.match(text, place)
    assert found, "the pattern matches the empty text"
    return found


def line_end(text: bytes, place: int) -> int:
    return _matched(_LINE, text, place).end()


class Sieve:
    """Turns blocks of lines into well-formed rows of at most `width` cells, and keeps those that it rejects."""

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
        options.longest_match, options.max_mem, options.log_errors = True, 256 << 20, False
        self._sound_rows = re2.compile(_sound_rows(separator, width).encode(), options)

    def sift(self, block: bytes, *, last: bool) -> bytes:
        text, self._waiting = self._waiting + block, b""
        kept: list[bytes] = []
        place = 0
        while place < len(text):
            self._progress.check()
            end = self._sound_rows.match(text, place).end()
            if end > place:
                kept.append(text[place:end])
            else:
                row = self._reader.read(text, place)
                if row.may_close and not last and len(text) - place <= MAX_ROW_BYTES:
                    self._waiting = text[place:]
                    break
                unclosed = row.is_open or self._swallows_rows(text[place : row.end])
                end = line_end(text, place) if unclosed else row.end
                if cause := _UNCLOSED if unclosed else self._fault(row, text[place:end]):
                    self.rejected.append(RejectedRow(self._line, cause, shown(text[place:end])))
                else:
                    quoted = (
                        b'"%b"' % cell.replace(b'"', b'""') for cell in row.cells[: self._width]
                    )
                    kept.append(self._separator.join(quoted) + b"\n")
            self._line += count_lines(text, place, end)
            place = end
        return b"".join(kept)

    def _fault(self, row: Row, text: bytes) -> str | None:
        if len(row.cells) > MAX_COLUMNS:
            return f"It has more than {MAX_COLUMNS:,} cells."
        if any(cell.strip() for cell in row.cells[self._width :]):
            return f"It has {len(row.cells)} cells, but the table has {self._width} columns."
        if (
            len(row.cells) < self._width
            and text.strip(b" \t" + self._separator)
            and text[-1] not in b"\r\n"
        ):
            return "The file ends part of the way through this row."
        try:
            text.decode()
        except UnicodeDecodeError:
            return invalid_text(self._encoding)
        return None

    def _swallows_rows(self, row: bytes) -> bool:
        """Whether a row of several lines is really several rows, joined by two stray quotes."""
        separators_not_prose = re.escape(self._separator) + b"(?! )"
        lines = [re.split(separators_not_prose, line) for line in row.splitlines() if line.strip()]
        if len(lines) < 2 or self._width < 2 or any(len(cells) < self._width for cells in lines):
            return False
        starts = {re.sub(rb"\d+", b"0", cells[0].strip(b'"')) for cells in lines}
        return self._width > 5 or len(starts) == 1


def _sound_rows(separator: str, width: int) -> str:
    """Rows that Arrow reads as `RowReader` does. A cell of several lines is doubtful if it holds many separators."""
    mark = rf"\x{ord(separator):02x}"
    one_line = r'"(?:[^"\r\n]|"")*"'
    between = rf'(?:[^"{mark}]|"")*'
    several_lines = f'"{between}(?:{mark}{between}){{0,{max(min(width - 2, 3), 0)}}}"'
    pad = "" if separator == " " else " *"
    plain = rf'{pad}(?:[^ "{mark}\r\n][^{mark}\r\n]*)?'
    cell = f"(?:{one_line}|{several_lines}|{plain})"
    return rf"(?:{cell}{_at_most(f'(?:{mark}{cell})', width - 1)}(?:\r\n?|\n))*"


def _at_most(pattern: str, count: int) -> str:
    step = _RE2_REPEATS // 4  # The limit is on the product of nested counts.
    if count <= step:
        return f"{pattern}{{0,{count}}}"
    return f"(?:{pattern}{{0,{step - 1}}}|{pattern}{{{step}}}{_at_most(pattern, count - step)})"
