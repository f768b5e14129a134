"""Reading and tagging a job's sources, and refusing those that are not what the job expects."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import TaggedColumn
from samewise.io.detect.charsets import AmbiguousEncodingError
from samewise.io.detect.tags import guess_columns, id_problems
from samewise.io.files import ReadOptions, read_whole
from samewise.jobs.model import Job, JobSource, MemorySource
from samewise.jobs.notices import (
    HeaderFound,
    Notify,
    ReadingNote,
    SheetChosen,
    TagsGuessed,
    UnreadableRows,
    UnusableIds,
)
from samewise.jobs.steps import named_apart
from samewise.library.workspace import Workspace
from samewise.store.maintenance.columns import (
    ColumnPairing,
    pair_columns,
    similar_names,
    with_old_names,
)


class UnreadableRowsError(SamewiseError):
    """Some rows could not be read, and the job does not skip them.

    `problem` is the message without its advice, and `count` is the number of rows.
    """

    def __init__(self, problem: str, count: int, advice: str) -> None:
        super().__init__(f"{problem} {advice}")
        self.problem = problem
        self.count = count


class SourceReader:
    """Reads sources for one run. A `saved` job's sources must still have the columns it names."""

    def __init__(
        self, workspace: Workspace, progress: Progress, notify: Notify, *, saved: bool
    ) -> None:
        self._workspace = workspace
        self._progress = progress
        self._notify = notify
        self._saved = saved

    def read(self, wanted: Sequence[JobSource], shared_tags: Sequence[TaggedColumn]) -> Records:
        """Return the tagged sources. `shared_tags` serve those that have no tags of their own."""
        with self._progress.stage("Reading"):
            untagged = named_apart(self._read_source(source) for source in wanted).sources
            all_columns = {name for source in untagged for name in source.table.column_names}
            sources = []
            for source, job_source in zip(untagged, wanted, strict=True):
                tags = job_source.tags
                if tags is None and shared_tags:
                    tags = _share_of_tags(source, shared_tags, all_columns)
                sources.append(self._tagged(source, tags))
                if source.rejected:
                    self._notify(UnreadableRows(source.name, source.rejected))
        return Records(tuple(sources))

    def _tagged(self, source: Source, tags: Sequence[TaggedColumn] | None) -> Source:
        if tags is not None:
            return source.tagged(tags)
        guessed = TagsGuessed(source.name, guess_columns(source))
        self._notify(guessed)
        return source.tagged(guessed.tags)

    def _read_source(self, wanted: JobSource) -> Source:
        if isinstance(wanted, MemorySource):
            source = wanted.source
        elif wanted.file:
            source = self._read_file(self._workspace.path(wanted.file), wanted.options)
        else:
            source = self._read_database(wanted)
        for note in source.notes:
            self._notify(ReadingNote(note))

        source = replace(source, name=wanted.name or source.name)
        if self._saved:
            return _with_expected_columns(source, wanted)
        return source

    def _read_file(self, path: Path, options: ReadOptions) -> Source:
        """Read a file, and report what was passed over, since that may hold records."""
        try:
            whole = read_whole(path, options, self._progress)
        except AmbiguousEncodingError as error:
            if not self._saved:
                raise
            # A saved job's error is kept in its history, which holds no record values.
            raise SamewiseError(error.without_value) from None

        other_sheets = tuple(name for name in whole.sheets if name != whole.options.sheet)
        if options.sheet is None and other_sheets:
            self._notify(SheetChosen(path.name, whole.options.sheet or "", other_sheets))
        header_row = whole.options.header_row
        if options.header_row is None and header_row is not None and header_row != 1:
            self._notify(HeaderFound(path.name, header_row))
        return whole.source

    def _read_database(self, wanted: JobSource) -> Source:
        from samewise.io.databases.tables import read_query, read_table

        url = self._workspace.database_url(wanted.database)
        if wanted.table:
            return read_table(url, wanted.table, self._progress)
        return read_query(url, wanted.query, progress=self._progress)


def check_unreadable_rows(records: Records, job: Job) -> list[str]:
    """Refuse rows that could not be read or, if the job skips those, return sentences on them."""
    damaged = [source for source in records.sources if source.rejected]
    notes = [str(UnreadableRows(source.name, source.rejected)) for source in damaged]
    if damaged and not job.skip_rejected:
        count = sum(len(source.rejected) for source in damaged)
        advice = 'Mend the file, or set "skip_rejected" in the job.'
        raise UnreadableRowsError(" ".join(notes), count, advice)
    return notes


def check_not_empty(records: Records, job: Job) -> None:
    """Refuse a source that has no rows, which most often means that its export failed."""
    for source, saved in zip(records.sources, job.sources, strict=True):
        if len(source) or (saved.may_be_empty and len(records)):
            continue
        advice = "Export it again"
        if len(records):
            advice += ', or give that source "may_be_empty": true in the job'
        raise SamewiseError(
            f"{source.name} has no rows, so the job stopped and changed nothing. {advice}."
        )


def unusable_ids(records: Records, *, kept: bool) -> list[UnusableIds]:
    """Return a notice of each source's blank unique IDs, and one of its repeated ones."""
    notices = []
    for source in records.sources:
        problems = id_problems(source)
        for rows, blank in ((problems.blank, True), (problems.repeated, False)):
            if len(rows):
                notices.append(UnusableIds(source.name, tuple((rows + 1).tolist()), blank, kept))
    return notices


def absent_columns_error(source: Source, columns: ColumnPairing, if_gone: str) -> SamewiseError:
    """Return the error for a source that lacks columns. `if_gone` says how to do without them."""
    renamed = columns.likely_names or {columns.absent[0]: "its new name"}
    renamed_json = json.dumps(renamed, ensure_ascii=False)
    return SamewiseError(
        f"{columns.describe_absent(source.name)} The job stopped, and changed nothing. "
        f'Put the column back, or give that source "renamed": {renamed_json} in the job. '
        f"To go on without it, {if_gone}."
    )


def _share_of_tags(
    source: Source, tags: Sequence[TaggedColumn], all_columns: set[str]
) -> tuple[TaggedColumn, ...]:
    """Return the tags of the source's columns, and those that fit no source, to be refused."""
    own_columns = set(source.table.column_names)
    return tuple(tag for tag in tags if tag.column in own_columns or tag.column not in all_columns)


def _with_expected_columns(source: Source, saved: JobSource) -> Source:
    """Return the source with the job's names for its columns, if it has all of them."""
    source = with_old_names(source, saved.renamed)
    tagged_columns = [tag.column for tag in saved.tags or ()]
    expected = list(dict.fromkeys([*saved.columns, *tagged_columns]))
    columns = pair_columns(expected, source.table.column_names)
    if columns.absent:
        if not saved.columns:
            # The job names only its tagged columns, so the other columns may not be new at all.
            columns = replace(columns, likely_names=similar_names(columns.absent, columns.extra))
        if_gone = 'take it out of the source\'s "columns" and "tags"'
        raise absent_columns_error(source, columns, if_gone)
    return with_old_names(source, columns.paired)
