"""Running a saved job, alike for the window, the command line and the API."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from samewise.errors import SamewiseError
from samewise.matching.engine import Matched
from samewise.matching.saved_settings import settings_from_json
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.files import read_file
from samewise.sources.guessing import guess_tags
from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.wording import counted
from samewise.workspace.export_spec import Export, Level
from samewise.workspace.exporter import Exporter
from samewise.workspace.exports import Written, check_export, check_spares_input, run_export
from samewise.workspace.folders import Workspace
from samewise.workspace.job_stores import StoreAccess, open_for_job, result_in_store
from samewise.workspace.jobs import Job, JobSource, confined
from samewise.workspace.library import Library
from samewise.workspace.reports import check_report, write_report
from samewise.workspace.runs import choose_preset, find_duplicates, named_apart, settle_country
from samewise.workspace.summary import Summary


@dataclass(frozen=True)
class Outcome:
    matched: Matched
    summary: Summary
    written: tuple[Written, ...]
    reports: tuple[Path, ...]
    notes: tuple[str, ...]

    @property
    def files(self) -> list[Path]:
        return [*(path for written in self.written for path in written.files), *self.reports]

    def lines(self) -> list[str]:
        return [*self.notes, *map(str, self.written), *(f"Report written to {path}" for path in self.reports)]


def run_job(
    job: Job, workspace: Workspace, progress: Progress | None = None, stores: StoreAccess = open_for_job
) -> Outcome:
    """Stage times are left in `progress.stage_seconds`."""
    progress = progress or Progress()
    if job.confined:
        confined(job, workspace)
    inputs = [workspace.path(name) for name in (*(source.file for source in job.sources), job.store) if name]
    exports = [located(export, workspace) for export in job.exports]
    reports = [replace(report, file=str(workspace.path(report.file))) for report in job.reports]
    for export in exports:
        check_export(export, inputs)
        for source in (source for source in job.sources if source.table):
            check_spares_input(export, workspace.database_url(source.database), source.table)
    for report in reports:
        check_report(report, inputs)
    settings, job = job_settings(job, workspace), replace(job, lexicon=job_lexicon(job, workspace))
    records = read_sources(job, workspace, progress)
    notes = _unreadable_rows(records, job)

    if job.store:
        exporter, changes = result_in_store(job, workspace.path(job.store), records, settings, stores, progress)
        notes += changes
    else:
        country = settle_country(records, job.country, settings)
        settings = settings or choose_preset(records, country)
        exporter = Exporter(find_duplicates(records, settings, country, job.lexicon, progress))
    written = tuple(run_export(exporter, export, inputs, progress) for export in exports)
    level = exports[0].level if exports else Level.PROBABLE
    reported = tuple(write_report(exporter.matched, report, level, inputs, progress) for report in reports)
    return Outcome(exporter.matched, Summary.of(exporter.matched), written, reported, tuple(notes))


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


def read_sources(job: Job, workspace: Workspace, progress: Progress) -> Records:
    with progress.stage("Reading"):
        return named_apart(_read(source, workspace, progress) for source in job.sources)


def _read(named: JobSource, workspace: Workspace, progress: Progress) -> Source:
    if named.file:
        source = read_file(workspace.path(named.file), named.options, progress)
    else:
        from samewise.sources.databases import read_query, read_table

        url = workspace.database_url(named.database)
        source = (
            read_table(url, named.table, progress) if named.table else read_query(url, named.query, progress=progress)
        )
    source = replace(source, name=named.name or source.name)
    return source.tagged(guess_tags(source) if named.tags is None else named.tags)


def _unreadable_rows(records: Records, job: Job) -> list[str]:
    notes = [
        f"{counted(len(source.rejected), 'row')} of {source.name} could not be read, "
        f"the first on line {source.rejected[0].line}."
        for source in records.sources
        if source.rejected
    ]
    if notes and not job.skip_rejected:
        raise SamewiseError(f'{" ".join(notes)} Mend the file, or set "skip_rejected" in the job.')
    return notes
