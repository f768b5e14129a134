"""Bringing a store that an earlier version wrote up to date."""

from __future__ import annotations

from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store import history
from samewise.store.backups import back_up
from samewise.store.maintenance.rebuilding import rematch
from samewise.store.storage import migrations, schema
from samewise.store.storage.table_file import Storage
from samewise.store.storage.transaction import Transaction


def upgrade(storage: Storage, progress: Progress) -> None:
    """Back up, migrate and match again a store of an earlier format or standardiser.

    Its cluster IDs are kept. A store that is up to date is left alone.
    """
    database = storage.database
    file_format = database.header["format"]
    standardiser = database.header["standardiser"]
    if file_format == schema.FORMAT and standardiser == pipeline.STANDARDISER_VERSION:
        return

    database.check_writable()
    transaction = Transaction(migrations.migrate(storage.tables, file_format))
    rematch(transaction, progress)
    history.log(transaction, "upgrade")

    # The backup comes last, so that an upgrade that is cancelled while matching leaves none.
    back_up(database)
    storage.commit(transaction, progress)
