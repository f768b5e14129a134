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

KEEPING_NUMBERS = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False
)
_EXACT_TYPES = {str: pa.string(), type(None): pa.string(), int: pa.int64(), bool: pa.bool_()}


def read_json_lines(
    path: Path, options: ReadOptions, progress: Progress, rows: int | None
) -> Preview:
    """Read JSON Lines in the encoding that the options name."""
    encoding = str(options.encoding)
    parts: list[pa.Table] = []
    rejected: list[RejectedRow] = []
    line = 1
    for block in line_blocks(path, encoding, progress, BLOCK_BYTES if rows is None else 1 << 18):
        lines = count_lines(block, 0, len(block))
        table = _parse_in_bulk(block, lines)
        if table is None:
            table = objects_table(list(_objects(block, line, encoding, rejected, progress)))
        parts.append(table)
        line += lines
        if rows is not None and sum(map(len, parts)) >= rows:
            break
        if rejected and (
            (rejected[0].text.startswith("[") and rejected[0].line == 1) or not any(map(len, parts))
        ):
            raise UnreadableError(
                "is neither one JSON document nor JSON Lines, with one whole object on each line. Export it again."
            )
    check_columns(len({name for part in parts for name in part.column_names}))
    table = (
        table_text(pa.concat_tables(parts, promote_options="default")) if parts else pa.table({})
    )
    return Preview(
        Source(path.stem, table, rejected=tuple(rejected)), ReadOptions(encoding=encoding)
    )


def _parse_in_bulk(block: bytes, lines: int) -> pa.Table | None:
    """Arrow reads a block whose lines all have the fields of the first, in types that it does not respell."""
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
    return table_text(table).rename_columns(schema.names) if len(table) == lines else None


def _objects(
    block: bytes, first_line: int, encoding: str, rejected: list[RejectedRow], progress: Progress
) -> Iterator[dict[str, str]]:
    for number, line in enumerate(block.splitlines(), first_line):
        progress.check()
        if not line.strip():
            continue
        try:
            fields = dict(flat_fields(KEEPING_NUMBERS.decode(line.decode()), ""))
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
    return pa.table(
        {
            name: pa.array([fields.get(name, "") for fields in objects], pa.string())
            for name in names
        }
    )
