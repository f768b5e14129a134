"""The methods of a Python user's store that look after it as a whole."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.jobs.runner import Given, Runner
from samewise.python_api.arguments import checked
from samewise.python_api.functions import advice_for_python, job_of
from samewise.python_api.options import Tags, tagged_columns
from samewise.python_api.tables import FilePath, Tables, absolute_path, inputs_of
from samewise.python_api.values import id_text
from samewise.store.backups import Backup
from samewise.store.results import RulesetVersion
from samewise.store.store import Store as OpenStore


class StoreAdministration:
    """The base of `Store`: backups, erasing, new sources and columns, and versions of rulesets."""

    def __init__(self, store: OpenStore) -> None:
        self._store = store

    @checked
    def backup(self, to: FilePath | None = None) -> Path:
        """Make a backup, beside the store unless told where, and return its path."""
        return self._store.backups.create(absolute_path(to) if to else None)

    def backups(self) -> list[Backup]:
        """Return every backup that was made of the store, wherever it went, the oldest first."""
        return self._store.backups.all()

    def remove_backups(self) -> list[Backup]:
        """Remove all the backups. Return them, each with the `state` "removed" or why it is not."""
        return self._store.backups.remove_all()

    @checked
    def erase(self, record_ids: list[str | int], source: str | None = None) -> list[Backup]:
        """Delete records so that no trace of them, or of those deleted earlier, is in the store.

        Return the backups, which may still hold them: see `remove_backups`.
        """
        records = self._store.records
        ids = [records.get(id_text(record_id), source).internal_id for record_id in record_ids]
        records.erase(ids, flag_reader=StoreFlagReader())
        return self.backups()

    @checked
    def change_passphrase(self, passphrase: str) -> list[Backup]:
        """Encrypt the store, or change its passphrase. Return the backups, which do not change."""
        self._store.change_passphrase(passphrase)
        return self.backups()

    @checked
    def add_source(
        self, name: str, table: Tables, *, tags: Tags | None = None, skip_rejected: bool = False
    ) -> None:
        """Add a table or a file as a new source, keeping the cluster IDs and decisions.

        `tags` and `skip_rejected` are as for `build`.
        """
        inputs = inputs_of(table)
        if len(inputs) != 1:
            raise SamewiseError("Add one source at a time.")
        job = job_of(inputs, None, self._store.context.country, skip_rejected)
        with advice_for_python():
            (source,) = Runner(job, given=Given(tags=tagged_columns(tags))).read().sources
            self._store.sources.add(replace(source, name=name), skip_rejected=skip_rejected)

    @checked
    def add_column(self, column: str, source: str | None = None, *, tag: str | None = None) -> None:
        """Add a blank column to a source. A `tag`, such as "phone:mobile", has it matched on."""
        if not tag:
            self._store.sources.add_column(column, source)
            return
        (tagged,) = tagged_columns({column: tag})
        self._store.sources.add_column(column, source, tag=tagged.tag, group=tagged.group)

    def ruleset_versions(self) -> list[RulesetVersion]:
        """Return every ruleset that has been applied, with its `number`, `time` and `user`."""
        return self._store.rulesets.versions()

    @checked
    def restore_ruleset(self, number: int) -> None:
        """Apply one of the `ruleset_versions` again, keeping the cluster IDs and decisions."""
        self._store.rulesets.restore(number)
