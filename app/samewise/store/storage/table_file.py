"""Tables in a file. A small change is one entry in the journal; a large one writes the file afresh."""

from __future__ import annotations

import json
import logging
import secrets
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from samewise import __version__
from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress, chunks
from samewise.standardise import pipeline
from samewise.store.errors import TamperedError
from samewise.store.storage import migrations, schema
from samewise.store.storage.database import (
    Database,
    JournalEntry,
    damaged,
    part_file,
    publish,
    write_database,
)
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.rows import Rows, RowType
from samewise.store.storage.tables import Layer, Pages, Table
from samewise.store.storage.transaction import Transaction

ENTRIES_BEFORE_MERGING = 256
SMALLEST_JOURNAL_FOLDED = 8 << 20
# In the header of a restored file: the counters of the store that it replaced. It is added without the key.
ISSUED = "issued"
_PAGES_CACHED = 4096
_DIRECTORY = 0
log = logging.getLogger(__name__)


class _Seals:
    """Ties each piece to its place in one writing of one file, so that none can be swapped for another."""

    def __init__(self, header: dict[str, Any], cipher: Cipher | None) -> None:
        as_written = {name: value for name, value in header.items() if name != ISSUED}
        self._file, self._cipher = json.dumps(as_written, sort_keys=True), cipher

    def seal(self, plain: bytes, place: str) -> bytes:
        return self._cipher.seal(plain, f"{self._file} {place}".encode()) if self._cipher else plain

    def unseal(self, sealed: bytes | None, place: str, path: Path) -> bytes:
        plain = (
            self._cipher.unseal(sealed or b"", f"{self._file} {place}".encode())
            if self._cipher
            else sealed
        )
        if plain is None:
            if self._cipher:
                raise TamperedError(
                    f"{path.name} has been tampered with, or is damaged. Restore a backup of it."
                )
            raise damaged(path)
        return plain


