"""The sentences that describe a change to a store."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from samewise.core.wording import capital, counted, listed
from samewise.store.flag_transfers import transfer_lines

if TYPE_CHECKING:
    from samewise.store.results import Change, Crossing, Record

_MAX_LISTED = 5


def local_time(time: str) -> str:
    """Return a stored time as the user's own clock showed it."""
    return f"{datetime.fromisoformat(time).astimezone():%d %b %Y %H:%M}"


def first_few(items: Iterable[object]) -> str:
    """Return a short list such as "a, b, c, d and 7 more", or "" if there are no items."""
    names = [str(item) for item in items]
    if not names:
        return ""
    if len(names) > _MAX_LISTED:
        first_names = names[: _MAX_LISTED - 1]
        names = [*first_names, f"{len(names) - len(first_names):,} more"]
    return listed(names, "and")


def describe_moves(change: Change) -> str:
    """Return a sentence on how many records got another cluster ID."""
    moved = int(change.moves.records.sum())
    return f"{counted(moved, 'record')} changed cluster."


def describe_outcome(change: Change) -> str:
    """Return a sentence on the record that was added, edited or deleted, or else the summary."""
    before = change.before.record
    after = change.after.record
    if after:
        return f"{after.unique_id} {_describe_placement(change, after)}."
    if before:
        return f"{before.unique_id} is gone from cluster {before.cluster_id}."
    return f"{capital(change.summary)}."


def _describe_placement(change: Change, record: Record) -> str:
    """Return the rest of a sentence on which cluster a record has ended up in."""
    cluster = f"cluster {record.cluster_id}"
    phrase_for_outcome = {
        "new": f"matches no other record, and is the new {cluster}",
        "joined": f"joined {cluster}",
        "merged": f"brought clusters together as {cluster}",
        "moved": f"moved to {cluster}",
        "split": f"no longer holds its cluster together, and is in {cluster}",
    }
    phrase = phrase_for_outcome.get(change.outcome, f"stays in {cluster}")

    retired_ids = _retired_cluster_ids(change)
    if change.outcome == "merged" and retired_ids:
        phrase += f", which takes in {first_few(retired_ids)}"
    return phrase


def _retired_cluster_ids(change: Change) -> list[int]:
    remaining_ids = {cluster.id for cluster in change.after.clusters}
    return [cluster.id for cluster in change.before.clusters if cluster.id not in remaining_ids]


def side_effects(change: Change) -> list[str]:
    """Return a sentence for each effect of a change that the user might not expect."""
    sentences = [_describe_crossing(crossing) for crossing in change.crossings[:_MAX_LISTED]]
    unlisted = len(change.crossings) - len(sentences)
    if unlisted:
        sentences.append(f"{unlisted:,} more crossed their limits.")

    if change.suspended:
        decisions = first_few(f"“{decision}”" for decision in change.suspended)
        sentences.append(
            "A record that no longer matches its former self has its decisions suspended, "
            f"until they are confirmed on the Review page: {decisions}."
        )
    if change.blanked_notes:
        notes = counted(change.blanked_notes, "note")
        sentences.append(f"Its values were blanked in {notes} about other records.")
    return sentences + transfer_lines(change.flag_transfers)


def _describe_crossing(crossing: Crossing) -> str:
    """Say what follows from a block crossing its limit."""
    key = f"the key “{crossing.key}”"
    limit = f"its limit of {crossing.limit:,}"
    over = f"{crossing.size_after:,} records now share a value of {key}. That is over {limit}"
    if crossing.skipped:
        return f"{over}, so this key no longer brings them together."
    if crossing.split:
        return f"{over}, so they are split by more of the record and compared part by part."
    return f"A block of {key} is within {limit} again, so its records are compared."
