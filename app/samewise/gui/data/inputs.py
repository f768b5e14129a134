"""Reading a file or a database table as an input, and adding it to the session."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.core.progress import Progress
from samewise.core.shipped import RESOURCES
from samewise.gui.state.preferences import remember_recent
from samewise.gui.state.session import DatabaseOrigin, Input, Session

if TYPE_CHECKING:
    from samewise.core.records import Source
    from samewise.io.files import ReadOptions

SAMPLE = RESOURCES / "sample.csv"


def read_database(origin: DatabaseOrigin, progress: Progress, rows: int | None = None) -> Source:
    """Return a table or a query's result, or only its first `rows` for a preview."""
    from samewise.io.databases.tables import read_query, read_table

    if origin.table is not None:
        return read_table(origin.url, origin.table, progress, rows=rows)
    return read_query(origin.url, origin.query or "", progress=progress, rows=rows)


def read_input(
    origin: Path | DatabaseOrigin, options: ReadOptions | None, progress: Progress
) -> Input:
    """Return an input with its tags and country guessed. Call this on a worker thread."""
    from samewise.io.bundles import is_bundle
    from samewise.io.detect.tags import guess_country
    from samewise.io.reading import ReadOptions
    from samewise.jobs.model import Job, JobSource
    from samewise.jobs.notices import TagsGuessed
    from samewise.jobs.runner import FrontEnd, Runner

    if isinstance(origin, Path):
        wanted = JobSource(file=str(origin), options=options or ReadOptions())
    else:
        wanted = JobSource(database=origin.url, table=origin.table or "", query=origin.query or "")
    runner = Runner(Job((wanted,)), front_end=FrontEnd(progress))
    source = runner.records.sources[0]
    guessed = next(notice for notice in runner.notices if isinstance(notice, TagsGuessed))

    if options and options.sheet and not (isinstance(origin, Path) and is_bundle(origin)):
        source = replace(source, name=f"{source.name} {options.sheet}")
    with progress.stage("Guessing what the columns hold"):
        return Input(source, origin, options, guess_country(source), guesses=guessed.guesses)


def take_in(session: Session, replacing: Input | None, read: Input) -> None:
    """Add an input to the session, where it takes the place of the sample.

    A source that is read again keeps its tags if it has the same columns.
    """
    if session.store:
        session.offer_to_store([read])
        return

    inputs = [earlier for earlier in session.inputs if earlier.origin != SAMPLE]
    for position, earlier in enumerate(inputs):
        if _is_read_alike(earlier, replacing or read):
            inputs[position] = _with_tags_of(earlier, read)
            break
    else:
        inputs.append(read)
    session.set_inputs(inputs)

    if isinstance(read.origin, Path) and read.origin != SAMPLE:
        remember_recent(read.origin)


def _with_tags_of(earlier: Input, read: Input) -> Input:
    """Return the input with the earlier one's tags, if the two have the same columns."""
    if earlier.source.table.column_names != read.source.table.column_names:
        return read
    return replace(read, source=read.source.tagged(earlier.source.tags), guesses=earlier.guesses)


def _is_read_alike(first: Input, second: Input) -> bool:
    return first.origin == second.origin and first.options == second.options
