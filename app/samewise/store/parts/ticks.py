"""`store.ticks`: the clusters that a reviewer has ticked as checked."""

from __future__ import annotations

from collections.abc import Iterable

from samewise.store.conversion import NO_EFFECT
from samewise.store.history import user_and_time
from samewise.store.maintenance.changes import describe_change
from samewise.store.results import Change
from samewise.store.shared_state import SharedState
from samewise.store.storage import schema


class StoreTicks:
    """The ticks of a store. `Snapshot.checked` says which of them hold.

    A tick holds only while its cluster has just the records that it had when it was ticked.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def set(self, cluster_ids: Iterable[int], checked: bool) -> Change:
        """Tick some clusters, or take their ticks off, and return the change."""
        wanted = sorted({int(cluster_id) for cluster_id in cluster_ids})
        with self._shared.transaction() as (transaction, config):
            members: dict[int, list[int]] = {}
            if checked:
                metadata = transaction.find(
                    schema.METADATA, transaction.records_with("cluster", wanted)
                )
                for internal_id, cluster_id in metadata[["key", "cluster"]].tolist():
                    members.setdefault(cluster_id, []).append(internal_id)

            made_by = user_and_time()
            ticks = [{"key": key, "records": ids, **made_by} for key, ids in members.items()]
            earlier = transaction.find(schema.CHECKED, wanted)
            transaction.change(schema.CHECKED, earlier, schema.TICK.rows(ticks))

            action = "tick" if checked else "untick"
            pending = describe_change(action, transaction, config, NO_EFFECT)
            return self._shared.commit_undoably(pending)
