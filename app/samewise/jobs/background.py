"""Runs saved jobs in the background, one at a time, for callers on any thread."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from threading import Lock
from typing import Any, TypeAlias

from samewise.core.errors import CancelledError, NotFoundError, SamewiseError
from samewise.core.logs import component_logger, fault_trace
from samewise.core.progress import Progress
from samewise.jobs.files import load_job
from samewise.jobs.model import Job
from samewise.jobs.outcome import Outcome
from samewise.jobs.runner import StoreAccess, open_for_job, run_job
from samewise.library.workspace import Workspace

log = component_logger("workspace")
_RUNS_REMEMBERED = 1000
_ID_BYTES = 8
_FAULT = "Samewise met a fault of its own. The log has the diagnostics."


class State(StrEnum):
    """Where a run stands."""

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


class JobQueue:
    """A workspace's runs. A server that holds stores open gives its way to them as `stores`."""

    def __init__(self, workspace: Workspace, stores: StoreAccess = open_for_job) -> None:
        self._workspace = workspace
        self._stores = stores
        self._runs: dict[str, Run] = {}
        self._unfinished: dict[str, Progress] = {}
        self._lock = Lock()
        self._worker = ThreadPoolExecutor(1, "samewise job")

    def start(self, name: str, on_end: OnEnd | None = None) -> Run:
        """Queue a job, or refuse one that is unknown or invalid. The worker calls `on_end`."""
        job = load_job(self._workspace, name)
        run = Run(secrets.token_hex(_ID_BYTES), name, datetime.now(UTC))

        def advance(stage: str, share: float) -> None:
            stage_seconds = dict(progress.stage_seconds)
            self._update(run.id, stage=stage, share=share, stage_seconds=stage_seconds)

        progress = Progress(advance)
        with self._lock:
            self._runs[run.id] = run
            self._unfinished[run.id] = progress
            finished = [run_id for run_id in self._runs if run_id not in self._unfinished]
            for run_id in finished[:-_RUNS_REMEMBERED]:
                del self._runs[run_id]
        self._worker.submit(self._run, run.id, job, progress, on_end)
        return run

    def get(self, run_id: str) -> Run:
        """Return a run as it stands."""
        with self._lock:
            if run_id not in self._runs:
                raise NotFoundError(f'No job was started with the ID "{run_id}".')
            return self._runs[run_id]

    def runs(self) -> list[Run]:
        """Return the runs that are remembered, the oldest first."""
        with self._lock:
            return list(self._runs.values())

    def close(self) -> None:
        """Cancel the unfinished runs, and wait for them to stop."""
        with self._lock:
            for progress in self._unfinished.values():
                progress.cancel()
        self._worker.shutdown()

    def _run(self, run_id: str, job: Job, progress: Progress, on_end: OnEnd | None) -> None:
        self._update(run_id, state=State.RUNNING, started=datetime.now(UTC))
        ending = self._attempt(job, progress)
        ending.update(stage="", stage_seconds=progress.stage_seconds, ended=datetime.now(UTC))
        run = self._update(run_id, **ending)
        with self._lock:
            del self._unfinished[run_id]
        log.info("The job %s %s", run.job, run.state)
        if on_end:
            on_end(run)

    def _attempt(self, job: Job, progress: Progress) -> dict[str, Any]:
        """Run a job, and return the fields of its `Run` that say how it ended."""
        try:
            outcome = run_job(job, self._workspace, progress, self._stores)
        except CancelledError:
            return {"state": State.CANCELLED}
        except SamewiseError as error:
            return {"state": State.FAILED, "error": str(error)}
        except Exception as error:
            log.error("A job met a fault: %s", fault_trace(error))
            return {"state": State.FAILED, "error": _FAULT}

        outputs = [self._workspace.name_of(path) for path in outcome.files]
        for written in outcome.written:
            outputs += written.tables
        return {
            "state": State.SUCCEEDED,
            "share": 1.0,
            "records": outcome.summary.records,
            "clusters": outcome.summary.clusters,
            "duplicates": outcome.summary.duplicates,
            "outputs": tuple(outputs),
            "notes": _notes_without_values(job, outcome),
            "conflicts": len(outcome.conflicts),
        }

    def _update(self, run_id: str, **changes: Any) -> Run:
        with self._lock:
            run = replace(self._runs[run_id], **changes)
            self._runs[run_id] = run
            return run


def _notes_without_values(job: Job, outcome: Outcome) -> tuple[str, ...]:
    notes = list(outcome.notes)
    # A job with a link has no exports, though it writes a file.
    for export, written in zip(job.exports, outcome.written, strict=False):
        # The notes of the kinds that screen quote no records. Those of other exports can.
        if export.kind.screens:
            notes += written.notes
    return tuple(notes)
