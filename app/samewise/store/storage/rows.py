"""How rows are held in bulk: as numpy records if they are all numbers, or else as Arrow batches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Hashes, Ints
from samewise.core.hashing import combine

# A numpy structured array or an Arrow record batch, as the table's row type says. Both have
# `len`, slices, `take` and columns by name.
Rows: TypeAlias = Any

_PAGE_BYTES = 8_000


class RowType(ABC):
    """The fields of a table's rows, and how those rows are turned into bytes.

    A row's primary key is its `key`, together with its `item` if it has one. Both are 64-bit
    integers. `page_rows` is the number of rows in a full page.
    """

    page_rows: int
    empty: Rows
    names: Sequence[str]
    schema: pa.Schema

    @abstractmethod
    def numbers(self, rows: Rows, name: str) -> Ints:
        """Return one integer field of the rows as a contiguous array."""

    @abstractmethod
    def concat(self, parts: Sequence[Rows]) -> Rows:
        """Join sets of rows into one. The result may be read-only, or be one of the parts."""

    @abstractmethod
    def encode(self, rows: Rows) -> bytes:
        """Return the rows as they are stored."""

    @abstractmethod
    def decode(self, content: bytes) -> Rows:
        """Return the rows that `encode` turned into these bytes."""

    @abstractmethod
    def to_arrow(self, rows: Rows) -> pa.Table:
        """Return the rows as an Arrow table."""

    @abstractmethod
    def from_arrow(self, table: pa.Table) -> Rows:
        """Return the rows of an Arrow table that has these fields."""

    @abstractmethod
    def to_tuples(self, rows: Rows) -> list[tuple[Any, ...]]:
        """Return each row as a tuple of Python values."""

    @abstractmethod
    def from_tuples(self, tuples: list[tuple[Any, ...]]) -> Rows:
        """Return the rows that `to_tuples` turned into these tuples."""

    def primary_key_hashes(self, rows: Rows) -> Hashes:
        """Return a hash of each row's primary key."""
        keys = self.numbers(rows, "key").view(np.uint64)
        items = keys
        if "item" in self.names:
            items = self.numbers(rows, "item").view(np.uint64)
        return combine(keys, items)


class NumpyRowType(RowType):
    """Rows of numbers, stored packed and little-endian. Each field has a numpy type code."""

    def __init__(self, **fields: str) -> None:
        self.dtype = np.dtype([(name, f"<{code}") for name, code in fields.items()])
        self.names = tuple(fields)
        self.page_rows = _PAGE_BYTES // self.dtype.itemsize
        self.empty = np.empty(0, self.dtype)
        self.schema = pa.schema({name: pa.from_numpy_dtype(self.dtype[name]) for name in fields})

    def rows(self, key: Ints | Sequence[int], **fields: Any) -> Rows:
        """Return a row for each key. The fields that are not given are 0."""
        rows = np.zeros(len(key), self.dtype)
        rows["key"] = key
        for name, values in fields.items():
            rows[name] = values
        return rows

    def numbers(self, rows: Rows, name: str) -> Ints:
        return np.ascontiguousarray(rows[name])

    def concat(self, parts: Sequence[Rows]) -> Rows:
        if len(parts) == 1:
            return parts[0]
        # Joining the raw bytes is faster than np.concatenate, which copies field by field.
        return self.decode(b"".join([part.view(np.uint8) for part in parts]))

    def encode(self, rows: Rows) -> bytes:
        return rows.view(np.uint8).tobytes()

    def decode(self, content: bytes) -> Rows:
        return np.frombuffer(content, self.dtype)

    def to_arrow(self, rows: Rows) -> pa.Table:
        return pa.table({name: self.numbers(rows, name) for name in self.names})

    def from_arrow(self, table: pa.Table) -> Rows:
        rows = np.empty(len(table), self.dtype)
        for name, column in zip(self.names, table.columns, strict=True):
            rows[name] = column.to_numpy()
        return rows

    def to_tuples(self, rows: Rows) -> list[tuple[Any, ...]]:
        return rows.tolist()

    def from_tuples(self, tuples: list[tuple[Any, ...]]) -> Rows:
        return np.array(tuples, self.dtype)


class ArrowRowType(RowType):
    """Rows of any Arrow types, stored as one Arrow IPC message without its schema."""

    def __init__(self, page_rows: int, **fields: pa.DataType) -> None:
        self.schema = pa.schema(fields)
        self._struct = pa.struct(self.schema)
        self.names = tuple(fields)
        self.page_rows = page_rows
        self.empty = self.rows([])

    def rows(self, rows: Sequence[dict[str, Any]]) -> Rows:
        """Return a row for each dictionary. The fields that are not given are null."""
        return pa.RecordBatch.from_pylist(rows, self.schema)

    def numbers(self, rows: Rows, name: str) -> Ints:
        return rows.column(name).to_numpy()

    def concat(self, parts: Sequence[Rows]) -> Rows:
        if len(parts) == 1:
            return parts[0]
        # The empty batch supplies the schema when there are no parts.
        return pa.concat_batches([self.empty, *parts])

    def encode(self, rows: Rows) -> bytes:
        return rows.serialize().to_pybytes()

    def decode(self, content: bytes) -> Rows:
        rows = pa.ipc.read_record_batch(pa.py_buffer(content), self.schema)
        # Arrow trusts the offsets that it reads, so a damaged page could crash the process later.
        rows.validate(full=True)
        return rows

    def to_arrow(self, rows: Rows) -> pa.Table:
        return pa.Table.from_batches([rows])

    def from_arrow(self, table: pa.Table) -> Rows:
        columns = [column.combine_chunks() for column in table.columns]
        return pa.RecordBatch.from_arrays(columns, schema=self.schema)

    def to_tuples(self, rows: Rows) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in rows.columns), strict=True))

    def from_tuples(self, tuples: list[tuple[Any, ...]]) -> Rows:
        if not tuples:
            return self.empty
        # Arrow converts tuples to the fields of a struct in one call.
        return pa.RecordBatch.from_struct_array(pa.array(tuples, self._struct))
