"""Adding, updating, deleting and erasing records by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.pipeline import forgetting
from samewise.store import history, reading
from samewise.store.config import StoreConfig, save_context
from samewise.store.maintenance import corrections
from samewise.store.maintenance.carrying import FlagReader, find_transfers, with_carried_flags
from samewise.store.maintenance.changes import Pending, describe_change, with_clusters
from samewise.store.maintenance.notes import ErasedValues, blank_notes
from samewise.store.maintenance.operations import (
    RowChanges,
    change_records,
    remove_decisions_about,
)
from samewise.store.maintenance.rebuilding import NO_IDS, rebuild
from samewise.store.maintenance.record_rows import cells_of, record_row
from samewise.store.maintenance.typed_cells import with_standard_cells
from samewise.store.reading import LoadedRecords
from samewise.store.results import Layout, Outcome
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# A record's values: any of its columns by name, or all its tagged columns in order.
Values: TypeAlias = Sequence[str] | Mapping[str, str]


def values_by_column(layout: Layout, values: Values) -> dict[str, str]:
    """Return a record's values by the names of their columns, which the source must have."""
    if not isinstance(values, Mapping):
        columns = layout.tagged_columns
        if len(values) != len(columns):
            raise SamewiseError(
                f"{len(values)} values were given, and {len(columns)} are needed: "
                f"{', '.join(columns)}."
            )
        return dict(zip(columns, values, strict=True))

    for column in values:
        if column not in layout.columns:
            raise SamewiseError(
                f'{layout.name} has no column "{column}". It has: {", ".join(layout.columns)}.'
            )
    return dict(values)


def put(transaction: Transaction, config: StoreConfig, source: int, values: Values) -> Pending:
    """Add or update a record, and remember that as a correction.

    In a column of dates or numbers, a value that plainly is one is written in the standard way.
    """
    layout = config.layouts[source]
    given = values_by_column(layout, values)
    if not given.get(layout.id_column, "").strip():
        given[layout.id_column] = _next_row_number(transaction, config, source)

    old = reading.stored_row(transaction, config, source, given[layout.id_column])
    if len(old):
        action = "update"
        record = old["key"][0].as_py()
        old_cells = cells_of(layout, old)
        changed = {column: value for column, value in given.items() if value != old_cells[column]}
        new_cells = old_cells | with_standard_cells(config, source, changed)
    else:
        action = "add"
        record = int(transaction.next_numbers(schema.INTERNAL_IDS, 1)[0])
        old_cells = None
        new_cells = dict.fromkeys(layout.columns, "") | with_standard_cells(config, source, given)

    new = record_row(config, source, record, new_cells)
    effect = change_records(transaction, config, [RowChanges(source, old, new)], Progress())
    corrections.note_put(transaction, source, layout, record, old_cells, new_cells)

    original = Transaction(transaction.base_tables)
    if new_cells == old_cells:
        # An empty transaction leaves nothing to log or undo.
        transaction = original.copy()
    pending = describe_change(action, transaction, config, effect, np.array([record]))
    return with_clusters(pending, original, config, record)


def delete(
    transaction: Transaction,
    config: StoreConfig,
    source: int,
    record: int,
    flag_reader: FlagReader | None,
) -> Pending:
    """Delete a record, and remember that, so that a refresh does not bring it back."""
    layout = config.layouts[source]
    old = transaction.find(schema.records_table(source), [record])
    changes = [RowChanges(source, old, old[:0])]
    transfers = find_transfers(transaction, config, changes, flag_reader, Progress())
    changes = with_carried_flags(transaction, config, changes, transfers)
    effect = change_records(transaction, config, changes, Progress())
    corrections.note_deletion(transaction, source, layout, cells_of(layout, old))

    pending = describe_change("delete", transaction, config, effect, np.array([record]), transfers)
    return with_clusters(pending, Transaction(transaction.base_tables), config, record)


def erase(
    transaction: Transaction,
    config: StoreConfig,
    ids: Ints,
    flag_reader: FlagReader | None,
    progress: Progress,
) -> Pending:
    """Delete records, and clear them from the history, the notes and the learned tables.

    With no IDs, clear away only what is left of the records that were deleted earlier.
    """
    erased = LoadedRecords(transaction, config, ids)
    changes = []
    for source in range(len(config.layouts)):
        old = transaction.find(schema.records_table(source), ids)
        changes.append(RowChanges(source, old, old[:0]))
    transfers = find_transfers(transaction, config, changes, flag_reader, progress)
    for change in with_carried_flags(transaction, config, changes, transfers):
        transaction.change(schema.records_table(change.source), change.old, change.new)
    remove_decisions_about(transaction, ids)

    remaining = LoadedRecords(transaction, config)
    with progress.stage("Forgetting"):
        elements = _forget(transaction, config.context, remaining.records, progress)
        history.forget(transaction, np.sort(ids), remaining.ids)
        blanked_notes = 0
        if len(ids):
            values = ErasedValues(erased.prepared(), remaining.records)
            blanked_notes = blank_notes(transaction, values)
        else:
            corrections.forget_deletions(transaction)

    # What was learned from the erased records may have decided how others match.
    new_config = StoreConfig(transaction.all)
    prepared = Prepared(remaining.records, elements, new_config.context)
    effect = rebuild(transaction, prepared, remaining, new_config.compiled, progress)
    pending = describe_change("erase", transaction, config, effect, ids, transfers)
    pending = with_clusters(pending, Transaction(transaction.base_tables), config)
    erasure = replace(pending.change, outcome=Outcome.REMOVED, blanked_notes=blanked_notes)
    # The log must not name the erased records.
    return replace(pending, change=erasure, records=NO_IDS)


def _forget(
    transaction: Transaction, context: Context, remaining: Records, progress: Progress
) -> Elements:
    """Clear from the learned tables all that the remaining records lack. Return their elements."""
    learned = forgetting(context.learned, remaining, context.country, context.lexicon)
    context = replace(context, learned=learned)
    elements = Prepared.within(context, remaining, progress).elements
    frequencies = context.frequencies.limited_to(elements)
    save_context(transaction, replace(context, frequencies=frequencies))
    return elements


def _next_row_number(transaction: Transaction, config: StoreConfig, source: int) -> str:
    """Return an unused unique ID for a source whose IDs are row numbers."""
    layout = config.layouts[source]
    if not layout.numbered:
        raise SamewiseError(f"The record has no unique ID. Give one in {layout.id_column}.")

    # A user may have typed in a number that the counter has yet to reach.
    while True:
        number = str(transaction.next_numbers(schema.ROW_NUMBERS, 1, source)[0])
        if not len(reading.stored_row(transaction, config, source, number)):
            return number
