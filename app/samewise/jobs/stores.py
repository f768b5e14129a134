"""A job's store: finishing a new one, and refreshing one that is there."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.wording import counted
from samewise.export.exporter import Exporter
from samewise.export.kept_choices import KeptChoices
from samewise.export.merging.overrides import saved_overrides
from samewise.export.spec import Export, ExportKind, Flag
from samewise.jobs.model import Job, JobSource
from samewise.jobs.outcome import Findings
from samewise.jobs.refresh.preview import (
    describe_new_flag_columns,
    new_flag_columns,
    preview_refresh,
)
from samewise.jobs.refresh.tables import RefreshTables
from samewise.jobs.refresh.wording import columns_lines, corrections_lines
from samewise.jobs.sources import absent_columns_error
from samewise.matching.settings import Settings
from samewise.store.errors import MassDeletionError
from samewise.store.flag_transfers import transfer_counts
from samewise.store.maintenance.columns import pair_columns
from samewise.store.maintenance.refreshing import Refresh, SourceRefresh
from samewise.store.maintenance.rejections import rejection_error
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

# It is given the job's result before that is kept, and raises an error if it cannot be exported.
Check: TypeAlias = Callable[[Exporter], object]


def store_exporter(store: Store, snapshot: Snapshot | None = None) -> Exporter:
    """Return an exporter of the store as it is, or as the snapshot shows it."""
    exporter = Exporter(snapshot or store.snapshot(), saved_overrides(store))
    exporter.kept_choices = KeptChoices.load(store)
    return exporter


def finish_new_store(
    path: Path,
    passphrase: str | None,
    exporter: Exporter,
    choices: KeptChoices | None,
    check: Check,
) -> None:
    """Keep the choices of how to merge in a new store. Remove the store if it fails the check."""
    try:
        check(exporter)
        if choices and choices != KeptChoices():
            # A trial with no rows shows whether the choices fit the records.
            exporter.tables(choices.applied_to(Export(ExportKind.GOLDEN)), limit=0)
            with Store.open(path, passphrase) as store:
                choices.save(store)
    except BaseException:
        path.unlink()
        raise


def refresh_job_store(
    job: Job,
    store: Store,
    records: Records,
    settings: Settings | None,
    check: Check,
    progress: Progress,
) -> Findings:
    """Refresh all the job's sources as one change, made only if its result passes the check."""
    notes = []
    stored_name = store.rulesets.default_settings.name
    if settings and settings.name != stored_name:
        notes.append(f"{store.path.name} keeps its own settings, {stored_name}, and not the job's.")

    if not records.sources:
        with progress.stage("Loading the store"):
            exporter = store_exporter(store)
        check(exporter)
        return Findings(exporter, tuple(notes))

    files = _files_by_source(job, store, records)
    saved_sources = dict(zip(files, job.sources, strict=True))
    # A change by another client of the store would leave the checked result out of date.
    with store.exclusively():
        preview = preview_refresh(
            store,
            files,
            progress,
            delete_missing=job.delete_missing,
            overwrite_corrections=job.overwrite_corrections,
            add_columns=job.add_columns,
            stated_flags=_stated_flags(job),
        )
        for source in preview.sources:
            _check_source(job, source, files[source.name], saved_sources[source.name])
        _check_deletions(job, preview)

        with progress.stage("Loading the store"):
            changes = None
            if job.changes:
                changes = RefreshTables.of(store.snapshot(), preview)
            exporter = store_exporter(store, store.refreshes.snapshot_after(preview))
        check(exporter)
        refreshed = store.refreshes.apply(
            preview, progress, allow_mass_deletion=job.allow_mass_deletion
        )

    for source in preview.sources:
        notes += _source_notes(source, store, job)
    notes += transfer_counts(preview.change.flag_transfers)
    if refreshed.backup:
        notes.append(f"The store was backed up first, as {refreshed.backup.name}.")
    return Findings(exporter, tuple(notes), preview.conflicts, changes)


def _stated_flags(job: Job) -> list[Flag]:
    """Return the flags that any of the job's exports names."""
    flags = []
    for export in job.exports:
        # A flag with no values clears a column for one export, but another may need the column.
        flags += [flag for flag in export.opt_outs if flag.values]
    return flags


def _files_by_source(job: Job, store: Store, records: Records) -> dict[str, Source]:
    """Return the job's sources under the store's names for them, if they have its columns."""
    layouts = {layout.name: layout for layout in store.details().sources}
    files = {source.name: source for source in records.sources}
    # A job's only file refreshes a store's only source, whatever either is called.
    if len(layouts) == len(files) == 1:
        files = dict(zip(layouts, records.sources, strict=True))

    for (name, file), saved in zip(files.items(), job.sources, strict=True):
        if name not in layouts:
            raise SamewiseError(
                f'{store.name} has no source "{name}". '
                f'Give that source a "name" in the job: {", ".join(layouts)}.'
            )
        columns = pair_columns(layouts[name].columns, file.table.column_names)
        if columns.absent and not saved.partial and not layouts[name].numbered:
            advice = (
                'give that source "partial": true, '
                'and list the columns that it does have as "columns"'
            )
            raise absent_columns_error(file, columns, advice)
    return files


def _check_source(job: Job, source: SourceRefresh, file: Source, saved: JobSource) -> None:
    """Refuse a file whose rows or flags would be left out, unless the job says to go on."""
    if source.rejected and not job.skip_rejected:
        raise rejection_error(source.rejected)

    left_out = [column for column in new_flag_columns(source, file) if column not in saved.columns]
    if left_out:
        raise SamewiseError(
            f"{describe_new_flag_columns(left_out, file)} The job stopped, and changed nothing. "
            'To keep them, set "add_columns" in the job. To go on without them, '
            'list all the columns of the file as that source\'s "columns" in the job.'
        )


def _check_deletions(job: Job, preview: Refresh) -> None:
    """Refuse to delete over a fifth of a source, unless the job allows it."""
    if preview.mass_deletion and not job.allow_mass_deletion:
        raise MassDeletionError(
            preview.mass_deletion,
            'Check that the files are whole. If they are, set "allow_mass_deletion" in the job.',
        )


def _source_notes(source: SourceRefresh, store: Store, job: Job) -> list[str]:
    """Return sentences, with no record values, on what the refresh did to one source."""
    counts = f"{source.added:,} added, {source.updated:,} updated, {source.deleted:,} deleted"
    notes = [
        f"Refreshed {source.name} in {store.path.name}: {counts}.",
        *left_out_notes(len(source.rejected)),
    ]
    if source.missing > source.deleted:
        reason = ""
        if job.delete_missing:
            reason = ", because nothing is deleted while any row is rejected"
        notes.append(
            f"The store keeps {counted(source.missing, 'record')} that the source lacks{reason}."
        )
    return [*notes, *columns_lines(source), *corrections_lines(source)]


def left_out_notes(rows: int) -> list[str]:
    """Return a sentence on the rows that a store did not take, if there are any."""
    if not rows:
        return []
    return [f"Left out {counted(rows, 'row')} with a blank or repeated ID."]
