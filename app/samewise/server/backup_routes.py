"""Backing up and restoring stores, and erasing records from them."""

from fastapi import APIRouter

from samewise.core.errors import NotFoundError
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.server import bodies
from samewise.server.store_routes import SourceName
from samewise.server.stores import Stores
from samewise.store.backups import Backup


def backup_routes(stores: Stores) -> APIRouter:
    """Return the routes. The docstring of a route is shown on the API's documentation page."""
    routes = APIRouter(prefix="/store", tags=["Stores"])

    @routes.post("/{name}/backups")
    def make_backup(name: str) -> bodies.BackupReply:
        """Make a backup beside the store, with every change so far. The store may be locked."""
        store = stores[name]
        with store.exclusively():
            path = store.backups.create()
            return next(_reply(backup) for backup in store.backups.all() if backup.path == path)

    @routes.get("/{name}/backups")
    def list_backups(name: str) -> list[bodies.BackupReply]:
        """List all the store's backups, wherever they went, the oldest first."""
        return list(map(_reply, stores[name].backups.all()))

    @routes.delete("/{name}/backups")
    def remove_backups(name: str) -> list[bodies.BackupReply]:
        """Remove all the store's backups, and return what became of each."""
        return list(map(_reply, stores[name].backups.remove_all()))

    @routes.post("/{name}/restore")
    def restore(name: str, body: bodies.RestoreRequest) -> bodies.SummaryReply:
        """Put one of the store's backups in its place. What was there is kept as another."""
        store = stores[name]
        for path in store.backups.paths():
            if str(path) == body.path:
                return {"summary": str(store.backups.restore(path))}
        raise NotFoundError(f"That is not the path of one of the backups of {name}.")

    @routes.post("/{name}/erase")
    def erase(name: str, body: bodies.EraseRequest, source: SourceName = None) -> bodies.EraseReply:
        """Delete records so that no trace of them is left in the store. This cannot be undone."""
        store = stores[name]
        with store.exclusively():
            ids = [store.records.get(unique_id, source).internal_id for unique_id in body.recordIds]
            change = store.records.erase(ids, flag_reader=StoreFlagReader())
            backups = store.backups.remove_all() if body.removeBackups else store.backups.all()
        return {"summary": change.summary, "backups": list(map(_reply, backups))}

    return routes


def _reply(backup: Backup) -> bodies.BackupReply:
    return {
        "path": str(backup.path),
        "time": backup.time,
        "user": backup.user,
        "encrypted": backup.encrypted,
        "state": backup.state,
    }
