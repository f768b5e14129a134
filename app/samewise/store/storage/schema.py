"""The tables of a store. Stores on users' disks are laid out like this, so any change here needs a new FORMAT."""

from __future__ import annotations

from functools import cache

import pyarrow as pa

from samewise.store.storage.rows import ArrowRowType, NumpyRowType, RowType

FORMAT = 1
SUFFIX = ".samewise"

# What users put in. Records have a table for each source, by internal ID.
RECORDS, SETTINGS, LEARNED, DECISIONS, FORWARDS = (
    "records",
    "settings",
    "learned",
    "decisions",
    "forwards",
)
# What undo leaves alone.
COUNTERS, HISTORY, VALUES = "counters", "history", "values"
# What follows from the rest, except for the cluster IDs among the facts.
METADATA, KEYS, MATCHES, TALLIES = "facts", "keys", "matches", "tallies"
# For each of these fields of the facts, a table of its values with their records.
INDEXED = ("unique_id", "form", "set", "cluster")

# Keys of COUNTERS. The items of ROW_NUMBERS are sources.
INTERNAL_IDS, CHANGES, ROW_NUMBERS = range(3)
# Keys of TALLIES. From 0 up they are the slots of blocking keys, with block sizes as items, or one of three others.
RECORD_COUNTS = -1
WITHOUT_KEY, ONLY_ITS_MATCHES = 0, -1
SPLIT_PAIRS = -2

PAIR = NumpyRowType(key="i8", item="i8")
COUNT = NumpyRowType(key="i8", item="i8", count="i8")
METADATA_ROW = NumpyRowType(
    key="i8",
    unique_id="i8",
    form="i8",
    set="i8",
    cluster="i8",
    source="i2",
    status="i1",
    best_level="i1",
    ambiguous="b1",
    manual="b1",
    keyless="b1",
    was_cluster_id="b1",
)
MATCH = NumpyRowType(key="i8", item="i8", score="f4", slot="i2", level="i1", scenario="i1")
BLOB = ArrowRowType(1, key=pa.int64(), content=pa.binary())
DECISION = ArrowRowType(
    256,
    key=pa.int64(),
    item=pa.int64(),
    same=pa.bool_(),
    suspended=pa.bool_(),
    note=pa.string(),
    user=pa.string(),
    time=pa.string(),
)
EVENT = ArrowRowType(
    256,
    key=pa.int64(),
    time=pa.string(),
    user=pa.string(),
    action=pa.string(),
    outcome=pa.string(),
    records=pa.list_(pa.int64()),
    clusters=pa.list_(pa.int64()),
)
VALUE = ArrowRowType(
    256,
    key=pa.int64(),
    item=pa.int64(),
    entry=pa.string(),
    json=pa.string(),
    records=pa.list_(pa.int64()),
)


def records_table(source: int) -> str:
    return f"{RECORDS} {source}"


def index_table(field: str) -> str:
    return f"by {field}"


@cache
def record_row_type(columns: int) -> ArrowRowType:
    return ArrowRowType(
        max(16, 768 // columns),
        key=pa.int64(),
        **{str(place): pa.string() for place in range(columns)},
    )


def row_types(widths: list[int]) -> dict[str, RowType]:
    """For sources with these numbers of columns."""
    return {
        SETTINGS: BLOB,
        LEARNED: BLOB,
        DECISIONS: DECISION,
        FORWARDS: PAIR,
        COUNTERS: COUNT,
        HISTORY: EVENT,
        VALUES: VALUE,
        METADATA: METADATA_ROW,
        KEYS: PAIR,
        MATCHES: MATCH,
        TALLIES: COUNT,
        **{index_table(field): PAIR for field in INDEXED},
        **{records_table(source): record_row_type(width) for source, width in enumerate(widths)},
    }
