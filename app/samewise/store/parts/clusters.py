"""`store.clusters`: reading clusters, and rearranging them by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from samewise.core.errors import SamewiseError
from samewise.store import reading
from samewise.store.config import save_settings
from samewise.store.conversion import NO_EFFECT
from samewise.store.maintenance.changes import describe_change
from samewise.store.maintenance.decisions import DecisionEditor
from samewise.store.parts.decisions import change_decisions
from samewise.store.results import Change, Cluster
from samewise.store.shared_state import SharedState


class StoreClusters:
    """The clusters of a store. Their records are named by internal ID.

    Splitting, moving and merging work by adding decisions, each with the `note`. If those
    contradict earlier decisions, ContradictionError is raised, unless `replacing` allows the
    earlier ones to be withdrawn.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def get(self, cluster_id: int) -> Cluster:
        """Return the cluster that has this ID, or raise NotFoundError.

        The ID of a cluster that was merged into another leads to that one.
        """
        with self._shared.transaction() as (transaction, config):
            return reading.cluster(transaction, config, int(cluster_id))

    def split(
        self, parts: Sequence[Iterable[int]], *, note: str = "", replacing: bool = False
    ) -> Change:
        """Make a cluster of each group of records in `parts`, and return what changed.

        The records of their clusters that are in no part make one more cluster.
        """
        groups = []
        named = []
        for part in parts:
            group = sorted({int(internal_id) for internal_id in part})
            groups.append(group)
            named += group

        with self._shared.transaction() as (transaction, _):
            cluster_ids = reading.existing_metadata(transaction, named)["cluster"]
            members = transaction.records_with("cluster", cluster_ids).tolist()
            groups.append(sorted(set(members) - set(named)))
            groups = [group for group in groups if group]
            if len(groups) < 2 or len(set(named)) < len(named):
                raise SamewiseError(
                    "A split needs two parts or more, with no record in two of them."
                )

            def edit(editor: DecisionEditor) -> None:
                editor.arrange(groups, groups, note)

            return change_decisions(self._shared, "split", members, edit, replacing)

    def move(
        self, record: int, cluster_id: int, *, note: str = "", replacing: bool = False
    ) -> Change:
        """Take a record from its cluster and put it in another, and return what changed."""
        record = int(record)
        with self._shared.transaction() as (transaction, _):
            target = self._member_ids(cluster_id)
            if record in target:
                raise SamewiseError("The record is in that cluster already.")

            old_cluster_id = reading.existing_metadata(transaction, [record])["cluster"][0]
            left_behind = self._member_ids(old_cluster_id)
            left_behind.remove(record)
            apart = [[record], left_behind] if left_behind else []

            def edit(editor: DecisionEditor) -> None:
                editor.arrange([[*target, record], left_behind], apart, note)

            ids = [record, *target, *left_behind]
            return change_decisions(self._shared, "move", ids, edit, replacing)

    def merge(
        self, cluster_ids: Iterable[int], *, note: str = "", replacing: bool = False
    ) -> Change:
        """Make one cluster of several, and return what changed."""
        with self._shared.exclusively():
            members: set[int] = set()
            for cluster_id in cluster_ids:
                members.update(self._member_ids(cluster_id))
            ids = sorted(members)

            def edit(editor: DecisionEditor) -> None:
                editor.arrange([ids], [], note)

            return change_decisions(self._shared, "merge", ids, edit, replacing)

    def set_management(self, on: bool) -> Change:
        """Turn cluster management on or off, and return the change.

        While it is off, decisions cannot be changed. Those that were made still hold.
        """
        with self._shared.transaction() as (transaction, config):
            save_settings(transaction, cluster_management=on)
            pending = describe_change("settings", transaction, config, NO_EFFECT)
            return self._shared.commit_undoably(pending)

    def _member_ids(self, cluster_id: int) -> list[int]:
        return [member.internal_id for member in self.get(cluster_id).members]
