"""Holding a job that was sent over the REST API to its workspace."""

from __future__ import annotations

import glob
from dataclasses import replace
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.jobs.model import Job
from samewise.library.workspace import Workspace


def confined(job: Job, workspace: Workspace) -> Job:
    """Return the job marked to be checked at each run, or refuse it if it leaves the workspace."""
    for name in _file_names(job):
        path = workspace.path(name)
        if not workspace.holds(path) or not all(map(workspace.holds, _companions(path))):
            raise SamewiseError(
                f'"{name}" is outside the workspace. '
                "A job sent over the API names only files in it."
            )
    for database in job.database_names():
        if database not in workspace.databases():
            raise SamewiseError(
                "A job sent over the API names only databases that are set up in the workspace."
            )
    if any(source.query for source in job.sources):
        raise SamewiseError(
            "A query could reach outside the workspace. A job sent over the API names a table."
        )
    return replace(job, confined=True)


def _file_names(job: Job) -> list[str]:
    """Return every file that the job reads or writes."""
    names = [source.file for source in job.sources]
    names += [job.store, job.changes, job.typed_values]
    names += [export.file for export in job.exports]
    names += [report.file for report in job.reports]
    if job.link:
        names.append(job.link.file)
    return [name for name in names if name]


def _companions(path: Path) -> list[Path]:
    """Return the files that may be written beside this one: its later sheets, or a store's log."""
    stem = glob.escape(path.stem)
    suffix = glob.escape(path.suffix)
    return [*path.parent.glob(f"{stem}-*{suffix}"), *path.parent.glob(f"{stem}{suffix}.*")]
