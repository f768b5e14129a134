"""What the window has open, as a job; and a job, opened in the window."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from PySide6.QtCore import QTimer

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.export.merging.overrides import read_overrides
from samewise.export.spec import Export
from samewise.gui.export.choices import ExportChoices
from samewise.gui.state.session import DatabaseOrigin, Input, Session
from samewise.io.detect.tags import guess_country
from samewise.io.reading import ReadOptions
from samewise.jobs.model import Job, JobSource
from samewise.jobs.outputs import located
from samewise.jobs.runner import FrontEnd, Runner
from samewise.jobs.settings import job_lexicon, job_settings, named_settings, with_job_threshold
from samewise.library.places import ResumePoint, ScratchWorkspace
from samewise.library.presets import KINDS, PRESET_NAMES, preset_name
from samewise.library.targets import Target
from samewise.library.workspace import Workspace
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon
from samewise.store.maintenance.columns import pair_columns


def job_inputs(session: Session) -> tuple[Input, ...]:
    """Return the inputs for a job to read. A file with no IDs cannot refresh a store."""
    if session.store is not None and not all(read.source.id_column for read in session.inputs):
        return ()
    return session.inputs


def job_of(session: Session, workspace: Workspace) -> Job:
    """Return what is open as a job with no exports. Its databases are set up in the workspace."""
    job = Job(lexicon=session.lexicon)
    inputs = job_inputs(session)
    if inputs:
        job = replace(
            job,
            sources=tuple(_refreshing_source(read, session, workspace) for read in inputs),
            skip_rejected=any(read.source.rejected for read in inputs),
            country=session.country,
        )
        job = _with_choice(job, session)
    store = session.store
    if store is not None:
        job = replace(job, store=workspace.name_of(store.path), encrypt=store.encrypted)
    return job


def with_named_settings(job: Job, workspace: Workspace) -> Job:
    """Name the job's settings if the library holds just those, so that it follows their changes."""
    if isinstance(job.settings, str):
        return job
    try:
        known = named_settings(job.settings.get("name", ""), workspace)
    except SamewiseError:
        return job
    if known.to_json() == job.settings:
        return replace(job, settings=known.name)
    return job


def as_saved(export: Export, workspace: Workspace) -> Export:
    """Return the export with its file or database named as a job in the workspace names it."""
    if export.file:
        return replace(export, file=workspace.name_of(Path(export.file)))
    return replace(export, database=workspace.add_database(export.database))


def resume_point_of(session: Session, page: str, workspace: Workspace) -> ResumePoint:
    """Return where the user is. The lexicon is left out, since it can hold record values."""
    scratch = ScratchWorkspace(workspace.folder, {})
    job = job_of(session, scratch)
    if job.store:
        job = Job(store=job.store)
        title = Path(job.store).name
    else:
        job = replace(job, lexicon=Lexicon())
        title = ", ".join(Path(source.file).name or source.name for source in job.sources)

    # A job's export must name a file, though this one only carries the Export page's choices.
    export = replace(ExportChoices.of(session).export, file="unwritten")
    return ResumePoint(
        title=title,
        job=asdict(replace(job, exports=(export,))),
        databases=scratch.urls,
        page=page,
        matched=session.matched is not None,
        cluster=session.selected_cluster,
    )


def resume(
    session: Session, point: ResumePoint, workspace: Workspace, page_names: list[str]
) -> None:
    """Open what was open at the resume point, and return to its page and cluster."""

    def show() -> None:
        if session.matched is not None and point.cluster in session.matched.clusters.ids:
            session.select(point.cluster)
        if point.page in page_names:
            session.show_page(point.page)

    job = Job.from_json(point.job)
    ExportChoices.of(session).take_from_job(job.exports[0])
    scratch = ScratchWorkspace(workspace.folder, point.databases)
    _open(session, job, scratch, show, match=point.matched)


def open_job(session: Session, job: Job, workspace: Workspace) -> None:
    """Read a job's sources and find the duplicates, or open its store. Nothing is written."""
    exports = [located(export, workspace) for export in job.exports]
    reports = [replace(report, file=str(workspace.path(report.file))) for report in job.reports]
    typed = read_overrides(workspace.path(job.typed_values)) if job.typed_values else ()

    def show() -> None:
        choices = ExportChoices.of(session)
        choices.written_exports = exports
        choices.written_reports = reports
        choices.take_from_job(job.exports[0] if job.exports else Export())
        if typed and session.store is None:
            choices.set_overrides(typed)
        session.show_page("export")

    _open(session, job, workspace, show, match=True)


