"""The one runner. The window, the command line, the server and Python all hand it their jobs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import TaggedColumn
from samewise.evaluate.precision import AccuracyCheck
from samewise.export.exporter import Exporter
from samewise.export.kept_choices import KeptChoices
from samewise.export.spec import Level
from samewise.jobs import steps
from samewise.jobs.confinement import confined
from samewise.jobs.flag_columns import check_flag_columns, remember_flag_columns
from samewise.jobs.guess_checks import check_keys, check_unused_columns
from samewise.jobs.model import Job, Link
from samewise.jobs.notices import (
    CountryChosen,
    DateOrderChosen,
    Notice,
    Notify,
    OwnLexiconUsed,
    TagsGuessed,
    TargetChosen,
)
from samewise.jobs.outcome import Findings, Outcome
from samewise.jobs.outputs import Outputs, Retry, write_once
from samewise.jobs.preparation import Preparation
from samewise.jobs.refresh.wording import conflict_lines
from samewise.jobs.settings import job_lexicon, job_settings, with_job_threshold
from samewise.jobs.sources import (
    SourceReader,
    check_not_empty,
    check_unreadable_rows,
    unusable_ids,
)
from samewise.jobs.targets import choose_target
from samewise.library.targets import Target
from samewise.library.workspace import Workspace
from samewise.matching.engine import match
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Settings
from samewise.reports.activity import Activity
from samewise.standardise.lexicon import Lexicon

# The modules of stores are imported only by the jobs that have one, so that others start sooner.
if TYPE_CHECKING:
    from samewise.store.store import Store

StoreAccess: TypeAlias = "Callable[[Path], AbstractContextManager[Store]]"
_PASSPHRASE_VARIABLE = "SAMEWISE_PASSPHRASE"


def passphrase_from_environment(store_path: Path) -> str:
    """Return the passphrase in the environment, or refuse to go on without one."""
    from samewise.store.errors import LockedError

    passphrase = os.environ.get(_PASSPHRASE_VARIABLE)
    if not passphrase:
        raise LockedError(
            f"{store_path.name} needs its passphrase. "
            f"Unlock it in the window, or set {_PASSPHRASE_VARIABLE}."
        )
    return passphrase


@contextmanager
def open_for_job(path: Path) -> Iterator[Store]:
    """Open a store, and unlock it with the passphrase in the environment if it needs one."""
    from samewise.store.store import Store

    with Store.open(path) as store:
        if store.locked:
            store.unlock(passphrase_from_environment(path))
        yield store


@dataclass(frozen=True)
class FrontEnd:
    """How the runner deals with the user. The defaults say nothing and ask nothing."""

    progress: Progress = field(default_factory=Progress)
    notify: Notify | None = None
    """Hears each notice as it happens, on the thread that runs the job."""
    open_store: StoreAccess = open_for_job
    new_passphrase: Callable[[Path], str] = passphrase_from_environment
    """Is asked, before any reading, for the passphrase of a store that is to be encrypted."""
    retry: Retry = write_once


@dataclass(frozen=True)
class Given:
    """What a front end may give with a job, and a job file cannot hold."""

    tags: tuple[TaggedColumn, ...] = ()
    """Each goes to every source that has its column and no tags of its own. None is guessed."""
    settings: Settings | None = None
    """These take the place of the job's."""
    lexicon: Lexicon | None = None
    """This takes the place of the job's and the library's."""
    learned: Context | None = None
    """A store's learned tables, so that nothing is learned from the job's records."""
    learned_settings: tuple[Settings, ...] = ()
    """A store's settings. One that has learned what the job's would learn takes their place."""
    preparation: Preparation | None = None
    """Tagged records with their country and lexicon, in the place of the job's sources."""
    guessed: tuple[TagsGuessed, ...] = ()
    """The guesses behind the preparation's tags, for each source that the user has not checked."""
    kept_choices: KeptChoices | None = None
    """How rows are merged. A new store keeps this for all its exports."""
    report_level: Level | None = None
    """The level up to which reports count merges, if not that of the first export."""


