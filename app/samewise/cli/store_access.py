"""Opening a store from the command line, and telling what was done to it."""

from __future__ import annotations

import getpass
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.terminal import printable, say
from samewise.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.store.results import Change, Cluster
    from samewise.store.store import Store

PASSPHRASE = "SAMEWISE_PASSPHRASE"
NEW_PASSPHRASE = "SAMEWISE_NEW_PASSPHRASE"
_MEMBERS_SHOWN = 10


def new_passphrase(variable: str = PASSPHRASE) -> str:
    """From the environment, or else typed twice."""
    if given := os.environ.get(variable):
        return given
    say("A lost passphrase cannot be recovered, and nor can the store.")
    passphrase = _ask("New passphrase: ", variable)
    if _ask("The same again: ", variable) != passphrase:
        raise SamewiseError("The two passphrases differ. Nothing was changed.")
    return passphrase


def passphrase_if_known() -> str:
    """Or blank."""
    if (given := os.environ.get(PASSPHRASE, "")) or not sys.stdin.isatty():
        return given
    return getpass.getpass("The store's present passphrase, so that no ID is issued twice (Enter if it is lost): ")


def open_store(path: Path) -> Store:
    """Unlocked, if it is encrypted."""
    from samewise.store.store import Store

    store = Store.open(path)
    try:
        if store.locked:
            store.unlock(os.environ.get(PASSPHRASE) or _ask(f"Passphrase for {store.name}: ", PASSPHRASE))
    except BaseException:
        store.close()
        raise
    return store


def show(text: str) -> None:
    print(printable(text))


def show_change(change: Change) -> None:
    """Print what a change did, the clusters before and after it, and its side effects."""
    show(f"{change.action.capitalize()}: {change.summary}")
    for label, state in (("before", change.before), ("after", change.after)):
        for cluster in state.clusters:
            show(f"  {label:<7}{cluster_line(cluster)}")
    show_side_effects(change)


def show_side_effects(change: Change) -> None:
    """Print the blocks that crossed their limits, and the decisions that are no longer in force."""
    for crossing in change.crossings:
        now = "is within its limit again"
        if crossing.skipped:
            now = "is now over its limit, and skipped"
        elif crossing.split:
            now = "is now over its limit, and split"
        say(f'A block of {crossing.size_after:,} records under the key "{crossing.key}" {now}.')
    for decision in change.withdrawn:
        say(f"Withdrawn: {decision}.")
    for decision in change.suspended:
        say(f"Suspended until it is confirmed: {decision}.")


def cluster_line(cluster: Cluster) -> str:
    ids = [member.unique_id for member in cluster.members[:_MEMBERS_SHOWN]]
    more = f" and {len(cluster.members) - len(ids):,} more" if len(cluster.members) > len(ids) else ""
    return f"cluster {cluster.id} ({level_name(cluster.status)}): {', '.join(ids)}{more}"


def level_name(status: int) -> str:
    from samewise.rules.plan import LEVEL_NAMES

    return (*LEVEL_NAMES, "alone")[status]


def _ask(prompt: str, variable: str) -> str:
    if not sys.stdin.isatty():
        raise SamewiseError(f"A passphrase is needed, and there is no terminal to ask at. Set {variable}.")
    return getpass.getpass(prompt)
