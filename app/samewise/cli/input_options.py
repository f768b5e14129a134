"""The options that say how files are read and tagged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.parameters import flag, option
from samewise.cli.parsers import parse_row_number, parse_tagged_column
from samewise.core.tags import TaggedColumn

if TYPE_CHECKING:
    from samewise.jobs.model import Job

_READING = "How files are read, if not as detected"


@dataclass(frozen=True)
class InputOptions:
    """The options of every command that reads and tags files."""

    tags: Annotated[
        tuple[TaggedColumn, ...],
        option(
            "--map",
            "COLUMN=TAG[:GROUP]",
            "Tag a column. With any --map only the mapped columns are matched, "
            "and with none the tags are guessed.",
            parser=parse_tagged_column,
        ),
    ] = ()
    skip_rejected: Annotated[
        bool, flag("--skip-rejected", "Go on although some rows cannot be read.")
    ] = False
    sheet: Annotated[
        str | None, option("--sheet", "NAME", "The sheet of a workbook.", section=_READING)
    ] = None
    separator: Annotated[
        str | None, option("--separator", "MARK", "One character, or tab.", section=_READING)
    ] = None
    encoding: Annotated[
        str | None,
        option("--encoding", "NAME", "Such as utf-8, cp1250 or mac-roman.", section=_READING),
    ] = None
    header_row: Annotated[
        int | None,
        option(
            "--header-row",
            "N",
            "Counted from 1, or 0 if there is none.",
            parser=parse_row_number,
            section=_READING,
        ),
    ] = None

    def job(self, files: Sequence[Path], country: str = "") -> Job:
        """Return a job that reads the files and writes nothing. `tags` go to the runner apart."""
        from samewise.io.files import ReadOptions, options_of_each_table
        from samewise.jobs.model import Job, JobSource

        read_options = ReadOptions(self.sheet, self.separator, self.encoding, self.header_row)
        sources = tuple(
            JobSource(file=str(path), options=options)
            for path in files
            for options in options_of_each_table(path, read_options)
        )
        return Job(sources=sources, skip_rejected=self.skip_rejected, country=country)
