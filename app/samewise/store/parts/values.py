"""`store.values`: small values that a program keeps in a store, such as its export choices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from samewise.core.progress import Progress
from samewise.store import history
from samewise.store.shared_state import SharedState


class StoreValues:
    """Named dictionaries that are saved, and encrypted, with a store. Undo leaves them alone."""

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def get(self, name: str) -> dict[str, Any]:
        """Return the dictionary that has this name, which is empty if nothing was saved in it."""
        with self._shared.transaction() as (transaction, _):
            return history.values(transaction, name)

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
            history.set_values(transaction, name, entries, records or {})
            self._shared.storage.commit(transaction, Progress())
