"""`store.upgrades`: what changed when a later version of Samewise first opened the store."""

from __future__ import annotations

from samewise.store.reading import LoadedRecords
from samewise.store.results import Regrouped, Upgrade
from samewise.store.shared_state import SharedState
from samewise.store.storage import schema


class StoreUpgrades:
    """The record of a store's latest upgrade, which stays in the store until the next one."""

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    @property
    def on_opening(self) -> Upgrade | None:
        """The upgrade that was made since the store was opened, if there was one."""
        return self._shared.upgrade

    def latest(self) -> Upgrade | None:
        """Return a summary of the latest upgrade, or None if the store has had none."""
        with self._shared.transaction() as (_, config):
            return config.upgrade

    def regrouped(self) -> Regrouped:
        """Return the records of each cluster that the upgrade changed, unless deleted since."""
        with self._shared.transaction() as (transaction, config):
            rows = transaction.all(schema.REGROUPED)
            loaded = LoadedRecords(transaction, config, rows["key"])

        places = rows["key"].searchsorted(loaded.ids)
        return Regrouped(loaded.records, loaded.ids, rows["old"][places], rows["new"][places])
