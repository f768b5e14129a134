"""The members of `Store` that its callers have yet to stop using."""

from typing import Any


class OldMembers:
    """Forwards to the parts."""

    @property
    def record(self: Any) -> Any:
        return self.records.get

    @property
    def put(self: Any) -> Any:
        return self.records.put

    @property
    def delete(self: Any) -> Any:
        return self.records.delete

    @property
    def erase(self: Any) -> Any:
        return self.records.erase

    @property
    def cluster(self: Any) -> Any:
        return self.clusters.get

    @property
    def split(self: Any) -> Any:
        return self.clusters.split

    @property
    def move(self: Any) -> Any:
        return self.clusters.move

    @property
    def merge(self: Any) -> Any:
        return self.clusters.merge

    @property
    def set_cluster_management(self: Any) -> Any:
        return self.clusters.set_management

    @property
    def search_like(self: Any) -> Any:
        return self.search.like

    @property
    def screen(self: Any) -> Any:
        return self.search.screen

    @property
    def decide(self: Any) -> Any:
        return self.decisions.add

    @property
    def withdraw(self: Any) -> Any:
        return self.decisions.withdraw

    @property
    def confirm(self: Any) -> Any:
        return self.decisions.confirm

    @property
    def preview_refresh(self: Any) -> Any:
        return self.refreshes.preview

    @property
    def preview_refreshes(self: Any) -> Any:
        return self.refreshes.preview_several

    @property
    def snapshot_after(self: Any) -> Any:
        return self.refreshes.snapshot_after

    @property
    def refresh(self: Any) -> Any:
        return self.refreshes.apply

    @property
    def settings(self: Any) -> Any:
        return self.rulesets.default_settings

    @property
    def blocking_statistics(self: Any) -> Any:
        return self.rulesets.blocking_statistics

    @property
    def configure(self: Any) -> Any:
        return self.rulesets.configure

    @property
    def set_ruleset(self: Any) -> Any:
        return self.rulesets.put

    @property
    def remove_ruleset(self: Any) -> Any:
        return self.rulesets.remove

    @property
    def undo(self: Any) -> Any:
        return self.history.undo

    @property
    def redo(self: Any) -> Any:
        return self.history.redo

    @property
    def undoable(self: Any) -> Any:
        return self.history.undoable

    @property
    def redoable(self: Any) -> Any:
        return self.history.redoable

    @property
    def backup(self: Any) -> Any:
        return self.backups.create

    @property
    def remove_backups(self: Any) -> Any:
        return self.backups.remove_all

    @property
    def restore(self: Any) -> Any:
        return self.backups.restore

    @property
    def set_values(self: Any) -> Any:
        return self.values.update
