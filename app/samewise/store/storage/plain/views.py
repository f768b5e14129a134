"""The views through which any DuckDB client reads a plain store: see `docs/store-queries.md`.

They hold no rows of their own, so they cannot fall out of step with the store.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from samewise.core.naming import unused_name
from samewise.core.tags import Tag
from samewise.rules.language.plan import NO_MATCH
from samewise.store.storage import schema
from samewise.store.storage.connections import INTERNAL, Connection, literal, quoted
from samewise.store.storage.plain.sql_tables import sql_name
from samewise.store.storage.rows import Rows

# The columns that `records` has after the user's.
_ADDED_COLUMNS = ("cluster_id", "match_status", "source_name", "internal_id")
_METADATA = sql_name(schema.METADATA)
_MEMBERS = f"{INTERNAL}.members"

# The columns that name the two records of a pair, whose rows in _MEMBERS are `a` and `b`.
_PAIR_COLUMNS = """
    a.unique_id AS left_id, b.unique_id AS right_id,
    a.source_name AS left_source, b.source_name AS right_source,
    a.internal_id AS left_internal_id, b.internal_id AS right_internal_id
"""
# Times are stored in UTC. A type with a zone would need extensions in some clients.
_TIME = "CAST(left(stored.time, 19) AS TIMESTAMP) AS time"

# A match is stored under both of its groups of copies, and holds for all of their records.
_MATCHES = f"""
    SELECT {_PAIR_COLUMNS}, stored.level, stored.score, a.cluster_id = b.cluster_id AS same_cluster
    FROM {sql_name(schema.MATCHES)} AS stored
    JOIN {_MEMBERS} AS a ON a.form = stored.key
    JOIN {_MEMBERS} AS b ON b.form = stored.item
    WHERE a.internal_id < b.internal_id AND stored.level < {NO_MATCH}
"""
_DECISIONS = f"""
    SELECT {_PAIR_COLUMNS}, CASE WHEN stored.same THEN 'same' ELSE 'different' END AS verdict,
        stored.suspended, stored.note, stored."user" AS user_name, {_TIME}
    FROM {sql_name(schema.DECISIONS)} AS stored
    JOIN {_MEMBERS} AS a ON a.internal_id = stored.key
    JOIN {_MEMBERS} AS b ON b.internal_id = stored.item
    WHERE stored.key < stored.item
"""
_HISTORY = f"""
    SELECT stored.key AS number, {_TIME}, stored."user" AS user_name, stored.action,
        stored.outcome, stored.records AS internal_ids, stored.clusters AS cluster_ids
    FROM {sql_name(schema.HISTORY)} AS stored
"""


def create_views(connection: Connection, settings: Rows) -> None:
    """Create the views in a new file, given the rows of the store's table of settings."""
    sources = json.loads(settings["content"][0].as_py())["sources"]
    columns = [column for source in sources for column in source["columns"]]
    # As in an export, the user's columns keep their names, and an added one gives way.
    added = [unused_name(name, columns) for name in _ADDED_COLUMNS]
    names = _view_column_names(columns, added)

    records = [_records_of(index, source, names, added) for index, source in enumerate(sources)]
    members = [_members_of(index, source) for index, source in enumerate(sources)]
    views = {
        _MEMBERS: " UNION ALL ".join(members),
        "records": " UNION ALL ".join(records),
        "matches": _MATCHES,
        "decisions": _DECISIONS,
        "history": _HISTORY,
    }
    for name, query in views.items():
        connection.execute(f"CREATE VIEW {name} AS {query}")


def _view_column_names(columns: Sequence[str], added: Sequence[str]) -> dict[str, str]:
    """Return the name in `records` of each of the user's columns, in their order.

    DuckDB ignores the case of names. So a column gets a number after its name if that differs
    only in case from an earlier column's. `added` are the names of the view's further columns.
    """
    # SQL has no way to write a name that is empty or holds a null character.
    wanted = {column: column.replace("\0", " ") or "column" for column in columns}

    # All the names that are free are taken first, so that no numbered name displaces one.
    names = {}
    taken = set(added)
    for column, name in wanted.items():
        if name.casefold() not in taken:
            names[column] = name
            taken.add(name.casefold())

    for column, name in wanted.items():
        if column not in names:
            names[column] = unused_name(name, taken)
            taken.add(names[column])
    return {column: names[column] for column in wanted}


def _records_of(
    index: int, source: dict[str, Any], names: dict[str, str], added: Sequence[str]
) -> str:
    """Return the query for one source's part of `records`. A column that it lacks is null."""
    fields = {column: quoted(str(place)) for place, column in enumerate(source["columns"])}
    selected = []
    for column, name in names.items():
        value = f"stored.{fields[column]}" if column in fields else "CAST(NULL AS VARCHAR)"
        selected.append(f"{value} AS {quoted(name)}")

    added_values = ("metadata.cluster", "metadata.status", literal(source["name"]), "stored.key")
    for value, name in zip(added_values, added, strict=True):
        selected.append(f"{value} AS {quoted(name)}")
    return f"SELECT {', '.join(selected)} {_from_source(index)}"


def _members_of(index: int, source: dict[str, Any]) -> str:
    """Return the query for the IDs, the group and the cluster of each record of one source."""
    id_column = next(
        tagged["column"] for tagged in source["tags"] if tagged["tag"] == Tag.UNIQUE_ID
    )
    id_field = quoted(str(source["columns"].index(id_column)))
    return f"""
        SELECT stored.key AS internal_id, {literal(source["name"])} AS source_name,
            stored.{id_field} AS unique_id, metadata.form, metadata.cluster AS cluster_id
        {_from_source(index)}
    """


def _from_source(index: int) -> str:
    records = sql_name(schema.records_table(index))
    return f"FROM {records} AS stored JOIN {_METADATA} AS metadata ON metadata.key = stored.key"
