"""Previewing a refresh, with the care for flags that every front end takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

import pyarrow.compute as pc

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.wording import shown
from samewise.export.flags.guessing import guess_flags
from samewise.export.spec import Flag
from samewise.jobs.refresh.flags import StoreFlagReader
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
    allow_changed_ids: bool = False,
    add_columns: bool = False,
    stated_flags: Sequence[Flag] = (),
) -> Refresh:
    """Return what the files, given by the names of their sources, would do as one change.

    `stated_flags` are flags that the user has named, which correct those that are guessed.
    """
    reader = StoreFlagReader(stated_flags)
    options = RefreshOptions(
        delete_missing=delete_missing,
        overwrite_corrections=overwrite_corrections,
        allow_changed_ids=allow_changed_ids,
        add_columns=add_columns,
        raises_flag=_flag_test(store.details().sources, files, reader),
        flag_reader=reader,
    )
    return store.refreshes.preview_several(files, options, progress)


def new_flag_columns(source: SourceRefresh, file: Source) -> list[str]:
    """Return the file's columns of flags that the store lacks, except those that seem renamed."""
    extra = list(source.columns.new)
    if not extra:
        return []

    guessed = guess_flags(Records((Source(file.name, file.table.select(extra)),)))
    flagged = {flag.column for flag in guessed.flags} | {unread.column for unread in guessed.unread}
    return [column for column in extra if column in flagged]


def describe_new_flag_columns(columns: Sequence[str], file: Source) -> str:
    """Return sentences that say that the flags in these columns would be left out."""
    names = ", ".join(map(shown, columns))
    return (
        f"{file.name} has flags, such as opt-outs, under {names}. The store has no column for them."
    )


def column_problem(source: SourceRefresh, file: Source) -> str:
    """Return sentences on the columns that stand in the way of a refresh, or "" if none does."""
    sentences = []
    if source.may_lose_a_column:
        sentences.append(source.columns.describe_absent(file.name))
    new_columns = new_flag_columns(source, file)
    if new_columns:
        sentences.append(describe_new_flag_columns(new_columns, file))
    return " ".join(sentences)


def _flag_test(
    layouts: Sequence[Layout], files: Mapping[str, Source], reader: StoreFlagReader
) -> FlagTest:
    """Return a test that reads a value as an export would, among its column's other values."""
    layout_of = {layout.name: layout for layout in layouts}

    @cache
    def sample(source: str, column: str) -> list[str]:
        table = files[source].table
        paired = pair_columns(layout_of[source].columns, table.column_names).paired
        if column not in paired:
            return []
        return pc.unique(table[paired[column]])[:_VALUES_SAMPLED].to_pylist()

    @cache
    def raises_flag(source: str, column: str, value: str) -> bool:
        rows = [[text] for text in [value, *sample(source, column)]]
        tags = [tagged for tagged in layout_of[source].tags if tagged.column == column]
        values = Source.of_rows(source, [column], rows).tagged(tags)
        return bool(reader.flagged(Records((values,)))[0])

    return raises_flag
