"""The sheets of an export, first as drafts and then as tables of the chosen columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import no_such_column, unused_name
from samewise.export.input_types import typed_table
from samewise.export.spec import SECOND_SHEETS, Column, Export
from samewise.rules.language.plan import STATUS_NAMES

LazyColumn: TypeAlias = Callable[[], object]
"""A function that works out a column. It is called only if the column is written."""

_LEVEL_COLUMNS = ("match_status", "best_level", "match_level")


@dataclass(frozen=True)
class Tables:
    """The finished sheets of an export. The `notes` can quote records, so must not be logged."""

    sheets: dict[str, pa.Table]
    sizes: dict[str, int]
    """The number of rows in each whole sheet, even if only its first rows are here."""
    offered: tuple[str, ...]
    """The columns that the first sheet could have."""
    usual: tuple[str, ...]
    """The columns that it has unless others are chosen."""
    notes: tuple[str, ...]
    steps: dict[str, int] = field(default_factory=dict)
    """For a mailing list: its rows, how many of them each step removes, and how many are left."""

    @property
    def all_notes(self) -> tuple[str, ...]:
        """The notes, after a sentence that counts the steps if there are any."""
        if not self.steps:
            return self.notes
        counts = " ".join(f"{step}: {count:,}." for step, count in self.steps.items())
        return (counts, *self.notes)


@dataclass(frozen=True)
class OfferedColumns:
    """The columns that a sheet could have, and those that it usually has."""

    by_name: dict[str, LazyColumn]
    usual: tuple[str, ...]
    renamed: dict[str, str] = field(default_factory=dict)
    """What each added column is called, since the input may have a column of the same name."""

    def table(
        self, chosen: Iterable[Column], added: Mapping[str, LazyColumn] | None = None
    ) -> pa.Table:
        """Work out the chosen columns, followed by any that are added."""
        columns: dict[str, object] = {}
        for column in chosen:
            heading = column.heading or column.name
            if heading in columns:
                raise SamewiseError(f'Two columns would be called "{heading}". Rename one of them.')
            columns[heading] = self.by_name[column.name]()
        for name, work_out in (added or {}).items():
            columns[unused_name(name, columns)] = work_out()
        return typed_table(columns)


@dataclass(frozen=True)
class Draft:
    """An export whose rows are known, but whose columns are not yet chosen or worked out."""

    name: str
    size: int
    columns: OfferedColumns
    second_sheet: Callable[[Sequence[Column]], tuple[int, pa.Table]] | None = None
    """Takes the first sheet's columns, and returns the second sheet's whole size and its table."""
    flag_columns: Sequence[str] = ()
    """The columns that are written even if they are not chosen, so that no opt-out is lost."""
    notes: tuple[str, ...] = ()
    steps: dict[str, int] = field(default_factory=dict)

    def finish(self, export: Export, also: Sequence[str]) -> Tables:
        """Return the export's sheets. The columns in `also` are added to the usual ones."""
        offered = self.columns
        added = [offered.renamed.get(name, name) for name in also]
        usual = tuple(dict.fromkeys([*offered.usual, *added]))
        chosen = list(export.columns or map(Column, usual))
        for column in chosen:
            if column.name not in offered.by_name:
                raise no_such_column(column.name, offered.by_name)

        notes = list(self.notes)
        chosen_names = {column.name for column in chosen}
        for name in self.flag_columns:
            if name not in chosen_names:
                chosen.append(Column(name))
                notes.append(f'The column "{name}" is written too, because it holds flags.')

        sheets = {self.name: offered.table(chosen)}
        sizes = {self.name: self.size}
        if self.second_sheet and export.second_sheet:
            name = SECOND_SHEETS[export.kind]
            sizes[name], sheets[name] = self.second_sheet(chosen)

        if export.level_words:
            level_names = [offered.renamed.get(name, name) for name in _LEVEL_COLUMNS]
            levels = [column for column in chosen if column.name in level_names]
            sheets = {name: _with_level_words(sheet, levels) for name, sheet in sheets.items()}
        return Tables(sheets, sizes, tuple(offered.by_name), usual, tuple(notes), self.steps)


def _with_level_words(sheet: pa.Table, levels: Sequence[Column]) -> pa.Table:
    """Return the sheet with the names of the levels in place of the numbers in these columns."""
    headings = {column.heading or column.name for column in levels}
    for index, sheet_field in enumerate(sheet.schema):
        # The input may have a column of the same name, but all its columns are text.
        if sheet_field.name in headings and pa.types.is_integer(sheet_field.type):
            words = pa.array(STATUS_NAMES).take(sheet.column(index))
            sheet = sheet.set_column(index, sheet_field.name, words)
    return sheet
