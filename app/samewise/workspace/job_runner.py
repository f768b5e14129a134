"""Runs saved jobs in the background, one at a time, for callers on any thread."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from threading import Lock
from typing import Any, TypeAlias

from samewise.errors import CancelledError, NotFoundError, SamewiseError
from samewise.progress import Progress
from samewise.workspace.export_spec import Kind
from samewise.workspace.folders import Workspace
from samewise.workspace.job_runs import run_job
from samewise.workspace.job_stores import StoreAccess, open_for_job
from samewise.workspace.jobs import Job, load_job
from samewise.workspace.logs import fault_trace

log = logging.getLogger(__name__)
_RUNS_REMEMBERED = 1000


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Run:
    """A run at one moment. Only `error` can quote the data, as when it lists a file's columns.

    A run is remembered after its store is locked, so it only counts its `conflicts`.
    """

    id: str
    job: str
    queued: datetime
    state: State = State.QUEUED
    stage: str = ""
    share: float = 0.0
    stage_seconds: dict[str, float] = field(default_factory=dict)
    started: datetime | None = None
    ended: datetime | None = None
    error: str = ""
    records: int | None = None
    clusters: int | None = None
    duplicates: int | None = None
    outputs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    conflicts: int = 0


OnEnd: TypeAlias = Callable[[Run], object]


class JobRunner:
    """A server that holds stores open gives its own way to reach them as `stores`."""

    def __init__(self, workspace: Workspace, stores: StoreAccess = open_for_job) -> None:
        self._workspace, self._stores = workspace, stores
        self._runs: dict[str, Run] = {}
        self._unfinished: dict[str, Progress] = {}
        self._lock = Lock()
        self._worker = ThreadPoolExecutor(1, "samewise job")

    def start(self, name: str, on_end: OnEnd | None = None) -> Run:
        """An unknown or invalid job is refused at once. `on_end` is called on the runner's thread."""
        job = load_job(self._workspace, name)
        run = Run(secrets.token_hex(8), name, datetime.now(UTC))

        def advance(stage: str, share: float) -> None:
            self._update(run.id, stage=stage, share=share, stage_seconds=dict(progress.stage_seconds))

        progress = Progress(advance)
        with self._lock:
            self._runs[run.id], self._unfinished[run.id] = run, progress
            for old in [one for one in self._runs if one not in self._unfinished][:-_RUNS_REMEMBERED]:
                del self._runs[old]
        self._worker.submit(self._run, run.id, job, progress, on_end)
        return run

    def get(self, run_id: str) -> Run:
        with self._lock:
            if run_id not in self._runs:
                raise NotFoundError(f'No job was started with the ID "{run_id}".')
            return self._runs[run_id]

    def runs(self) -> list[Run]:
        """Oldest first."""
        with self._lock:
            return list(self._runs.values())

    def close(self) -> None:
        """Cancels what is unfinished, and waits for it to stop."""
        with self._lock:
            for progress in self._unfinished.values():
                progress.cancel()
        self._worker.shutdown()

    def _run(self, run_id: str, job: Job, progress: Progress, on_end: OnEnd | None) -> None:
        self._update(run_id, state=State.RUNNING, started=datetime.now(UTC))
        ending = self._attempt(job, progress)
        run = self._update(run_id, **ending, stage="", stage_seconds=progress.stage_seconds, ended=datetime.now(UTC))
        with self._lock:
            del self._unfinished[run_id]
        log.info("The job %s %s", run.job, run.state)
        if on_end:
            on_end(run)

    def _attempt(self, job: Job, progress: Progress) -> dict[str, Any]:
        try:
            outcome = run_job(job, self._workspace, progress, self._stores)
        except CancelledError:
            return {"state": State.CANCELLED}
        except SamewiseError as error:
            return {"state": State.FAILED, "error": str(error)}
        except Exception as error:
            log.error("A job met a fault: %s", fault_trace(error))
            return {"state": State.FAILED, "error": "Samewise met a fault of its own. The log has the diagnostics."}
        summary = outcome.summary
        counts = {"records": summary.records, "clusters": summary.clusters, "duplicates": summary.duplicates}
        tables = [table for written in outcome.written for table in written.tables]
        outputs = (*map(self._workspace.name_of, outcome.files), *tables)

        # The notes of a screened list are only counts. Those of other exports can quote values.
        notes = list(outcome.notes)
        for export, written in zip(job.exports, outcome.written, strict=True):
            if export.kind is Kind.SCREENED:
                notes += written.notes
        changes = {"notes": tuple(notes), "conflicts": len(outcome.conflicts)}
        return {"state": State.SUCCEEDED, "share": 1.0, "outputs": outputs, **counts, **changes}

    def _update(self, run_id: str, **changes: Any) -> Run:
        with self._lock:
            self._runs[run_id] = run = replace(self._runs[run_id], **changes)
            return run
