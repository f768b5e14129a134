"""A job: the sources, tags, settings, store and outputs of one piece of work."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from samewise.core.errors import SamewiseError
from samewise.core.tags import TaggedColumn
from samewise.export.spec import Export, Level, Report
from samewise.io.reading import ReadOptions
from samewise.library.targets import TargetName
from samewise.standardise.lexicon import Lexicon

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from samewise.core.records import Source

STORE_SUFFIX = ".samewise"
_PROBLEMS_SHOWN = 3


@dataclass(frozen=True)
class JobSource:
    """A file, or a table or query of a database. If `tags` is None, the tags are guessed.

    The job stops if any of `columns` is missing. `renamed` gives the new name of each column that
    has one. A `partial` source need not have the store's other columns.
    """

    file: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    database: str = ""
    table: str = ""
    query: str = ""
    name: str = ""
    tags: tuple[TaggedColumn, ...] | None = None
    columns: tuple[str, ...] = ()
    renamed: dict[str, str] = field(default_factory=dict)
    partial: bool = False
    may_be_empty: bool = False


@dataclass(frozen=True, kw_only=True)
class MemorySource(JobSource):
    """A table that is in memory already. A job that has one can be run, but not saved."""

    source: Source


@dataclass(frozen=True)
class Link:
    """Makes a job link its first source, the list, to its second source or else to its store."""

    one_to_one: bool = False
    bring: tuple[str, ...] = ()
    """The columns that each row of the list takes from its match."""
    file: str = ""
    exact: bool = False
    unmatched: bool = True
    """Whether the rows of each side that matched nothing are written too, on further sheets."""
    level_words: bool = False
    """Whether `match_status` is written as a word, such as Close, and not as a number."""


@dataclass(frozen=True)
class Job:
    """All that a job file holds."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    sources: tuple[JobSource, ...] = ()
    skip_rejected: bool = False
    country: str = ""
    lexicon: Lexicon = field(default_factory=Lexicon)
    settings: str | dict[str, Any] = ""
    """A name in the library, or the settings written out. If it is blank, `find` decides."""
    find: TargetName | Literal[""] = ""
    """What to find, by the default settings for that. If it is blank, the records decide."""
    threshold: float | Level | None = None
    """The lowest score, or the loosest level, that matches. By default the settings decide."""
    store: str = ""
    encrypt: bool = False
    delete_missing: bool = False
    add_columns: bool = False
    allow_mass_deletion: bool = False
    overwrite_corrections: bool = False
    changes: str = ""
    """A file to which a refresh writes what it changed."""
    typed_values: str = ""
    """A file that holds the values which the user typed into golden records."""
    exports: tuple[Export, ...] = ()
    reports: tuple[Report, ...] = ()
    link: Link | None = None
    confined: bool = False
    """Whether each run checks that the job stays within its workspace."""

    def to_json(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, as JSON values."""
        return _adapter().dump_python(self, mode="json", exclude_defaults=True)

    @staticmethod
    def from_json(saved: object) -> Job:
        """Return the job that some JSON values describe, or refuse them with what is wrong."""
        from pydantic import ValidationError

        try:
            job = _adapter().validate_python(saved)
        except ValidationError as error:
            problems = []
            for problem in error.errors()[:_PROBLEMS_SHOWN]:
                location = ".".join(map(str, problem["loc"])) or "the job"
                message = problem["msg"].replace("Unexpected keyword argument", "no such field")
                problems.append(f"{location}: {message}")
            raise SamewiseError(f"The job is not valid. {'; '.join(problems)}.") from None
        job.check_can_be_saved()
        return job

    def database_names(self) -> list[str]:
        """Return the databases that the job reads or writes."""
        names = [source.database for source in self.sources]
        names += [export.database for export in self.exports]
        return [name for name in names if name]

    def check_can_be_saved(self) -> None:
        """Refuse a job whose fields do not fit together, or which a job file must not hold."""
        if not self.sources and not self.store:
            raise SamewiseError("The job names no sources and no store. Give it one or the other.")
        if self.store and not self.store.endswith(STORE_SUFFIX):
            raise SamewiseError(
                f'The name of a store ends in {STORE_SUFFIX}, and "{self.store}" does not.'
            )
        if self.find and self.settings:
            raise SamewiseError('The job has both "find" and "settings". Give it one or the other.')
        if self.changes and not (self.store and self.sources):
            raise SamewiseError(
                '"changes" lists what a refresh did, so the job needs a store and sources.'
            )
        if self.link:
            _check_link(self)
        for source in self.sources:
            _check_source(source)
        for export in self.exports:
            if not _names_one_place(export.file, export.database, export.table):
                raise SamewiseError(
                    "Each export of a job names a file, or a database with a table."
                )
        # An address could hold a password.
        if any("://" in name for name in self.database_names()):
            raise SamewiseError(
                "A job names a database by its name in the workspace's databases.json, "
                "not by address."
            )


def _check_link(job: Job) -> None:
    source_count = 1 if job.store else 2
    if len(job.sources) != source_count:
        raise SamewiseError('A job with a "link" has two sources, or one source and a store.')
    if job.exports or job.reports or job.changes:
        raise SamewiseError(
            'A job with a "link" writes only the link\'s "file". '
            "Put its exports, reports and changes in another job."
        )


def _check_source(source: JobSource) -> None:
    if source.partial and not source.columns:
        raise SamewiseError('A "partial" source lists the columns that it must have, as "columns".')
    if not _names_one_place(source.file, source.database, source.table or source.query):
        raise SamewiseError(
            "Each source of a job names a file, or a database with a table or a query."
        )


def _names_one_place(file: str, database: str, table: str) -> bool:
    """Return whether these name either a file, or else a database together with its table."""
    if file:
        return not database and not table
    return bool(database and table)


@cache
def _adapter() -> TypeAdapter[Job]:
    """Return pydantic's reader and writer of jobs. Importing pydantic is slow, so it is put off."""
    from pydantic import TypeAdapter

    return TypeAdapter(Job)
