"""`store.sources`: adding sources, and adding columns to them."""

from __future__ import annotations

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.store.maintenance import growing
from samewise.store.results import Change
from samewise.store.shared_state import SharedState


class StoreSources:
    """The sources of a store. `store.details().sources` lists them.

    A source or a column stays once it is added: undo only takes back its records or its tag, and
    cannot reach the changes before it.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def add(
        self, source: Source, *, skip_rejected: bool = False, progress: Progress | None = None
    ) -> Change:
        """Add a tagged source with its records, and return what changed.

        The store learns and matches again, and keeps its cluster IDs and decisions. Rows with a
        blank or repeated unique ID raise RejectedRowsError, unless `skip_rejected` leaves them out.
        """
        progress = progress or Progress()
        with self._shared.transaction() as (transaction, config):
            pending = growing.add_source(transaction, config, source, skip_rejected, progress)
            return self._shared.commit_undoably(pending, progress)

    def add_column(
        self,
        column: str,
        source: str | None = None,
        *,
        tag: Tag | None = None,
        group: str = "",
        progress: Progress | None = None,
    ) -> Change:
        """Add a blank column after a source's others, and return what changed."""
        progress = progress or Progress()
        tagged = TaggedColumn(column, tag, group) if tag else None
        with self._shared.transaction() as (transaction, config):
            index = config.source_index(source)
            pending = growing.add_column(transaction, config, index, column, tagged, progress)
            return self._shared.commit_undoably(pending, progress)
