"""`store.refreshes`: bringing a store's sources up to date from new files."""

from __future__ import annotations

from collections.abc import Mapping

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.store.backups import back_up
from samewise.store.errors import MassDeletionError
from samewise.store.maintenance.refresh_planning import plan_refresh
from samewise.store.maintenance.refreshing import Refresh, Refreshed, RefreshOptions
from samewise.store.shared_state import SharedState
from samewise.store.snapshots import Snapshot, preview_snapshot


class StoreRefreshes:
    """Refreshes a store in two steps: preview what new files would do, then apply the preview.

    A file's columns are paired with those of its source by name. Its tags do not matter.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def preview(
        self,
        file: Source,
        source: str | None = None,
        *,
        delete_missing: bool = False,
        overwrite_corrections: bool = False,
        progress: Progress | None = None,
    ) -> Refresh:
        """Return what a new file would do to one source, without changing anything.

        With `delete_missing`, the records that the file lacks would be deleted. With
        `overwrite_corrections`, the file would win over all that users changed by hand.
        """
        options = RefreshOptions(delete_missing, overwrite_corrections)
        return self.preview_several({source: file}, options, progress)

    def preview_several(
        self,
        files: Mapping[str, Source] | Mapping[str | None, Source],
        options: RefreshOptions,
        progress: Progress | None = None,
    ) -> Refresh:
        """Return what new files, given by the names of their sources, would do as one change."""
        progress = progress or Progress()
        with self._shared.transaction() as (transaction, config):
            by_index = {config.source_index(source): file for source, file in files.items()}
            revision = self._shared.revision
            return plan_refresh(transaction, config, by_index, options, revision, progress)

    def snapshot_after(self, preview: Refresh) -> Snapshot:
        """Return the store as a refresh would leave it, without changing anything."""
        with self._shared.exclusively():
            self._check_current(preview)
            return preview_snapshot(self._shared.completed(preview.pending).transaction)

    def apply(
        self,
        preview: Refresh,
        progress: Progress | None = None,
        *,
        allow_mass_deletion: bool = False,
    ) -> Refreshed:
        """Do exactly what was previewed, or raise an error if the store has changed since.

        Deleting over a fifth of a source raises MassDeletionError unless it is allowed, and then
        the store is backed up first.
        """
        with self._shared.transaction():
            self._check_current(preview)
            backup = None
            if preview.mass_deletion:
                if not allow_mass_deletion:
                    raise MassDeletionError(preview.mass_deletion)
                backup = back_up(self._shared.database)
            return Refreshed(self._shared.commit_undoably(preview.pending, progress), backup)

    def _check_current(self, preview: Refresh) -> None:
        if preview.revision != self._shared.revision:
            raise SamewiseError(
                "The store has changed since this refresh was previewed. Preview it again."
            )
