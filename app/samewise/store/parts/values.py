"""`store.values`: small values that a program keeps in a store, such as its export choices."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from samewise.core.hashing import hash_texts
from samewise.core.progress import Progress
from samewise.store.shared_state import SharedState
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows


class StoreValues:
    """Named dictionaries that are saved, and encrypted, with a store. Undo leaves them alone."""

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def get(self, name: str) -> dict[str, Any]:
        """Return the dictionary that has this name, which is empty if nothing was saved in it."""
        with self._shared.transaction() as (transaction, _):
            rows = transaction.find(schema.VALUES, _hash_names([name]))

        rows = rows.sort_by("entry")
        values = [json.loads(text) for text in rows["json"].to_pylist()]
        return dict(zip(rows["entry"].to_pylist(), values, strict=True))

    def update(
        self,
        name: str,
        entries: Mapping[str, Any],
        records: Mapping[str, Iterable[int]] | None = None,
    ) -> None:
        """Set some entries of a dictionary to anything that JSON can hold. None removes an entry.

        `records` gives the internal IDs of the records that each entry is about. Erasing any of
        them erases the entry.
        """
        with self._shared.transaction() as (transaction, _):
            removed, added = _changed_rows(name, entries, records or {})
            transaction.change(schema.VALUES, removed, added)
            self._shared.storage.commit(transaction, Progress())


def _changed_rows(
    name: str, entries: Mapping[str, Any], records: Mapping[str, Iterable[int]]
) -> tuple[Rows, Rows]:
    """Return the rows to remove from the table of values, and the rows to add to it."""
    (key,) = _hash_names([name])
    items = _hash_names(list(entries))

    removed = []
    added = []
    for item, (entry, value) in zip(items, entries.items(), strict=True):
        row: dict[str, Any] = {"key": key, "item": item}
        if value is None:
            # These changes are never undone, so the primary key is enough.
            removed.append(row)
        else:
            row["entry"] = entry
            row["json"] = json.dumps(value)
            row["records"] = list(records.get(entry, ()))
            added.append(row)
    return schema.VALUE.rows(removed), schema.VALUE.rows(added)


def _hash_names(names: list[str]) -> list[int]:
    return hash_texts(pa.array(names, pa.string())).view(np.int64).tolist()