class Storage:
    def __init__(self, database: Database, cipher: Cipher | None) -> None:
        self.database, self.cipher = database, cipher
        self.tables: dict[str, Table] = {}
        self._load()

    def read(self, name: str) -> Rows:
        return Transaction(self.tables).all(name)

    def issued(self) -> list[tuple[int, int, int]]:
        """The rows of the counters whose numbers name records and clusters."""
        return (
            Transaction(self.tables)
            .find(schema.COUNTERS, [schema.INTERNAL_IDS, schema.ROW_NUMBERS])
            .tolist()
        )

    def forget(self) -> None:
        self.tables, self.cipher = {}, None
        self._cache.clear()
        del self._seals

    def commit(self, transaction: Transaction, progress: Progress) -> None:
        """All or nothing. The draft must have begun from the present tables."""
        if transaction.rebuilt:
            self.rewrite(transaction, self.cipher, progress)
        elif transaction.edits:
            tables = {name: transaction.table(name) for name in self.tables}
            self._append(
                self._last + 1,
                self._last + 1,
                [(edit.table, edit.layer) for edit in transaction.edits],
            )
            self.tables = tables
            self._tidy()

    def rewrite(self, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
        """A new file with no journal and no free space takes the place of the old."""
        self.database.check_writable()
        with part_file(self.database.path) as file:
            _write(file, transaction, cipher, progress)
            self.database.replace_with(file)
        self.cipher = cipher
        self._load()

    def _load(self) -> None:
        header = self.database.header
        self._seals = _Seals(header, self.cipher)
        self._cache: OrderedDict[int, Rows] = OrderedDict()
        with self._decoding():
            directory, (fences,) = _unpack(self._read([_DIRECTORY])[0])
            firsts, lasts = np.frombuffer(fences, "<i8").reshape(2, -1)
            self._page_bytes = int(directory["bytes"])
            self.tables = {}
            for name, row_type in migrations.row_types(
                header["format"], directory["widths"]
            ).items():
                own = slice(*directory["tables"].get(name, (0, 0)))
                pages = Pages(firsts[own], lasts[own], partial(self._rows, row_type, own.start + 1))
                self.tables[name] = Table(row_type, pages)
            entries = self.database.journal()
            for name, layer in self._merged(entries, 1):
                self.tables[name] = self.tables[name].with_layer(layer)
            self._count_past(header.get(ISSUED, ()))
        self._last = entries[-1].last if entries else 0
        self._unmerged_from = (
            max((entry.last for entry in entries if entry.first < entry.last), default=0) + 1
        )
        self._journal_bytes = sum(len(entry.content) for entry in entries)

    def _count_past(self, issued: Sequence[Sequence[int]]) -> None:
        transaction = Transaction(self.tables)
        for key, item, last in issued:
            transaction.set_counter(key, item, max(last, transaction.counter(key, item)))
        self.tables[schema.COUNTERS] = transaction.table(schema.COUNTERS)

    def _read(self, numbers: list[int]) -> list[bytes]:
        found = self.database.pages(numbers) if numbers else {}
        return [
            self._seals.unseal(found.get(number), f"page {number}", self.database.path)
            for number in numbers
        ]

    def _rows(self, row_type: RowType, first: int, places: Ints) -> list[Rows]:
        numbers, cache = (places + first).tolist(), self._cache
        missing = [number for number in numbers if number not in cache]
        with self._decoding():
            cache.update(zip(missing, map(row_type.decode, self._read(missing)), strict=True))
        for number in numbers:
            cache.move_to_end(number)
        pages = [cache[number] for number in numbers]
        while len(cache) > _PAGES_CACHED:
            cache.popitem(last=False)
        return pages

    def _append(self, first: int, last: int, layers: Sequence[tuple[str, Layer]]) -> None:
        pieces = [
            piece
            for _, layer in layers
            for piece in (layer.row_type.encode(layer.rows), layer.alive.tobytes())
        ]
        content = self._seals.seal(
            _pack([name for name, _ in layers], pieces), f"changes {first} {last}"
        )
        self.database.append(JournalEntry(first, last, content))
        self._journal_bytes += len(content) if first == last else 0
        self._last = last

    def _merged(self, entries: Sequence[JournalEntry], expected: int) -> list[tuple[str, Layer]]:
        """What these entries did to each table. They must follow on from each other."""
        layers = defaultdict(list)
        for entry in entries:
            content = entry.content if entry.first == expected else None
            names, pieces = _unpack(
                self._seals.unseal(content, f"changes {expected} {entry.last}", self.database.path)
            )
            for name, rows, alive in zip(names, pieces[::2], pieces[1::2], strict=True):
                row_type = self.tables[name].row_type
                layers[name].append(
                    Layer(row_type, row_type.decode(rows), np.frombuffer(alive, bool))
                )
            expected = entry.last + 1
        return [(name, Layer.merge(own)) for name, own in layers.items()]

    def _tidy(self) -> None:
        """Keep the journal quick to read. The change is safe already, so a fault only puts this off."""
        try:
            if self._journal_bytes > max(SMALLEST_JOURNAL_FOLDED, self._page_bytes // 8):
                self._journal_bytes //= 2
                self.rewrite(Transaction(self.tables), self.cipher, Progress())
            elif self._last - self._unmerged_from + 1 >= ENTRIES_BEFORE_MERGING:
                first, self._unmerged_from = self._unmerged_from, self._last + 1
                self._append(first, self._last, self._merged(self.database.journal(first), first))
        except SamewiseError as error:
            log.warning("The journal was not tidied: %s", error)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (
            pa.ArrowException,
            OSError,
            EOFError,
            LookupError,
            OverflowError,
            TypeError,
            ValueError,
        ) as error:
            raise damaged(self.database.path) from error


def create(path: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
    with part_file(path) as file:
        _write(file, transaction, cipher, progress)
        publish(file, path)


def _write(file: Path, transaction: Transaction, cipher: Cipher | None, progress: Progress) -> None:
    header = {
        "format": schema.FORMAT,
        "standardiser": pipeline.STANDARDISER_VERSION,
        "written_by": __version__,
        "file": secrets.token_hex(16),
        "lock": cipher and cipher.lock,
    }
    tables = {name: transaction.table(name) for name in transaction.tables}
    seals = _Seals(header, cipher)
    with progress.stage("Saving"):
        pages = _pages(tables, transaction.rebuilt, progress)
        write_database(
            file, header, ((number, seals.seal(page, f"page {number}")) for number, page in pages)
        )


def _pages(
    tables: Mapping[str, Table],
    rebuilt: Mapping[str, Callable[[], Iterable[Rows]]],
    progress: Progress,
) -> Iterator[tuple[int, bytes]]:
    """Each table's pages, numbered from 1, and then the directory of them."""
    firsts: list[int] = []
    lasts: list[int] = []
    ranges, size = {}, 0
    for place, (name, table) in enumerate(tables.items()):
        start = len(firsts)
        for rows in rebuilt.get(name, table.parts)():
            progress.advance(place / len(tables))
            keys = table.row_type.numbers(rows, "key")
            for page in chunks(len(rows), table.row_type.page_rows):
                firsts.append(keys[page.start])
                lasts.append(keys[page.stop - 1])
                size += len(content := table.row_type.encode(rows[page]))
                yield len(firsts), content
        ranges[name] = start, len(firsts)
    directory = {"tables": ranges, "widths": migrations.widths_of(tables), "bytes": size}
    yield _DIRECTORY, _pack(directory, [np.array([firsts, lasts], "<i8").tobytes()])


def _pack(about: object, pieces: Sequence[bytes]) -> bytes:
    """A line of JSON that ends with the pieces' lengths, and then the pieces."""
    return b"".join(
        [json.dumps([about, [len(piece) for piece in pieces]]).encode(), b"\n", *pieces]
    )


def _unpack(packed: bytes) -> tuple[Any, list[bytes]]:
    start = packed.index(b"\n") + 1
    about, lengths = json.loads(packed[:start])
    pieces = []
    for length in lengths:
        pieces.append(packed[start : start + length])
        start += length
    return about, pieces
