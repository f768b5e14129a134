"""The `samewise store` commands that add, change and remove records."""

from typing import Annotated

from samewise.cli.common_options import RemoveBackupsFlag, SourceOption, StoreArgument
from samewise.cli.parameters import argument
from samewise.cli.parsers import Assignment, parse_assignment
from samewise.cli.passphrases import open_store
from samewise.cli.store_printing import print_backups_left, print_change
from samewise.cli.terminal import print_message, terminal_progress


def put(
    store_path: StoreArgument,
    values: Annotated[
        list[Assignment],
        argument("COLUMN=VALUE...", "The record's values.", parser=parse_assignment),
    ],
    source: SourceOption = None,
) -> None:
    """Add a record, or update the one with its unique ID."""
    with open_store(store_path) as store:
        print_change(store, store.records.put(dict(values), source))


def delete(
    store_path: StoreArgument,
    unique_id: Annotated[str, argument("UNIQUE_ID", "The record to delete.")],
    source: SourceOption = None,
) -> None:
    """Delete a record."""
    from samewise.jobs.refresh.flags import StoreFlagReader

    with open_store(store_path) as store:
        print_change(store, store.records.delete(unique_id, source, flag_reader=StoreFlagReader()))


def erase(
    store_path: StoreArgument,
    unique_ids: Annotated[
        tuple[str, ...],
        argument("UNIQUE_ID...", "With none, it clears out the records deleted earlier."),
    ] = (),
    remove_backups: RemoveBackupsFlag = False,
    source: SourceOption = None,
) -> None:
    """Delete records so that no trace of them is left in the store."""
    from samewise.jobs.refresh.flags import StoreFlagReader

    with open_store(store_path) as store:
        internal_ids = [
            store.records.get(unique_id, source).internal_id for unique_id in unique_ids
        ]
        with terminal_progress() as progress:
            change = store.records.erase(internal_ids, progress, flag_reader=StoreFlagReader())
        print_change(store, change)
        if not unique_ids:
            print_message(
                "The store does not have their values, so it could not look for them in notes. "
                f'To read the notes: samewise store decisions "{store.path}"'
            )
        print_message(
            "A refresh adds a record again if its source still holds it, so remove them there too."
        )

        print_backups_left(store, remove_backups, "Backups may still hold them:")
