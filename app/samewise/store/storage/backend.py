"""The interface between a store's tables and the way that its file holds them."""

from __future__ import annotations

from typing import Protocol

from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction


class Backend(Protocol):
    """The tables of one open file: see the packages `plain` and `sealed`.

    Everything above this interface is the same for both kinds of store.
    """

    tables: dict[str, Table]
    """Every table by name, with all that has been saved."""

    def save(self, transaction: Transaction) -> None:
        """Save all of a transaction's edits or none, and bring `tables` up to date."""

    def asks_for_rewrite(self) -> bool:
        """Return whether so much has changed that the file is worth writing afresh.

        After a yes, the answer is no until much more has changed, in case the rewrite fails.
        """

    def forget(self) -> None:
        """Drop any key, and all that was read. The backend cannot be used again."""
