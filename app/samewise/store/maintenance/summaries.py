"""What a change did, in a few words that hold no record values. The change log keeps them."""

from __future__ import annotations

from collections import Counter

import numpy as np

from samewise.core.wording import counted
from samewise.store.flag_transfers import Fate
from samewise.store.results import Change, Moves, Outcome, Record
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.transaction import Transaction

_REGROUPINGS = {
    Outcome.MERGED: "clusters merged",
    Outcome.SPLIT: "clusters split",
    Outcome.MOVED: "clusters merged and split",
}


def summarise(change: Change, transaction: Transaction) -> str:
    """Return a phrase that says what a change does, given the transaction that holds it."""
    phrase = _main_phrase(change, transaction)
    if change.blanked_notes:
        phrase += f"; the erased values were blanked in {counted(change.blanked_notes, 'note')}"
    carried = [transfer for transfer in change.flag_transfers if transfer.fate is Fate.CARRIED]
    if carried:
        return f"{phrase}; the flags of {counted(len(carried), 'record')} were carried over"
    return phrase


def moved_records(moves: Moves) -> int:
    """Return how many records got another cluster ID, apart from those that came or went."""
    return int(moves.records[(moves.old > 0) & (moves.new > 0)].sum())


def _main_phrase(change: Change, transaction: Transaction) -> str:
    old = change.before.record
    new = change.after.record
    if old and new:
        return _update_phrase(old, new, change.outcome)
    if old or new:
        return str(change.outcome)

    counts = [*_record_counts(change.action, transaction), *_decision_counts(change, transaction)]
    phrases = [", ".join(counts), _cluster_phrase(change)]
    return "; ".join(filter(None, phrases)) or "no record got another cluster ID"


def _update_phrase(old: Record, new: Record, outcome: Outcome) -> str:
    changed = [column for column, value in new.values.items() if value != old.values[column]]
    if not changed:
        return "unchanged, as the record had these values already"

    values = f"{counted(len(changed), 'value')} changed"
    if outcome is Outcome.UNCHANGED:
        return f"{values}; its cluster is unchanged"
    return f"{values}; {outcome}"


def _record_counts(action: str, transaction: Transaction) -> list[str]:
    """Return phrases that count the records that are added, updated and deleted."""
    old_ids = np.empty(0, np.int64)
    new_ids = np.empty(0, np.int64)
    for edit in transaction.edits:
        if edit.table.startswith(schema.RECORDS):
            old_ids = union(old_ids, edit.removed["key"].to_numpy())
            new_ids = union(new_ids, edit.added["key"].to_numpy())
    updated = int(is_in(old_ids, new_ids).sum())
    deleted = len(old_ids) - updated

    if action == "erase":
        if not deleted:
            return ["the records deleted earlier were erased"]
        return _counts("record", erased=deleted, updated=updated)

    phrases = _counts("record", added=len(new_ids) - updated, updated=updated, deleted=deleted)
    # The action may also be "undo refresh" or "redo refresh".
    if not phrases and action.endswith("refresh"):
        return ["no record changed"]
    return phrases


def _decision_counts(change: Change, transaction: Transaction) -> list[str]:
    """Return phrases that count the decisions that are recorded, suspended and withdrawn."""
    last_fate = {}
    for edit in transaction.edits:
        if edit.table == schema.DECISIONS:
            for row in edit.removed.to_pylist():
                last_fate[row["key"], row["item"]] = "withdrawn"
            for row in edit.added.to_pylist():
                fate = "suspended" if row["suspended"] else "recorded"
                if change.action == "erase":
                    # Erasing writes a decision again only to blank something in its note.
                    fate = "kept"
                last_fate[row["key"], row["item"]] = fate

    # A decision is stored under both of its records, and counts once.
    fates = Counter(fate for (first, second), fate in last_fate.items() if first < second)
    return _counts(
        "decision",
        recorded=fates["recorded"],
        suspended=fates["suspended"],
        withdrawn=fates["withdrawn"],
    )


def _counts(noun: str, **count_by_verb: int) -> list[str]:
    """Return a phrase such as "2 records added" for each count that is not zero."""
    return [f"{counted(count, noun)} {verb}" for verb, count in count_by_verb.items() if count]


def _cluster_phrase(change: Change) -> str:
    moved = moved_records(change.moves)
    if not moved:
        return ""

    phrase = f"{counted(moved, 'record')} got another cluster ID"
    if change.outcome in _REGROUPINGS:
        return f"{_REGROUPINGS[change.outcome]}, and {phrase}"
    return phrase