def _open(
    session: Session, job: Job, workspace: Workspace, then: Callable[[], object], *, match: bool
) -> None:
    if job.store and (not job.sources or workspace.path(job.store).exists()):
        _open_store(session, workspace.path(job.store), then)
        return
    if session.store is not None:
        raise SamewiseError(
            f"Close the store {session.store.name} first: this job works on other records."
        )
    lexicon = job_lexicon(job, workspace)

    def read(progress: Progress) -> tuple[Settings | None, list[Input]]:
        return job_settings(job, workspace), _read_inputs(job, workspace, progress)

    def show(loaded: tuple[Settings | None, list[Input]]) -> None:
        settings, inputs = loaded
        session.clear()
        session.set_inputs(inputs)
        session.set_country(job.country or None)
        session.set_lexicon(lexicon)
        session.choose(_built_in_choice(job, session.country) or settings)
        chosen = session.settings()
        if chosen and job.threshold is not None:
            session.choose(with_job_threshold(chosen, job))
        if match:
            session.run(then)
        else:
            then()

    session.tasks.start(read, show, title="Opening")


def _read_inputs(job: Job, workspace: Workspace, progress: Progress) -> list[Input]:
    # A job whose columns have changed is opened to be put right, so it is not refused for that.
    lenient = Job(tuple(replace(source, columns=()) for source in job.sources))
    records = Runner(lenient, workspace, front_end=FrontEnd(progress)).records

    inputs = []
    for saved, source in zip(job.sources, records.sources, strict=True):
        options = saved.options if saved.file else None
        renamed = tuple(saved.renamed.items())
        origin = _origin(saved, workspace)
        inputs.append(Input(source, origin, options, guess_country(source), renamed))
    return inputs


def _built_in_choice(job: Job, country: str) -> Target | str | None:
    """Return what the job finds, or the kind of its settings if they are this country's preset."""
    if job.find:
        return Target(job.find)
    return next((kind for kind in KINDS if preset_name(country, kind) == job.settings), None)


def _open_store(session: Session, path: Path, then: Callable[[], object]) -> None:
    def is_open() -> bool:
        if session.store is None or session.matched is None:
            return False
        return session.store.path.resolve() == path.resolve()

    def call_if_open() -> None:
        if is_open():
            then()

    def on_result() -> None:
        if session.matched is not None:
            session.result_changed.disconnect(on_result)
            # The timer puts this after whatever else the window does on opening a store.
            QTimer.singleShot(0, session, call_if_open)

    if is_open():
        then()
    else:
        session.result_changed.connect(on_result)
        session.open_paths([path])


def _refreshing_source(read: Input, session: Session, workspace: Workspace) -> JobSource:
    return replace(job_source(read, workspace), partial=_lacks_stored_columns(read, session))


def job_source(read: Input, workspace: Workspace) -> JobSource:
    """Return an input as a saved job names it. Its database is set up in the workspace."""
    source = JobSource(
        name=read.source.name,
        tags=read.source.tags,
        columns=tuple(read.source.table.column_names),
        renamed=dict(read.renamed),
    )
    origin = read.origin
    if isinstance(origin, Path):
        options = read.options or ReadOptions()
        return replace(source, file=workspace.name_of(origin), options=options)
    database = workspace.add_database(origin.url)
    return replace(source, database=database, table=origin.table or "", query=origin.query or "")


def _lacks_stored_columns(read: Input, session: Session) -> bool:
    """Return whether the user has refreshed the store from only some of its columns."""
    if session.store is None or session.matched is None:
        return False
    return any(
        pair_columns(stored.table.column_names, read.source.table.column_names).absent
        for stored in session.matched.records.sources
        if stored.name == read.source.name
    )


def _origin(saved: JobSource, workspace: Workspace) -> Path | DatabaseOrigin:
    if saved.file:
        return workspace.path(saved.file)
    url = workspace.database_url(saved.database)
    return DatabaseOrigin(url, saved.table or None, saved.query or None)


def _with_choice(job: Job, session: Session) -> Job:
    """Return the job with what the user chose to find, or with the settings that they chose."""
    choice = session.effective_choice
    if session.store and session.matched:
        # The store may have been built by other settings than its records would get by default.
        stored = session.matched.settings
        if stored.name in PRESET_NAMES:
            return replace(job, settings=stored.name)
        if session.choice is None:
            choice = stored.without_model()

    if choice is None:
        return job
    if isinstance(choice, Target):
        return replace(job, find=choice.value)
    if isinstance(choice, str):
        return replace(job, settings=preset_name(session.country, choice))
    return replace(job, settings=choice.to_json())