class Runner:
    """Runs one job. Call `run`, or else `read` or `prepare`, which stop early.

    A saved job comes with its `workspace`, in which its files and databases are found. Nobody may
    be watching it, so it stops if a source is empty or has lost a column. Its store is refreshed
    if it exists. A job with no workspace is one that a user has just set up: its paths and database
    addresses stand as they are, and a store that it fills must be new.
    """

    def __init__(
        self,
        job: Job,
        workspace: Workspace | None = None,
        *,
        given: Given | None = None,
        front_end: FrontEnd | None = None,
    ) -> None:
        self._job = job
        self._workspace = workspace
        self._places = workspace or _Anywhere(Path())
        self._given = given or Given()
        self._front_end = front_end or FrontEnd()
        self._progress = self._front_end.progress
        self.notices: list[Notice] = []
        """What has been decided and noticed so far."""
        if job.confined:
            confined(job, self._places)

    @cached_property
    def records(self) -> Records:
        """The tagged sources, which are read once. Their unreadable rows are not refused yet."""
        if self._given.preparation:
            return self._given.preparation.records
        saved = self._workspace is not None
        reader = SourceReader(self._places, self._progress, self._notify, saved=saved)
        records = reader.read(self._job.sources, self._given.tags)
        if not (self._job.link and self._job.store):
            return records

        with (
            self._front_end.open_store(self._store_path) as store,
            self._progress.stage("Loading the store"),
        ):
            return steps.named_apart([*records.sources, *store.snapshot().records.sources])

    def read(self) -> Records:
        """Return the tagged sources, and refuse unreadable rows unless the job skips those."""
        check_unreadable_rows(self.records, self._job)
        return self.records

    def prepare(self) -> Prepared:
        """Return the standardised records. No target is chosen, so any tagged columns will do."""
        self.read()
        return self._prepare(self._named_settings)

    def run(self) -> Outcome:
        """Run the job, checking all that can be checked before a store or an output is changed."""
        job = self._job
        outputs = Outputs(job, self._places, self._progress, self._front_end.retry)
        settings = self._named_settings
        builds_store = self._builds_store()
        passphrase = self._check_new_store() if builds_store else None

        notes = check_unreadable_rows(self.records, job)
        if self._workspace:
            check_flag_columns(job, self.records, self._workspace)

        if job.link:
            findings = self._link(job.link)
        elif job.store and not builds_store:
            findings = self._use_store(settings, outputs)
        else:
            findings = self._find_duplicates(outputs, passphrase)

        outcome = self._write(findings, outputs, notes)
        if self._workspace:
            remember_flag_columns(job, self.records, self._workspace)
        return outcome

    @cached_property
    def _named_settings(self) -> Settings | None:
        return self._given.settings or job_settings(self._job, self._workspace)

    @cached_property
    def _settings(self) -> Settings:
        """The settings that the job names, or else the default for what is to be found."""
        settings = self._named_settings or self._default_settings()
        if settings.learned_entity:
            for learned in self._given.learned_settings:
                if learned.name == settings.name:
                    settings = learned
        return with_job_threshold(settings, self._job)

    def _default_settings(self) -> Settings:
        target = choose_target(self.records, self._job.find)
        settings = target.settings(self.country)
        self._notify(TargetChosen(target, settings.name, guessed=not self._job.find))
        return settings

    @cached_property
    def country(self) -> str:
        """The ISO code of the country for the records that state none."""
        if self._given.preparation:
            return self._given.preparation.country
        return steps.choose_country(self.records, self._job.country, self._named_settings)

    @property
    def _guessed(self) -> list[TagsGuessed]:
        """The guesses for each source whose tags nobody has given or checked."""
        if self._named_settings and not self._named_settings.reads_tags:
            return []
        guessed_here = [notice for notice in self.notices if isinstance(notice, TagsGuessed)]
        return [*self._given.guessed, *guessed_here]

    @property
    def _fills_store(self) -> bool:
        """Whether the job builds or refreshes a store. One that links to a store only reads it."""
        has_sources = self._job.sources or self._given.preparation
        return bool(self._job.store and has_sources and not self._job.link)

    @property
    def _store_path(self) -> Path:
        return self._places.path(self._job.store)

    def _notify(self, notice: Notice) -> None:
        self.notices.append(notice)
        if self._front_end.notify:
            self._front_end.notify(notice)

    def _builds_store(self) -> bool:
        if not self._fills_store:
            return False
        return self._workspace is None or not self._store_path.exists()

    def _check_new_store(self) -> str | None:
        """Refuse a bad place for the store. Return its passphrase, if it is to be encrypted."""
        from samewise.store.maintenance.building import check_new_store

        check_new_store(self._store_path)
        if self._job.encrypt:
            return self._front_end.new_passphrase(self._store_path)
        return None

    def _use_store(self, settings: Settings | None, outputs: Outputs) -> Findings:
        """Refresh the store from the job's sources, if it has any, and work out the exports."""
        from samewise.jobs.stores import refresh_job_store

        with self._front_end.open_store(self._store_path) as store:
            if self._job.find:
                settings = Target(self._job.find).settings(store.context.country)
            findings = refresh_job_store(
                self._job, store, self.records, settings, outputs.prepare, self._progress
            )
            notes = (*store.take_notices(), *findings.notes)
            accuracy = AccuracyCheck.load(store)
            return replace(findings, notes=notes, accuracy=accuracy, activity=Activity.of(store))

    def _link(self, link: Link) -> Findings:
        """Find the best match for each row of the first source, among the other records."""
        from samewise.jobs.linking.linked import check_link, link_records

        if self._workspace:
            check_not_empty(Records(self.records.sources[: len(self._job.sources)]), self._job)
        check_link(link, self.records)
        check_unused_columns(self._guessed)
        settings = self._settings
        for notice in unusable_ids(self.records, kept=True):
            self._notify(notice)

        other_name = Path(self._job.store).name or self.records.sources[1].name
        linked = link_records(self._prepare(settings), settings, link, other_name, self._progress)
        check_keys(self._guessed, linked.matched.records, linked.matched.keyless)
        return Findings(Exporter(linked.matched), linked=linked)

    def _find_duplicates(self, outputs: Outputs, passphrase: str | None) -> Findings:
        """Match the records, into a new store if the job names one, and work out the exports."""
        if self._workspace:
            check_not_empty(self.records, self._job)
        check_unused_columns(self._guessed)
        settings = self._settings

        with ThreadPoolExecutor(1) as background:
            # A front end that brings its own records has looked at their IDs already.
            read_here = Records(()) if self._given.preparation else self.records
            id_notices = background.submit(unusable_ids, read_here, kept=not self._job.store)
            exporter = self._match(settings, passphrase)
        for notice in id_notices.result():
            self._notify(notice)

        def check_and_prepare(found: Exporter) -> None:
            check_keys(self._guessed, found.matched.records, found.matched.keyless)
            outputs.prepare(found)

        if not self._job.store:
            check_and_prepare(exporter)
            return Findings(exporter)

        from samewise.jobs.stores import finish_new_store, left_out_notes

        choices = self._given.kept_choices
        finish_new_store(self._store_path, passphrase, exporter, choices, check_and_prepare)
        left_out = len(self.records) - len(exporter.matched.records)
        return Findings(exporter, (f"Built {self._store_path.name}.", *left_out_notes(left_out)))

    def _match(self, settings: Settings, passphrase: str | None) -> Exporter:
        """Standardise and match. Returning frees the elements, unless an export will need them."""
        prepared = self._prepare(settings)
        if self._job.store:
            from samewise.store.maintenance.building import build_store

            matched = build_store(
                self._store_path,
                prepared,
                settings,
                passphrase=passphrase,
                skip_rejected=self._job.skip_rejected,
                progress=self._progress,
            )
        else:
            matched = match(prepared, settings, self._progress)

        has_every_row = len(matched.records) == len(prepared.records)
        merges_rows = any(export.kind.drops_rows for export in self._job.exports)
        nests = any(export.has_nested_ids for export in self._job.exports)
        if has_every_row and (settings.adds_match_and_group or nests or merges_rows):
            # The column MatchKey is made from the elements, and members vote on them.
            return Exporter(matched, elements=prepared.elements)
        return Exporter(matched)

    def _prepare(self, settings: Settings | None) -> Prepared:
        """Standardise the records with any further tags that the settings need."""
        records = settings.tagging(self.records) if settings else self.records
        if self._given.preparation:
            preparation = self._given.preparation.of_records(records)
        else:
            preparation = Preparation(records, self.country, self._lexicon(), self._given.learned)
        prepared = preparation.get(self._progress)

        self._notify(CountryChosen(prepared.context.country))
        for order in prepared.context.learned.date_orders:
            if any(order.matters_in(source) for source in records.sources):
                self._notify(DateOrderChosen(order))
        return prepared

    def _lexicon(self) -> Lexicon:
        if self._given.learned:
            return self._given.learned.lexicon
        if self._given.lexicon is not None:
            return self._given.lexicon
        lexicon = job_lexicon(self._job, self._workspace)
        if lexicon != self._job.lexicon:
            self._notify(OwnLexiconUsed())
        return lexicon

    def _write(self, findings: Findings, outputs: Outputs, reading_notes: list[str]) -> Outcome:
        exporter = findings.exporter
        try:
            change_files = outputs.write_changes(findings.changes)
            written = outputs.write_exports(exporter) + outputs.write_link(findings.linked)
            reports = outputs.write_reports(
                exporter.matched, self._given.report_level, findings.accuracy, findings.activity
            )
        except SamewiseError as error:
            if not self._fills_store:
                raise
            lines = [str(error), "The store had been brought up to date by then:"]
            lines += [*findings.notes, *conflict_lines(findings.conflicts)]
            raise SamewiseError("\n".join(lines)) from error

        return Outcome(
            exporter=exporter,
            notices=tuple(self.notices),
            notes=(*reading_notes, *findings.notes),
            conflicts=findings.conflicts,
            flag_lines=outputs.flag_lines(exporter),
            change_files=change_files,
            written=written,
            reports=reports,
            accuracy=findings.accuracy,
            activity=findings.activity,
            linked=findings.linked,
        )


def run_job(
    job: Job,
    workspace: Workspace,
    progress: Progress | None = None,
    stores: StoreAccess = open_for_job,
) -> Outcome:
    """Run a saved job. The time of each stage is left in `progress.stage_seconds`."""
    front_end = FrontEnd(progress or Progress(), open_store=stores)
    return Runner(job, workspace, front_end=front_end).run()


class _Anywhere(Workspace):
    """Stands in for the workspace of a job that has none, and names databases by address."""

    def database_url(self, name: str) -> str:
        return name
