"""JSON Lines: one object on each line."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from samewise.core.progress import Progress
from samewise.core.records import RejectedRow, Source
from samewise.io.cells import cell_text, table_text
from samewise.io.decoding import BLOCK_BYTES, count_lines, invalid_text, line_blocks, shown
from samewise.io.limits import check_columns
from samewise.io.reading import Preview, ReadOptions, UnreadableError

# This decoder keeps each number as it is written.
KEEPING_NUMBERS = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False
)
_PREVIEW_BYTES = 1 << 18
_EXACT_TYPES = {str: pa.string(), type(None): pa.string(), int: pa.int64(), bool: pa.bool_()}


def read_json_lines(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read JSON Lines in the encoding that the options name."""
    encoding = str(options.encoding)
    block_bytes = BLOCK_BYTES if rows is None else _PREVIEW_BYTES
    parts: list[pa.Table] = []
    rejected: list[RejectedRow] = []
    line = 1
    for block in line_blocks(path, encoding, progress, block_bytes):
        lines = count_lines(block, 0, len(block))
        table = _parse_in_bulk(block, lines)
        if table is None:
            table = objects_table(list(_objects(block, line, encoding, rejected, progress)))
        parts.append(table)
        line += lines

        rows_read = sum(map(len, parts))
        if rows is not None and rows_read >= rows:
            break
        if rejected:
            _check_is_json_lines(rejected[0], rows_read)

    source = Source(path.stem, table_of_parts(parts), rejected=tuple(rejected))
    return Preview(source, ReadOptions(encoding=encoding))


def _check_is_json_lines(first_rejected: RejectedRow, rows_read: int) -> None:
    starts_with_array = first_rejected.line == 1 and first_rejected.text.startswith("[")
    if starts_with_array or not rows_read:
        raise UnreadableError(
            "is neither one JSON document nor JSON Lines, with one whole object on each line. "
            "Export it again."
        )


def table_of_parts(parts: Sequence[pa.Table]) -> pa.Table:
    """Return tables as one, with a blank wherever a part lacks a column that another has."""
    if not parts:
        return pa.table({})
    check_columns(len({name for part in parts for name in part.column_names}))
    return table_text(pa.concat_tables(parts, promote_options="default"))


def _parse_in_bulk(block: bytes, lines: int) -> pa.Table | None:
    """Return a block as Arrow reads it, or None if it must be read line by line.

    Every line must have the fields of the first, in types that Arrow does not respell.
    """
    from pyarrow import json as arrow_json

    try:
        first = json.loads(block[: block.find(b"\n")])
        check_columns(len(first))
        schema = pa.schema([(name, _EXACT_TYPES[type(value)]) for name, value in first.items()])
        table = arrow_json.read_json(
            pa.BufferReader(block),
            arrow_json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
        )
        table.validate(full=True)
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
        return None
    if len(table) != lines:
        return None
    return table_text(table).rename_columns(schema.names)


def _objects(
    block: bytes, first_line: int, encoding: str, rejected: list[RejectedRow], progress: Progress
) -> Iterator[dict[str, str]]:
    """Yield the fields of each line, and add the lines that cannot be read to `rejected`."""
    for number, line in enumerate(block.splitlines(), first_line):
        progress.check()
        if not line.strip():
            continue
        try:
            fields = dict(flat_fields(KEEPING_NUMBERS.decode(line.decode()), ""))
            # This fails if an escape has given half of a surrogate pair.
            "".join([*fields, *fields.values()]).encode()
            yield fields
        except UnicodeError:
            rejected.append(RejectedRow(number, invalid_text(encoding), shown(line)))
        except (ValueError, AttributeError, RecursionError):
            rejected.append(RejectedRow(number, "It is not one whole JSON object.", shown(line)))


def flat_fields(fields: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """Yield an object's fields as text, with those of nested objects named like "address.city"."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from flat_fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, cell_text(value)


def objects_table(objects: Sequence[dict[str, str]]) -> pa.Table:
    """Return flat objects as a table, blank where an object lacks a field."""
    names = {name: None for fields in objects for name in fields}
    check_columns(len(names))
    columns = {}
    for name in names:
        columns[name] = pa.array([fields.get(name, "") for fields in objects], pa.string())
    return pa.table(columns)
