"""Finding the settings and the lexicon that a job names."""

from __future__ import annotations

from samewise.approaches.registry import settings_from_json
from samewise.core.errors import SamewiseError
from samewise.jobs.model import Job
from samewise.library.settings import Library
from samewise.library.workspace import Workspace
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon


def job_settings(job: Job, workspace: Workspace | None) -> Settings | None:
    """Return the settings that the job names or holds, or None if it leaves them to the default."""
    if job.settings == "":
        return None
    if isinstance(job.settings, str):
        return named_settings(job.settings, workspace)
    try:
        return settings_from_json(job.settings)
    except (KeyError, TypeError, AttributeError) as error:
        raise SamewiseError(
            "The settings in the job are incomplete. Name a preset, or save the job again."
        ) from error


def named_settings(name: str, workspace: Workspace | None) -> Settings:
    """Return the preset, or the settings in the library, of this name."""
    return _library(workspace).load(name)


def job_lexicon(job: Job, workspace: Workspace | None) -> Lexicon:
    """Return the job's own nicknames and placeholders, or else those in the library."""
    if job.lexicon != Lexicon():
        return job.lexicon
    try:
        return _library(workspace).lexicon()
    except PermissionError:
        # A scheduler's account often may not look into its home folder.
        return Lexicon()


def _library(workspace: Workspace | None) -> Library:
    """Return the workspace's library, or that of the last one opened. No folder is made."""
    return Library((workspace or Workspace.last_opened()).folder)
