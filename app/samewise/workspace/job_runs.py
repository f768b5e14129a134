"""Running a saved job, alike for the window, the command line and the API."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from samewise.errors import SamewiseError
from samewise.matching.engine import Matched
from samewise.matching.saved_settings import settings_from_json
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.output import check_output, write_file
from samewise.sources.records import Records
from samewise.standardise.lexicon import Lexicon
from samewise.store.corrections import Conflict
from samewise.workspace.export_spec import Export, Level
from samewise.workspace.exporter import Exporter, Tables
from samewise.workspace.exports import Written, check_export, check_spares_input, run_export, table_names
from samewise.workspace.folders import Workspace
from samewise.workspace.job_flag_columns import check_flag_columns, remember_flag_columns
from samewise.workspace.job_sources import check_not_empty, check_unreadable_rows, read_sources
from samewise.workspace.job_stores import (
    Check,
    JobResult,
    StoreAccess,
    build_job_store,
    open_for_job,
    refresh_job_store,
)
from samewise.workspace.jobs import Job, confined
from samewise.workspace.library import Library
from samewise.workspace.overrides import read_overrides
from samewise.workspace.refresh_words import conflict_lines
from samewise.workspace.reports import check_report, write_report
from samewise.workspace.runs import choose_preset, find_duplicates, settle_country
from samewise.workspace.summary import Summary


@dataclass(frozen=True)
class Outcome:
    """What a job did. `notes` hold no record values, but `reading_notes` and `conflicts` may."""

    matched: Matched
    summary: Summary
    written: tuple[Written, ...]
    reports: tuple[Path, ...]
    notes: tuple[str, ...]
    reading_notes: tuple[str, ...]
    conflicts: tuple[Conflict, ...]
    change_files: tuple[Path, ...]

    @property
    def files(self) -> list[Path]:
        """Every file that the job wrote."""
        exported = [path for written in self.written for path in written.files]
        return [*self.change_files, *exported, *self.reports]

    def lines(self) -> list[str]:
        """Return what to tell the user. It may quote record values, so it must not be logged."""
        lines = [*self.reading_notes, *self.notes, *conflict_lines(self.conflicts)]
        if self.change_files:
            lines.append(f"Changes written to {self.change_files[0]}")
        return [*lines, *map(str, self.written), *(f"Report written to {path}" for path in self.reports)]


class _Outputs:
    """Where a job writes. Making this refuses at once any place that could not be written."""

    def __init__(self, job: Job, workspace: Workspace, progress: Progress) -> None:
        self._progress = progress
        names = [*(source.file for source in job.sources), job.store, job.typed_values]
        self._inputs = [workspace.path(name) for name in names if name]
        self._exports = [located(export, workspace) for export in job.exports]
        self._reports = [replace(report, file=str(workspace.path(report.file))) for report in job.reports]
        self._changes = workspace.path(job.changes) if job.changes else None
        self._typed = read_overrides(workspace.path(job.typed_values)) if job.typed_values else ()
        self._tables: list[Tables] = []

        for export in self._exports:
            self._check_export(export, job, workspace)
        for report in self._reports:
            check_report(report, self._inputs)
        if self._changes:
            check_output(self._changes, self._inputs)

    def prepare(self, exporter: Exporter) -> None:
        """Work out every export, so that one which fails does so before anything is changed."""
        exporter.overrides = (*self._typed, *exporter.overrides)
        with self._progress.stage("Preparing the export"):
            self._tables = [exporter.tables(export, progress=self._progress) for export in self._exports]

    def flag_lines(self, exporter: Exporter) -> list[str]:
        """Return how the exports that drop rows read the flags. The lines quote flag values."""
        lines = []
        for export in self._exports:
            if export.kind.drops_rows:
                lines += exporter.flag_settings(export).lines()
        return list(dict.fromkeys(lines))

    def write_changes(self, result: JobResult) -> tuple[Path, ...]:
        """Write what the refresh changed, if there was one and the job asks for that."""
        if not (self._changes and result.changes):
            return ()
        return tuple(write_file(self._changes, result.changes.sheets, inputs=self._inputs, progress=self._progress))

    def write_exports(self, exporter: Exporter) -> tuple[Written, ...]:
        """Write the exports that `prepare` worked out."""
        prepared = zip(self._exports, self._tables, strict=True)
        return tuple(run_export(exporter, export, self._inputs, self._progress, tables) for export, tables in prepared)

    def write_reports(self, matched: Matched) -> tuple[Path, ...]:
        """Write the reports, which count records as merged up to the first export's level."""
        level = self._exports[0].level if self._exports else Level.PROBABLE
        return tuple(write_report(matched, report, level, self._inputs, self._progress) for report in self._reports)

    def _check_export(self, export: Export, job: Job, workspace: Workspace) -> None:
        check_export(export, self._inputs)
        for source in job.sources:
            if source.table:
                check_spares_input(export, workspace.database_url(source.database), source.table)
        if export.database:
            from samewise.sources.databases import check_tables

            check_tables(export.database, table_names(export), replace=export.replace)


