"""The table that shows a user which clusters the upgrade of a store has changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from samewise.core.naming import unused_name
from samewise.export.result_columns import SOURCE_COLUMN
from samewise.export.tables import input_table, with_columns

if TYPE_CHECKING:
    from samewise.store.store import Store

SHEET = "Regrouped records"


def regrouped_table(store: Store) -> pa.Table:
    """Return the old and new cluster ID and the values of each record that was regrouped.

    The records of one merger or split are next to each other.
    """
    records, internal_ids, old, new = store.upgrades.regrouped()
    table = input_table(records)
    if len(store.source_names) > 1:
        names = pa.array([source.name for source in records.sources])
        sources = names.take(records.source_of(np.arange(len(records))))
        table = with_columns(table, {SOURCE_COLUMN: sources})
    table = table.add_column(0, unused_name("old_cluster_id", table.column_names), pa.array(old))
    table = table.add_column(1, unused_name("new_cluster_id", table.column_names), pa.array(new))

    # The parts of a merger share their new ID. Those of a split share their old one, which one of
    # them keeps. So a record is sorted under its old ID if that lives on, or else under its new.
    shared_ids = np.where(np.isin(old, new), old, new)
    return table.take(np.lexsort((internal_ids, old, new, shared_ids)))
