"""The columns that held flags when a job last ran, for sources that list no columns of their own.

A job that was written by hand, or sent over the API, need not say which columns it expects. The
workspace remembers those that matter most, so that an opt-out column cannot go unnoticed.
"""

from __future__ import annotations

import hashlib

from samewise.core.errors import SamewiseError
from samewise.core.logs import component_logger
from samewise.core.records import Records, Source
from samewise.io.text_files import json_text, parse_json, read_text, write_text
from samewise.jobs.model import Job, JobSource
from samewise.jobs.sources import absent_columns_error
from samewise.library.workspace import Workspace
from samewise.store.maintenance.columns import pair_columns

_FILE = "flag-columns.json"
_KEY_LENGTH = 16
log = component_logger("workspace")


def check_flag_columns(job: Job, records: Records, workspace: Workspace) -> None:
    """Refuse a source that has lost a column which held flags the last time."""
    for saved, source in _watched(job, records):
        last_time = _remembered(workspace).get(_key(saved), {"columns": [], "flags": []})
        all_columns = pair_columns(last_time["columns"], source.table.column_names)
        flag_columns = all_columns.only(last_time["flags"])
        if flag_columns.absent:
            if_gone = 'list the columns that the source does have as its "columns"'
            raise absent_columns_error(source, flag_columns, if_gone)


def remember_flag_columns(job: Job, records: Records, workspace: Workspace) -> None:
    """Write down which columns hold flags. A failure to write does not fail the job."""
    from samewise.export.flags.guessing import guess_flags

    for saved, source in _watched(job, records):
        flags = guess_flags(Records((source,))).flags
        flagged = list(dict.fromkeys(flag.column for flag in flags))
        remembered = _remembered(workspace)
        entry = {"columns": source.table.column_names, "flags": flagged}
        if not flagged or remembered.get(_key(saved)) == entry:
            continue
        try:
            write_text(workspace.path(_FILE), json_text(remembered | {_key(saved): entry}))
        except SamewiseError as error:
            log.warning("The columns of flags were not remembered: %s", error)


def _watched(job: Job, records: Records) -> list[tuple[JobSource, Source]]:
    """Return the sources whose columns neither the job nor a store knows, if the job drops rows."""
    if job.store or not any(export.kind.drops_rows for export in job.exports):
        return []
    pairs = zip(job.sources, records.sources, strict=True)
    return [(saved, source) for saved, source in pairs if not saved.columns]


def _remembered(workspace: Workspace) -> dict[str, dict[str, list[str]]]:
    path = workspace.path(_FILE)
    if not path.exists():
        return {}
    return parse_json(read_text(path), path.name)


def _key(saved: JobSource) -> str:
    """Return a name for a source's origin. It is a digest, since a query may quote values."""
    origin = json_text([saved.file, saved.options.sheet, saved.database, saved.table, saved.query])
    return hashlib.sha256(origin.encode()).hexdigest()[:_KEY_LENGTH]
