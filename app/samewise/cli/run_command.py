"""The command `samewise run`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import WorkspaceOption
from samewise.cli.link_command import print_overlap
from samewise.cli.parameters import argument
from samewise.cli.passphrases import open_store
from samewise.cli.terminal import print_message, terminal_progress

if TYPE_CHECKING:
    from samewise.jobs.model import Job
    from samewise.library.workspace import Workspace


def run(
    job_name: Annotated[
        str, argument("JOB", "The name of a job in the workspace, or a job's .json file.")
    ],
    workspace_folder: WorkspaceOption = None,
) -> None:
    """Run a saved job."""
    from samewise.cli.front_end import print_summary, stage_times
    from samewise.jobs.runner import run_job

    started = time.perf_counter()
    job, workspace = _find_job(job_name, workspace_folder)
    with terminal_progress() as progress:
        outcome = run_job(job, workspace, progress, open_store)

    if outcome.linked:
        print_overlap(outcome.linked.overlap)
    else:
        print_summary(outcome.summary, time.perf_counter() - started)
    for line in outcome.lines():
        print_message(line)
    print_message(stage_times(progress))


def _find_job(name: str, workspace_folder: Path | None) -> tuple[Job, Workspace]:
    """Return the job of this name or in this file, and the workspace in which it runs."""
    from samewise.jobs.files import load_job, read_job, workspace_of
    from samewise.library.workspace import Workspace

    is_file = name.lower().endswith(".json")
    if workspace_folder:
        workspace = Workspace(workspace_folder.absolute())
    elif is_file:
        workspace = workspace_of(Path(name))
    else:
        workspace = Workspace.current()

    if is_file:
        return read_job(Path(name)), workspace
    return load_job(workspace, name), workspace
