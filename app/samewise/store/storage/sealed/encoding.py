"""The bytes of a store's pages, directory and journal entries. See `docs/store-format.md`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress, chunks
from samewise.store.errors import TamperedError
from samewise.store.storage import migrations
from samewise.store.storage.database import ISSUED, LEDGER
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import damaged_error
from samewise.store.storage.tables import Layer, Table
from samewise.store.storage.transaction import Transaction

# The directory is page 0, and the pages of the tables are numbered from 1.
DIRECTORY_PAGE = 0
FIRST_TABLE_PAGE = 1

_KEY_TYPE = "<i8"


class FileCipher:
    """Encrypts the pages and journal entries of one file, or passes them on if it is plain.

    Each is authenticated together with the file's header and a label that gives its position. So
    none can be swapped for another, not even for one from an earlier writing of the same store.
    """

    def __init__(self, path: Path, header: dict[str, Any], cipher: Cipher | None) -> None:
        self._path = path
        self._cipher = cipher
        # These two fields are written without the key, so they cannot be authenticated.
        authenticated = {
            name: value for name, value in header.items() if name not in (ISSUED, LEDGER)
        }
        self._header_json = json.dumps(authenticated, sort_keys=True)

    def encrypt(self, content: bytes, label: str) -> bytes:
        """Return the content as it is stored at the position that has this label."""
        if not self._cipher:
            return content
        return self._cipher.encrypt(content, self._associated_data(label))

    def decrypt(self, stored: bytes | None, label: str) -> bytes:
        """Return the content of what was stored. None means that it is missing from the file."""
        if not self._cipher:
            if stored is None:
                raise damaged_error(self._path)
            return stored

        content = self._cipher.decrypt(stored or b"", self._associated_data(label))
        if content is None:
            raise TamperedError(
                f"{self._path.name} has been tampered with, or is damaged. Restore a backup of it."
            )
        return content

    def _associated_data(self, label: str) -> bytes:
        return f"{self._header_json} {label}".encode()


def page_label(number: int) -> str:
    """Return the label with which a page is encrypted."""
    return f"page {number}"


def entry_label(first: int, last: int) -> str:
    """Return the label with which the journal entry of these changes is encrypted."""
    return f"changes {first} {last}"


@dataclass(frozen=True, eq=False)
class Directory:
    """Says which pages hold which rows.

    `first_keys` and `last_keys` have a key for each page of the tables. `page_ranges` gives each
    table's start and end in those arrays. `widths` are the sources' numbers of columns, and
    `page_bytes` is the size of all the pages.
    """

    page_ranges: Mapping[str, Sequence[int]]
    first_keys: Ints
    last_keys: Ints
    widths: list[int]
    page_bytes: int

    def encode(self) -> bytes:
        """Return the content of the directory's page."""
        about = {"tables": self.page_ranges, "widths": self.widths, "bytes": self.page_bytes}
        keys = np.array([self.first_keys, self.last_keys], _KEY_TYPE)
        return _pack(about, [keys.tobytes()])

    @staticmethod
    def decode(content: bytes) -> Directory:
        """Return the directory that a page holds."""
        about, (keys,) = _unpack(content)
        first_keys, last_keys = np.frombuffer(keys, _KEY_TYPE).reshape(2, -1)
        return Directory(
            about["tables"], first_keys, last_keys, about["widths"], int(about["bytes"])
        )


def encode_pages(transaction: Transaction, progress: Progress) -> Iterator[tuple[int, bytes]]:
    """Yield the number and content of every page of the tables, and then of the directory."""
    tables = transaction.edited_tables()
    first_keys: list[int] = []
    last_keys: list[int] = []
    page_ranges = {}
    page_bytes = 0

    for tables_done, (name, table) in enumerate(tables.items()):
        start = len(first_keys)
        for rows in transaction.parts_to_save(name):
            progress.advance(tables_done / len(tables))
            keys = table.row_type.numbers(rows, "key")
            for page in chunks(len(rows), table.row_type.page_rows):
                content = table.row_type.encode(rows[page])
                yield FIRST_TABLE_PAGE + len(first_keys), content
                first_keys.append(keys[page.start])
                last_keys.append(keys[page.stop - 1])
                page_bytes += len(content)
        page_ranges[name] = (start, len(first_keys))

    directory = Directory(
        page_ranges,
        np.array(first_keys, np.int64),
        np.array(last_keys, np.int64),
        migrations.source_widths(tables),
        page_bytes,
    )
    yield DIRECTORY_PAGE, directory.encode()


def encode_layers(layers: Sequence[tuple[str, Layer]]) -> bytes:
    """Return the content of a journal entry. Each layer is given with the name of its table."""
    names = []
    pieces = []
    for name, layer in layers:
        names.append(name)
        pieces.append(layer.row_type.encode(layer.rows))
        pieces.append(layer.alive.tobytes())
    return _pack(names, pieces)


def decode_layers(content: bytes, tables: Mapping[str, Table]) -> Iterator[tuple[str, Layer]]:
    """Yield the layers of a journal entry, each with the name of its table."""
    names, pieces = _unpack(content)
    for name, rows, alive in zip(names, pieces[::2], pieces[1::2], strict=True):
        row_type = tables[name].row_type
        yield name, Layer(row_type, row_type.decode(rows), np.frombuffer(alive, bool))


def _pack(about: object, pieces: Sequence[bytes]) -> bytes:
    """Return one line of JSON, `[about, lengths]`, followed by pieces of those lengths."""
    lengths = [len(piece) for piece in pieces]
    line = json.dumps([about, lengths]) + "\n"
    return b"".join([line.encode(), *pieces])


def _unpack(packed: bytes) -> tuple[Any, list[bytes]]:
    """Return the two things that were given to `_pack`."""
    start = packed.index(b"\n") + 1
    about, lengths = json.loads(packed[:start])

    pieces = []
    for length in lengths:
        pieces.append(packed[start : start + length])
        start += length
    return about, pieces
