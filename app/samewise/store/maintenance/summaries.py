"""What a change did, in a few words that hold no record values. The change log keeps them."""

from __future__ import annotations

import numpy as np

from samewise.core.wording import counted
from samewise.store.results import Change, Moves, Outcome
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.transaction import Transaction

_REGROUPINGS = {
    Outcome.MERGED: "clusters merged",
    Outcome.SPLIT: "clusters split",
    Outcome.MOVED: "clusters merged and split",
}


def summarise(change: Change, transaction: Transaction) -> str:
    """Return a phrase that says what the change, which is worked out in this draft, does."""
    old = change.before.record
    new = change.after.record
    if old and new:
        return _update_words(
            change, sum(old.values[column] != value for column, value in new.values.items())
        )
    if old or new:
        return str(change.outcome)

    counts = [*_record_counts(change, transaction), *_decision_counts(transaction)]
    phrases = [", ".join(counts), _cluster_words(change)]
    return "; ".join(filter(None, phrases)) or "no record got another cluster ID"


def moved_records(moves: Moves) -> int:
    """Return how many records got another cluster ID, apart from those that came or went."""
    return int(moves.records[(moves.old > 0) & (moves.new > 0)].sum())


def _update_words(change: Change, changed_values: int) -> str:
    if not changed_values:
        return "unchanged, as the record had these values already"
    cluster = "its cluster is unchanged" if change.outcome is Outcome.UNCHANGED else change.outcome
    return f"{counted(changed_values, 'value')} changed; {cluster}"


def _record_counts(change: Change, transaction: Transaction) -> list[str]:
    nobody = np.empty(0, np.int64)
    edits = [edit for edit in transaction.edits if edit.table.startswith(schema.RECORDS)]
    old_ids = union(nobody, *(edit.removed["key"].to_numpy() for edit in edits))
    new_ids = union(nobody, *(edit.added["key"].to_numpy() for edit in edits))
    updated = int(is_in(old_ids, new_ids).sum())
    if change.action == "erase":
        return [
            f"{counted(len(old_ids), 'record')} erased"
            if len(old_ids)
            else "the records deleted earlier were erased"
        ]

    counts = {
        "added": len(new_ids) - updated,
        "updated": updated,
        "deleted": len(old_ids) - updated,
    }
    phrases = [f"{counted(count, 'record')} {verb}" for verb, count in counts.items() if count]
    if not phrases and change.action.endswith("refresh"):
        return ["no record changed"]
    return phrases


def _decision_counts(transaction: Transaction) -> list[str]:
    # For each pair that the change touches: None if its decision goes, else whether it is suspended.
    suspended: dict[tuple[int, int], bool | None] = {}
    for edit in transaction.edits:
        if edit.table == schema.DECISIONS:
            for row in edit.removed.to_pylist():
                suspended[row["key"], row["item"]] = None
            for row in edit.added.to_pylist():
                suspended[row["key"], row["item"]] = row["suspended"]

    # A decision is stored under both of its records, and counts once.
    states = [state for (record, other), state in suspended.items() if record < other]
    counts = {
        "recorded": states.count(False),
        "suspended": states.count(True),
        "withdrawn": states.count(None),
    }
    return [f"{counted(count, 'decision')} {verb}" for verb, count in counts.items() if count]


def _cluster_words(change: Change) -> str:
    moved = moved_records(change.moves)
    if not moved:
        return ""
    words = f"{counted(moved, 'record')} got another cluster ID"
    return (
        f"{_REGROUPINGS[change.outcome]}, and {words}" if change.outcome in _REGROUPINGS else words
    )
