"""Tables as pages that never change, and a journal of the changes since.

DuckDB sees the pages and the journal's entries only as bytes, which is how they can be encrypted
before they reach the file or its log. Plain stores of format 1 have this layout too, unencrypted.
"""

from __future__ import annotations

import logging
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.store.storage import migrations
from samewise.store.storage.connections import Connection, connect_to_new_file
from samewise.store.storage.database import Database, create_common_tables
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import damaged_error
from samewise.store.storage.rows import Rows, RowType
from samewise.store.storage.sealed.encoding import (
    DIRECTORY_PAGE,
    FIRST_TABLE_PAGE,
    Directory,
    FileCipher,
    decode_layers,
    encode_layers,
    encode_pages,
    entry_label,
    page_label,
)
from samewise.store.storage.sealed.pages import Pages
from samewise.store.storage.tables import Layer, Table
from samewise.store.storage.transaction import Transaction

# Whenever the journal has this many entries of single changes, they are merged into one.
ENTRIES_BEFORE_MERGING = 256
# The journal is folded into the pages once it has more than this many bytes...
SMALLEST_JOURNAL_FOLDED = 8 * 1024 * 1024
# ...and the pages are less than this many times its size.
_PAGES_TO_JOURNAL_RATIO = 8

_CREATE_TABLES = """
    CREATE TABLE pages (
        number BIGINT NOT NULL,
        content BLOB NOT NULL USING COMPRESSION uncompressed
    );
    CREATE TABLE journal (
        first BIGINT NOT NULL,
        last BIGINT NOT NULL,
        content BLOB NOT NULL USING COMPRESSION uncompressed
    )
"""
# DuckDB reads whole blocks, and small ones make a scattered page cheap.
_BLOCK_BYTES = 16 * 1024
_ROWS_IN_A_GROUP = 2048
_PAGES_WRITTEN_AT_ONCE = 2048
_PAGES_CACHED = 4096
# Decoding bytes that are not what was written can fail in any of these ways.
_DECODING_ERRORS = (
    pa.ArrowException,
    OSError,
    EOFError,
    LookupError,
    OverflowError,
    TypeError,
    ValueError,
)

log = logging.getLogger(__name__)


class _JournalEntry(NamedTuple):
    """The changes that are numbered from `first` to `last`. Numbers start at 1."""

    first: int
    last: int
    content: bytes


