"""The tables of a store. `docs/store-format.md` describes them.

Stores on users' disks are laid out like this, so any change to a stored name, a field or the order
of the fields needs a new FORMAT: see `migrations`.

A *group* is a group of copies: records that are equal once standardised. It is named by their
fingerprint. A *set* is a connected component of matches, copies and "same" decisions, named by its
lowest internal ID. A *slot* is the index of a blocking key among all those of the store.
"""

from __future__ import annotations

from functools import cache

import pyarrow as pa

from samewise.store.storage.rows import ArrowRowType, NumpyRowType, RowType

FORMAT = 2
SUFFIX = ".samewise"

# The tables of what users put in. RECORDS is a prefix: each source has a table of its own.
RECORDS = "records"
SETTINGS = "settings"
LEARNED = "learned"
DECISIONS = "decisions"
# Each retired cluster ID, with the records that it took into another cluster.
FORWARDS = "forwards"
# The clusters that a reviewer has ticked as checked.
CHECKED = "checked"

# The tables that undo leaves alone.
COUNTERS = "counters"
HISTORY = "history"
VALUES = "values"
RULESET_VERSIONS = "ruleset versions"
# The records of the clusters that the latest upgrade changed.
REGROUPED = "regrouped"

# The derived tables, which follow from the rest, except for the cluster IDs in the metadata.
METADATA = "facts"
KEYS = "keys"
MATCHES = "matches"
TALLIES = "tallies"

# Each of these fields of the metadata has an index: a table of its values with their records.
INDEXED = ("unique_id", "form", "set", "cluster")

# The keys of COUNTERS. ROW_NUMBERS has an item for each source.
INTERNAL_IDS = 0
CHANGES = 1
ROW_NUMBERS = 2

# In TALLIES, this key has an item for each source. Every other key is a slot.
RECORD_COUNTS = -1
# A slot's positive items are block sizes, with the number of such blocks. These are its others.
WITHOUT_KEY = 0
ONLY_ITS_MATCHES = -1
SPLIT_PAIRS = -2

_ARROW_PAGE_ROWS = 256
# A page of records holds about this many cells, but never fewer than this many rows.
_RECORD_PAGE_CELLS = 768
_MIN_RECORD_PAGE_ROWS = 16

PAIR = NumpyRowType(key="i8", item="i8")
COUNT = NumpyRowType(key="i8", item="i8", count="i8")
# What the store knows about one record, whose internal ID is the key.
METADATA_ROW = NumpyRowType(
    key="i8",
    unique_id="i8",  # A hash of the source and the unique ID.
    form="i8",  # The fingerprint of the record's group.
    set="i8",
    cluster="i8",
    source="i2",
    status="i1",
    best_level="i1",
    ambiguous="b1",
    manual="b1",
    keyless="b1",
    was_cluster_id="b1",  # Whether this internal ID has ever served as a cluster ID.
)
# The key and the item are two groups. Each match is stored under both.
MATCH = NumpyRowType(key="i8", item="i8", score="f4", slot="i2", level="i1", scenario="i1")
# The key is an internal ID. The others are its cluster IDs before and after an upgrade.
REGROUPING = NumpyRowType(key="i8", old="i8", new="i8")
BLOB = ArrowRowType(page_rows=1, key=pa.int64(), content=pa.binary())
# The key and the item are two internal IDs. Each decision is stored under both.
DECISION = ArrowRowType(
    _ARROW_PAGE_ROWS,
    key=pa.int64(),
    item=pa.int64(),
    same=pa.bool_(),
    suspended=pa.bool_(),
    note=pa.string(),
    user=pa.string(),
    time=pa.string(),
)
# The key is the number of the change.
EVENT = ArrowRowType(
    _ARROW_PAGE_ROWS,
    key=pa.int64(),
    time=pa.string(),
    user=pa.string(),
    action=pa.string(),
    outcome=pa.string(),
    records=pa.list_(pa.int64()),
    clusters=pa.list_(pa.int64()),
)
# The key is a hash of a dictionary's name, and the item is a hash of the entry's.
VALUE = ArrowRowType(
    _ARROW_PAGE_ROWS,
    key=pa.int64(),
    item=pa.int64(),
    entry=pa.string(),
    json=pa.string(),
    records=pa.list_(pa.int64()),
)
# The key is a cluster ID. The tick holds only while the cluster has just these internal IDs.
TICK = ArrowRowType(
    _ARROW_PAGE_ROWS,
    key=pa.int64(),
    records=pa.list_(pa.int64()),
    user=pa.string(),
    time=pa.string(),
)
# The key counts the rulesets that have been applied. `settings` is their JSON.
RULESET_VERSION = ArrowRowType(
    page_rows=1,
    key=pa.int64(),
    name=pa.string(),
    clustering=pa.bool_(),
    settings=pa.string(),
    user=pa.string(),
    time=pa.string(),
)


def records_table(source: int) -> str:
    """Return the name of the table that holds the records of the source with this index."""
    return f"{RECORDS} {source}"


def index_table(field: str) -> str:
    """Return the name of the index of one of the INDEXED fields."""
    return f"by {field}"


@cache
def record_row_type(columns: int) -> ArrowRowType:
    """Return the row type of a source: the internal ID, then its columns, named "0", "1"..."""
    page_rows = max(_MIN_RECORD_PAGE_ROWS, _RECORD_PAGE_CELLS // columns)
    text_fields = {str(index): pa.string() for index in range(columns)}
    return ArrowRowType(page_rows, key=pa.int64(), **text_fields)


def row_types(widths: list[int]) -> dict[str, RowType]:
    """Return every table's row type, for a store whose sources have these numbers of columns."""
    types: dict[str, RowType] = {
        SETTINGS: BLOB,
        LEARNED: BLOB,
        DECISIONS: DECISION,
        FORWARDS: PAIR,
        CHECKED: TICK,
        COUNTERS: COUNT,
        HISTORY: EVENT,
        VALUES: VALUE,
        RULESET_VERSIONS: RULESET_VERSION,
        REGROUPED: REGROUPING,
        METADATA: METADATA_ROW,
        KEYS: PAIR,
        MATCHES: MATCH,
        TALLIES: COUNT,
    }
    for field in INDEXED:
        types[index_table(field)] = PAIR
    for source, width in enumerate(widths):
        types[records_table(source)] = record_row_type(width)
    return types
