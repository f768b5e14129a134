"""Values that the user typed into golden records. Each is tied to a record, and follows it from cluster to cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.sources.records import Records


@dataclass(frozen=True)
class Override:
    """`occurrence` tells apart the rows of a file that repeat one unique ID."""

    source: str
    unique_id: str
    occurrence: int
    column: str
    value: str

    @staticmethod
    def at(records: Records, row: int, column: str, value: str) -> Override:
        place = int(records.source_of(np.array([row]))[0])
        source, own_row = records.sources[place], row - int(records.starts[place])
        ids = source.unique_ids()
        earlier = pc.sum(pc.equal(ids[:own_row], ids[own_row])).as_py() or 0
        return Override(source.name, ids[own_row].as_py(), earlier, column, value)


def rows_of(records: Records, overrides: Sequence[Override]) -> dict[Override, int]:
    """In their order, less those whose record is gone."""
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for source, start in zip(records.sources, records.starts.tolist(), strict=False):
        if wanted := [one.unique_id for one in overrides if one.source == source.name]:
            ids = source.unique_ids()
            found = np.flatnonzero(pc.is_in(ids, pa.array(wanted)).to_numpy())
            for row, unique_id in zip(found.tolist(), ids.take(found).to_pylist(), strict=True):
                rows[source.name, unique_id].append(start + row)
    candidates = {one: rows[one.source, one.unique_id] for one in overrides}
    return {
        one: found_rows[one.occurrence] for one, found_rows in candidates.items() if one.occurrence < len(found_rows)
    }
