"""Values that the user typed into golden records. Each is tied to a record, and follows it from cluster to cluster."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.records import Records
from samewise.io.text_files import json_text, parse_json, read_text

if TYPE_CHECKING:
    from samewise.store.store import Store

_OVERRIDES = "golden-record overrides"
_OWNER_ONLY = 0o600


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


def override_rows(records: Records, overrides: Sequence[Override]) -> dict[Override, int]:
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
        one: found_rows[one.occurrence]
        for one, found_rows in candidates.items()
        if one.occurrence < len(found_rows)
    }


def saved_overrides(store: Store) -> tuple[Override, ...]:
    entries = sorted(store.values.get(_OVERRIDES).items(), key=lambda entry: entry[1]["order"])
    return tuple(
        Override(**json.loads(cell), occurrence=0, value=saved["value"]) for cell, saved in entries
    )


def save_overrides(store: Store, overrides: Sequence[Override]) -> None:
    """Each is tied to its record, so that erasing the record erases it."""
    saved = store.values.get(_OVERRIDES)
    order = max((entry["order"] for entry in saved.values()), default=0)
    entries: dict[str, object] = dict.fromkeys(saved)
    tied = {}
    for one in overrides:
        cell = json.dumps({"source": one.source, "unique_id": one.unique_id, "column": one.column})
        if cell in saved and saved[cell]["value"] == one.value:
            entries.pop(cell, None)
            continue
        try:
            tied[cell] = [store.records.get(one.unique_id, one.source).internal_id]
        except NotFoundError:
            continue
        entries[cell] = {"order": (order := order + 1), "value": one.value}
    store.values.update(_OVERRIDES, entries, tied)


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
        draft.touch()
        draft.chmod(_OWNER_ONLY)
        draft.write_text(json_text(entries), "utf-8")
    return len(entries)


def read_overrides(path: Path) -> tuple[Override, ...]:
    """Return the typed values in a file that `write_overrides` wrote."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(tuple[Override, ...]).validate_python(
            parse_json(read_text(path), path.name)
        )
    except ValidationError:
        raise SamewiseError(
            f"{path.name} is not a list of typed values. Save the job again."
        ) from None
