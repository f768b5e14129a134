"""The log of a store's changes. It holds IDs, times and users' names, but no record values."""

from __future__ import annotations

import getpass
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.store.results import Event
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# A change to more records or clusters than this is logged without their IDs.
MOST_IDS_LOGGED = 1000


def user_and_time() -> dict[str, str]:
    """Return the "user" and "time" fields for a change that is being made."""
    try:
        user = getpass.getuser()
    except (KeyError, ImportError, OSError):
        # A process in a container may have no user name.
        user = ""
    return {"user": user, "time": datetime.now(UTC).isoformat(timespec="seconds")}


def log(
    transaction: Transaction,
    action: str,
    outcome: str = "",
    records: Iterable[int] = (),
    clusters: Iterable[int] = (),
) -> None:
    """Add an event to the log, with the IDs of the records and clusters that it concerns."""
    (number,) = transaction.next_numbers(schema.CHANGES, 1)
    event = {
        "key": number,
        "action": action,
        "outcome": outcome,
        "records": _ids_to_log(records),
        "clusters": _ids_to_log(clusters),
        **user_and_time(),
    }
    transaction.change(schema.HISTORY, added=schema.EVENT.rows([event]))


def _ids_to_log(ids: Iterable[int]) -> list[int]:
    listed = list(ids)
    return listed if len(listed) <= MOST_IDS_LOGGED else []


def events(transaction: Transaction, limit: int, before: int | None) -> list[Event]:
    """Return up to `limit` events, the latest first, from those numbered below `before`."""
    end = transaction.counter(schema.CHANGES) + 1
    if before:
        end = min(end, before)

    # Erasing leaves gaps in the numbers, so one range of them may not hold enough events.
    rows: list[dict[str, Any]] = []
    while end > 1 and len(rows) < limit:
        still_wanted = limit - len(rows)
        start = max(1, end - still_wanted)
        found = transaction.find(schema.HISTORY, np.arange(start, end))
        rows += reversed(found.to_pylist())
        end = start
    return [_event(row) for row in rows]


def _event(row: dict[str, Any]) -> Event:
    return Event(
        number=row["key"],
        time=row["time"],
        user=row["user"],
        action=row["action"],
        outcome=row["outcome"],
        records=tuple(row["records"]),
        clusters=tuple(row["clusters"]),
    )


def forget(transaction: Transaction, erased: Ints, remaining: Ints) -> None:
    """Take the erased records out of the log, and drop the values about records that are gone.

    `remaining` are the internal IDs of all the records that the store still holds.
    """
    _remove_from_log(transaction, erased)
    transaction.change(schema.REGROUPED, removed=transaction.find(schema.REGROUPED, erased))

    for table in (schema.VALUES, schema.CHECKED):
        rows = transaction.all(table)
        is_gone = ~is_in(_mentioned_records(rows), remaining)
        transaction.change(table, removed=_rows_mentioning(rows, is_gone))


def _remove_from_log(transaction: Transaction, erased: Ints) -> None:
    """Take these IDs out of every event. An event that was about nothing else is dropped."""
    all_events = transaction.all(schema.HISTORY)
    is_erased = is_in(_mentioned_records(all_events), erased)
    affected = _rows_mentioning(all_events, is_erased)

    erased_ids = set(erased.tolist())
    rewritten = []
    for event in affected.to_pylist():
        records = [record for record in event["records"] if record not in erased_ids]
        # A cluster's ID is usually the internal ID of one of its records.
        clusters = [cluster for cluster in event["clusters"] if cluster not in erased_ids]
        if records:
            rewritten.append(event | {"records": records, "clusters": clusters})
    transaction.change(schema.HISTORY, affected, schema.EVENT.rows(rewritten))


def _mentioned_records(rows: Rows) -> Ints:
    """Return the lists in the rows' "records" field, joined into one array."""
    return rows["records"].flatten().to_numpy()


def _rows_mentioning(rows: Rows, mask: Bools) -> Rows:
    """Return the rows that hold any of the `_mentioned_records` that the mask picks."""
    row_of_mention = pc.list_parent_indices(rows["records"]).to_numpy()
    return rows.take(np.unique(row_of_mention[mask]))
