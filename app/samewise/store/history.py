"""The log of changes, and the small values that front ends keep with the data."""

from __future__ import annotations

import getpass
import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.hashing import hash_texts
from samewise.store.results import Event
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# A change in bulk is logged without its IDs.
MOST_IDS_LOGGED = 1000


def user_and_time() -> dict[str, str]:
    """Who, and when."""
    try:
        user = getpass.getuser()
    except (KeyError, ImportError, OSError):
        user = ""
    return {"user": user, "time": datetime.now(UTC).isoformat(timespec="seconds")}


def log(
    transaction: Transaction,
    action: str,
    outcome: str = "",
    records: Iterable[int] = (),
    clusters: Iterable[int] = (),
) -> None:
    ids = {"records": list(records), "clusters": list(clusters)}
    event = {
        "key": transaction.next_numbers(schema.CHANGES, 1)[0],
        "action": action,
        "outcome": outcome,
        **user_and_time(),
    }
    event |= {name: own if len(own) <= MOST_IDS_LOGGED else [] for name, own in ids.items()}
    transaction.change(schema.HISTORY, added=schema.EVENT.rows([event]))


def events(transaction: Transaction, limit: int, before: int | None) -> list[Event]:
    """The latest first."""
    end = transaction.counter(schema.CHANGES) + 1
    end = min(end, before or end)
    rows: list[dict[str, Any]] = []
    while end > 1 and len(rows) < limit:
        start = max(1, end - limit + len(rows))
        rows += reversed(transaction.find(schema.HISTORY, np.arange(start, end)).to_pylist())
        end = start
    return [
        Event(
            row.pop("key"),
            records=tuple(row.pop("records")),
            clusters=tuple(row.pop("clusters")),
            **row,
        )
        for row in rows
    ]


def values(transaction: Transaction, name: str) -> dict[str, Any]:
    rows = transaction.find(schema.VALUES, _hashes([name])).sort_by("entry")
    return dict(
        zip(rows["entry"].to_pylist(), map(json.loads, rows["json"].to_pylist()), strict=True)
    )


def set_values(
    transaction: Transaction,
    name: str,
    entries: Mapping[str, Any],
    records: Mapping[str, Iterable[int]],
) -> None:
    key = _hashes([name])[0]
    removed: list[dict[str, Any]] = []
    added: list[dict[str, Any]] = []
    for item, (entry, value) in zip(_hashes(list(entries)), entries.items(), strict=True):
        if value is None:
            removed.append({"key": key, "item": item})
        else:
            tied = list(records.get(entry, ()))
            added.append(
                {
                    "key": key,
                    "item": item,
                    "entry": entry,
                    "json": json.dumps(value),
                    "records": tied,
                }
            )
    transaction.change(schema.VALUES, schema.VALUE.rows(removed), schema.VALUE.rows(added))


def forget(transaction: Transaction, erased: Ints, remaining: Ints) -> None:
    """Take the erased records out of the log, and drop the values that are tied to any record that is gone."""
    logged = transaction.all(schema.HISTORY)
    named = _naming(logged, is_in(_tied(logged), erased))
    gone, rest = set(erased.tolist()), []
    for event in named.to_pylist():
        if others := [record for record in event["records"] if record not in gone]:
            rest.append(
                event
                | {
                    "records": others,
                    "clusters": [one for one in event["clusters"] if one not in gone],
                }
            )
    transaction.change(schema.HISTORY, named, schema.EVENT.rows(rest))
    kept = transaction.all(schema.VALUES)
    transaction.change(schema.VALUES, _naming(kept, ~is_in(_tied(kept), remaining)))


def _tied(rows: Rows) -> Ints:
    return rows["records"].flatten().to_numpy()


def _naming(rows: Rows, marked: np.typing.NDArray[np.bool_]) -> Rows:
    return rows.take(np.unique(pc.list_parent_indices(rows["records"]).to_numpy()[marked]))


def _hashes(texts: list[str]) -> list[int]:
    return hash_texts(pa.array(texts, pa.string())).view(np.int64).tolist()