class SealedBackend:
    """The `Backend` of a file of pages. It reads the journal at once, and a page when needed."""

    def __init__(self, database: Database, cipher: Cipher | None) -> None:
        self._database = database
        self._file_cipher = FileCipher(database.path, database.header, cipher)
        self._page_cache: OrderedDict[int, Rows] = OrderedDict()

        with self._reporting_damage():
            (content,) = self._read_pages([DIRECTORY_PAGE])
            directory = Directory.decode(content)
            self.tables = self._open_tables(directory)

            entries = self._read_journal(first_change=1)
            for name, layer in self._merge_entries(entries, first_change=1):
                self.tables[name] = self.tables[name].with_layer(layer)

        self._page_bytes = directory.page_bytes
        self._journal_bytes = sum(len(entry.content) for entry in entries)
        self._last_change = entries[-1].last if entries else 0
        merged_ends = [entry.last for entry in entries if entry.first < entry.last]
        self._last_merged_change = max(merged_ends, default=0)

    def save(self, transaction: Transaction) -> None:
        """Add the transaction's edits to the journal, as one entry."""
        tables = transaction.edited_tables()
        number = self._last_change + 1
        self._append_entry(number, number, [(edit.table, edit.layer) for edit in transaction.edits])
        self.tables = tables

        if self._last_change - self._last_merged_change >= ENTRIES_BEFORE_MERGING:
            self._merge_journal()

    def asks_for_rewrite(self) -> bool:
        """Return whether the journal has grown large enough to slow the opening of the store."""
        size_limit = max(SMALLEST_JOURNAL_FOLDED, self._page_bytes // _PAGES_TO_JOURNAL_RATIO)
        if self._journal_bytes <= size_limit:
            return False
        self._journal_bytes //= 2
        return True

    def forget(self) -> None:
        """Drop the key and every page that was decrypted."""
        self.tables = {}
        self._page_cache.clear()
        del self._file_cipher

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _DECODING_ERRORS as error:
            raise damaged_error(self._database.path) from error

    # Pages

    def _open_tables(self, directory: Directory) -> dict[str, Table]:
        """Return the tables as their pages have them, without the journal's changes."""
        tables = {}
        row_types = migrations.row_types(self._database.header["format"], directory.widths)
        for name, row_type in row_types.items():
            start, end = directory.page_ranges.get(name, (0, 0))
            read = partial(self._decode_pages, row_type, FIRST_TABLE_PAGE + start)
            first_keys = directory.first_keys[start:end]
            last_keys = directory.last_keys[start:end]
            tables[name] = Table(row_type, Pages(row_type, first_keys, last_keys, read))
        return tables

    def _read_pages(self, numbers: list[int]) -> list[bytes]:
        """Return the decrypted content of the pages that have these ascending numbers."""
        if not numbers:
            return []

        is_whole_range = numbers[-1] - numbers[0] < len(numbers)
        if is_whole_range:
            condition = f"BETWEEN {numbers[0]} AND {numbers[-1]}"
        else:
            condition = f"IN ({','.join(map(str, numbers))})"
        sql = f"SELECT number, content FROM pages WHERE number {condition}"
        stored = dict(self._database.query(sql))

        decrypt = self._file_cipher.decrypt
        return [decrypt(stored.get(number), page_label(number)) for number in numbers]

    def _decode_pages(self, row_type: RowType, first_page: int, indices: Ints) -> list[Rows]:
        """Return the rows of some pages of one table, through a least-recently-used cache."""
        cache = self._page_cache
        numbers = (indices + first_page).tolist()

        missing = [number for number in numbers if number not in cache]
        with self._reporting_damage():
            for number, content in zip(missing, self._read_pages(missing), strict=True):
                cache[number] = row_type.decode(content)

        for number in numbers:
            cache.move_to_end(number)
        pages = [cache[number] for number in numbers]

        while len(cache) > _PAGES_CACHED:
            cache.popitem(last=False)
        return pages

    # The journal

    def _read_journal(self, first_change: int) -> list[_JournalEntry]:
        rows = self._database.query(f"SELECT * FROM journal WHERE first >= {first_change}")
        return sorted(_JournalEntry(*row) for row in rows)

    def _append_entry(self, first: int, last: int, layers: Sequence[tuple[str, Layer]]) -> None:
        """Add an entry. One of several changes replaces the separate entries of those changes."""
        content = self._file_cipher.encrypt(encode_layers(layers), entry_label(first, last))

        def append(connection: Connection) -> None:
            if first < last:
                connection.execute(f"DELETE FROM journal WHERE first >= {first}")
            connection.execute("INSERT INTO journal VALUES (?, ?, ?)", (first, last, content))

        self._database.write(append)
        self._last_change = last
        # A merged entry replaces entries that have been counted already.
        if first == last:
            self._journal_bytes += len(content)

    def _merge_entries(
        self, entries: Sequence[_JournalEntry], first_change: int
    ) -> list[tuple[str, Layer]]:
        """Return one layer for each table that these consecutive entries changed."""
        layers_by_table = defaultdict(list)
        expected = first_change
        for entry in entries:
            # A gap in the numbers means that an entry is missing, which decrypting reports.
            stored = entry.content if entry.first == expected else None
            content = self._file_cipher.decrypt(stored, entry_label(expected, entry.last))
            for name, layer in decode_layers(content, self.tables):
                layers_by_table[name].append(layer)
            expected = entry.last + 1
        return [(name, Layer.merge(layers)) for name, layers in layers_by_table.items()]

    def _merge_journal(self) -> None:
        """Keep the journal quick to read, by merging the entries of single changes."""
        first = self._last_merged_change + 1
        # This is set first, so that a failure is not retried at once.
        self._last_merged_change = self._last_change
        try:
            layers = self._merge_entries(self._read_journal(first), first)
            self._append_entry(first, self._last_change, layers)
        except SamewiseError as error:
            # The change is safe already, so the caller must not see a failure.
            log.warning("The journal was not merged: %s", error)


def write_sealed_file(
    path: Path, header: dict[str, Any], transaction: Transaction, cipher: Cipher, progress: Progress
) -> None:
    """Write a transaction's tables as a new file of encrypted pages, with an empty journal."""
    file_cipher = FileCipher(path, header, cipher)
    pages = (
        (number, file_cipher.encrypt(content, page_label(number)))
        for number, content in encode_pages(transaction, progress)
    )

    with connect_to_new_file(path, _BLOCK_BYTES, _ROWS_IN_A_GROUP) as connection:
        create_common_tables(connection, header)
        connection.execute(_CREATE_TABLES)
        while group := list(islice(pages, _PAGES_WRITTEN_AT_ONCE)):
            numbers, contents = zip(*group, strict=True)
            columns = {
                "number": pa.array(numbers, pa.int64()),
                "content": pa.array(contents, pa.binary()),
            }
            connection.from_arrow(pa.table(columns)).insert_into("pages")
        connection.execute("CREATE INDEX page_numbers ON pages (number); CHECKPOINT")
