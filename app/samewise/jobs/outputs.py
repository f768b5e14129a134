"""Checking, working out and writing a job's exports and reports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.evaluate.precision import AccuracyCheck
from samewise.export.exporter import Exporter
from samewise.export.merging.overrides import read_overrides
from samewise.export.sheets import Tables
from samewise.export.spec import Export, Level
from samewise.export.writing import (
    Written,
    check_export,
    check_spares_input,
    run_export,
    table_names,
)
from samewise.io.output import check_output, write_file
from samewise.jobs.model import Job
from samewise.library.workspace import Workspace
from samewise.matching.engine import Matched
from samewise.reports.activity import Activity
from samewise.reports.writing import check_report, write_report

if TYPE_CHECKING:
    from samewise.jobs.linking.linked import Linked
    from samewise.jobs.refresh.tables import RefreshTables

Done = TypeVar("Done")


class Retry(Protocol):
    """Calls `write` and returns its result. It may call again after a passing failure."""

    def __call__(self, write: Callable[[], Done], /) -> Done: ...


def write_once(write: Callable[[], Done]) -> Done:
    """Call `write`, and let any failure pass to the caller."""
    return write()


class Outputs:
    """Where a job writes. Making this refuses at once any place that could not be written."""

    def __init__(self, job: Job, workspace: Workspace, progress: Progress, retry: Retry) -> None:
        self._progress = progress
        self._retry = retry
        input_names = [*(source.file for source in job.sources), job.store, job.typed_values]
        self._inputs = [workspace.path(name) for name in input_names if name]
        self._exports = [located(export, workspace) for export in job.exports]
        self._reports = [
            replace(report, file=str(workspace.path(report.file))) for report in job.reports
        ]
        self._changes = workspace.path(job.changes) if job.changes else None
        self._typed = read_overrides(workspace.path(job.typed_values)) if job.typed_values else ()
        self._tables: list[Tables] = []
        self._link = None
        if job.link and job.link.file:
            self._link = replace(job.link, file=str(workspace.path(job.link.file)))
            check_output(Path(self._link.file), self._inputs)

        for export in self._exports:
            self._check_export(export, job, workspace)
        for report in self._reports:
            check_report(report, self._inputs)
        if self._changes:
            check_output(self._changes, self._inputs)

    def prepare(self, exporter: Exporter) -> None:
        """Work out every export, so that one which fails does so before anything is changed."""
        exporter.overrides = (*self._typed, *exporter.overrides)
        records = exporter.matched.records
        self._exports = [with_source_names(export, records) for export in self._exports]
        for export in self._exports:
            with self._progress.stage("Preparing the export"):
                self._tables.append(exporter.tables(export, progress=self._progress))

    def flag_lines(self, exporter: Exporter) -> tuple[str, ...]:
        """Return how the exports that drop rows read the flags. The lines quote flag values."""
        lines = []
        for export in self._exports:
            if export.kind.drops_rows:
                lines += exporter.flag_settings(export).lines()
        return tuple(dict.fromkeys(lines))

    def write_changes(self, changes: RefreshTables | None) -> tuple[Path, ...]:
        """Write what the refresh changed, if there was one and the job asks for that."""
        if not (self._changes and changes):
            return ()
        files = write_file(
            self._changes, changes.sheets, inputs=self._inputs, progress=self._progress
        )
        return tuple(files)

    def write_exports(self, exporter: Exporter) -> tuple[Written, ...]:
        """Write the exports that `prepare` worked out."""
        written = []
        for export, tables in zip(self._exports, self._tables, strict=True):
            write = partial(run_export, exporter, export, self._inputs, self._progress, tables)
            written.append(self._retry(write))
        return tuple(written)

    def write_link(self, linked: Linked | None) -> tuple[Written, ...]:
        """Write the linked list, if the job has a link that names a file."""
        if not (self._link and linked):
            return ()
        return (self._retry(partial(linked.write, self._link, self._inputs, self._progress)),)

    def write_reports(
        self,
        matched: Matched,
        level: Level | None,
        accuracy: AccuracyCheck | None,
        activity: Activity | None,
    ) -> tuple[Path, ...]:
        """Write the reports. They count merges up to `level`, or to that of the first export."""
        if level is None:
            level = self._exports[0].level if self._exports else Level.PROBABLE
        files = []
        for report in self._reports:
            write = partial(
                write_report,
                matched,
                report,
                level,
                self._inputs,
                self._progress,
                accuracy,
                activity,
            )
            files.append(self._retry(write))
        return tuple(files)

    def _check_export(self, export: Export, job: Job, workspace: Workspace) -> None:
        check_export(export, self._inputs)
        for source in job.sources:
            if source.table:
                check_spares_input(export, workspace.database_url(source.database), source.table)
        if export.database:
            from samewise.io.databases.tables import check_tables

            check_tables(export.database, table_names(export), replace=export.replace)


def located(export: Export, workspace: Workspace) -> Export:
    """Return the export with its file's whole path, or with its database's address."""
    if export.file:
        return replace(export, file=str(workspace.path(export.file)))
    return replace(export, database=workspace.database_url(export.database))


def with_source_names(export: Export, records: Records) -> Export:
    """Return the export with sources named as the records name them.

    `against` may hold names of files. A flag that names no source goes to each that has its
    column.
    """
    names = [source.name for source in records.sources]
    against = [name if name in names else Path(name).stem for name in export.against_names]

    flags = []
    for flag in export.opt_outs:
        if flag.source:
            flags.append(flag)
            continue
        holders = [
            source.name for source in records.sources if flag.column in source.table.column_names
        ]
        flags += [replace(flag, source=name) for name in holders or names]
    return replace(export.screening_against(against), opt_outs=tuple(flags))
