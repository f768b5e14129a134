"""A change to a store, in plain words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from samewise.core.wording import capital, counted, listed

if TYPE_CHECKING:
    from samewise.store.results import Change, Crossing

_ACTIONS = {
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
    "withdraw": "withdrew a decision",
    "confirm": "confirmed a decision",
    "settings": "changed the settings",
    "learn": "learned again",
    "build": "made the store",
    "passphrase": "set the passphrase",
    "upgrade": "upgraded the store",
}
_MOST_NAMED = 5


def action_words(action: str) -> str:
    verb, _, step = action.partition(" ")
    return f"{verb}: {action_words(step)}" if step else _ACTIONS.get(action, action)


def first_few(things: Iterable[object]) -> str:
    names = [str(thing) for thing in things]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} more"]
    return listed(names, "and") if names else ""


def moves_words(change: Change) -> str:
    """Return a sentence on how many records got another cluster ID."""
    return f"{counted(int(change.moves.records.sum()), 'record')} changed cluster."


def outcome_words(change: Change) -> str:
    """What became of the record that was added, edited or deleted, or else the change's summary."""
    was, now = change.before.record, change.after.record
    if now is None:
        return (
            f"{was.unique_id} is gone from cluster {was.cluster_id}."
            if was
            else f"{capital(change.summary)}."
        )
    own, remaining = now.cluster_id, {cluster.id for cluster in change.after.clusters}
    retired = first_few(
        cluster.id for cluster in change.before.clusters if cluster.id not in remaining
    )
    words = {
        "new": f"matches no other record, and is the new cluster {own}",
        "joined": f"joined cluster {own}",
        "merged": f"brought clusters together as cluster {own}"
        + f", which takes in {retired}" * bool(retired),
        "moved": f"moved to cluster {own}",
        "split": f"no longer holds its cluster together, and is in cluster {own}",
    }
    return f"{now.unique_id} {words.get(change.outcome, f'stays in cluster {own}')}."


def _crossed(crossing: Crossing) -> str:
    """Say what follows from a block crossing its limit."""
    key = f"the key “{crossing.key}”"
    limit = f"its limit of {crossing.limit:,}"
    over = f"{crossing.size_after:,} records now share a value of {key}. That is over {limit}"
    if crossing.skipped:
        return f"{over}, so this key no longer brings them together."
    if crossing.split:
        return f"{over}, so they are split by more of the record and compared part by part."
    return f"A block of {key} is within {limit} again, so its records are compared."


def side_effects(change: Change) -> list[str]:
    """What a user should know of, and might not expect."""
    lines = [_crossed(crossing) for crossing in change.crossings[:_MOST_NAMED]]
    if more := len(change.crossings) - len(lines):
        lines.append(f"{more:,} more crossed their limits.")
    if change.suspended:
        lines.append(
            "A record that no longer matches its former self has its decisions suspended, until they are confirmed "
            f"on the Review page: {first_few(f'“{one}”' for one in change.suspended)}."
        )
    return lines
