"""The limits on what is read. They stand well above real use."""

from __future__ import annotations

from samewise.core.errors import TooLargeError

MAX_COLUMNS = 2000
MAX_ROW_BYTES = 16 << 20
MAX_UNPACKED_BYTES = 2 << 30
MAX_CELLS = 100_000_000  # This is calamine's own limit.

_UNPACKED_BYTES_OF_ANY_FILE = 100 << 20
_UNPACKED_BYTES_A_BYTE = 100
# This is room for 15 columns with a stray cell in Excel's last row.
_CELLS_OF_ANY_FILE = 16_000_000
_CELLS_A_BYTE = 10


def check_columns(count: int) -> None:
    """Refuse a table that has too many columns."""
    if count > MAX_COLUMNS:
        raise TooLargeError(
            f"The table has more than {MAX_COLUMNS:,} columns. Remove those that you do not need."
        )


def most_unpacked_bytes(file_bytes: int) -> int:
    """Return the most that a compressed file of this size may unpack to."""
    allowed = _UNPACKED_BYTES_OF_ANY_FILE + _UNPACKED_BYTES_A_BYTE * file_bytes
    return min(allowed, MAX_UNPACKED_BYTES)


def check_document_bytes(size: int, file_bytes: int) -> None:
    """Refuse a JSON document that is too large to be parsed in one piece."""
    most = most_unpacked_bytes(file_bytes)
    if size > most:
        raise TooLargeError(
            f"The document holds more than {most >> 20:,} MB. Export it as JSON Lines or CSV."
        )


def most_cells(file_bytes: int) -> int:
    """Return the most cells that a sheet may span in a file of this size."""
    return min(_CELLS_OF_ANY_FILE + _CELLS_A_BYTE * file_bytes, MAX_CELLS)


def check_row_bytes(size: int) -> None:
    """Refuse a row or a cell that is too long."""
    if size > MAX_ROW_BYTES:
        raise TooLargeError(
            f"A row or cell is longer than {MAX_ROW_BYTES >> 20} MB. Shorten it or leave it out."
        )
