"""Saved jobs, which are plain JSON files in a workspace."""

from __future__ import annotations

from pathlib import Path

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.io.text_files import json_text, parse_json, read_text, write_text
from samewise.jobs.model import Job
from samewise.library.workspace import Workspace


def load_job(workspace: Workspace, name: str) -> Job:
    """Return the workspace's job of this name."""
    path = workspace.job_file(name)
    if not path.is_file():
        names = ", ".join(workspace.job_names()) or "none"
        raise NotFoundError(f'The workspace has no job "{name}". Its jobs are: {names}.')
    return read_job(path)


def read_job(path: Path) -> Job:
    """Return the job in a file, which need not be in a workspace."""
    return Job.from_json(parse_json(read_text(path), path.name))


def save_job(workspace: Workspace, name: str, job: Job) -> Path:
    """Write a job to the workspace, in the place of any of that name, and return its file."""
    job.check_can_be_saved()
    path = workspace.job_file(name)
    write_text(path, json_text(job.to_json()))
    return path


def typed_values_file(workspace: Workspace, name: str) -> Path:
    """Return where the window keeps a job's typed values, which are too personal for its file."""
    return workspace.folder / "typed values" / workspace.job_file(name).name


def remove_typed_values(workspace: Workspace, name: str) -> None:
    """Remove a job's file of typed values, if it has one."""
    path = typed_values_file(workspace, name)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SamewiseError(f"{path} cannot be deleted: {error.strerror}.") from error


def workspace_of(job_file: Path) -> Workspace:
    """Return a job file's workspace. Outside any jobs folder, that is the file's own folder."""
    folder = job_file.absolute().parent
    if folder.name == "jobs":
        return Workspace(folder.parent)
    return Workspace(folder)
