"""What a screening found, as a table to show and to export."""

from __future__ import annotations

from typing import Literal, TypeAlias

import pyarrow as pa

from samewise.arrays import Ints
from samewise.sources.records import Records
from samewise.store.results import Screening
from samewise.workspace.tables import input_table, with_columns

Keep: TypeAlias = Literal["all", "matched", "unmatched"]


def screened_table(records: Records, found: Screening, several_sources: bool, keep: Keep) -> pa.Table:
    """Each row that is kept, and then its best match. Unmatched rows that are kept alone stay as they came."""
    added: dict[str, object] = {}
    if keep != "unmatched":
        added |= {"match_level": found.level, "matches": found.matches, "matched_id": found.unique_ids}
        added |= {"matched_source": found.sources} if several_sources else {}
        added |= {"matched_cluster_id": _ids(found.cluster_ids)}
    added |= {"incomplete": found.incomplete} if found.incomplete.any() else {}
    table = with_columns(input_table(records), added)
    return table if keep == "all" else table.filter((found.matches > 0) == (keep == "matched"))


def _ids(cluster_ids: Ints) -> pa.Array:
    return pa.array(cluster_ids, pa.int64(), mask=cluster_ids == 0)
