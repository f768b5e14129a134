"""A job's store: built if it is absent, and refreshed if it is there."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeAlias

from samewise.errors import SamewiseError
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.store.building import build_store, rejection_error
from samewise.store.errors import LockedError
from samewise.store.store import Store
from samewise.wording import counted
from samewise.workspace.exporter import Exporter
from samewise.workspace.jobs import Job
from samewise.workspace.overrides import saved_overrides
from samewise.workspace.runs import choose_preset, prepare, settle_country

StoreAccess: TypeAlias = Callable[[Path], AbstractContextManager[Store]]
_PASSPHRASE = "SAMEWISE_PASSPHRASE"


@contextmanager
def open_for_job(path: Path) -> Iterator[Store]:
    with Store.open(path) as store:
        if store.locked:
            store.unlock(_passphrase(path))
        yield store


def store_exporter(store: Store) -> Exporter:
    return Exporter(store.snapshot(), saved_overrides(store))


def result_in_store(
    job: Job, path: Path, records: Records, settings: Settings | None, stores: StoreAccess, progress: Progress
) -> tuple[Exporter, list[str]]:
    """Also gives sentences on what changed."""
    if records.sources and not path.exists():
        passphrase = _passphrase(path) if job.encrypt else None
        country = settle_country(records, job.country, settings)
        settings = settings or choose_preset(records, country)
        prepared = prepare(settings.tagging(records), country, job.lexicon, progress)
        built = build_store(
            path, prepared, settings, passphrase=passphrase, skip_rejected=job.skip_rejected, progress=progress
        )
        return Exporter(built), [f"Built {path.name}.", *_left_out(len(records) - len(built.records))]
    with stores(path) as store:
        notes = _refresh(store, records, job, progress)
        if settings and settings.name != store.settings.name:
            notes.append(f"{path.name} keeps its own settings, {store.settings.name}, and not the job's.")
        with progress.stage("Loading the store"):
            return store_exporter(store), notes


def _refresh(store: Store, records: Records, job: Job, progress: Progress) -> list[str]:
    names = [layout.name for layout in store.details().sources]
    one_to_one = len(names) == len(records.sources) == 1
    if unknown := [source.name for source in records.sources if source.name not in names and not one_to_one]:
        raise SamewiseError(
            f'{store.name} has no source "{unknown[0]}". Give that source a "name" in the job: {", ".join(names)}.'
        )
    notes = []
    for source in records.sources:
        name = None if one_to_one else source.name
        plan = store.preview_refresh(source, name, delete_missing=job.delete_missing, progress=progress)
        if plan.rejected and not job.skip_rejected:
            raise rejection_error(plan.rejected)
        if plan.added or plan.updated or plan.deleted:
            store.refresh(plan, progress)
        counts = f"{plan.added:,} added, {plan.updated:,} updated, {plan.deleted:,} deleted"
        notes += [f"Refreshed {plan.source} in {store.path.name}: {counts}.", *_left_out(len(plan.rejected))]
    return notes


def _left_out(rows: int) -> list[str]:
    return [f"Left out {counted(rows, 'row')} with a blank or repeated ID."] if rows else []


def _passphrase(path: Path) -> str:
    if not (passphrase := os.environ.get(_PASSPHRASE)):
        raise LockedError(f"{path.name} needs its passphrase. Unlock it in the window, or set {_PASSPHRASE}.")
    return passphrase
