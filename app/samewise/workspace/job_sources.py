"""Reading the sources of a saved job, and refusing those that are not what it was saved with."""

from __future__ import annotations

import json
from dataclasses import replace

from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.sources.charsets import AmbiguousEncodingError
from samewise.sources.files import read_file
from samewise.sources.guessing import guess_tags
from samewise.sources.records import Records, Source
from samewise.store.columns import ColumnPairing, pair_columns, similar_names, with_old_names
from samewise.wording import counted
from samewise.workspace.folders import Workspace
from samewise.workspace.jobs import Job, JobSource
from samewise.workspace.runs import named_apart


def read_sources(job: Job, workspace: Workspace, progress: Progress) -> Records:
    """Return the job's tagged sources, with their columns under the names that the job knows."""
    with progress.stage("Reading"):
        return named_apart(_fitted(_read(source, workspace, progress), source) for source in job.sources)


def check_unreadable_rows(records: Records, job: Job) -> list[str]:
    """Refuse rows that could not be read or, if the job skips those, return sentences on them."""
    notes = [
        f"{counted(len(source.rejected), 'row')} of {source.name} could not be read, "
        f"the first on line {source.rejected[0].line}."
        for source in records.sources
        if source.rejected
    ]
    if notes and not job.skip_rejected:
        raise SamewiseError(f'{" ".join(notes)} Mend the file, or set "skip_rejected" in the job.')
    return notes


def check_not_empty(records: Records, job: Job) -> None:
    """Refuse a source that has no rows, which most often means that its export failed."""
    for source, saved in zip(records.sources, job.sources, strict=True):
        if len(source) or (saved.may_be_empty and len(records)):
            continue
        advice = "Export it again"
        if len(records):
            advice += ', or give that source "may_be_empty": true in the job'
        raise SamewiseError(f"{source.name} has no rows, so the job stopped and changed nothing. {advice}.")


def absent_columns_error(source: Source, columns: ColumnPairing, if_gone: str) -> SamewiseError:
    """Return the error for a source that lacks columns. `if_gone` says how to go on without them."""
    renamed = columns.likely_names or {columns.absent[0]: "its new name"}
    return SamewiseError(
        f"{columns.describe_absent(source.name)} The job stopped, and changed nothing. "
        f'Put the column back, or give that source "renamed": {json.dumps(renamed, ensure_ascii=False)} in the job. '
        f"To go on without it, {if_gone}."
    )


def _read(saved: JobSource, workspace: Workspace, progress: Progress) -> Source:
    if saved.file:
        try:
            source = read_file(workspace.path(saved.file), saved.options, progress)
        except AmbiguousEncodingError as error:
            # A job's error is kept in its history, which holds no record values.
            raise SamewiseError(error.without_value) from None
    else:
        from samewise.sources.databases import read_query, read_table

        url = workspace.database_url(saved.database)
        if saved.table:
            source = read_table(url, saved.table, progress)
        else:
            source = read_query(url, saved.query, progress=progress)
    return replace(source, name=saved.name or source.name)


def _fitted(source: Source, saved: JobSource) -> Source:
    """Return the source with the job's column names and tags, if it has all of the job's columns."""
    source = with_old_names(source, saved.renamed)
    expected = dict.fromkeys([*saved.columns, *(tag.column for tag in saved.tags or ())])
    columns = pair_columns(list(expected), source.table.column_names)
    if columns.absent:
        if not saved.columns:
            # The job names only its tagged columns, so the other columns may not be new at all.
            columns = replace(columns, likely_names=similar_names(columns.absent, columns.extra))
        raise absent_columns_error(source, columns, 'take it out of the source\'s "columns" and "tags"')

    source = with_old_names(source, columns.paired)
    return source.tagged(guess_tags(source) if saved.tags is None else saved.tags)
