"""Adding a source to a store, and adding columns to a source."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import shown
from samewise.io.limits import MAX_COLUMNS
from samewise.store.config import StoreConfig, save_layouts, save_types, stored_rows
from samewise.store.conversion import NO_EFFECT
from samewise.store.maintenance.building import with_id_column
from samewise.store.maintenance.changes import Pending, describe_change
from samewise.store.maintenance.configuring import configure
from samewise.store.maintenance.rejections import check_unique_ids, rejection_error
from samewise.store.results import Layout
from samewise.store.storage import schema
from samewise.store.storage.rows import ArrowRowType, Rows
from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction


def add_source(
    transaction: Transaction,
    config: StoreConfig,
    source: Source,
    skip_rejected: bool,
    progress: Progress,
) -> Pending:
    """Add a tagged source and its records, learn again, and match all the records again."""
    _check_new_source(config, source)
    is_usable, rejected = check_unique_ids(Records((source,)))
    if rejected and not skip_rejected:
        raise rejection_error(rejected)
    if rejected:
        (source,) = Records((source,)).take(np.flatnonzero(is_usable)).sources

    index = len(config.layouts)
    numbered = source.id_column is None
    source = with_id_column(source)
    layout = Layout(source.name, tuple(source.table.column_names), source.tags, numbered)
    table_name = schema.records_table(index)
    row_type = schema.record_row_type(len(layout.columns))
    transaction = _reshaped(transaction, [*config.layouts, layout], {table_name: Table(row_type)})

    ids = transaction.next_numbers(schema.INTERNAL_IDS, len(source))
    if numbered:
        transaction.next_numbers(schema.ROW_NUMBERS, len(source), index)
    transaction.change(table_name, added=row_type.concat(stored_rows(ids, source.table)))
    save_types(transaction, source.name, source)

    # Nothing is known yet of the new columns' placeholders, date orders or frequencies.
    config = StoreConfig(transaction.all)
    lexicon = config.context.lexicon
    pending = configure(transaction, config, config.rulesets, lexicon, {}, True, progress)
    return replace(pending, change=replace(pending.change, action="source"), records=ids)


def add_column(
    transaction: Transaction,
    config: StoreConfig,
    source: int,
    column: str,
    tag: TaggedColumn | None,
    progress: Progress,
) -> Pending:
    """Add a blank column to a source. With a tag, the store learns and matches again."""
    transaction = with_new_columns(transaction, config, {source: [column]})
    config = StoreConfig(transaction.all)
    if not tag:
        return describe_change("column", transaction, config, NO_EFFECT)

    layout = config.layouts[source]
    tags = {layout.name: [*layout.tags, tag]}
    lexicon = config.context.lexicon
    pending = configure(transaction, config, config.rulesets, lexicon, tags, False, progress)
    return replace(pending, change=replace(pending.change, action="column"))


def with_new_columns(
    transaction: Transaction, config: StoreConfig, columns: Mapping[int, Sequence[str]]
) -> Transaction:
    """Return a new transaction in which some sources, given by index, have more blank columns."""
    layouts = list(config.layouts)
    tables = {}
    for index, names in columns.items():
        layout = layouts[index]
        _check_new_columns(layout, names)
        widths = (*layout.earlier_widths, len(layout.columns))
        layouts[index] = replace(layout, columns=(*layout.columns, *names), earlier_widths=widths)

        table_name = schema.records_table(index)
        row_type = schema.record_row_type(len(layouts[index].columns))
        tables[table_name] = Table(row_type, _WidenedRows(transaction.table(table_name), row_type))
    return _reshaped(transaction, layouts, tables)


@dataclass(frozen=True)
class _WidenedRows:
    """The rows of a table of records, with blanks in the further columns of a wider row type."""

    narrow: Table
    row_type: ArrowRowType

    def find(self, keys: Ints) -> Rows:
        return self._widened(self.narrow.find(keys))

    def parts(self) -> Iterator[Rows]:
        return map(self._widened, self.narrow.parts())

    def _widened(self, rows: Rows) -> Rows:
        blanks = [pa.repeat("", len(rows))] * (len(self.row_type.names) - rows.num_columns)
        return pa.RecordBatch.from_arrays([*rows.columns, *blanks], schema=self.row_type.schema)


def _reshaped(
    transaction: Transaction, layouts: Sequence[Layout], tables: dict[str, Table]
) -> Transaction:
    """Return a new transaction that has these layouts, and these tables of records for them."""
    described = Transaction(transaction.base_tables)
    save_layouts(described, layouts)
    settings = described.table(schema.SETTINGS)
    return Transaction(transaction.base_tables, tables | {schema.SETTINGS: settings})


def _check_new_source(config: StoreConfig, source: Source) -> None:
    if not source.name.strip():
        raise SamewiseError("The new source needs a name.")
    if any(layout.name.casefold() == source.name.casefold() for layout in config.layouts):
        raise SamewiseError(
            f"The store has a source {shown(source.name)} already. "
            "Refresh that one, or give the new one another name."
        )
    if all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
        raise SamewiseError(f"{source.name} has nothing to match on. Tag at least one column.")


def _check_new_columns(layout: Layout, names: Sequence[str]) -> None:
    if len(layout.columns) + len(names) > MAX_COLUMNS:
        raise SamewiseError(f"A source can have at most {MAX_COLUMNS:,} columns.")

    # A refresh pairs columns whatever their case and outer spaces.
    taken = {column.strip().casefold() for column in layout.columns}
    for name in names:
        if not name.strip():
            raise SamewiseError("The new column needs a name.")
        if name.strip().casefold() in taken:
            raise SamewiseError(f"{layout.name} has a column {shown(name)} already.")
