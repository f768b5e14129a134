"""The limits on what is read. They stand well above real use."""

from __future__ import annotations

from samewise.errors import TooLargeError

MAX_COLUMNS = 2000
MAX_ROW_BYTES = 16 << 20
MAX_UNPACKED_BYTES = 2 << 30


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise TooLargeError(f"The table has more than {MAX_COLUMNS:,} columns. Remove those that you do not need.")


def check_row_bytes(size: int) -> None:
    if size > MAX_ROW_BYTES:
        raise TooLargeError(f"A row or cell is longer than {MAX_ROW_BYTES >> 20} MB. Shorten it or leave it out.")
