"""Finding the settings and the lexicon that a job names."""

from __future__ import annotations

from contextlib import suppress

from samewise.approaches.registry import settings_from_json
from samewise.core.errors import SamewiseError
from samewise.export.spec import Level
from samewise.jobs.model import Job
from samewise.library.settings import Library
from samewise.library.workspace import Workspace
from samewise.matching.identity import TOP_SCORE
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


def with_job_threshold(settings: Settings, job: Job) -> Settings:
    """Return the settings as strict or as loose as the job's threshold asks."""
    if job.threshold is None:
        return settings
    if isinstance(job.threshold, Level):
        return settings.up_to_level(job.threshold.number)
    if not settings.gives_scores:
        raise SamewiseError(
            f"{settings.name} gives levels, and no scores. "
            f"As the threshold, give one of: {', '.join(Level)}."
        )
    return settings.with_threshold(job.threshold)


def parse_threshold(given: str | float | None) -> float | Level | None:
    """Read a threshold as users give it: a score from 0 to 100, or the name of a level."""
    if given is None:
        return None
    text = str(given).lower()
    if text in list(Level):
        return Level(text)
    with suppress(ValueError):
        if 0 <= float(text) <= TOP_SCORE:
            return float(text)
    raise SamewiseError(
        f'The threshold is "{given}". Give a score from 0 to 100, or one of: {", ".join(Level)}.'
    )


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
