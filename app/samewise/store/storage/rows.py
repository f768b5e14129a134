"""Rows in bulk: numbers as numpy records, and anything else as Arrow batches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Hashes, Ints
from samewise.core.hashing import combine

Rows: TypeAlias = Any
_PAGE_BYTES = 8_000


class RowType(ABC):
    """A row is known by its `key`, together with its `item` if it has one. Both are 64-bit integers."""

    page_rows: int
    empty: Rows
    names: Sequence[str]

    @abstractmethod
    def numbers(self, rows: Rows, name: str) -> Ints: ...

    @abstractmethod
    def concat(self, parts: Sequence[Rows]) -> Rows: ...

    @abstractmethod
    def encode(self, rows: Rows) -> bytes: ...

    @abstractmethod
    def decode(self, content: bytes) -> Rows: ...

    def identities(self, rows: Rows) -> Hashes:
        keys = self.numbers(rows, "key").view(np.uint64)
        return combine(
            keys, self.numbers(rows, "item").view(np.uint64) if "item" in self.names else keys
        )


class NumpyRowType(RowType):
    """Packed, little-endian."""

    def __init__(self, **fields: str) -> None:
        self.dtype = np.dtype([(name, f"<{kind}") for name, kind in fields.items()])
        self.names = tuple(fields)
        self.page_rows = _PAGE_BYTES // self.dtype.itemsize
        self.empty = np.empty(0, self.dtype)

    def rows(self, key: Ints | Sequence[int], **fields: Any) -> Rows:
        """Fields that are left out are 0."""
        rows = np.zeros(len(key), self.dtype)
        for name, values in {"key": key, **fields}.items():
            rows[name] = values
        return rows

    def numbers(self, rows: Rows, name: str) -> Ints:
        return np.ascontiguousarray(rows[name])

    def concat(self, parts: Sequence[Rows]) -> Rows:
        # np.concatenate would copy field by field.
        return (
            parts[0]
            if len(parts) == 1
            else self.decode(b"".join([part.view(np.uint8) for part in parts]))
        )

    def encode(self, rows: Rows) -> bytes:
        return rows.view(np.uint8).tobytes()

    def decode(self, content: bytes) -> Rows:
        return np.frombuffer(content, self.dtype)


class ArrowRowType(RowType):
    """One Arrow IPC message, without its schema."""

    def __init__(self, page_rows: int, **fields: pa.DataType) -> None:
        self.schema = pa.schema(fields)
        self.names = tuple(fields)
        self.page_rows = page_rows
        self.empty = self.rows([])

    def rows(self, rows: Sequence[dict[str, Any]]) -> Rows:
        return pa.RecordBatch.from_pylist(rows, self.schema)

    def numbers(self, rows: Rows, name: str) -> Ints:
        return rows.column(name).to_numpy()

    def concat(self, parts: Sequence[Rows]) -> Rows:
        return parts[0] if len(parts) == 1 else pa.concat_batches([self.empty, *parts])

    def encode(self, rows: Rows) -> bytes:
        return rows.serialize().to_pybytes()

    def decode(self, content: bytes) -> Rows:
        rows = pa.ipc.read_record_batch(pa.py_buffer(content), self.schema)
        rows.validate(full=True)
        return rows
