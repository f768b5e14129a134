"""Carrying out an export."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.logs import component_logger
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.export.exporter import Exporter, Tables
from samewise.export.spec import SECOND_SHEETS, Export
from samewise.io.output import check_output, write_file

log = component_logger("workspace")


@dataclass(frozen=True)
class Written:
    """`sizes` counts the rows of each sheet. The `notes` can quote records, so are never logged."""

    files: tuple[Path, ...]
    tables: tuple[str, ...]
    sizes: dict[str, int]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.summary(list(map(str, self.files))), *self.notes])

    def summary(self, file_names: Sequence[str]) -> str:
        sizes = ", ".join(f"{name}: {counted(size, 'row')}" for name, size in self.sizes.items())
        places = [*file_names, *(f'the table "{name}"' for name in self.tables)]
        return f"Written to {' and '.join(places)} ({sizes})."


def check_export(export: Export, inputs: Sequence[Path] = ()) -> None:
    """Refuses before a long run what could not be written after it."""
    if export.file:
        check_output(Path(export.file), inputs)
    elif not (export.database and export.table):
        raise SamewiseError("Say where the export goes: a file, or a database and a table.")


def run_export(
    exporter: Exporter,
    export: Export,
    inputs: Sequence[Path] = (),
    progress: Progress | None = None,
    tables: Tables | None = None,
) -> Written:
    """Write an export, whose `database` is an address. No file among the `inputs` is overwritten.

    Its `tables` may be given if they are worked out already.
    """
    progress = progress or Progress()
    check_export(export, inputs)
    with progress.stage("Preparing the export"):
        tables = tables or exporter.tables(export, progress=progress)
    files, names = [], []
    with progress.stage("Writing"):
        if export.file:
            files = write_file(
                Path(export.file),
                tables.sheets,
                inputs=inputs,
                exact=export.exact,
                progress=progress,
            )
        else:
            names = _write_tables(export, tables.sheets, progress)
    log.info("Exported %s: %s rows", export.kind, " and ".join(map(str, tables.sizes.values())))
    return Written(tuple(files), tuple(names), tables.sizes, tables.notes)


def table_names(export: Export) -> list[str]:
    """The database tables that it writes: the one named, and one for any second sheet."""
    second = SECOND_SHEETS.get(export.kind) if export.second_sheet else None
    return [export.table, f"{export.table}_{second.lower()}"] if second else [export.table]


def check_spares_input(export: Export, url: str, table: str) -> None:
    if export.database == url and table.casefold() in map(str.casefold, table_names(export)):
        raise SamewiseError(
            f'The table "{table}" is an input, and would be overwritten. Choose another name.'
        )


def _write_tables(export: Export, sheets: Mapping[str, pa.Table], progress: Progress) -> list[str]:
    from samewise.io.databases.tables import write_tables

    tables = dict(zip(table_names(export), sheets.values(), strict=True))
    write_tables(export.database, tables, replace=export.replace, progress=progress)
    return list(tables)
