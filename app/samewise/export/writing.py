"""Carrying out an export."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.logs import component_logger
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.export.exporter import Exporter
from samewise.export.sheets import Tables
from samewise.export.spec import SECOND_SHEETS, Export
from samewise.io.output import check_output, write_file

log = component_logger("workspace")


@dataclass(frozen=True)
class Written:
    """Where an export went, and how many rows each of its sheets has.

    The `notes` are for the user. They can quote values from the records, so neither they nor this
    object's text may be logged. `repr` leaves them out.
    """

    files: tuple[Path, ...]
    tables: tuple[str, ...]
    sizes: dict[str, int]
    notes: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        paths = [str(path) for path in self.files]
        return " ".join([self.summary(paths), *self.notes])

    def summary(self, file_names: Sequence[str]) -> str:
        """Return a sentence on what was written, which calls the files by the given names."""
        sizes = ", ".join(f"{name}: {counted(size, 'row')}" for name, size in self.sizes.items())
        places = [*file_names, *(f'the table "{name}"' for name in self.tables)]
        return f"Written to {' and '.join(places)} ({sizes})."


def check_export(export: Export, inputs: Sequence[Path] = ()) -> None:
    """Refuse, before a long run, an export that could not be written after it."""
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

    files = []
    names = []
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

    sizes = " and ".join(str(size) for size in tables.sizes.values())
    log.info("Exported %s: %s rows", export.kind, sizes)
    return Written(tuple(files), tuple(names), tables.sizes, tables.all_notes)


def table_names(export: Export) -> list[str]:
    """Return the database tables that an export writes: its own, and one for a second sheet."""
    names = [export.table]
    if export.second_sheet and export.kind in SECOND_SHEETS:
        names.append(f"{export.table}_{SECOND_SHEETS[export.kind].lower()}")
    return names


def check_spares_input(export: Export, url: str, table: str) -> None:
    """Refuse an export that would overwrite this input table."""
    written = [name.casefold() for name in table_names(export)]
    if export.database == url and table.casefold() in written:
        raise SamewiseError(
            f'The table "{table}" is an input, and would be overwritten. Choose another name.'
        )


def _write_tables(export: Export, sheets: Mapping[str, pa.Table], progress: Progress) -> list[str]:
    # The database drivers are slow to import, and most exports go to a file.
    from samewise.io.databases.tables import write_tables

    tables = dict(zip(table_names(export), sheets.values(), strict=True))
    write_tables(export.database, tables, replace=export.replace, progress=progress)
    return list(tables)
