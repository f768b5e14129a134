"""A store's tables in its file.

A small change is one entry in the journal. A large one writes the whole file again.
"""

from __future__ import annotations

import logging
import secrets
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa

from samewise import __version__
from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store.errors import NewerStoreError
from samewise.store.storage import migrations, schema
from samewise.store.storage.database import Database, JournalEntry, write_database
from samewise.store.storage.encoding import (
    DIRECTORY_PAGE,
    FIRST_TABLE_PAGE,
    ISSUED,
    Directory,
    FileCipher,
    decode_layers,
    encode_layers,
    encode_pages,
    entry_label,
    page_label,
)
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import damaged_error, part_file, publish
from samewise.store.storage.rows import Rows, RowType
from samewise.store.storage.tables import Layer, Pages, Table
from samewise.store.storage.transaction import Transaction

# Whenever the journal has this many entries of single changes, they are merged into one.
ENTRIES_BEFORE_MERGING = 256
# The journal is folded into the pages once it has more than this many bytes...
SMALLEST_JOURNAL_FOLDED = 8 * 1024 * 1024
# ...and the pages are less than this many times its size.
_PAGES_TO_JOURNAL_RATIO = 8

_PAGES_CACHED = 4096
_FILE_ID_BYTES = 16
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


class Storage:
    """The tables of an open file. A plain store has no cipher.

    The journal is read at once, and each page when it is first needed.
    """

    def __init__(self, database: Database, cipher: Cipher | None) -> None:
        self.database = database
        self.cipher = cipher
        self.tables: dict[str, Table] = {}
        self._load()

    def read(self, name: str) -> Rows:
        """Return all the rows of a table, in key order."""
        return Transaction(self.tables).all(name)

    def issued(self) -> list[tuple[int, int, int]]:
        """Return the rows of the counters whose numbers name records and clusters."""
        keys = [schema.INTERNAL_IDS, schema.ROW_NUMBERS]
        return Transaction(self.tables).find(schema.COUNTERS, keys).tolist()

    def forget(self) -> None:
        """Drop the key and everything that was decrypted. The storage cannot be used again."""
        self.tables = {}
        self.cipher = None
        self._page_cache.clear()
        del self._file_cipher

    def commit(self, transaction: Transaction, progress: Progress) -> None:
        """Save all of a transaction or none of it. It must be based on the present tables."""
        if transaction.rebuilt:
            self.rewrite(transaction, self.cipher, progress)
        elif transaction.edits:
            tables = transaction.edited_tables()
            number = self._last_change + 1
            layers = [(edit.table, edit.layer) for edit in transaction.edits]
            self._append_entry(number, number, layers)
            self.tables = tables
            self._compact_journal()

    def rewrite(self, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
        """Replace the file with a new one that has no journal and no free space."""
        self.database.check_writable()
        with part_file(self.database.path) as file:
            _write_file(file, transaction, cipher, progress)
            self.database.replace_with(file)
        self.cipher = cipher
        self._load()

    # Loading

    def _load(self) -> None:
        """Read the file's directory, and replay its journal."""
        header = self.database.header
        self._file_cipher = FileCipher(self.database.path, header, self.cipher)
        self._page_cache: OrderedDict[int, Rows] = OrderedDict()

        with self._reporting_damage():
            (content,) = self._read_pages([DIRECTORY_PAGE])
            directory = Directory.decode(content)
            self.tables = self._open_tables(directory)

            entries = self.database.journal()
            for name, layer in self._merge_entries(entries, first_change=1):
                self.tables[name] = self.tables[name].with_layer(layer)
            self._advance_counters(header.get(ISSUED, ()))

        self._page_bytes = directory.page_bytes
        self._journal_bytes = sum(len(entry.content) for entry in entries)
        self._last_change = entries[-1].last if entries else 0
        merged_ends = [entry.last for entry in entries if entry.first < entry.last]
        self._last_merged_change = max(merged_ends, default=0)

    def _open_tables(self, directory: Directory) -> dict[str, Table]:
        """Return the tables as their pages have them, without the journal's changes."""
        tables = {}
        row_types = migrations.row_types(self.database.header["format"], directory.widths)
        for name, row_type in row_types.items():
            start, end = directory.page_ranges.get(name, (0, 0))
            read = partial(self._decode_pages, row_type, FIRST_TABLE_PAGE + start)
            pages = Pages(directory.first_keys[start:end], directory.last_keys[start:end], read)
            tables[name] = Table(row_type, pages)
        return tables

    def _advance_counters(self, issued: Sequence[Sequence[int]]) -> None:
        """Move the counters of a restored store past the numbers issued since its backup."""
        transaction = Transaction(self.tables)
        for key, item, last in issued:
            transaction.set_counter(key, item, max(last, transaction.counter(key, item)))
        self.tables[schema.COUNTERS] = transaction.table(schema.COUNTERS)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _DECODING_ERRORS as error:
            raise damaged_error(self.database.path) from error

    # Pages

    def _read_pages(self, numbers: list[int]) -> list[bytes]:
        """Return the decrypted content of the pages that have these ascending numbers."""
        if not numbers:
            return []
        stored = self.database.pages(numbers)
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

    def _append_entry(self, first: int, last: int, layers: Sequence[tuple[str, Layer]]) -> None:
        content = self._file_cipher.encrypt(encode_layers(layers), entry_label(first, last))
        self.database.append(JournalEntry(first, last, content))
        self._last_change = last
        # A merged entry replaces entries that have been counted already.
        if first == last:
            self._journal_bytes += len(content)

    def _merge_entries(
        self, entries: Sequence[JournalEntry], first_change: int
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

    def _compact_journal(self) -> None:
        """Keep the journal quick to read, by folding it into the pages or merging its entries."""
        size_limit = max(SMALLEST_JOURNAL_FOLDED, self._page_bytes // _PAGES_TO_JOURNAL_RATIO)
        unmerged_entries = self._last_change - self._last_merged_change

        # Each branch first lowers its own measure, so that a failure is not retried at once.
        try:
            if self._journal_bytes > size_limit:
                self._journal_bytes //= 2
                self.rewrite(Transaction(self.tables), self.cipher, Progress())
            elif unmerged_entries >= ENTRIES_BEFORE_MERGING:
                first = self._last_merged_change + 1
                self._last_merged_change = self._last_change
                layers = self._merge_entries(self.database.journal(first), first)
                self._append_entry(first, self._last_change, layers)
        except SamewiseError as error:
            # The change is safe already, so the caller must not see a failure.
            log.warning("The journal was not tidied: %s", error)


def open_database(path: Path) -> Database:
    """Open a store's file, or raise NewerStoreError if a later version wrote it."""
    database = Database(path)
    file_format = database.header["format"]
    standardiser = database.header["standardiser"]
    if file_format > schema.FORMAT or standardiser > pipeline.STANDARDISER_VERSION:
        database.close()
        raise NewerStoreError(
            f"{path.name} was written by Samewise {database.header.get('written_by')} "
            f"(store format {file_format}, standardiser {standardiser}), "
            "which is later than this one. Upgrade to open it."
        )
    return database


def create(path: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
    """Write a transaction's tables as a new store. The path must not be in use."""
    with part_file(path) as file:
        _write_file(file, transaction, cipher, progress)
        publish(file, path)


def _write_file(
    file: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress
) -> None:
    header = {
        "format": schema.FORMAT,
        "standardiser": pipeline.STANDARDISER_VERSION,
        "written_by": __version__,
        # Every writing of a store gets its own ID, which the encryption of each page depends on.
        "file": secrets.token_hex(_FILE_ID_BYTES),
        "lock": cipher.wrapped_key if cipher else None,
    }
    file_cipher = FileCipher(file, header, cipher)

    with progress.stage("Saving"):
        pages = (
            (number, file_cipher.encrypt(content, page_label(number)))
            for number, content in encode_pages(transaction, progress)
        )
        write_database(file, header, pages)
