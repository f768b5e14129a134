"""The rows that a store cannot take, because their unique IDs are blank or repeated."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.columns import TextColumn
from samewise.core.records import Records, Source
from samewise.store.errors import RejectedRowsError
from samewise.store.reading import unique_id_hashes
from samewise.store.results import Rejection

_REJECTIONS_NAMED = 5


def rejected_rows(records: Records) -> tuple[Rejection, ...]:
    """Return the rows whose unique ID is blank, or is that of an earlier row of their source."""
    _, rejected = check_unique_ids(records)
    return rejected


def check_unique_ids(records: Records) -> tuple[Bools, tuple[Rejection, ...]]:
    """Return whether a store can take each row, and why it cannot take the others."""
    is_usable = np.ones(len(records), bool)
    rejected = []
    for index, source in enumerate(records.sources):
        for rejection in _rejections(source):
            is_usable[records.starts[index] + rejection.row - 1] = False
            rejected.append(rejection)
    return is_usable, tuple(rejected)


def rejection_error(rejected: tuple[Rejection, ...]) -> RejectedRowsError:
    """Return an error that names the first few of the rejected rows."""
    lines = [
        "Each record of a store needs a unique ID of its own. Mend these rows, or leave them out."
    ]
    lines += map(str, rejected[:_REJECTIONS_NAMED])
    if len(rejected) > _REJECTIONS_NAMED:
        lines.append(f"and {len(rejected) - _REJECTIONS_NAMED:,} more.")
    return RejectedRowsError("\n".join(lines), rejected)


def _rejections(source: Source) -> list[Rejection]:
    if source.id_column is None or not len(source):
        return []

    # Most sources have nothing to reject, and sorted hashes show that quickly.
    unique_ids = source.unique_ids()
    is_blank = pc.equal(pc.utf8_trim_whitespace(unique_ids), "").to_numpy()
    hashes = np.sort(unique_id_hashes(0, unique_ids))
    if not is_blank.any() and (hashes[1:] != hashes[:-1]).all():
        return []

    codes = TextColumn.encode(unique_ids).codes
    _, first_rows, value_of_row = np.unique(codes, return_index=True, return_inverse=True)
    first_with_same_id = first_rows[value_of_row]
    rows = np.flatnonzero(is_blank | (first_with_same_id != np.arange(len(source))))

    rejections = []
    for row, unique_id in zip(rows.tolist(), unique_ids.take(rows).to_pylist(), strict=True):
        if is_blank[row]:
            cause = "it has no unique ID."
        else:
            cause = f'the unique ID "{unique_id}" is that of row {first_with_same_id[row] + 1}.'
        rejections.append(Rejection(source.name, row + 1, unique_id, cause))
    return rejections
