"""Previewing a refresh, with the care for flags that every front end takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

import pyarrow.compute as pc

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.wording import shown
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.guessing import guess_flags
from samewise.store.maintenance.columns import pair_columns
from samewise.store.maintenance.corrections import FlagTest
from samewise.store.maintenance.refreshing import Refresh, RefreshOptions, SourceRefresh
from samewise.store.results import Layout
from samewise.store.store import Store

# This many of a column's distinct values are enough to tell what kind of column it is.
_VALUES_SAMPLED = 200


def preview_refresh(
    store: Store,
    files: Mapping[str, Source],
    progress: Progress,
    *,
    delete_missing: bool,
    overwrite_corrections: bool,
) -> Refresh:
    """Return what the files, given by the names of their sources, would do as one change."""
    raises_flag = _flag_test(store.details().sources, files)
    return store.refreshes.preview_several(
        files, RefreshOptions(delete_missing, overwrite_corrections, raises_flag), progress
    )


def unheld_flags(source: SourceRefresh, file: Source) -> list[str]:
    """Return the file's columns of flags that the store lacks, except those that seem renamed."""
    renamed = source.columns.likely_names.values()
    extra = [column for column in source.columns.extra if column not in renamed]
    if not extra:
        return []
    guessed = guess_flags(Records((Source(file.name, file.table.select(extra)),)))
    flagged = {flag.column for flag in guessed.flags} | {unread.column for unread in guessed.unread}
    return [column for column in extra if column in flagged]


def describe_unheld(columns: Sequence[str], file: Source) -> str:
    """Return a sentence that says that the flags in these columns would be left out."""
    names = ", ".join(map(shown, columns))
    return (
        f"{file.name} has flags, such as opt-outs, under {names}. The store has no column for them."
    )


def column_problem(source: SourceRefresh, file: Source) -> str:
    """Return sentences on the columns that stand in the way of a refresh, or "" if none does."""
    sentences = []
    if source.may_lose_a_column:
        sentences.append(source.columns.describe_absent(file.name))
    unheld = unheld_flags(source, file)
    if unheld:
        sentences.append(describe_unheld(unheld, file))
    return " ".join(sentences)


def _flag_test(layouts: Sequence[Layout], files: Mapping[str, Source]) -> FlagTest:
    """Return a test that reads a value as an export would, among its column's other values."""
    layout_of = {layout.name: layout for layout in layouts}

    @cache
    def sample(source: str, column: str) -> list[str]:
        table = files[source].table
        file_column = pair_columns(layout_of[source].columns, table.column_names).paired[column]
        return pc.unique(table[file_column])[:_VALUES_SAMPLED].to_pylist()

    @cache
    def raises_flag(source: str, column: str, value: str) -> bool:
        if column in layout_of[source].tagged_columns:
            return False
        values = Source.of_rows(
            source, [column], [[text] for text in [value, *sample(source, column)]]
        )
        guessed = guess_flags(Records((values,)))
        if any(value.strip() in unread.values for unread in guessed.unread):
            return True
        return bool(guessed.flags and FlagColumn(values, guessed.flags).bits[0])

    return raises_flag
