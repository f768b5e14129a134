"""Refreshing a store from new tables, with the checks that the command line makes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.jobs.model import Job
from samewise.jobs.refresh.preview import column_problem
from samewise.jobs.refresh.wording import columns_lines, conflict_lines, corrections_lines
from samewise.jobs.runner import Runner
from samewise.jobs.stores import left_out_notes
from samewise.python_api.functions import advice_for_python
from samewise.python_api.tables import Input
from samewise.store.flag_transfers import transfer_lines
from samewise.store.maintenance.refreshing import Refresh
from samewise.store.maintenance.rejections import rejection_error


@dataclass(frozen=True)
class RefreshResult:
    """The numbers of records that a refresh changed, or in a preview would change."""

    added: int
    updated: int
    unchanged: int
    deleted: int
    notes: list[str]
    """Sentences on conflicts with changes by hand, and on what was kept or left out."""


def read_by_source(
    inputs: Sequence[Input], source_names: Sequence[str], skip_rejected: bool
) -> dict[str, Source]:
    """Read the inputs, and return each under the name of the source that it refreshes."""
    # They get no tags, because the store has its own.
    job_sources = tuple(replace(given.job_source, tags=()) for given in inputs)
    with advice_for_python():
        files = Runner(Job(job_sources, skip_rejected=skip_rejected)).read().sources

    is_named = any(job_source.name for job_source in job_sources)
    if len(files) == len(source_names) == 1 and not is_named:
        return {source_names[0]: files[0]}
    if not all(file.name in source_names for file in files):
        raise SamewiseError(
            f'Say which source each table refreshes, as in {{"{source_names[0]}": table}}. '
            f"The store has: {', '.join(source_names)}."
        )
    return {file.name: file for file in files}


def check_ids(plan: Refresh) -> None:
    """Refuse the rows whose unique IDs are blank or repeated."""
    rejected = tuple(rejection for source in plan.sources for rejection in source.rejected)
    if rejected:
        with advice_for_python():
            raise rejection_error(rejected)


def objections(
    plan: Refresh, files: Mapping[str, Source], *, partial: bool, allow_mass_deletion: bool
) -> list[str]:
    """Return what the caller must answer with an argument before the refresh can be applied."""
    sentences = []
    for source in plan.sources:
        problem = column_problem(source, files[source.name])
        if problem and not partial:
            sentences.append(
                f"{problem} Give the columns the store's names, "
                "or pass partial=True to apply only those that both have."
            )
    if plan.mass_deletion and not allow_mass_deletion:
        sentences.append(
            f"{plan.mass_deletion} Check that the table is whole. "
            "If it is, pass allow_mass_deletion=True; a backup is made first."
        )
    return sentences


def refresh_result(plan: Refresh, more_notes: Sequence[str]) -> RefreshResult:
    """Return the totals of a refresh over all its sources, with its notes."""
    notes = []
    for source in plan.sources:
        notes += left_out_notes(len(source.rejected))
        if source.unreadable:
            notes.append(f"{counted(len(source.unreadable), 'row')} could not be read.")
        if source.missing > source.deleted:
            kept = counted(source.missing - source.deleted, "record")
            notes.append(f"The store keeps {kept} of {source.name} that the table lacks.")
        notes += columns_lines(source)
        notes += corrections_lines(source)
    notes += conflict_lines(plan.conflicts)
    notes += transfer_lines(plan.change.flag_transfers)

    return RefreshResult(
        added=sum(source.added for source in plan.sources),
        updated=sum(source.updated for source in plan.sources),
        unchanged=sum(source.unchanged for source in plan.sources),
        deleted=sum(source.deleted for source in plan.sources),
        notes=[*notes, *more_notes],
    )
