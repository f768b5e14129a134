"""A JSON document: an array of objects, alone or wrapped in an object."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.io.decoding import whole_text
from samewise.io.detect.layout import known_headers
from samewise.io.formats.json.lines import (
    KEEPING_NUMBERS,
    flat_fields,
    objects_table,
    read_json_lines,
    table_of_parts,
)
from samewise.io.reading import CHUNK_ROWS, Preview, ReadOptions, UnreadableError

_NO_RECORDS = (
    "is a JSON document, but holds no array of objects, one for each record. "
    "Export it as that, or as CSV."
)


def read_json_document(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read a JSON document. If more text follows the first value, read it as JSON Lines."""
    text = whole_text(path, str(options.encoding), progress).rstrip()
    try:
        document, end = KEEPING_NUMBERS.raw_decode(text, len(text) - len(text.lstrip()))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UnreadableError(
            f"is a JSON document that is damaged or cut short at {place}. Export it again."
        ) from None
    except RecursionError:
        raise UnreadableError(_NO_RECORDS) from None
    if end < len(text):
        return read_json_lines(path, options, progress, rows)

    name, records = _find_records(document)
    notes: tuple[str, ...] = ()
    if name:
        notes = (f'{path.name}: read the records under "{name}" only.',)
    source = Source(path.stem, _table(records[:rows], progress), notes=notes)
    return Preview(source, ReadOptions(encoding=options.encoding))


def _find_records(document: Any) -> tuple[str, list[dict[str, Any]]]:
    """Return the array whose objects look most like contacts, and where it is in the document.

    A lone object is one record, unless it wraps an array that looks at least as much like contacts.
    """

    def likeness(found: tuple[str, list[dict[str, Any]]]) -> tuple[int, int]:
        records = found[1]
        names = [name.rpartition(".")[2] for name, _ in flat_fields(records[0], "")]
        return known_headers(names), len(records)

    choices = list(_arrays_of_objects(document, ""))
    if isinstance(document, dict):
        plain_names = [
            name for name, value in document.items() if not isinstance(value, dict | list)
        ]
        if known_headers(plain_names) or len(plain_names) == len(document):
            choices.append(("", [document]))
    if not choices:
        raise UnreadableError(_NO_RECORDS)
    return max(choices, key=likeness)


def _arrays_of_objects(value: Any, name: str) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _arrays_of_objects(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        yield name, value


def _table(records: list[dict[str, Any]], progress: Progress) -> pa.Table:
    parts = []
    for start in range(0, len(records), CHUNK_ROWS):
        progress.check()
        chunk = records[start : start + CHUNK_ROWS]
        parts.append(objects_table([dict(flat_fields(record, "")) for record in chunk]))
    return table_of_parts(parts)
