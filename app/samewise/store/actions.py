"""The words for each action in a store's log."""

from __future__ import annotations

_PHRASE_FOR_ACTION = {
    "add": "added a record",
    "update": "edited a record",
    "delete": "deleted a record",
    "erase": "erased records",
    "refresh": "refreshed from a file",
    "same": "decided the same",
    "different": "decided different",
    "split": "split a cluster",
    "move": "moved a record",
    "merge": "merged clusters",
    "tick": "ticked clusters as checked",
    "untick": "took ticks off clusters",
    "withdraw": "withdrew a decision",
    "confirm": "confirmed a decision",
    "settings": "changed the settings",
    "source": "added a source",
    "column": "added a column",
    "learn": "learned again",
    "build": "made the store",
    "passphrase": "set the passphrase",
    "upgrade": "upgraded the store",
}


def describe_action(action: str) -> str:
    """Return a phrase for an action in the log. For "undo add", it is "undo: added a record"."""
    verb, _, earlier_action = action.partition(" ")
    if earlier_action:
        return f"{verb}: {describe_action(earlier_action)}"
    return _PHRASE_FOR_ACTION.get(action, action)
