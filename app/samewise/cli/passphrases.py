"""Getting a store's passphrase from the environment or the user, and opening a store with it."""

from __future__ import annotations

import getpass
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.store_printing import print_notices
from samewise.cli.terminal import print_message
from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.store.store import Store

PASSPHRASE_VARIABLE = "SAMEWISE_PASSPHRASE"
NEW_PASSPHRASE_VARIABLE = "SAMEWISE_NEW_PASSPHRASE"


def open_store(path: Path) -> Store:
    """Open a store, and unlock it if it is encrypted."""
    from samewise.store.store import Store

    store = Store.open(path)
    try:
        if store.locked:
            passphrase = os.environ.get(PASSPHRASE_VARIABLE)
            store.unlock(passphrase or _ask(f"Passphrase for {store.name}: ", PASSPHRASE_VARIABLE))
    except BaseException:
        store.close()
        raise
    print_notices(store)
    return store


def new_passphrase(variable: str) -> str:
    """Return the passphrase in this environment variable, or else one that the user types twice."""
    if os.environ.get(variable):
        return os.environ[variable]

    print_message("A lost passphrase cannot be recovered, and nor can the store.")
    passphrase = _ask("New passphrase: ", variable)
    if _ask("The same again: ", variable) != passphrase:
        raise SamewiseError("The two passphrases differ. Nothing was changed.")
    return passphrase


def passphrase_if_known() -> str:
    """Return the passphrase from the environment or a prompt, or "" if there is none."""
    passphrase = os.environ.get(PASSPHRASE_VARIABLE, "")
    if passphrase or not sys.stdin.isatty():
        return passphrase
    return _ask("The store's present passphrase (Enter if it is lost): ", PASSPHRASE_VARIABLE)


def _ask(prompt: str, variable: str) -> str:
    """Ask for a passphrase. If there is no terminal, tell the user to set the variable."""
    if not sys.stdin.isatty():
        raise SamewiseError(
            f"A passphrase is needed, and there is no terminal to ask at. Set {variable}."
        )
    try:
        return getpass.getpass(prompt)
    except EOFError:
        raise SamewiseError("No passphrase was typed. Nothing was changed.") from None
