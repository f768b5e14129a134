"""The `samewise store` commands that back up, restore and encrypt a store."""

from pathlib import Path
from typing import Annotated

from samewise.cli.common_options import RemoveBackupsFlag, StoreArgument
from samewise.cli.parameters import flag, path_argument, path_option
from samewise.cli.passphrases import (
    NEW_PASSPHRASE_VARIABLE,
    new_passphrase,
    open_store,
    passphrase_if_known,
)
from samewise.cli.store_printing import print_backups_left, print_notices
from samewise.cli.terminal import print_message, print_result, terminal_progress


def backup(
    store_path: StoreArgument,
    destination: Annotated[Path | None, path_option("--to", "FILE", "Where to put it.")] = None,
) -> None:
    """Make a backup, beside the store unless told where."""
    from samewise.store.store import Store

    # A backup is a copy of the file, so it needs no passphrase.
    with Store.open(store_path) as store:
        print_notices(store)
        print_result(str(store.backups.create(destination)))


def backups(
    store_path: StoreArgument,
    remove: Annotated[bool, flag("--remove", "Remove them all.")] = False,
) -> None:
    """List every backup that was made of a store, wherever it went."""
    from samewise.store.store import Store

    with Store.open(store_path) as store:
        print_notices(store)
        if not store.backups.all():
            print_message(f"{store.name} has no backups.")
        elif remove:
            print_backups_left(store, remove, "These were not removed:")
        else:
            for found in store.backups.all():
                print_result(f"{found.time}  {found.user}  {found}")


def restore(
    store_path: StoreArgument,
    backup_path: Annotated[Path, path_argument("BACKUP", "The backup to put in its place.")],
) -> None:
    """Put a backup in the place of a store. What was there is kept as another backup."""
    from samewise.store import restoring

    restored = restoring.restore(backup_path, store_path, passphrase_if_known, _passphrase_to_keep)
    print_result(str(restored))


def passphrase(store_path: StoreArgument, remove_backups: RemoveBackupsFlag = False) -> None:
    """Change the passphrase, or encrypt a plain store."""
    with open_store(store_path) as store:
        was_encrypted = store.encrypted
        chosen = new_passphrase(NEW_PASSPHRASE_VARIABLE)
        with terminal_progress() as progress:
            store.change_passphrase(chosen, progress)

        if was_encrypted:
            print_message(f"{store.name} has its new passphrase.")
        else:
            print_message(f"{store.name} is now encrypted. A lost passphrase cannot be recovered.")
        print_backups_left(store, remove_backups, "It does not protect these backups:")


def _passphrase_to_keep() -> str:
    print_message("The backup is not encrypted, and the store was. It needs a passphrase.")
    return new_passphrase(NEW_PASSPHRASE_VARIABLE)
