"""A list with its best matches, as the tables and the figures that the user takes away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import no_such_column, unused_name
from samewise.core.progress import Progress
from samewise.core.records import Records, take_rows
from samewise.core.wording import counted
from samewise.export.input_types import InputTypes, TypedTexts, typed_table
from samewise.export.tables import input_table
from samewise.export.writing import Written
from samewise.io.output import write_file
from samewise.jobs.linking.best_matches import NO_ROW, BestMatches, best_matches
from samewise.jobs.linking.couples import with_couples
from samewise.jobs.linking.one_to_one import one_to_one_matches
from samewise.jobs.model import Link
from samewise.matching.engine import Matched, match
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.rules.language.plan import LEVEL_NAMES

MATCHED_SOURCE = "matched_source"
MATCHED_ID = "matched_id"
MATCH_STATUS = "match_status"
STATUS_WORDS = (*LEVEL_NAMES, "No match")
LINKED_SHEET = "Linked"
LIST_ONLY_SHEET = "Only in list"
OTHER_ONLY_SHEET = "Only in other"


@dataclass(frozen=True)
class Overlap:
    """How many rows each side has, and how many of them matched."""

    list_name: str
    list_rows: int
    list_matched: int
    other_name: str
    other_rows: int
    other_matched: int

    @property
    def only_in_list(self) -> int:
        """The number of the list's rows that matched nothing."""
        return self.list_rows - self.list_matched

    @property
    def only_in_other(self) -> int:
        """The number of the other side's rows that matched nothing."""
        return self.other_rows - self.other_matched

    def __str__(self) -> str:
        return (
            f"{self.list_matched:,} of {counted(self.list_rows, 'row')} of {self.list_name} "
            f"matched {self.other_matched:,} of {counted(self.other_rows, 'row')} "
            f"of {self.other_name}."
        )


@dataclass(frozen=True, eq=False)
class Linked:
    """The first source of `matched` is the list. The others are one file, or a store's sources."""

    matched: Matched
    best: BestMatches
    bring: tuple[str, ...]
    other_name: str

    @cached_property
    def overlap(self) -> Overlap:
        """The result in a few figures."""
        return Overlap(
            list_name=self.matched.records.sources[0].name,
            list_rows=len(self.best.rows),
            list_matched=int(np.count_nonzero(self.best.rows != NO_ROW)),
            other_name=self.other_name,
            other_rows=len(self.best.other_matched),
            other_matched=int(np.count_nonzero(self.best.other_matched)),
        )

    @cached_property
    def sheets(self) -> dict[str, pa.Table]:
        """The list with the added columns, and then the rows of each side that matched nothing."""
        list_table = input_table(Records(self.matched.records.sources[:1]))
        linked = list_table
        for field, column in zip(self.added.schema, self.added.columns, strict=True):
            heading = unused_name(field.name, linked.column_names)
            linked = linked.append_column(field.with_name(heading), column)

        unmatched = np.flatnonzero(~self.best.other_matched)
        return {
            LINKED_SHEET: linked,
            LIST_ONLY_SHEET: take_rows(list_table, np.flatnonzero(self.best.rows == NO_ROW)),
            OTHER_ONLY_SHEET: take_rows(self._other_table, unmatched),
        }

    @cached_property
    def added(self) -> pa.Table:
        """The columns that the list gains. A row with no match has blanks, and the status 4."""
        rows = pa.array(self.best.rows, mask=self.best.rows == NO_ROW)
        other_rows = np.arange(len(self._others))
        names: dict[str, object] = {}
        if len(self._others.sources) > 1:
            source_names = pa.array([source.name for source in self._others.sources])
            names[MATCHED_SOURCE] = source_names.take(self._others.source_of(other_rows))
        names[MATCHED_ID] = _whole_column(InputTypes(self._others).ids(other_rows))

        table = _without_nulls(typed_table(names).take(rows))
        table = table.append_column(MATCH_STATUS, pa.array(self.best.levels))
        brought = _without_nulls(self._other_table.select(list(self.bring)).take(rows))
        for field, column in zip(brought.schema, brought.columns, strict=True):
            heading = unused_name(field.name, table.column_names)
            table = table.append_column(field.with_name(heading), column)
        return table

    def sheets_for(self, link: Link) -> dict[str, pa.Table]:
        """Return the sheets as the link asks for them to be written."""
        sheets = self.sheets
        if link.level_words:
            sheets = sheets | {LINKED_SHEET: self._with_level_words(sheets[LINKED_SHEET])}
        if not link.unmatched:
            sheets = {LINKED_SHEET: sheets[LINKED_SHEET]}
        return sheets

    def write(self, link: Link, inputs: Sequence[Path], progress: Progress) -> Written:
        """Write the sheets to the link's file. No file among the `inputs` is overwritten."""
        with progress.stage("Writing"):
            sheets = self.sheets_for(link)
            files = write_file(
                Path(link.file), sheets, inputs=inputs, exact=link.exact, progress=progress
            )
        sizes = {name: len(sheet) for name, sheet in sheets.items()}
        return Written(tuple(files), (), sizes, ())

    def _with_level_words(self, linked: pa.Table) -> pa.Table:
        """Return the linked list with the name of each level in place of its number."""
        # The list's own columns come first, and one of them may have taken the usual heading.
        index = linked.num_columns - self.added.num_columns
        index += self.added.column_names.index(MATCH_STATUS)
        words = pa.array(STATUS_WORDS).take(self.best.levels)
        return linked.set_column(index, linked.column_names[index], words)

    @cached_property
    def _others(self) -> Records:
        return Records(self.matched.records.sources[1:])

    @cached_property
    def _other_table(self) -> pa.Table:
        return input_table(self._others)


def check_link(link: Link, records: Records) -> None:
    """Refuse, before a long run, a link that has nothing to link to or brings a missing column."""
    if len(records.sources) < 2:
        raise SamewiseError("There is nothing to link the list to. Give another file or a store.")
    columns = [name for source in records.sources[1:] for name in source.table.column_names]
    for name in link.bring:
        if name not in columns:
            raise no_such_column(name, dict.fromkeys(columns))


def link_records(
    prepared: Prepared, settings: Settings, link: Link, other_name: str, progress: Progress
) -> Linked:
    """Match all the records together, and choose a match for each row of the first source."""
    if link.one_to_one:
        settings = settings.with_more_near_misses()
    matched = match(prepared, settings, progress)
    with progress.stage("Linking"):
        if link.one_to_one:
            best = one_to_one_matches(prepared, matched, progress)
        else:
            best = best_matches(prepared, matched)
        best = with_couples(prepared, best, progress, one_to_one=link.one_to_one)
    return Linked(matched, best, tuple(dict.fromkeys(link.bring)), other_name)


def _whole_column(column: object) -> object:
    """Return a column without its type if only some rows have that, since its rows will move."""
    if isinstance(column, TypedTexts) and len(column.column_type.text_rows):
        return column.texts
    return column


def _without_nulls(table: pa.Table) -> pa.Table:
    """Return a table of text with blanks for its nulls. Its fields keep their types."""
    return pa.Table.from_arrays(
        [column.fill_null("") for column in table.columns], schema=table.schema
    )