def run_job(
    job: Job, workspace: Workspace, progress: Progress | None = None, stores: StoreAccess = open_for_job
) -> Outcome:
    """Run a job, checking all that can be checked before its store or any output is changed.

    Stage times are left in `progress.stage_seconds`.
    """
    progress = progress or Progress()
    if job.confined:
        confined(job, workspace)
    outputs = _Outputs(job, workspace, progress)
    settings = job_settings(job, workspace)
    job = replace(job, lexicon=job_lexicon(job, workspace))
    records = read_sources(job, workspace, progress)
    notes = check_unreadable_rows(records, job)
    check_flag_columns(job, records, workspace)

    if not job.store:
        result = _match(job, records, settings, outputs.prepare, progress)
    elif records.sources and not workspace.path(job.store).exists():
        result = build_job_store(job, workspace.path(job.store), records, settings, outputs.prepare, progress)
    else:
        with stores(workspace.path(job.store)) as store:
            result = refresh_job_store(job, store, records, settings, outputs.prepare, progress)

    matched = result.exporter.matched
    try:
        change_files = outputs.write_changes(result)
        written = outputs.write_exports(result.exporter)
        reports = outputs.write_reports(matched)
    except SamewiseError as error:
        if not (job.store and job.sources):
            raise
        done = ["The store had been brought up to date by then:", *result.notes, *conflict_lines(result.conflicts)]
        raise SamewiseError("\n".join([str(error), *done])) from error
    remember_flag_columns(job, records, workspace)

    source_notes = [note for source in records.sources for note in source.notes]
    reading_notes = (*source_notes, *outputs.flag_lines(result.exporter))
    all_notes = (*notes, *result.notes)
    return Outcome(
        matched, Summary.of(matched), written, reports, all_notes, reading_notes, result.conflicts, change_files
    )


def _match(job: Job, records: Records, settings: Settings | None, check: Check, progress: Progress) -> JobResult:
    """Find the duplicates of a job that has no store."""
    check_not_empty(records, job)
    country = settle_country(records, job.country, settings)
    settings = settings or choose_preset(records, country)
    exporter = Exporter(find_duplicates(records, settings, country, job.lexicon, progress))
    check(exporter)
    return JobResult(exporter)


def located(export: Export, workspace: Workspace) -> Export:
    """With its file's whole path, or its database's address."""
    if export.file:
        return replace(export, file=str(workspace.path(export.file)))
    return replace(export, database=workspace.database_url(export.database))


def job_settings(job: Job, workspace: Workspace) -> Settings | None:
    if isinstance(job.settings, str):
        return Library(workspace.folder).load(job.settings) if job.settings else None
    try:
        return settings_from_json(job.settings)
    except (KeyError, TypeError, AttributeError) as error:
        raise SamewiseError("The settings in the job are incomplete. Name a preset, or save the job again.") from error


def job_lexicon(job: Job, workspace: Workspace) -> Lexicon:
    """Its own, or else the library's."""
    return Library(workspace.folder).lexicon() if job.lexicon == Lexicon() else job.lexicon
