"""Saved jobs: plain JSON files that name sources, tags, settings, a store and what to hand over."""

from __future__ import annotations

import glob
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samewise.errors import NotFoundError, SamewiseError
from samewise.sources.reading import ReadOptions
from samewise.standardise.lexicon import Lexicon
from samewise.tags import TaggedColumn
from samewise.workspace.export_spec import Export, Report
from samewise.workspace.folders import Workspace
from samewise.workspace.text_files import json_text, parse_json, read_text, write_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter

STORE_SUFFIX = ".samewise"
_PROBLEMS_SHOWN = 3


@dataclass(frozen=True)
class JobSource:
    """A file, or a table or query of one of the workspace's databases. With `tags` None, they are guessed.

    The job stops if any of `columns` is missing. `renamed` gives the new name of each column that has one. A
    `partial` source need not have the store's other columns.
    """

    file: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    database: str = ""
    table: str = ""
    query: str = ""
    name: str = ""
    tags: tuple[TaggedColumn, ...] | None = None
    columns: tuple[str, ...] = ()
    renamed: dict[str, str] = field(default_factory=dict)
    partial: bool = False
    may_be_empty: bool = False


@dataclass(frozen=True)
class Job:
    """`settings` is the name of a preset or of settings in the library, or settings written out; if blank, a preset is
    chosen. A `confined` job is held to the workspace each time that it runs. `changes` is a file that lists
    what a refresh changed, and `typed_values` one that holds the values typed into golden records."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    sources: tuple[JobSource, ...] = ()
    skip_rejected: bool = False
    country: str = ""
    lexicon: Lexicon = field(default_factory=Lexicon)
    settings: str | dict[str, Any] = ""
    store: str = ""
    encrypt: bool = False
    delete_missing: bool = False
    allow_mass_deletion: bool = False
    overwrite_corrections: bool = False
    changes: str = ""
    typed_values: str = ""
    exports: tuple[Export, ...] = ()
    reports: tuple[Report, ...] = ()
    confined: bool = False

    def to_json(self) -> dict[str, Any]:
        return _adapter().dump_python(self, mode="json", exclude_defaults=True)

    @staticmethod
    def from_json(saved: object) -> Job:
        from pydantic import ValidationError

        try:
            job = _adapter().validate_python(saved)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, one['loc'])) or 'the job'}: {one['msg']}" for one in error.errors()]
            text = "; ".join(problems[:_PROBLEMS_SHOWN]).replace("Unexpected keyword argument", "no such field")
            raise SamewiseError(f"The job is not valid. {text}.") from None
        _check_whole(job)
        return job


def load_job(workspace: Workspace, name: str) -> Job:
    if not (path := workspace.job_file(name)).is_file():
        names = ", ".join(workspace.job_names()) or "none"
        raise NotFoundError(f'The workspace has no job "{name}". Its jobs are: {names}.')
    return read_job(path)


def read_job(path: Path) -> Job:
    return Job.from_json(parse_json(read_text(path), path.name))


def save_job(workspace: Workspace, name: str, job: Job) -> Path:
    _check_whole(job)
    write_text(path := workspace.job_file(name), json_text(job.to_json()))
    return path


def typed_values_file(workspace: Workspace, name: str) -> Path:
    """Return where the window keeps a job's typed values, which are too personal for the job file."""
    return workspace.folder / "typed values" / workspace.job_file(name).name


def remove_typed_values(workspace: Workspace, name: str) -> None:
    """Remove a job's file of typed values, if it has one."""
    path = typed_values_file(workspace, name)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SamewiseError(f"{path} cannot be deleted: {error.strerror}.") from error


def workspace_of(job_file: Path) -> Workspace:
    """A job file outside any workspace's jobs folder has its own folder for one."""
    folder = job_file.absolute().parent
    return Workspace(folder.parent if folder.name == "jobs" else folder)


def confined(job: Job, workspace: Workspace) -> Job:
    """Refuses a job that reaches outside the workspace, and marks any other to be checked again when it runs."""
    outputs = [one.file for one in job.exports] + [one.file for one in job.reports]
    for name in filter(
        None, [*(source.file for source in job.sources), job.store, job.changes, job.typed_values, *outputs]
    ):
        path = workspace.path(name)
        if not workspace.holds(path) or not all(map(workspace.holds, _companions(path))):
            raise SamewiseError(f'"{name}" is outside the workspace. A job sent over the API names only files in it.')
    for database in filter(None, [one.database for one in job.sources] + [one.database for one in job.exports]):
        if database not in workspace.databases():
            raise SamewiseError("A job sent over the API names only databases that are set up in the workspace.")
    if any(source.query for source in job.sources):
        raise SamewiseError("A query could reach outside the workspace. A job sent over the API names a table.")
    return replace(job, confined=True)


def _companions(path: Path) -> list[Path]:
    """What may be written beside a file: its later sheets, or a store's log."""
    stem, suffix = glob.escape(path.stem), glob.escape(path.suffix)
    return [*path.parent.glob(f"{stem}-*{suffix}"), *path.parent.glob(f"{stem}{suffix}.*")]


def _check_whole(job: Job) -> None:
    if not job.sources and not job.store:
        raise SamewiseError("The job names no sources and no store. Give it one or the other.")
    if job.store and not job.store.endswith(STORE_SUFFIX):
        raise SamewiseError(f'The name of a store ends in {STORE_SUFFIX}, and "{job.store}" does not.')
    if job.changes and not (job.store and job.sources):
        raise SamewiseError('"changes" lists what a refresh did, so the job needs a store and sources.')
    for source in job.sources:
        if source.partial and not source.columns:
            raise SamewiseError('A "partial" source lists the columns that it must have, as "columns".')
        if bool(source.file) == bool(source.database) or bool(source.database) != bool(source.table or source.query):
            raise SamewiseError("Each source of a job names a file, or a database with a table or a query.")
    for export in job.exports:
        if bool(export.file) == bool(export.database) or bool(export.database) != bool(export.table):
            raise SamewiseError("Each export of a job names a file, or a database with a table.")
    if any("://" in name for name in [one.database for one in job.sources] + [one.database for one in job.exports]):
        raise SamewiseError("A job names a database by its name in the workspace's databases.json, not by address.")


@cache
def _adapter() -> TypeAdapter[Job]:
    from pydantic import TypeAdapter

    return TypeAdapter(Job)
