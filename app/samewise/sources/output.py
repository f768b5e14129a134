"""Writing results to files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from samewise.errors import SamewiseError
from samewise.progress import Progress


def check_output(path: Path, inputs: Sequence[Path] = ()) -> None:
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise SamewiseError(f"{path.name} is an input. Choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(
    path: Path,
    sheets: Mapping[str, pa.Table],
    *,
    inputs: Sequence[Path] = (),
    exact: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    check_output(path, inputs)
    with replacing(path) as draft:
        csv.write_csv(next(iter(sheets.values())), draft)
    return [path]
