"""Reading a file into a source."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.sources.records import Source


@dataclass(frozen=True)
class ReadOptions:
    """None means "detect". `header_row` counts from 1; 0 means that the file has no header."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class Preview:
    source: Source
    options: ReadOptions
    sheets: tuple[str, ...] = ()


def read_file(path: Path, options: ReadOptions | None = None, progress: Progress | None = None) -> Source:
    try:
        types = dict.fromkeys(csv.open_csv(path).schema.names, pa.string())
        table = csv.read_csv(path, csv.ReadOptions(block_size=1 << 23), None, csv.ConvertOptions(column_types=types))
    except (OSError, pa.ArrowInvalid) as error:
        raise SamewiseError(f"{path.name} cannot be read.") from error
    return Source(path.stem, table)


def preview_file(path: Path, options: ReadOptions | None = None, rows: int = 100) -> Preview:
    return Preview(Source(path.stem, read_file(path).table.slice(0, rows)), ReadOptions(None, ",", "utf-8", 1))
