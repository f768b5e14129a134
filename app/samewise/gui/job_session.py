"""What the window has open, as a job; and a job, opened in the window."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer

from samewise.errors import SamewiseError
from samewise.gui.export_choices import ExportChoices
from samewise.gui.features import PAGES
from samewise.gui.session import DatabaseOrigin, Input, Session
from samewise.jobs.model import Job, JobSource
from samewise.jobs.outputs import located
from samewise.jobs.runner import FrontEnd, Runner
from samewise.jobs.settings import job_lexicon, job_settings
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.guessing import guess_country
from samewise.sources.reading import ReadOptions
from samewise.standardise.lexicon import Lexicon
from samewise.store.columns import pair_columns
from samewise.workspace.export_spec import Export
from samewise.workspace.folders import Workspace
from samewise.workspace.library import Library
from samewise.workspace.overrides import read_overrides
from samewise.workspace.places import Place, Visit
from samewise.workspace.presets import KINDS, preset_name


def job_inputs(session: Session) -> tuple[Input, ...]:
    """A store cannot be refreshed from a file that has no IDs, so its job only exports."""
    return (
        session.inputs
        if session.store is None or all(one.source.id_column for one in session.inputs)
        else ()
    )


def job_of(session: Session, workspace: Workspace) -> Job:
    """With no exports. A database that it names is set up in the workspace."""
    store, inputs = session.store, job_inputs(session)
    return Job(
        tuple(_job_source(one, session, workspace) for one in inputs),
        skip_rejected=any(one.source.rejected for one in inputs),
        country=session.country if inputs else "",
        lexicon=session.lexicon,
        settings=_settings(session) if inputs else "",
        store="" if store is None else workspace.name_of(store.path),
        encrypt=store is not None and store.encrypted,
    )


def with_named_settings(job: Job, workspace: Workspace) -> Job:
    """If the library holds just these settings, the job names them, and so follows later changes to them."""
    with suppress(SamewiseError):
        if isinstance(job.settings, dict):
            known = Library(workspace.folder).load(job.settings.get("name", ""))
            return replace(job, settings=known.name) if known.to_json() == job.settings else job
    return job


def place_of(session: Session, page: str, workspace: Workspace) -> Place:
    """Without the lexicon, whose placeholders are values from the records."""
    visit = Visit(workspace.folder, {})
    job = job_of(session, visit)
    job = Job(store=job.store) if job.store else replace(job, lexicon=Lexicon())
    job = replace(job, exports=(replace(ExportChoices.of(session).export, file="unwritten"),))
    title = Path(job.store).name or ", ".join(
        Path(source.file).name or source.name for source in job.sources
    )
    return Place(
        title, asdict(job), visit.urls, page, session.matched is not None, session.selected_cluster
    )


def go_back_to(session: Session, place: Place, workspace: Workspace) -> None:
    def arrive() -> None:
        if session.matched is not None and place.cluster in session.matched.clusters.ids:
            session.select(place.cluster)
        if any(page.name == place.page for page in PAGES):
            session.show_page(place.page)

    job = Job.from_json(place.job)
    ExportChoices.of(session).take_up(job.exports[0])
    _open(session, job, Visit(workspace.folder, place.databases), arrive, match=place.matched)


def as_saved(export: Export, workspace: Workspace) -> Export:
    if export.file:
        return replace(export, file=workspace.name_of(Path(export.file)))
    return replace(export, database=workspace.add_database(export.database))


def open_job(session: Session, job: Job, workspace: Workspace) -> None:
    """Reads its sources and finds the duplicates, or opens its store if that has been built. Nothing is written."""
    handed_over = [located(export, workspace) for export in job.exports]
    typed = read_overrides(workspace.path(job.typed_values)) if job.typed_values else ()

    def arrive() -> None:
        choices = ExportChoices.of(session)
        choices.handed_over = handed_over
        choices.reports = [
            replace(report, file=str(workspace.path(report.file))) for report in job.reports
        ]
        choices.take_up(job.exports[0] if job.exports else Export())
        if typed and session.store is None:
            choices.set_overrides(typed)
        session.show_page("export")

    _open(session, job, workspace, arrive, match=True)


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
    # A job whose columns have changed is opened to be put right, so it is not refused for that.
    job = replace(job, sources=tuple(replace(source, columns=()) for source in job.sources))

    def read(progress: Progress) -> tuple[list[Input], Settings | None]:
        settings, sources = (
            job_settings(job, workspace),
            Runner(job, workspace, front_end=FrontEnd(progress)).records.sources,
        )
        inputs = []
        for saved, source in zip(job.sources, sources, strict=True):
            options = saved.options if saved.file else None
            renamed = tuple(saved.renamed.items())
            inputs.append(
                Input(source, _origin(saved, workspace), options, guess_country(source), renamed)
            )
        return inputs, settings

    def show(loaded: tuple[list[Input], Settings | None]) -> None:
        session.clear()
        session.set_inputs(loaded[0])
        session.set_country(job.country or None)
        session.set_lexicon(lexicon)
        kinds = (kind for kind in KINDS if preset_name(session.country, kind) == job.settings)
        session.choose(next(kinds, loaded[1]))
        session.run(then) if match else then()

    session.tasks.start(read, show, title="Opening")


def _open_store(session: Session, path: Path, then: Callable[[], object]) -> None:
    def is_open() -> bool:
        return (
            session.matched is not None
            and session.store is not None
            and session.store.path.resolve() == path.resolve()
        )

    def on_result() -> None:
        if session.matched is not None:
            session.result_changed.disconnect(on_result)
            # After whatever else the window does on opening a store.
            QTimer.singleShot(0, session, lambda: is_open() and then())

    if is_open():
        then()
    else:
        session.result_changed.connect(on_result)
        session.open_paths([path])


def _job_source(one: Input, session: Session, workspace: Workspace) -> JobSource:
    named = JobSource(
        name=one.source.name,
        tags=one.source.tags,
        columns=tuple(one.source.table.column_names),
        renamed=dict(one.renamed),
        partial=_lacks_stored_columns(one, session),
    )
    if isinstance(one.origin, Path):
        return replace(
            named, file=workspace.name_of(one.origin), options=one.options or ReadOptions()
        )
    database = workspace.add_database(one.origin.url)
    return replace(
        named, database=database, table=one.origin.table or "", query=one.origin.query or ""
    )


def _lacks_stored_columns(read: Input, session: Session) -> bool:
    """Return whether the user has refreshed the store from only some of its columns."""
    stored_sources = session.snapshot.records.sources if session.snapshot else ()
    return any(
        pair_columns(stored.table.column_names, read.source.table.column_names).absent
        for stored in stored_sources
        if stored.name == read.source.name
    )


def _origin(named: JobSource, workspace: Workspace) -> Path | DatabaseOrigin:
    if named.file:
        return workspace.path(named.file)
    return DatabaseOrigin(
        workspace.database_url(named.database), named.table or None, named.query or None
    )


def _settings(session: Session) -> str | dict[str, Any]:
    choice = session.effective_choice
    if choice is None or isinstance(choice, str):
        return preset_name(session.country, choice) if choice else ""
    return choice.to_json()
