"""Values that the user typed into golden records.

Each is tied to a record, and follows it from cluster to cluster.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.records import Records
from samewise.io.text_files import json_text, parse_json, read_text

if TYPE_CHECKING:
    from samewise.store.store import Store

_STORE_KEY = "golden-record overrides"
_OWNER_ONLY = 0o600


@dataclass(frozen=True)
class Override:
    """A value that was typed for one column of one record."""

    source: str
    unique_id: str
    occurrence: int
    """The number of earlier rows in the source that have the same ID."""
    column: str
    value: str

    @staticmethod
    def at(records: Records, row: int, column: str, value: str) -> Override:
        """Return an override for the record that is in this row."""
        place = int(records.source_of(np.array([row]))[0])
        source = records.sources[place]
        row_in_source = row - int(records.starts[place])

        ids = source.unique_ids()
        unique_id = ids[row_in_source]
        occurrence = pc.sum(pc.equal(ids[:row_in_source], unique_id)).as_py() or 0
        return Override(source.name, unique_id.as_py(), occurrence, column, value)


class TypedValue(NamedTuple):
    """An override whose record has been found in a result."""

    row: int
    column: str
    value: str


def override_rows(records: Records, overrides: Sequence[Override]) -> dict[Override, int]:
    """Return the row of each override, in their order, without those whose record is gone."""
    rows_with_id: dict[tuple[str, str], list[int]] = defaultdict(list)
    for source, start in zip(records.sources, records.starts.tolist(), strict=False):
        wanted = [override.unique_id for override in overrides if override.source == source.name]
        if not wanted:
            continue
        ids = source.unique_ids()
        found = np.flatnonzero(pc.is_in(ids, pa.array(wanted)).to_numpy())
        for row, unique_id in zip(found.tolist(), ids.take(found).to_pylist(), strict=True):
            rows_with_id[source.name, unique_id].append(start + row)

    row_of = {}
    for override in overrides:
        rows = rows_with_id[override.source, override.unique_id]
        if override.occurrence < len(rows):
            row_of[override] = rows[override.occurrence]
    return row_of


def saved_overrides(store: Store) -> tuple[Override, ...]:
    """Return the store's overrides, in the order in which they were typed."""
    saved = store.values.get(_STORE_KEY)
    cells = sorted(saved, key=lambda cell: saved[cell]["order"])
    return tuple(
        Override(**json.loads(cell), occurrence=0, value=saved[cell]["value"]) for cell in cells
    )


def save_overrides(store: Store, overrides: Sequence[Override]) -> None:
    """Replace the store's overrides. Each is tied to its record, and is erased along with it."""
    saved = store.values.get(_STORE_KEY)
    order = max((entry["order"] for entry in saved.values()), default=0)

    # A change of None deletes its cell, which is what happens to those that are not given again.
    changes: dict[str, object] = dict.fromkeys(saved)
    tied_to = {}
    for override in overrides:
        cell = _cell_key(override)
        if cell in saved and saved[cell]["value"] == override.value:
            changes.pop(cell, None)
            continue
        try:
            record = store.records.get(override.unique_id, override.source)
        except NotFoundError:
            continue
        order += 1
        changes[cell] = {"order": order, "value": override.value}
        tied_to[cell] = [record.internal_id]
    store.values.update(_STORE_KEY, changes, tied_to)


def write_overrides(path: Path, overrides: Sequence[Override], records: Records) -> int:
    """Write a job's typed values to a file that only its owner can read, and return how many.

    Values in a source with no ID column are left out, since a row number may mean someone else
    the next time that the file is read.
    """
    from samewise.io.output import replacing

    with_ids = {source.name for source in records.sources if source.id_column}
    entries = [asdict(override) for override in overrides if override.source in with_ids]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SamewiseError(f"{path.parent} cannot be made: {error.strerror}.") from error

    with replacing(path) as draft:
        # The file is closed to others before anything personal is in it.
        draft.touch()
        draft.chmod(_OWNER_ONLY)
        draft.write_text(json_text(entries), "utf-8")
    return len(entries)


def read_overrides(path: Path) -> tuple[Override, ...]:
    """Return the typed values in a file that `write_overrides` wrote."""
    from pydantic import TypeAdapter, ValidationError

    entries = parse_json(read_text(path), path.name)
    try:
        return TypeAdapter(tuple[Override, ...]).validate_python(entries)
    except ValidationError:
        raise SamewiseError(
            f"{path.name} is not a list of typed values. Save the job again."
        ) from None


def _cell_key(override: Override) -> str:
    """Return the key under which a store keeps the override."""
    return json.dumps(
        {"source": override.source, "unique_id": override.unique_id, "column": override.column}
    )
